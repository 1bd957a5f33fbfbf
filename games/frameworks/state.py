"""A framework's state as a plain class, which asks the rules nothing twice."""

import re
from functools import lru_cache
from typing import Any

from games.frameworks.objects import contents, is_plain

PASS = "pass"
REMEMBERED_STATES = 5000  # each search meets the last one's again


class FrameworkState:
    """`native` is the framework's own state. Its moves are known here by their `label`."""

    def __init__(self, rules: Any, native: Any, parent: Any = None, move: Any = None) -> None:
        self.rules, self.native, self.parent, self.move = rules, native, parent, move
        self.side = self._mover = rules.side(native)
        self._is_over: Any = None
        self._listed: Any = None
        self._moves: Any = None
        self._has_passed = False

    def is_over(self) -> bool:
        if self._is_over is None:
            self._is_over, self._listed = self.rules.ending(self.native)
            if self._has_passed and not self._is_over:  # then neither side may have a move
                self._listed = self.rules.moves(self.native)
                self._is_over = not self._listed
        return bool(self._is_over)

    def moves(self) -> list[Any]:
        """In a fixed order, though theirs be shuffled. A side with none passes."""
        if self.side != self._mover:
            return self._turned().moves()
        if self.is_over():
            return []
        return list(self._by_label()) or [PASS]

    def play(self, move: Any) -> "FrameworkState":
        return _child(self if self.side == self._mover else self._turned(), move)

    def followed_by(self, other: "FrameworkState") -> "FrameworkState":
        """After the move that led to a state of other rules, if possible without listing moves."""
        theirs = other.parent._by_label().get(other.move)
        return _bare_child(self, theirs) if is_plain(theirs) else self.play(other.move)

    def outcome(self) -> int:
        lead = self.rules.lead(self.native)
        return int(lead > 0) - int(lead < 0)

    def plytune_game(self) -> Any:
        return self.rules.game()

    def _by_label(self) -> Any:
        if self._moves is None:
            self.is_over()  # which their own search always calls first
            listed = self.rules.moves(self.native) if self._listed is None else self._listed
            moves = {label(each): each for each in listed}
            try:
                order = sorted(moves)
            except TypeError:
                order = sorted(moves, key=str)
            self._moves = {each: moves[each] for each in order}
        return self._moves

    def _turned(self) -> "FrameworkState":
        """For a copy whose `side` has been changed, as it is to count the enemy's moves."""
        return FrameworkState(self.rules, self.rules.turned(self.native))


@lru_cache(maxsize=REMEMBERED_STATES)
def _child(state: FrameworkState, move: Any) -> FrameworkState:
    rules, moves = state.rules, state._by_label()
    native = rules.after(state.native, moves[move]) if moves else rules.passed(state.native)
    child = FrameworkState(rules, native, state, move)
    child._has_passed = not moves
    return child


@lru_cache(maxsize=REMEMBERED_STATES)
def _bare_child(state: FrameworkState, move: Any) -> FrameworkState:
    return FrameworkState(state.rules, state.rules.after(state.native, move), state, label(move))


def label(move: Any) -> Any:
    """A move as numbers and strings. Its name will have no spaces, so "1 12" becomes "1,12"."""
    if type(move) is str:
        return re.sub(r"(?<=\d)\s+(?=\d)", ",", move) if " " in move else move
    return move if is_plain(move) else contents(move)
