"""The geometry of a user's game, worked out from the cells of a few random games."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from games.geometry import Geometry, Step
from games.survey.kinds import Board, Line, kinds_in

Codes = NDArray[np.int64]  # a game's boards, by move, row and column

SHORTEST_LINE = 3
FORWARD_SHARE, BACKWARD_SHARE = 0.4, 0.1  # of a side's steps: the least, and the most


def survey(
    lines: Sequence[Line], shape: tuple[int, int], pieces: Sequence[Sequence[Hashable]]
) -> Geometry:
    """All but the symmetries. `pieces` are those that the game's author has named, if any."""
    geometry = kinds_in(lines, Geometry(*shape, stride=shape[1]), pieces)
    if geometry.counts:
        return geometry
    code_of = {value: code for code, value in enumerate(geometry.values)}
    games = [
        np.reshape([[code_of[value] for value in board.cells] for board in line], (-1, *shape))
        for line in lines
    ]
    first, second = (_forward(games, lines, side) for side in (0, 1))
    forward = (first, second) if first and second else None
    return replace(geometry, forward=forward, line=0 if forward else _winning_line(games, lines))


def _forward(games: list[Codes], lines: Sequence[Line], side: int) -> Step | None:
    """The way that a side's commonest pieces go, if they seldom go back."""
    steps = Counter[Step]()
    moved = 0
    for game, line in zip(games, lines, strict=True):
        for (before, after), board in zip(pairwise(game == 1 + side), line, strict=False):
            left, entered = np.argwhere(before & ~after), np.argwhere(after & ~before)
            if board.side == side and len(left) == len(entered) == 1:
                down, right = np.sign(entered[0] - left[0]).tolist()
                steps.update([(down, 0), (0, right)])
                moved += 1
    for (down, right), times in steps.most_common():
        is_one_way = steps[-down, -right] <= BACKWARD_SHARE * moved
        if is_one_way and times >= FORWARD_SHARE * moved:
            return down, right
    return None


def _winning_line(games: list[Codes], lines: Sequence[Line]) -> int:
    """A length of line that every winner has just made, and that nobody had before."""
    won = [(game, line[-1]) for game, line in zip(games, lines, strict=True) if line[-1].outcome]
    length = min((_longest(game[-1], _winner(end)) for game, end in won), default=0)
    before = (_longest(game[-2], side) for game, _ in won for side in (0, 1) if len(game) > 1)
    return length if length >= SHORTEST_LINE and max(before, default=length) < length else 0


def _winner(end: Board) -> int:
    return int(end.outcome < 0)


def _longest(board: Codes, side: int) -> int:
    held = board == 1 + side
    offsets = range(-len(held), len(held.T))
    diagonals = (each.diagonal(offset) for each in (held, held[::-1]) for offset in offsets)
    runs = (groupby(each) for each in (*held, *held.T, *diagonals))
    return max((len(list(run)) for each in runs for is_held, run in each if is_held), default=0)
