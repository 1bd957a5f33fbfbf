"""Breakthrough on six rows of five, with each side's pawns in a set."""

from typing import NamedTuple

from plytune.plugin import game


def rank(*rows):
    return frozenset((row, column) for row in rows for column in range(5))


@game("pawn-sets")
class Pawns(NamedTuple):
    first: frozenset = rank(0, 1)
    second: frozenset = rank(4, 5)
    side: int = 0
    winner: int = -1

    def moves(self):
        own, enemy = (self.second, self.first) if self.side else (self.first, self.second)
        ahead = -1 if self.side else 1
        return [
            [row, column, row + ahead, to]
            for row, column in sorted(own if self.winner < 0 else [])
            for to in range(max(column - 1, 0), min(column + 2, 5))
            if (row + ahead, to) not in own and (to != column or (row + ahead, to) not in enemy)
        ]

    def play(self, move):
        start, end = tuple(move[:2]), tuple(move[2:])
        sides = [self.first - {start, end}, self.second - {start, end}]
        sides[self.side] |= {end}
        return Pawns(*sides, 1 - self.side, self.side if end[0] in (0, 5) else -1)

    def outcome(self):
        return 1 if self.side else -1

    def cells(self):
        marks = {**dict.fromkeys(self.first, "x"), **dict.fromkeys(self.second, "o")}
        return [[marks.get((row, column), ".") for column in range(5)] for row in range(6)]
