"""Each course's checks, in the order in which they run.

A check returns what it saw if it passes, and otherwise raises `Failed` or `Undecided`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from classroom import Fault
from experiments.grading.checks import (
    checkers,
    konane_form,
    konane_play,
    konane_search,
    moves,
    othello,
)
from experiments.grading.program import Faulted, Program
from experiments.grading.verdicts import Marks, NotPassed, Verdict


@dataclass(frozen=True)
class Check:
    run: Callable[[Program], str]
    asks: str  # what the assignment wants, for the feedback page
    needs_program: bool = True

    @property
    def name(self) -> str:
        return self.run.__name__


LOADS = Check(moves.loads, "The file loads, and holds a player.", needs_program=False)
LEGAL_MOVES = Check(moves.legal_moves, "It always answers with a legal move.")
_PRUNES = "It prunes with alpha-beta."

CHECKS = {
    "konane": (
        LOADS,
        LEGAL_MOVES,
        Check(konane_form.inherits, "The player inherits from Player and Konane."),
        Check(konane_search.minimax_value, "Its move has the minimax value, by its own evaluator."),
        Check(konane_search.prunes, _PRUNES),
        Check(konane_play.end_states, "Wins rank above, and losses below, every other state."),
        Check(konane_play.depth_helps, "Depth 2 beats depth 1."),
        Check(konane_play.in_time, "It keeps to the time limit at depth 4."),
        Check(konane_form.names, "The authors' names head the file.", needs_program=False),
        Check(konane_form.description, "evalDescription.txt has one to two pages.", False),
    ),
    "othello": (
        LOADS,
        LEGAL_MOVES,
        Check(othello.uses_heuristic, "The search uses self.heuristic and self.plies."),
        Check(othello.minimax_value, "It finds the minimax move for either colour."),
        Check(othello.tie_break, "Ties go to the lowest row, and then the lowest column."),
        Check(othello.prunes, _PRUNES),
        Check(othello.call_count, "It prints the number of heuristic calls for this move."),
        Check(othello.heuristic_sign, "The heuristic is positive for White."),
        Check(othello.no_search, "The heuristic does not search."),
    ),
    "checkers": (
        LOADS,
        LEGAL_MOVES,
        Check(checkers.minimax_value, "It returns the minimax value, and a board that reaches it."),
        Check(checkers.board_unchanged, "It leaves the board that it is given alone."),
    ),
}


def judge(program: Program, checks: Sequence[Check]) -> Marks:
    """Afterwards `program.is_running` says whether more may be asked of it."""
    verdicts = {LOADS.name: _verdict(LOADS, program)}
    notes = [*program.submission.notes]
    program.is_running = verdicts[LOADS.name].status == "pass"
    if program.is_running:
        notes += program.host(1).notes
    for check in checks:
        if check.needs_program and not program.is_running:
            verdicts[check.name] = Verdict("skip", "The program must load and play first.")
        elif check is not LOADS:
            verdicts[check.name] = _verdict(check, program)
            program.is_running &= not program.has_broken_down
    return Marks({check.name: verdicts[check.name] for check in checks}, notes)


def _verdict(check: Check, program: Program) -> Verdict:
    try:
        return Verdict("pass", check.run(program))
    except NotPassed as error:
        return error.verdict
    except Faulted as error:
        if error.fault is Fault.LATE:
            return Verdict("review", "It gave no answer in time.", error.example)
        return Verdict("fail", f"It gave no good answer ({error.fault.value}).", error.example)
