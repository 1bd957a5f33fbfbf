"""Breakthrough: a pawn steps ahead or diagonally, and captures diagonally only.

The first side to reach the far row wins, and so does one that takes every pawn.
"""

from typing import NamedTuple

import numpy as np

from plytune.plugin import game

SIZE = 8
EMPTY, WHITE, BLACK = 0, 1, 2
START = np.zeros((SIZE, SIZE), dtype=int)
START[:2], START[-2:] = BLACK, WHITE


@game("breakthrough", sides=("White", "Black"))
class Breakthrough(NamedTuple):
    board: np.ndarray = START
    side: int = 0

    def has_broken_through(self):
        return WHITE in self.board[0] or BLACK in self.board[-1]

    def moves(self):
        """Each is the pawn's row and column, and the column to which it goes."""
        if self.has_broken_through():
            return []
        pawn, ahead = (WHITE, -1) if self.side == 0 else (BLACK, 1)
        moves = []
        for row in range(SIZE):
            for column in range(SIZE):
                if self.board[row, column] != pawn:
                    continue
                for to in range(max(column - 1, 0), min(column + 2, SIZE)):
                    target = self.board[row + ahead, to]
                    if target == EMPTY or (target != pawn and to != column):
                        moves.append((row, column, to))
        return moves

    def play(self, move):
        row, column, to = move
        board = self.board.copy()
        board[row + (1 if self.side else -1), to] = board[row, column]
        board[row, column] = EMPTY
        return Breakthrough(board, 1 - self.side)

    def outcome(self):
        """Whoever moved last has won."""
        return 1 if self.side == 1 else -1

    def cells(self):
        return self.board
