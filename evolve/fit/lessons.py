"""Games for an evaluator to learn from, labelled by the champion's scores or by their results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from evolve.fit.labels import Positions, label, score_log_odds
from evolve.fit.regression import EXPLORATION, MOST_POSITIONS, fit_in_rounds, log_odds_model
from evolve.fit.samples import Games, SearchedGames, replay
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import random_positions
from evolve.play.selfplay import MARKED_PLIES
from evolve.seeds import stream
from evolve.stats.elo import FloatArray
from evolve.weight_space import WeightSpace
from features.champions import CHAMPION
from features.weights import Weights
from search.engine import Engine, IntArray
from search.player import Limit, Player

RESULTS = "results"
TEACHERS = (CHAMPION, RESULTS)
CALIBRATION_PAIRS = 200
REGRESSION_GAMES, REGRESSION_PHASES, REGRESSION_DEPTH = 4000, 3, 1


@dataclass(frozen=True)
class Teacher:
    """It plays itself. Its searches' scores are the labels, if it knows what they are worth."""

    weights: Weights
    log_odds_a_point: float | None = None

    @classmethod
    def champion(cls, arena: Arena) -> Self:
        engine = arena.engine
        weights = engine.built_in(CHAMPION).weights
        assert weights
        pairs, random = engine.scaled(CALIBRATION_PAIRS), stream(0, "calibration")
        samples = replay(engine, cls(weights).play(arena, pairs, 1, EXPLORATION, random))
        scores = engine.evaluate(samples.rows, Player(CHAMPION, weights)).astype(float)
        spread = float(scores.std() or 1)
        [slope], _ = log_odds_model(scores[:, None] / spread, samples.scores)
        return cls(weights, abs(slope) / spread)

    @classmethod
    def regression(cls, arena: Arena, features: Sequence[str], seed: int) -> Self:
        """A player that owes nothing to the champion."""
        space = WeightSpace(arena.engine, features, REGRESSION_PHASES)
        games = arena.engine.scaled(REGRESSION_GAMES)
        *_, point = fit_in_rounds(arena, space, games, REGRESSION_DEPTH, seed)
        return cls(space.weights(point))

    def lessons(
        self, arena: Arena, depth: int, epsilon: float
    ) -> Callable[[int, np.random.Generator], Games]:
        """As a Training takes its teacher."""
        return lambda pairs, random: self.play(arena, pairs, depth, epsilon, random)

    def play(
        self, arena: Arena, pairs: int, depth: int, epsilon: float, random: np.random.Generator
    ) -> Games:
        engine, player = arena.engine, Player("teacher", self.weights, limit=Limit(depth))
        plies = random.integers(0, engine.game.opening_plies + 1, pairs)
        starts, seed = random_positions(engine, plies, random), int(random.integers(2**32))
        [played] = arena.play([Pairing(player, player, starts, seed, epsilon, MARKED_PLIES)])
        games = Games.of(starts, played)
        if self.log_odds_a_point is None:
            return games.by_results()
        log_odds = score_log_odds(engine, np.concatenate(played.scores), self.log_odds_a_point)
        log_odds = np.where(games.unsearched, np.nan, log_odds)
        # What follows an unsearched move is not trusted, so each score is now a label by itself.
        alone = replace(games, unsearched=np.ones_like(games.unsearched))
        return SearchedGames(**vars(alone), log_odds=log_odds)


@dataclass(frozen=True)
class Lesson:
    """Games, whose positions are measured once for all the regressions that learn from them."""

    engine: Engine
    games: Games

    @cached_property
    def positions(self) -> Positions:
        """What tables learn from."""
        return label(self.engine, self.games).distinct()

    @cached_property
    def measured(self) -> tuple[NDArray[np.float32], IntArray, FloatArray]:
        """For each position, every scalar feature's value, its progress and the mover's chance."""
        samples = replay(self.engine, self.games).thinned(MOST_POSITIONS, stream(0, "lesson"))
        values, progresses = self.engine.measure(samples.rows)
        return values.astype(np.float32), progresses, samples.scores
