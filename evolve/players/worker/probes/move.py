"""What can be seen of any course's player from outside."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from evolve.players.host.outcomes import Fault
from evolve.players.host.protocol import Message, Rows
from evolve.players.host.scaffold import project_folder
from evolve.players.worker.diagnosis import BadAnswer
from evolve.players.worker.probes.evaluator import EvaluatorProbe
from evolve.players.worker.probes.memory import Memory
from evolve.players.worker.probes.work import TooMuchWork, WorkMeter


class MoveProbe(EvaluatorProbe):
    def metered(self, call: str, most_positions: int, **arguments: Any) -> Message:
        """Another method's answer, with the `positions` made. It is cut short after the most."""
        self._meter.allow(most_positions)
        try:
            answer: Message = getattr(self, call)(**arguments)
        except TooMuchWork:
            answer = {}
        return answer | {"positions": self._meter.positions}

    def forget(self) -> Message:
        self._memory.restore()
        return {}

    def move(self, root: Rows) -> Message:
        """The board after its move, and whether it left the board that it was given alone."""
        think = self._adapter.question(root)
        before = self._state(self._adapter.board)
        answer = think()
        seen = {"is_unchanged": self._state(self._adapter.board) == before}
        if legal := self._adapter.legal_moves(root):
            return seen | {"rows": self._adapter.judge(answer, legal)} | self._extras(answer)
        if not self._is_no_move(answer):
            raise BadAnswer(Fault.NOT_A_MOVE, f"it returned {reprlib.repr(answer)}")
        return seen | {"rows": root}

    @cached_property
    def _memory(self) -> Memory:
        return Memory(project_folder(self._adapter.file))

    @cached_property
    def _meter(self) -> WorkMeter:
        return WorkMeter(*self._adapter.move_maker, project_folder(self._adapter.file))

    def _state(self, board: Any) -> object:
        return self._adapter.read_board(board)

    def _is_no_move(self, answer: object) -> bool:
        """Whether the course's game loop takes this answer for a pass or a resignation."""
        return answer is None

    def _extras(self, answer: Any) -> Message:
        """What else an answer holds."""
        return {}


@contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name, None)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)
