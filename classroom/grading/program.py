"""One student's program, as the checks question it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from classroom.course import Course
from classroom.grading.excerpts import excerpt_at
from classroom.grading.verdicts import Example, Failed, NotPassed, Undecided
from classroom.submissions.reader import Submission
from evolve.play.referee.game import Stopped
from evolve.play.trees import Case, Node
from evolve.players.copies import as_handed_in
from evolve.players.host.hosted_player import HostedPlayer
from evolve.players.host.outcomes import Fault, LoadError, LoadProblem
from evolve.players.host.protocol import Message
from games.game import Game

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")

# Work is counted in the positions that a program makes, and a right one stays far below both.
QUESTION_POSITIONS, CHECK_POSITIONS = 40_000, 150_000
# Times the limit on a move. It only ends the wait for a program that hangs, and fails nobody.
PATIENCE = 12
LOAD_SECONDS = 120.0

_FOR_A_PERSON = (
    LoadProblem.SEVERAL_PLAYERS,
    LoadProblem.INCOMPATIBLE_SCAFFOLD,
    LoadProblem.TOO_SLOW,
)
_PLACE = re.compile(r"\(((?:[^()]|\([^()]*\))+):(\d+)\)$")
_PRUNING_NAME = re.compile(r"(?i:prun|alpha)|AB")


@dataclass(frozen=True)
class Limits:
    seconds: float  # a move
    memory_mb: int


class Faulted(Exception):
    """The program crashed, hung or gave no legal move."""

    def __init__(self, fault: Fault, example: Example) -> None:
        super().__init__(example.observed)
        self.fault, self.example = fault, example
        found = _PLACE.search(example.observed)
        self.place = (found[1], int(found[2])) if found else None  # in the student's files


class Program:
    """It runs in one process for each depth, since a player is told its depth when it is built."""

    def __init__(
        self, course: Course, game: Game, submission: Submission, limits: Limits, stopped: Event
    ) -> None:
        self.course, self.game, self.submission, self.limits = course, game, submission, limits
        self.stopped = stopped
        self.is_running = False
        self.positions = 0  # that it has made for the check in hand
        self.findings: dict[object, Any] = {}
        self._hosts: dict[tuple[int, str | None, float], HostedPlayer] = {}

    def host(self, depth: int, member: str | None = None, is_timed: bool = False) -> HostedPlayer:
        """`member` is a class other than the one that the student's file plays by default."""
        if self.submission.path is None:
            raise Failed(f"Nothing can be run: {self.submission.problem}.")
        member = member or self.submission.member
        seconds = self.limits.seconds * (1 if is_timed else PATIENCE)
        if (key := (depth, member, seconds)) not in self._hosts:
            self._hosts[key] = HostedPlayer(
                self.course,
                self.submission.path,
                member,
                size=self.game.size,
                depth=depth,
                seconds=seconds,
                memory_mb=self.limits.memory_mb,
                load_seconds=LOAD_SECONDS,
            )
        if self.stopped.is_set():
            raise Stopped
        try:
            self._hosts[key].open()
        except LoadError as error:
            # Only the teacher knows whether a missing module should have been installed.
            is_unsure = error.problem in _FOR_A_PERSON or "No module named" in error.reason
            excerpt = excerpt_at(self.submission, error.path, error.line) if error.line else None
            verdict = Undecided if is_unsure else Failed
            said = str(error).replace(error.path, Path(error.path).name)
            raise verdict(as_handed_in(said), excerpt=excerpt) from None
        return self._hosts[key]

    @property
    def pruning_member(self) -> str | None:
        """Some files keep plain minimax as their player, and alpha-beta in a class beside it."""
        host = self.host(1)
        if self.submission.member or _PRUNING_NAME.search(host.name or ""):
            return None
        return next(filter(_PRUNING_NAME.search, host.players), None)

    def ready(self, case: Case, member: str | None = None) -> HostedPlayer:
        """A new player for the side to move, which remembers no earlier question."""
        host = self.host(case.depth, member)
        self.ask(host, case, "forget")
        host.new_game(case.root.side)
        return host

    def ask(self, host: HostedPlayer, case: Case, method: str, **arguments: object) -> Message:
        """Call a probe in the program's process. Raises Faulted, or Undecided after much work."""
        answer = host.probe(
            case.root.side, "metered", call=method, most_positions=QUESTION_POSITIONS, **arguments
        )
        if "fault" in answer:
            raise self.fault(case, answer)
        self.positions += (made := answer.pop("positions"))
        if made > QUESTION_POSITIONS or self.positions > CHECK_POSITIONS:
            expected = f"a search of at most {len(case.leaves):,} leaves"
            observed = f"{made:,} positions made here, and {self.positions:,} in this check"
            summary = "It looks at far more positions than it is asked to, so it was stopped."
            raise Undecided(summary, self.example(case, expected, observed))
        return answer

    def fault(self, case: Case, answer: Message) -> Faulted:
        wanted = "a legal move" if case.root.children and not case.root.must_pass else "no move"
        observed = f"{answer['fault']}: {as_handed_in(answer['reason'])}"
        return Faulted(Fault(answer["fault"]), self.example(case, wanted, observed))

    def move(self, case: Case) -> Message:
        """The board after its move as `rows`, and what else the course's probe sees."""
        return self.ask(self.ready(case), case, "move", root=case.root.rows)

    def example(
        self, case: Case, expected: str, observed: str, *, has_depth: bool = True
    ) -> Example:
        game, root = self.game, case.root
        sides = self.course.side_names or game.side_names
        return Example(
            game.format_position(root.position),
            self._diagram(root),
            sides[root.side],
            case.depth if has_depth else None,
            expected,
            observed,
        )

    def spell(self, child: Node) -> str:
        """A move as the student's own code writes it."""
        assert child.move is not None
        first = self.course.first_row
        squares = (divmod(square, 8) for square in self.game.path(child.move))
        return self.course.spell([(first + row, first + column) for row, column in squares])

    def interrupt(self) -> None:
        for host in list(self._hosts.values()):
            host.interrupt()

    def close(self) -> None:
        for host in self._hosts.values():
            host.close()

    def _diagram(self, node: Node) -> str:
        labels = [str(self.course.first_row + number) for number in range(self.game.size)]
        lines = (f"{label} {' '.join(row)}" for label, row in zip(labels, node.rows, strict=True))
        return "\n".join([f"  {' '.join(labels)}", *lines])


def once(
    finding: Callable[Concatenate[Program, Arguments], Item],
) -> Callable[Concatenate[Program, Arguments], Item]:
    """Work something out once for each program, though several checks need it. Even a fault."""

    def remembered(program: Program, /, *given: Arguments.args, **named: Arguments.kwargs) -> Item:
        if (key := (finding, given, *named.items())) not in program.findings:
            try:
                program.findings[key] = finding(program, *given, **named)
            except (Faulted, NotPassed) as error:
                program.findings[key] = error
        if isinstance(found := program.findings[key], Exception):
            raise found
        return cast(Item, found)

    return remembered
