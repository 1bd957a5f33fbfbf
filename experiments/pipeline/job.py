"""The `pipeline` job: choose features, learn tables or tune weights, and gather the evidence."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from evolve.fit.regression import ROUNDS
from evolve.play.match import MatchResult
from evolve.play.processes import compile_aside
from evolve.profile import PAIRS as PROFILE_PAIRS
from evolve.progress import describe_length
from evolve.stats.sprt import Sprt
from evolve.tune.config import TuneConfig
from evolve.weight_space import WeightSpace
from experiments.pipeline.budget import Budget, Pace
from experiments.pipeline.earlier import EarlierStages, as_begun
from experiments.pipeline.stages import (
    FEWEST_GAMES,
    SET_DEPTH,
    SIMPLE_PHASES,
    STAGES,
    TABLE_PHASES,
    Outcome,
    Request,
    Stages,
)
from experiments.runs.run import Context, Run, open_run
from experiments.runs.workspace import MAX_NAME_LENGTH
from experiments.studies.sweep_search import search_structure
from experiments.training.confirmation import Stage, TuneResult
from experiments.training.fitting import fit
from experiments.training.learning_curve import GAMES_PER_POINT
from features.champions import CHAMPION
from features.weights import Weights
from plytune_base.errors import InputError
from search.player import Player

# Each stage's usual games, and its share of the time that is left when it begins.
CONFIRMATION = 2000, 0.07
STRUCTURE = 16_000, 0.15
DISCOVERY = 10_000, 0.03  # for each of its matches
TABLES = 500_000, 0.8
TUNE = 20_000, 0.45
ABLATION = 20_000, 0.5
DEPTH_GAMES = 1000  # and the study of depths has all the time that is left
LAST_SHARE = 0.95  # for the learning, if games are too slow for any study to follow
# What the studies take beside their games.
STUDY_SECONDS, DEPTH_STUDY_SECONDS, SECONDS_A_FEATURE = 9.0, 3.0, 0.2

# A stage that could not play so many games is left out.
FEWEST_STRUCTURE_GAMES, FEWEST_TUNE_GAMES, FEWEST_STUDY_GAMES = 1500, 2000, 1000
DISCOVERY_SECONDS = 160  # at least: it screens shapes, and compiles twice with them
GAMES_A_TRIAL, GAMES_A_PHASE = 400, 20_000
MOST_DEPTH_GAMES = 40_000
TABLE_RACE = Sprt(-30, 30)
NO_STUDIES = "There was no time for an ablation or a study of depths. Raise --minutes for them."
TAUGHT_START = (
    "The tune began from a fit to the champion's scores, so the weights owe part of their strength "
    "to the champion. `fit` learns by self-play alone."
)
TAUGHT = (
    "The tables were learnt from the champion's games and scores, so they owe their strength to "
    "the champion. `fit` learns tables by self-play alone."
)


@contextmanager
def run_pipeline(
    context: Context, request: Request, name: str | None
) -> Iterator[tuple[Run, Outcome]]:
    """Play the stages. The run stays open, and so can resume, until the caller has written up."""
    longest = MAX_NAME_LENGTH - len("-") - max(map(len, STAGES))
    if name and len(name) > longest:
        raise InputError(f"A pipeline's name may have at most {longest} characters.")
    earlier = as_begun(context, request, name)
    request = earlier or replace(request, depth=request.depth or context.engine.usual_depth)
    settings = request.settings() | ({} if earlier else {"staged": True})
    if not request.games:
        context.progress.say(f"This will take about {describe_length(60 * request.minutes)}.")
    wait_for_compiler = compile_aside(context.arena)
    with open_run(context, "pipeline", name, settings) as run:
        WeightSpace(context.engine, context.engine.library.core, 1)  # compiles the small kernels
        wait_for_compiler()
        yield run, (EarlierStages if earlier else _Pipeline)(context, run, request).play()


class _DepthPlan(NamedTuple):
    depths: tuple[int, ...]
    games: int


class _Pipeline(Stages):
    def __init__(self, context: Context, run: Run, request: Request) -> None:
        super().__init__(context, run, request)
        engine = context.engine
        self.budget = Budget(run, self.clock, request.games)
        self.has_champion = CHAMPION in engine.built_in_names
        self._is_short_taught = False
        self.set_depth = min(self.depth, SET_DEPTH)
        self.baseline = engine.built_in("baseline")
        # Where there is no time to choose among all of a game's features, its core will do.
        is_all = set(self.scalars) >= set(engine.library.groups["all"])
        self.plain = (
            engine.library.select([*engine.library.core, *self.own]) if is_all else self.scalars
        )
        usual, _ = CONFIRMATION
        games = self.budget.games("confirmation", *CONFIRMATION, self._usual_pace)
        self.match_games = max(min(games, usual) if self.budget.is_timed else games, FEWEST_GAMES)

    def play(self) -> Outcome:
        has_studies = self._has_studies()
        short = self._choose_features()
        made, other = self._learn_tables(short, has_studies) if self.patterns else (None, None)
        made = made or self._learn_weights(short, has_studies)
        player = Player(made.name, Weights.load(made.weights))
        if self.request.is_simple:
            other = self.against_champion(player, self.match_games // 2)
        if has_studies:
            self._study(player)
        else:
            self.notes.append(NO_STUDIES)
        return self.conclude(made, other)

    @cached_property
    def _pace(self) -> Pace:
        """Of an evaluator that stands for those to come."""
        engine = self.context.engine
        if self.has_champion and self.patterns:
            weights = engine.built_in(CHAMPION).weights
        else:
            scalars = [name for name in self.plain if name in engine.columns]
            known = dict.fromkeys(scalars, 1.0) | engine.library.players["baseline"]
            weights = Weights.from_rows(engine.game, list(known), [list(known.values())])
        assert weights
        return Pace(self.context.arena, weights)

    def _usual_pace(self) -> float:
        return self._pace.at(self.context.engine.usual_depth)

    def _has_studies(self) -> bool:
        if not self.budget.is_timed:
            return True
        games = self.budget.games("studies", 0, 0.15, lambda: self._pace.at(self.set_depth))
        return games >= FEWEST_STUDY_GAMES

    def _choose_features(self) -> Player | None:
        """A short evaluator, if there is a choice and the time to make it."""
        request, budget = self.request, self.budget
        phases = (request.phases if request.is_simple else None) or SIMPLE_PHASES
        games = budget.games("structure", *STRUCTURE, lambda: self._pace.at(self.depth))
        if games < FEWEST_STRUCTURE_GAMES or len(self.scalars) < 2:
            return None
        has_time = not budget.is_timed or budget.seconds("to-discover", 1) > DISCOVERY_SECONDS
        if request.discovers and has_time:
            games = budget.games("discovery", *DISCOVERY, lambda: self._pace.at(self.set_depth))
            config = TuneConfig(self.scalars, phases, self.set_depth, games // 2, seed=self.seed)
            stage, weights = "search", self.discover(config, games, self.match_games)
        else:
            stage, weights = "sweep", self._search_structure(phases, games)
        short = Player(f"{self.run.name}-{stage}", weights)
        gain = self.match("short", short, self.baseline, self.match_games // 2)
        self.gains.append(Stage("Choosing features", 0, gain, "the baseline"))
        return short

    def _search_structure(self, phases: int, games: int) -> Weights:
        """The user's own features stay, for the ablation to judge."""
        budget = self.budget
        found = search_structure(
            self.context,
            [name for name in self.scalars if name not in self.own],
            always=[name for name in self.scalars if name in self.own],
            phases=phases,
            match_depth=self.depth,
            seconds=max(budget.seconds("structure", STRUCTURE[1]), 1) if budget.is_timed else None,
            trials=games // GAMES_A_TRIAL * (4 if budget.is_timed else 1),
            seed=self.seed,
            name=self.begin("sweep"),
        )
        self.end("sweep", found.run_id)
        self._is_short_taught = found.settings["teacher"] == CHAMPION
        assert found.weights
        return Weights.load(found.weights)

    def _learn_tables(
        self, short: Player | None, has_studies: bool
    ) -> tuple[TuneResult | None, MatchResult | None]:
        """They stand unless the short evaluator beats them. The match is against that."""
        scalars = short.weights.weights if short and short.weights else self.plain
        features = self.context.engine.library.select([*scalars, *self.own, *self.patterns])
        fitted = self._fit(features, has_studies)
        player, gain = Player(fitted.name, Weights.load(fitted.weights)), None
        if short:
            if self.match("race", player, short, self.match_games // 2, TABLE_RACE).elo < 0:
                self.gains.append(Stage("Learning tables", fitted.games, None, "those features"))
                return None, None
            gain = self.match("other-kind", player, short, self.match_games // 2)
        against = "those features" if short else "the baseline"
        self.gains.append(
            Stage("Learning tables", fitted.games, gain or fitted.validation, against)
        )
        self.notes += [TAUGHT] * self.has_champion
        return fitted, gain

    def _learn_weights(self, short: Player | None, has_studies: bool) -> TuneResult:
        engine, start = self.context.engine, short.weights if short else None
        games = self.budget.games("tune", *TUNE, lambda: self._pace.at(self.depth), STUDY_SECONDS)
        if self.budget.is_timed and games < FEWEST_TUNE_GAMES and not start:
            fitted = self._fit(self.plain, has_studies)
            self.gains.append(Stage("Regression", fitted.games, fitted.validation, "the baseline"))
            return fitted
        config = TuneConfig(
            tuple(start.weights) if start else self.plain,
            len(start.starts) if start else self.request.phases or SIMPLE_PHASES,
            self.depth,
            max(games, 1),
            "spsa",
            self.seed,
            start,
            engine.slowdown,
            is_staged=True,
            stops_early=self.budget.is_timed,
        )
        tuned = self.tune(config, self.match_games)
        self.gains += tuned.stages
        self.notes += [TAUGHT_START] * self._is_short_taught
        return tuned

    def _fit(self, features: tuple[str, ...], has_studies: bool) -> TuneResult:
        """Its result is remembered, since learning by the clock would never repeat it."""
        engine, budget = self.context.engine, self.budget
        is_taught = self.has_champion and bool(engine.library.patterns_among(features))
        depth = 1 if is_taught else self.set_depth  # self-play at depth 1 never learns to defend
        usual, share = TABLES[0], TABLES[1] if has_studies else LAST_SHARE
        kept = STUDY_SECONDS * has_studies

        def learn() -> TuneResult:
            games = budget.games("fit", usual, share, lambda: self._pace.at(depth), kept)
            seconds = None
            if budget.is_timed:
                seconds = max(budget.seconds("fit", share) - self._seconds_to_confirm(depth), 0)
                games = self.run.remember(
                    "table-games", int, lambda: int(seconds / self._pace.at(depth))
                )
            return fit(
                self.context,
                features,
                phases=self.request.phases or min(games // GAMES_A_PHASE + 1, TABLE_PHASES),
                depth=depth,
                games=max(games, 2 * ROUNDS),
                seed=self.seed,
                name=self.begin("fit"),
                confirmation_games=self.match_games,
                is_taught=is_taught,
                seconds=seconds,
            )

        fitted = self.run.remember("fit", TuneResult, learn)
        self.end("fit", fitted.run_id)
        return replace(fitted, weights=self.context.workspace.weights_file(fitted.name))

    def _seconds_to_confirm(self, depth: int) -> float:
        """What follows the learning: its curve's last point, its matches and its profile."""
        engine, pace = self.context.engine, self._pace
        again = self.match_games if depth != engine.usual_depth else 0
        seconds = (again + engine.scaled(GAMES_PER_POINT)) * pace.at(depth)
        seconds += self.match_games * self._usual_pace()
        return seconds + 4 * engine.scaled(PROFILE_PAIRS) * pace.at(SET_DEPTH)

    def _study(self, player: Player) -> None:
        assert player.weights
        budget, features = self.budget, len(player.weights.weights)
        pace = Pace(self.context.arena, player.weights)
        if features > 1:
            kept = DEPTH_STUDY_SECONDS + SECONDS_A_FEATURE * features
            games = budget.games("ablate", *ABLATION, lambda: pace.at(self.set_depth), kept)
            self.ablate(player, max(games // features, FEWEST_GAMES))
        plan = self.run.remember("depths", _DepthPlan, lambda: self._plan_depths(pace))
        self.study_depths(player, plan.depths, max(plan.games, FEWEST_GAMES))

    def _plan_depths(self, pace: Pace) -> _DepthPlan:
        """The deepest three that there is time for, and the games of each."""
        depths = tuple(range(1, max(self.context.engine.usual_depth, 2) + 1))
        if not self.budget.is_timed:
            return _DepthPlan(depths[-3:], self.budget.scaled(DEPTH_GAMES))
        most = max(self.clock.left / 4, DEPTH_STUDY_SECONDS)
        depths = tuple(each for each in depths if each <= 2 or pace.of_depth_costs(each) < most)
        chosen = depths[-3:]
        # Each depth, and the baseline, makes half of the moves in as many games.
        a_game = (sum(map(pace.at, chosen)) + pace.at(chosen[0])) / 2
        seconds = self.budget.seconds("depths", 1, sum(map(pace.of_depth_costs, chosen)))
        return _DepthPlan(chosen, min(int(seconds / a_game), MOST_DEPTH_GAMES))
