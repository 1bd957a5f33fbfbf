"""How many games each stage of a pipeline plays, and how long they will take."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Self

from evolve.fit.pattern_tables import seconds_to_learn
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from evolve.tune.config import FIT_GAMES, TuneConfig
from experiments.studies.feature_sets import FEWEST_REPEATS, SETTLING_GAMES
from experiments.studies.luck import TUNES
from features.champions import CHAMPION
from games.game import Game
from search.player import Limit, Player

SET_DEPTH = 2  # at which the sets of the selection and the ablation are tuned and judged
DEPTHS = (2, 3, 4)
# The other games' tables gain more from many games at depth 1 than from fewer at depth 2.
TABLE_DEPTHS = {"othello": 2, "checkers-classroom": 2}
FEWEST_GAMES = 20  # in any match
FEWEST_TRIALS = 2  # of smaller sets, and of features left out
SLOWDOWNS = (1, 2, 5, 10)  # each leaves a generation a whole number of pairs
TIMING_SECONDS = 0.15
SECONDS_A_SET, FIXED_SECONDS = 0.5, 15.0  # for what is no game: regressions, MLflow and plots
SEARCH_SECONDS = 125.0  # beyond a selection: to screen shapes, and to compile twice with them
LARGEST_SHARE = 1.0  # of the usual budget, for three minutes: more would add next to nothing


@dataclass(frozen=True)
class Budget:
    tune_games: int
    confirmation_games: int
    set_games: int  # to tune each set in the selection and the ablation, after its regression
    match_games: int  # to judge each of those sets
    depth_games: int
    most_trials: int  # of smaller sets
    most_ablated: int
    margin: float
    table_games: int = 0  # to learn tables from
    slowdown: int = 1  # of each set's tune

    def scaled_to(self, tune_games: int) -> Self:
        def scaled(amount: int, least: int = FEWEST_GAMES) -> int:
            return max(amount * tune_games // self.tune_games, least)

        smaller = replace(
            self,
            tune_games=tune_games,
            confirmation_games=scaled(self.confirmation_games),
            set_games=scaled(self.set_games),
            match_games=scaled(self.match_games),
            depth_games=scaled(self.depth_games),
            most_trials=scaled(self.most_trials, FEWEST_TRIALS),
            most_ablated=scaled(self.most_ablated, FEWEST_TRIALS),
        )
        if not self.table_games:
            return smaller
        slowdown = max(each for each in SLOWDOWNS if each <= max(self.tune_games / tune_games, 1))
        return replace(smaller, table_games=scaled(self.table_games), slowdown=slowdown)


WITH_TABLES = Budget(20_000, 2000, 2000, 4000, 1000, 8, 30, margin=30, table_games=500_000)
SIMPLE = Budget(50_000, 2000, 4000, 10_000, 2000, most_trials=16, most_ablated=7, margin=20)
SIMPLE_FOR_SLOW_GAMES = {
    "checkers": Budget(24_000, 1000, 2000, 5000, 1000, most_trials=14, most_ablated=5, margin=20),
    "checkers-classroom": Budget(
        12_000, 600, 1000, 3000, 600, most_trials=12, most_ablated=4, margin=30
    ),
}


def usual_budget(game: Game, is_simple: bool) -> Budget:
    return SIMPLE_FOR_SLOW_GAMES.get(game.name, SIMPLE) if is_simple else WITH_TABLES


def table_depth(game: Game) -> int:
    return TABLE_DEPTHS.get(game.name, 1)


@dataclass(frozen=True)
class Pace:
    """Seconds a game on this machine, with every core at work."""

    depth_2: float
    depth_4: float
    learning: float

    @classmethod
    def measure(cls, arena: Arena, config: TuneConfig, patterns: tuple[str, ...]) -> Self:
        """The champion's games stand for the stages', with every candidate feature at work."""
        engine = arena.engine
        champion = engine.built_in(CHAMPION).weights
        assert champion
        used = {n: w for n, w in champion.weights.items() if patterns or n not in champion.tables}
        stand_in = champion.model_copy(update={"weights": dict.fromkeys(config.features, 1) | used})
        stand_in = stand_in.with_tables(champion.tables)
        openings = RandomOpenings(engine, Pool.TUNING, 0)

        def seconds_at(depth: int) -> float:
            player, pairs, seconds = Player("timed", stand_in, limit=Limit(depth)), 2, 0.0
            while seconds < TIMING_SECONDS:
                pairs *= 4
                before = arena.seconds_playing
                arena.play([Pairing(player, player, openings.reusing(0, pairs))])
                seconds = arena.seconds_playing - before
            return seconds / (2 * pairs)

        learnt = (*config.features, *patterns), config.phases, table_depth(engine.game)
        learning = seconds_to_learn(arena, *learnt) if patterns else 0.0
        return cls(seconds_at(2), seconds_at(4), learning)

    def at(self, depth: int) -> float:
        return float(self.depth_2 * (self.depth_4 / self.depth_2) ** (depth / 2 - 1))

    def of_selection(self, budget: Budget, config: TuneConfig) -> float:
        sets = budget.most_trials + 2 * TUNES
        return self._of_sets(budget, config, sets, matches=budget.most_trials / 2 + 3)

    def of_later_stages(self, budget: Budget, config: TuneConfig) -> float:
        """Those after the selection and the learning of tables."""
        ablated = min(budget.most_ablated, len(config.features))
        tunes = 0 if budget.table_games else FEWEST_REPEATS * (ablated + 1)
        return (
            FIXED_SECONDS
            + (1.4 * budget.tune_games + 2 * budget.confirmation_games) * self.at(config.depth)
            + (3.5 * budget.confirmation_games + 1.5 * budget.depth_games) * self.at(DEPTHS[-1])
            + self._of_sets(budget, config, tunes, matches=0.7 * ablated)
        )

    def of_all(self, budget: Budget, config: TuneConfig) -> float:
        learning = budget.table_games * self.learning
        return self.of_selection(budget, config) + learning + self.of_later_stages(budget, config)

    def games_for(self, seconds: float, usual: Budget, config: TuneConfig) -> int:
        """The largest budget for the tune with which all the stages fit, in whole thousands."""
        most = round(LARGEST_SHARE * usual.tune_games * max(seconds / 180, 1))
        choices = range(1000, most + 1, 1000)
        fitting = bisect_left(
            choices, seconds, key=lambda games: self.of_all(usual.scaled_to(games), config)
        )
        return choices[max(fitting - 1, 0)]

    def _of_sets(self, budget: Budget, config: TuneConfig, tunes: int, matches: float) -> float:
        slowdown = max(budget.slowdown, config.slowdown)
        each = budget.set_games + (FIT_GAMES + SETTLING_GAMES) / slowdown
        games = tunes * each + matches * budget.match_games
        return games * self.at(min(config.depth, SET_DEPTH)) + tunes * SECONDS_A_SET
