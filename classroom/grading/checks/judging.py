"""Turning what comes of each check into a verdict, so that one slip fails one check."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from classroom.grading.checks import moves
from classroom.grading.excerpts import ENTRY, SEARCH, excerpt_at, excerpt_like
from classroom.grading.program import Faulted, Program
from classroom.grading.verdicts import Marks, NotPassed, Verdict
from evolve.play.referee.game import Stopped
from evolve.players.host.outcomes import Fault

_ANY_ORDER = "not supported between instances of"  # Python 2 could order any two values


@dataclass(frozen=True)
class Check:
    run: Callable[[Program], str]
    asks: str  # what the assignment wants, for the feedback page
    needs_program: bool = True
    rests_on: tuple[str, ...] = ()  # earlier checks, whose slips would show in this one too
    looks_at: tuple[str, ...] = SEARCH

    @property
    def name(self) -> str:
        return self.run.__name__


LOADS = Check(moves.loads, "The file loads, and holds a player.", needs_program=False)
LEGAL_MOVES = Check(moves.legal_moves, "It always answers with a legal move.", looks_at=ENTRY)


def judge(program: Program, checks: Sequence[Check]) -> Marks:
    """Afterwards `program.is_running` says whether more may be asked of it."""
    marker = _Marker(program)
    program.is_running = marker.mark(LOADS).status == "pass"
    notes = [*program.submission.notes, *(program.host(1).notes if program.is_running else ())]
    return Marks({check.name: marker.mark(check) for check in checks}, notes)


class _Marker:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._verdicts: dict[str, Verdict] = {}
        self._charged: dict[object, str] = {}  # the check that each fault has cost

    def mark(self, check: Check) -> Verdict:
        if check.name not in self._verdicts:
            verdict = self._run(check)
            failed = [name for name, each in self._verdicts.items() if each.status == "fail"]
            cause = next((name for name in check.rests_on if name in failed), None)
            if cause and verdict.status == "fail":
                summary = f"Mend {cause} first, which may be why. {verdict.summary}"
                verdict = Verdict("skip", summary, verdict.example)
            is_about_code = check.needs_program or check is LOADS
            if verdict.status in ("fail", "review") and is_about_code and not verdict.excerpt:
                excerpt = excerpt_like(self._program.submission, check.looks_at)
                verdict = replace(verdict, excerpt=excerpt)
            self._verdicts[check.name] = verdict
        return self._verdicts[check.name]

    def _run(self, check: Check) -> Verdict:
        program = self._program
        if check.needs_program and not program.is_running:
            return Verdict("skip", "The program must load and play first.")
        program.positions = 0
        try:
            return Verdict("pass", check.run(program))
        except NotPassed as error:
            return error.verdict
        except Faulted as error:
            return self._charge(check, error)
        except Stopped:
            raise
        except Exception as error:  # nobody is failed for an answer that we did not foresee
            cause = f"{type(error).__name__}: {error}"
            return Verdict("review", f"The check could not make sense of its answers ({cause}).")

    def _charge(self, check: Check, error: Faulted) -> Verdict:
        fault, example = error.fault, error.example
        excerpt = error.place and excerpt_at(self._program.submission, *error.place)
        if fault in (Fault.LATE, Fault.OUT_OF_MEMORY):  # each further question would cost as much
            self._program.is_running = False
        if fault is Fault.LATE:
            return Verdict("review", "It seems to hang: no answer came.", example, excerpt)
        if fault is Fault.CRASHED and not error.place:
            return Verdict("review", "It stopped on an error outside its own code.", example)
        if _ANY_ORDER in example.observed and "from Python 2" in " ".join(
            self._program.submission.notes
        ):
            return Verdict("review", "Python 2 would have made this comparison.", example, excerpt)
        first = self._charged.setdefault((fault, error.place), check.name)
        if first != check.name:
            return Verdict("skip", f"Mend {first} first: the same fault stops this check.", example)
        return Verdict("fail", f"It gave no good answer ({fault.value}).", example, excerpt)
