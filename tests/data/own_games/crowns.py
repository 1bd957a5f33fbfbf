"""Pawns race on five rows of four. One that gets across becomes a rook or a knight, as it chooses."""

import enum
import functools
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple

from plytune.plugin import feature, game

ROWS, COLUMNS = 5, 4
WORTH = {"p": 1, "r": 4}
WORTH["n"] = 3
LEAPS = {"r": [(0, 1), (1, 0), (0, -1), (-1, 0)], "n": [(1, 2), (2, 1), (-1, 2), (-2, 1)]}
LEAPS["n"] += [(down, -right) for down, right in LEAPS["n"]]


class Way(enum.Enum):
    UP = -1
    DOWN = 1


AHEAD = [Way.UP, Way.DOWN]


class Position(NamedTuple):
    """It has the name of a class of the exported file's own."""

    row: int
    column: int


@functools.lru_cache(maxsize=None)
def evaluate(kind, side, row, column):
    ahead = AHEAD[side].value
    steps = LEAPS.get(kind) or [(ahead, -1), (ahead, 0), (ahead, 1)]
    places = [Position(row + down, column + right) for down, right in steps]
    return [to for to in places if 0 <= to.row < ROWS and 0 <= to.column < COLUMNS]


@game("crowns", pieces=["Pp", "Rr", "Nn"], sides=("White", "Black"))
@dataclass(frozen=True)
class Crowns:
    board: list[str] = field(default_factory=lambda: ["pppp", "....", "....", "....", "PPPP"])
    side: int = 0
    FILES: ClassVar[str] = "abcd"

    def is_own(self, piece):
        return piece != "." and piece.islower() == bool(self.side)

    @property
    def is_decided(self):
        return sum(row.count(".") for row in self.board) >= ROWS * COLUMNS - 5

    def moves(self):
        found = []
        for row in range(0 if self.is_decided else ROWS):
            for column, piece in enumerate(self.board[row]):
                for r, c in evaluate(piece.lower(), self.side, row, column) * self.is_own(piece):
                    if not self.is_own(self.board[r][c]):
                        is_across = piece in "Pp" and r in (0, ROWS - 1)
                        text = f"{self.FILES[column]}{row}{self.FILES[c]}{r}"
                        found += [text + kind for kind in ("rn" if is_across else [""])]
        return found

    def play(self, move):
        board = [list(row) for row in self.board]
        row, column = int(move[1]), self.FILES.index(move[0])
        piece = move[4:] or board[row][column]
        board[row][column] = "."
        board[int(move[3])][self.FILES.index(move[2])] = piece.lower() if self.side else piece.upper()
        return replace(self, board=["".join(row) for row in board], side=1 - self.side)

    def outcome(self):
        return material(self, 0) - material(self, 1)

    def cells(self):
        return self.board


@feature("crowns", minus_opponent=True)
def material(position, side):
    pieces = "".join(position.board).replace(".", "")
    return sum(WORTH[piece.lower()] for piece in pieces if piece.islower() == bool(side))
