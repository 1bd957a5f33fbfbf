"""The quick searches that decide which random positions are fit to be openings.

A seed must deal a stored run the same openings for ever, so no judge here may be changed.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from evolve.play.selfplay import search_each
from features.evaluator import MAX_EVALUATION, Evaluator
from features.weights import Weights
from games.game import Game
from search.engine import Engine, IntArray, new_thread_data
from search.player import Limit, Player

SCREENING_DEPTH = 3


@dataclass(frozen=True)
class Standard:
    """The scores that pass, in the evaluator's own units."""

    evaluator: str | dict[str, float]  # a built-in player's name, or weights
    depth: int
    margin: float | None  # without one, all but a forced result passes
    level: float = 0  # the score at which both sides win equally often


# Each passes a quarter to a third of the positions. The weights were fitted to a champion's scores
# of openings, which they judge as well as its tables do, and with no file to load. They have no
# term for the right to move, so `level` is not 0. docs/method.md says why other boards have none.
LEVEL_STANDARDS = {
    "othello": Standard(
        {
            "stability": 84,
            "potential_mobility": 2,
            "frontier": -8,
            "x_squares": -99,
            "square_b1": -67,
            "square_c2": -9,
            "square_d2": -10,
        },
        depth=2,
        margin=22,
        level=22,
    ),
    "konane 8x8": Standard("champion-1", depth=1, margin=90),
    "kalah": Standard(
        {
            "store": 18,
            "has_the_move": 24,
            "extra_turns": 14,
            "extra_turns_now": 42,
            "best_capture_now": 9,
            "spare_moves": 3,
            "last_pit": 7,
            "stability": -3,
        },
        depth=2,
        margin=45,
        level=8,
    ),
}


class Judge:
    def __init__(self, engine: Engine, standard: Standard) -> None:
        game, given = engine.game, standard.evaluator
        if isinstance(given, str):
            weights = engine.built_in(given).weights
        else:
            weights = Weights.from_rows(game, list(given), [list(given.values())])
        assert weights
        self._engine = engine
        self._player = engine.pack_player(Player("judge", weights, limit=Limit(standard.depth)))
        unit = Evaluator.of(weights, game, engine.library).unit
        self._level = round(standard.level / unit)
        self._margin = MAX_EVALUATION if standard.margin is None else round(standard.margin / unit)

    def passed(self, rows: IntArray) -> IntArray:
        scores = np.zeros(len(rows), np.int64)
        self._engine.call(search_each, new_thread_data(), self._player, rows, scores)
        return rows[np.flatnonzero(np.abs(scores - self._level) <= self._margin)]


def has_level_openings(game: Game) -> bool:
    return game.is_built_in and str(game) in LEVEL_STANDARDS


@lru_cache(maxsize=4)  # a job deals many times, and tables are slow to unfold
def level_judge(engine: Engine) -> Judge:
    return Judge(engine, LEVEL_STANDARDS[str(engine.game)])


def lenient_judge(engine: Engine) -> Judge:
    """It refuses only what `baseline` sees to be decided."""
    is_dear = engine.is_interpreted or engine.game.default_depth < SCREENING_DEPTH
    depth = 1 if is_dear else SCREENING_DEPTH
    return Judge(engine, Standard("baseline", depth, engine.game.opening_margin))
