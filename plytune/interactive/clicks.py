"""A move entered square by square."""

from collections.abc import Iterable

from games.game import Game
from games.rules import Move


class MoveEntry:
    def __init__(self, game: Game, moves: Iterable[Move]) -> None:
        self._moves = {tuple(game.path(move)): move for move in moves}
        self.clicked: tuple[int, ...] = ()

    @property
    def targets(self) -> set[int]:
        """The squares that may be clicked next."""
        done = len(self.clicked)
        return {path[done] for path in self._moves if path[done:] and path[:done] == self.clicked}

    @property
    def move(self) -> Move | None:
        """The move that the clicks so far make, if it may stop here."""
        return self._moves.get(self.clicked)

    def click(self, square: int) -> Move | None:
        """The move, once it cannot go on or its last square is clicked again.

        A click anywhere else starts afresh.
        """
        if self.clicked[-1:] == (square,):
            move, self.clicked = self.move, ()
            return move
        if square not in self.targets:
            self.clicked = ()
        if square in self.targets:
            self.clicked += (square,)
            return None if self.targets else self.move
        return None
