"""Three in a row on 4x4, never in the column of the last move, which the board does not show."""

from typing import NamedTuple

import numpy as np

from plytune.plugin import game


@game("echo")
class Echo(NamedTuple):
    board: np.ndarray = np.zeros((4, 4), dtype=np.int8)
    side: int = 0
    last: int = -1

    def has_three(self):
        mine = self.board == 2 - self.side
        turns = (np.rot90(mine, turn) for turn in range(2))
        return any((each[:-2] & each[1:-1] & each[2:]).any() for each in turns)

    def moves(self):
        empty = np.argwhere(self.board == 0)
        return [] if self.has_three() else [(r, c) for r, c in empty if c != self.last]

    def play(self, move):
        board = self.board.copy()
        board[move] = 1 + self.side
        return Echo(board, 1 - self.side, int(move[1]))

    def outcome(self):
        return (1 if self.side else -1) * int(self.has_three())
