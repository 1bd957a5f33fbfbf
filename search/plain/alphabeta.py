"""Alpha-beta in negamax form, over any function that scores a position.

At a given depth it picks the move that the compiled search would: the first of the best in the
game's order. A pass is a ply, and so is the pass that comes with an extra turn.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from games import rules
from games.game import Game
from games.rules import HISTORY_SIZE, Position

WON = 1e300  # a finished game is worth more than this
MAX_EVALUATION = WON / 1e3  # and an evaluation no more than this, even an infinite one
CACHED_POSITIONS = 200_000

Evaluate = Callable[[Position, int], float]  # high when that side stands well
Line = tuple[float, list[Any]]  # its value for the side that searches, and its moves
Chain = tuple[Any, "Chain"] | None  # a move, and those that follow it


def final_value(margin: int, ply: int) -> float:
    """Among wins the larger is better, and then the sooner."""
    return math.copysign(WON * (abs(margin) + 1 / (ply + 1)), margin) if margin else 0.0


def plies_to_end(value: float) -> int:
    """0, unless a line's value is that of a game that is won or lost."""
    return round(1 / (abs(value) / WON % 1)) - 1 if abs(value) > WON else 0


@dataclass(frozen=True)
class Found:
    lines: list[Line]  # best first: one for each move if that was asked for, or else only the best
    depth: int
    nodes: int
    evaluations: int


class _OutOfBudget(Exception):
    pass


class AlphaBeta:
    """`asks_searcher` has every leaf scored for the side at the root, and not for its mover."""

    transposing_depth = 3  # the least at which a position is reached twice

    def __init__(self, game: Game, evaluate: Evaluate, asks_searcher: bool) -> None:
        self.game, self.evaluate, self._asks_searcher = game, evaluate, asks_searcher
        self._is_over, self._is_drawn = game.rule(rules.is_over), game.rule(rules.is_drawn)
        self._play, self._is_unsettled = game.rule(rules.play), game.rule(rules.is_unsettled)
        self._history, self._game_ply = [0] * HISTORY_SIZE, 0
        self._cache: dict[tuple[Hashable, int], float] = {}
        self._chain: Chain = None  # the best line from the node that was last left

    def follow(self, position: Position, ply: int) -> None:
        """Be told each position of the game in turn, for the draw rules."""
        self._is_drawn(position, self._history, ply)
        self._game_ply = ply

    def search(
        self,
        root: Position,
        depth: int,
        nodes: int | None = None,
        seconds: float | None = None,
        scores_every_move: bool = False,
    ) -> Found:
        """Search to the depth, or deepen towards it for as long as the budgets last."""
        self._searcher, self._caches = root.side, depth >= self.transposing_depth
        self._node_limit = nodes or math.inf
        self._deadline = time.perf_counter() + (seconds or math.inf)
        self._nodes, self._evaluations = 1, 0
        self._reputation: defaultdict[Any, int] = defaultdict(int)
        node = self.enter(root)
        moves = self.moves(node)
        lines: list[Line] = [(0.0, [move]) for move in moves[:1]]
        reached = 0
        with suppress(_OutOfBudget):
            for each in range(1 if nodes or seconds else depth, depth + 1) if moves else ():
                self._hit_horizon = False
                guess = lines[0][1][0] if reached else None
                self._search_root(node, moves, each, guess, lines, scores_every_move)
                reached = each
                if not self._hit_horizon:
                    break
        return Found(lines, reached, self._nodes, self._evaluations)

    def enter(self, root: Position) -> Any:
        """The position in the form that the methods below take."""
        return root

    def moves(self, node: Any) -> list[Any]:
        return self.game.legal_moves(node)

    def side(self, node: Any) -> int:
        return int(node.side)

    def key(self, node: Any) -> Hashable:
        return node  # type: ignore[no-any-return]

    def value_after(
        self, node: Any, move: Any, depth: int, ply: int, alpha: float, beta: float
    ) -> float:
        """A move's value for the side that makes it, with `depth` plies to go after it."""
        child = self._play(node, move)
        self.visit()
        if self._is_over(child):
            return -final_value(self.game.rule(rules.final_margin)(child), ply + 1)
        if self._is_drawn(child, self._history, self._game_ply + ply + 1):
            return 0.0
        if depth <= 0 and not self._is_unsettled(child):
            return -self.static(child)
        return -self.best(child, self.ordered(child, depth, ply + 1), depth, ply + 1, -beta, -alpha)

    def likeliest_first(self, node: Any) -> list[Any]:
        return sorted(self.moves(node), key=self._reputation.__getitem__, reverse=True)

    def ordered(self, node: Any, depth: int, ply: int) -> list[Any]:
        """Above the last ply, a search of one ply costs less than it saves."""
        moves = self.likeliest_first(node)
        if depth <= 1 or len(moves) == 1:
            return moves
        values, best = {}, -math.inf
        for move in moves:
            values[move] = self.value_after(node, move, 0, ply, best, math.inf)
            best = max(best, values[move])
        return sorted(moves, key=values.__getitem__, reverse=True)

    def best(
        self, node: Any, moves: Iterable[Any], depth: int, ply: int, alpha: float, beta: float
    ) -> float:
        """The moves' minimax value if it lies inside (alpha, beta), and otherwise a bound."""
        best, chain = -math.inf, None
        for move in moves:
            value = self.value_after(node, move, depth - 1, ply, alpha, beta)
            if value > best:
                best, chain = value, (move, self._chain)
                if best >= beta:
                    break
                alpha = max(alpha, best)
        if chain:
            self._reputation[chain[0]] = self._nodes  # the latest to succeed is tried first
        self._chain = chain
        return best

    def visit(self) -> None:
        self._nodes += 1
        self._chain = None
        if self._nodes > self._node_limit or time.perf_counter() > self._deadline:
            raise _OutOfBudget

    def static(self, node: Any) -> float:
        """The evaluation, for the side to move."""
        self._hit_horizon, mover = True, self.side(node)
        side = self._searcher if self._asks_searcher else mover
        if not self._caches:
            value = self._evaluated(node, side)
        elif (value := self._cache.get(key := (self.key(node), side))) is None:  # type: ignore[assignment]
            if len(self._cache) >= CACHED_POSITIONS:
                self._cache.clear()
            value = self._cache[key] = self._evaluated(node, side)
        return value if side == mover else -value

    def _evaluated(self, node: Any, side: int) -> float:
        self._evaluations += 1
        value = self.evaluate(node, side)
        return value if abs(value) <= MAX_EVALUATION else math.copysign(MAX_EVALUATION, value)

    def _search_root(
        self,
        node: Any,
        moves: list[Any],
        depth: int,
        guess: Any,
        lines: list[Line],
        scores_every_move: bool,
    ) -> None:
        """It updates `lines` as it goes, since a move that beats the guess stands if time ends."""
        order = moves if scores_every_move else self.ordered(node, depth, 0)
        scored: list[Line] = []
        best, best_index = -math.inf, 0
        for move in sorted(order, key=lambda each: each != guess):
            index = moves.index(move)
            # An earlier move need only equal the best.
            to_beat = math.nextafter(best, -math.inf) if index < best_index else best
            floor = -math.inf if scores_every_move else to_beat
            value = self.value_after(node, move, depth - 1, 0, floor, math.inf)
            scored.append((value, _unchained((move, self._chain))))
            if value > to_beat:
                best, best_index, lines[:] = value, index, scored[-1:]
        if scores_every_move:
            lines[:] = sorted(scored, key=lambda line: (-line[0], moves.index(line[1][0])))


def _unchained(chain: Chain) -> list[Any]:
    return [chain[0], *_unchained(chain[1])] if chain else []
