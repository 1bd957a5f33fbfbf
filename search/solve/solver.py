"""Exact results, for games that always end: Othello's endgames and Konane's small boards."""

from dataclasses import dataclass

from features.champions import CHAMPION
from games import rules
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.engine import Engine, IntArray, new_thread_data
from search.kernels.structs import UNLIMITED
from search.kernels.transposition import table_mask
from search.player import Player
from search.solve.endgame import bound_margin

QUICK = 2_000_000  # nodes
WORTH_GUIDING = 18  # moves left; with fewer, solving is quicker than loading the champion


@dataclass(frozen=True)
class Solution:
    """The mover's final margin under best play lies from `low` to `high`."""

    move: Move | None  # one that secures `low`; None if the game is over
    low: int
    high: int


class Solver:
    """Keeps its table from one position to the next, so related ones come cheap."""

    def __init__(self, engine: Engine, first: Position) -> None:
        game = engine.game
        if game.rule(rules.is_drawn) is not rules.is_drawn:
            raise InputError(
                f"{game.name} cannot be solved, since its positions can repeat. "
                "Search it with --depth or --time instead."
            )
        self.engine, self.nodes = engine, 0
        moves_left = game.rule(rules.moves_left)(first)
        is_long = game.rule(rules.likely_moves_left)(first) >= WORTH_GUIDING
        is_guided = is_long and CHAMPION in engine.built_in_names
        self._guide = engine.packed(engine.built_in(CHAMPION) if is_guided else Player("nobody"))
        self._thread = new_thread_data()
        self._thread["stamp"] = self._thread["oldest_stamp"] = 1
        self._thread["table_mask"] = table_mask(2 ** (moves_left + 3))

    def solve(
        self, position: Position, at_least: int = -UNLIMITED, node_limit: int = UNLIMITED
    ) -> Solution:
        """Narrow the margin to one value, unless `nodes` reaches `node_limit` first.

        `at_least` is a margin that the mover is already known to get.
        """
        game, row = self.engine.game, self.engine.pack([position])[0]
        moves = game.legal_moves(position)
        if not moves:
            margin = game.rule(rules.final_margin)(position)
            return Solution(None, margin, margin)
        high = game.rule(rules.largest_margin)(position)
        move, low = moves[0], max(-high, at_least)
        while low < high and self.nodes < node_limit:
            target = max(low + 1, min(0, high))  # from a draw outward, as most games are close
            bound = self._bound(row, target, node_limit)
            if self._thread["exhausted"]:
                break
            if bound >= target:
                move, low = int(self._thread["best_move"]), bound
            else:
                high = bound
        return Solution(move, low, high)

    def _bound(self, row: IntArray, target: int, node_limit: int) -> int:
        """Most questions are answered sooner than a thread, which Ctrl-C needs, could start."""
        for call, most in (self.engine.call, QUICK), (self.engine.call_cancellable, UNLIMITED):
            self._thread["nodes"] = self._thread["cancelled"] = 0
            bound = call(
                bound_margin,
                self._thread,
                self._guide,
                row,
                target,
                min(most, node_limit - self.nodes),
            )
            self.nodes += int(self._thread["nodes"])
            if not self._thread["exhausted"]:
                break
        return int(bound)
