"""Iterative deepening against a clock."""

from collections.abc import Callable
from math import log
from time import monotonic
from typing import Any

from features.evaluator import MAX_EVALUATION
from search.kernels.scores import INFINITY

DEEPEST = 64  # in plies


class OutOfTime(Exception):
    """Ends a search from deep inside it."""


def deadline_for(seconds: float) -> float:
    """When to stop. The search watches the clock, so a slow machine only makes it shallower."""
    return monotonic() + 0.9 * seconds - 0.03  # the rest is for a pause on a busy machine


def share_of(deadline: float, share: float) -> float:
    """An earlier deadline, which allows that share of the time left."""
    now = monotonic()
    return now + share * (deadline - now)


def log_seconds_left(deadline: float) -> float:
    return log(max(deadline - monotonic(), 0.001))


class Deepening:
    """Looks one move ahead, then two, and so on, so that it always has a move ready.

    `score(move, depth, alpha, beta)` is what a move is worth if that lies between alpha and beta,
    and otherwise a bound on it. Among equal moves the first in `moves` wins.
    """

    def __init__(self, moves: list[Any], score: Callable[[Any, int, int, int], int]) -> None:
        self.moves = moves
        self.score = score
        self.order = list(moves)  # the best so far, then those that were best before it
        self.depth = 0  # of the last pass that finished
        self.value = 0

    def run(self, limit: int | None, stops_at_a_win: bool = True) -> Any:
        """The best move, once the limit is reached, the game is decided or the time is up."""
        last = min(limit or DEEPEST, DEEPEST)
        # A pass tells most about the one two plies deeper, whose leaves have the same mover.
        depths = range(2 - last % 2, last + 1, 2) if limit else range(1, last + 1)
        try:
            for depth in depths:
                self.search(depth)
                if stops_at_a_win and abs(self.value) > MAX_EVALUATION:
                    break
        except OutOfTime:
            pass
        return self.order[0]

    def search(self, depth: int) -> None:
        """One pass. If it is cut short, a move that has beaten the old choice is kept."""
        best = self.score(self.order[0], depth, -INFINITY, INFINITY)
        for move in self.order[1:]:
            wins_ties = self.moves.index(move) < self.moves.index(self.order[0])
            floor = best - wins_ties
            if self.score(move, depth, floor, floor + 1) > floor:
                value = self.score(move, depth, floor, INFINITY)
                if value > best or (value == best and wins_ties):
                    best = value
                    self.order.remove(move)
                    self.order.insert(0, move)
        self.depth, self.value = depth, best
