"""The stages of a pipeline that was begun before the clock sized them, so that it can go on."""

from dataclasses import dataclass, replace
from typing import Self

from evolve.tune.config import TuneConfig
from evolve.weight_space import WeightSpace
from experiments.pipeline.stages import (
    FEWEST_GAMES,
    SET_DEPTH,
    SIMPLE_PHASES,
    TABLE_PHASES,
    Outcome,
    Request,
    Stages,
)
from experiments.runs.migration import EARLIER_DEPTH
from experiments.runs.run import Context, is_begun
from experiments.studies.ablation import BriefAblation, ablate
from experiments.studies.feature_sets import FEWEST_REPEATS
from experiments.studies.selection import BriefSelection, select
from experiments.training.fitting import fit
from features.weights import Weights
from search.player import Player

DEPTHS = (2, 3, 4)
TABLE_DEPTHS = {"othello": 2, "checkers-classroom": 2}
FEWEST_TRIALS = 2  # of smaller sets, and of features left out
SLOWDOWNS = (1, 2, 5, 10)  # each leaves a generation a whole number of pairs


@dataclass(frozen=True)
class Sizes:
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


WITH_TABLES = Sizes(20_000, 2000, 2000, 4000, 1000, 8, 30, margin=30, table_games=500_000)
SIMPLE = Sizes(50_000, 2000, 4000, 10_000, 2000, most_trials=16, most_ablated=7, margin=20)
SIMPLE_FOR_SLOW_GAMES = {
    "checkers": Sizes(24_000, 1000, 2000, 5000, 1000, most_trials=14, most_ablated=5, margin=20),
    "checkers-classroom": Sizes(
        12_000, 600, 1000, 3000, 600, most_trials=12, most_ablated=4, margin=30
    ),
}


def as_begun(context: Context, request: Request, name: str | None) -> Request | None:
    """The request with the defaults of then, if it goes on with such a run."""
    phases = request.phases or (SIMPLE_PHASES if request.is_simple else TABLE_PHASES)
    earlier = replace(request, phases=phases, depth=request.depth or EARLIER_DEPTH)
    forms = (earlier, replace(earlier, discovers=False))
    return next((f for f in forms if is_begun(context, "pipeline", name, f.settings())), None)


class EarlierStages(Stages):
    def play(self) -> Outcome:
        request, engine = self.request, self.context.engine
        is_simple = request.is_simple
        usual = SIMPLE_FOR_SLOW_GAMES.get(engine.game.name, SIMPLE) if is_simple else WITH_TABLES
        games = request.games or self.run.remember("games", int, lambda: usual.tune_games // 2)
        sizes, slowdown = usual.scaled_to(games), 1 if is_simple else engine.slowdown
        assert request.phases
        config = TuneConfig(
            self.scalars, request.phases, self.depth, games, seed=self.seed, slowdown=slowdown
        )
        for_sets = replace(
            config,
            phases=config.phases if is_simple else min(config.phases, SIMPLE_PHASES),
            depth=min(config.depth, SET_DEPTH),
            games=sizes.set_games,
            slowdown=max(slowdown, sizes.slowdown),
        )
        if request.discovers:
            short = self.discover(for_sets, sizes.match_games, sizes.confirmation_games)
        else:
            short = self._select(for_sets, sizes)
        start = short if is_simple else self._learn_tables(short, config, sizes)
        sampler = "spsa" if start.tables else config.sampler
        config = replace(config, features=tuple(start.weights), start=start, sampler=sampler)
        tuned = self.tune(config, sizes.confirmation_games)

        weights = Weights.load(tuned.weights)
        player, games = Player(tuned.name, weights), sizes.confirmation_games // 2
        if len(weights.weights) > 1 and is_simple:
            self._ablate_and_retune(weights, for_sets, sizes)
        elif len(weights.weights) > 1:
            self.ablate(player, sizes.match_games // 2)
        self.study_depths(player, DEPTHS, sizes.depth_games)
        if is_simple:
            return self.conclude(tuned, self.against_champion(player, games))
        other = Player(f"{self.run.name}-select", short)
        return self.conclude(tuned, self.match("other-kind", player, other, games))

    def _select(self, config: TuneConfig, sizes: Sizes) -> Weights:
        brief = BriefSelection(sizes.match_games, sizes.most_trials)
        found = select(self.context, config, sizes.margin, self.begin("select"), brief)
        self.end("select", found.run_id)
        assert found.weights
        return Weights.load(found.weights)

    def _learn_tables(self, short: Weights, config: TuneConfig, sizes: Sizes) -> Weights:
        engine = self.context.engine
        fitted = fit(
            self.context,
            engine.library.select([*short.weights, *self.own, *self.patterns]),
            phases=config.phases,
            depth=min(TABLE_DEPTHS.get(engine.game.name, 1), config.depth),
            games=self.run.remember("table-games", int, lambda: sizes.table_games),
            seed=self.seed,
            name=self.begin("fit"),
            confirmation_games=max(sizes.confirmation_games // 10, FEWEST_GAMES),
        )
        self.end("fit", fitted.run_id)
        return Weights.load(fitted.weights)

    def _ablate_and_retune(self, weights: Weights, config: TuneConfig, sizes: Sizes) -> None:
        """The user's own features, and then those that typically move the score furthest."""
        features, phases = tuple(weights.weights), len(weights.starts)
        space = WeightSpace(self.context.engine, features, phases, weights.tables)
        rows = [list(weights.in_phase(phase).values()) for phase in range(phases)]
        influence = dict(zip(features, abs(space.spreads * rows).sum(axis=0), strict=True))
        ranked = sorted(features, key=lambda name: (name not in self.own, -influence[name]))
        few = BriefAblation(tuple(ranked[: sizes.most_ablated]), sizes.match_games)
        config, name = replace(config, features=features), self.begin("ablate")
        self.end("ablate", ablate(self.context, config, FEWEST_REPEATS, name, few).run_id)
