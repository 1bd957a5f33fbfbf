"""The stages of a pipeline, each a named run of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from evolve.fit.pattern_tables import seconds_to_learn
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.play.processes import compile_aside, compile_together
from evolve.progress import describe_length
from evolve.seeds import derive_seed
from evolve.tune.config import TuneConfig
from evolve.weight_space import WeightSpace
from experiments.discovery.job import Plan, discover, with_plugin
from experiments.discovery.start import Start
from experiments.pipeline.budget import (
    DEPTHS,
    FEWEST_GAMES,
    SEARCH_SECONDS,
    SET_DEPTH,
    Budget,
    Pace,
    table_depth,
    usual_budget,
)
from experiments.runs.run import Context, Run, open_run
from experiments.runs.workspace import MAX_NAME_LENGTH
from experiments.studies.ablation import BriefAblation, ablate, ablate_player
from experiments.studies.depth_study import study_depths
from experiments.studies.feature_sets import FEWEST_REPEATS
from experiments.studies.selection import BriefSelection, select
from experiments.training.clock import Clock
from experiments.training.confirmation import COURSE_DEPTH, TuneResult, elo_metrics
from experiments.training.fitting import fit
from experiments.training.tuning import WeightTuning
from features.champions import CHAMPION
from features.plugin_code import Plugin, read_plugin
from features.weights import Weights
from plytune_base.errors import InputError
from plytune_base.reading import read_text
from search.player import Limit, Player

STAGES = ("select", "search", "fit", "tune", "ablate", "depths")
STAGE_TAG = "stage.{}"  # holds the id of that stage's run
OTHER_KIND = "other_kind_"  # begins the metrics of the match against the other kind of evaluator
SIMPLE_PHASES, TABLE_PHASES = 3, 6
MOST_FEATURES = 12  # with those that a search adds


@dataclass(frozen=True)
class Request:
    """What was asked for. The budget is `games`, for the tune, or else `minutes` for it all."""

    features: tuple[str, ...]
    phases: int | None
    depth: int
    seed: int
    is_simple: bool
    games: int | None
    minutes: float
    started: float  # by time.monotonic
    discovers: bool = False  # whether a search for new features takes the selection's place


@dataclass(frozen=True)
class Outcome:
    tuned: TuneResult
    is_simple: bool
    against_other_kind: MatchResult  # the champion if it is simple, or else the selection's weights
    found: Plugin | None  # the features that the search added


@contextmanager
def run_pipeline(
    context: Context, request: Request, name: str | None
) -> Iterator[tuple[Run, Outcome]]:
    """Play the stages. The run stays open, and so can resume, until the caller has written up."""
    longest = MAX_NAME_LENGTH - len("-") - max(map(len, STAGES))
    if name and len(name) > longest:
        raise InputError(f"A pipeline's name may have at most {longest} characters.")
    phases = request.phases or (SIMPLE_PHASES if request.is_simple else TABLE_PHASES)
    request = replace(request, phases=phases)
    if name and (begun := context.workspace.find(name)) and "discovers" not in begun.settings:
        request = replace(request, discovers=False)  # no option says so, yet it must go on so
    if not request.games:
        context.progress.say(f"This will take about {describe_length(60 * request.minutes)}.")
    wait_for_compiler = compile_aside(context.arena)
    with open_run(context, "pipeline", name, _settings(request)) as run:
        WeightSpace(context.engine, context.engine.library.core, 1)  # compiles the small kernels
        wait_for_compiler()
        yield run, _Stages(context, run, request).play()


def _settings(request: Request) -> dict[str, Any]:
    """The budget cannot grow: a longer selection might choose other features for the tune."""
    keys = ("features", "phases", "depth", "seed", "games" if request.games else "minutes")
    settings = {key: getattr(request, key) for key in keys} | {"simple": request.is_simple}
    return settings | ({"discovers": True} if request.discovers else {})


class _Stages:
    def __init__(self, context: Context, run: Run, request: Request) -> None:
        self.context, self.run, self.request = context, run, request
        self.clock = Clock(run, None if request.games else request.minutes, request.started)
        is_wanted = {"select": not request.discovers, "search": request.discovers}
        is_wanted["fit"] = not request.is_simple
        self.stages = [each for each in STAGES if is_wanted.get(each, True)]
        self.found: Plugin | None = None
        engine = context.engine
        patterns = [] if request.is_simple else engine.library.patterns_among(request.features)
        fitting = [each for each in patterns if each.placements(engine.game.size)]
        self.patterns = tuple(each.name for each in fitting or patterns)
        self.own = tuple(name for name in request.features if engine.library.is_from_a_plugin(name))
        assert request.phases
        # Selecting among patterns would mean learning their tables for each set.
        scalars = tuple(name for name in request.features if name in engine.columns)
        config = TuneConfig(scalars, request.phases, request.depth, 1, seed=request.seed)
        if request.is_simple:
            self.config = replace(config, features=request.features)
        else:
            features = scalars or engine.library.core
            self.config = replace(config, features=features, slowdown=engine.slowdown)
        self.pace = run.remember(
            "pace", Pace, lambda: Pace.measure(context.arena, self.config, self.patterns)
        )
        self.budget = self._plan()

    def play(self) -> Outcome:
        run, budget = self.run, self.budget
        short = self._search() if self.request.discovers else self._select()
        start = short if self.request.is_simple else self._learn_tables(tuple(short.weights))
        config = replace(
            self.config, features=tuple(start.weights), games=budget.tune_games, start=start
        )
        if start.tables:  # with dozens of weights that are nearly right, CMA-ES drifts downhill
            config = replace(config, sampler="spsa")
        tuned = WeightTuning(self.context, config, budget.confirmation_games).tune(
            self._begin("tune")
        )
        self._end("tune", tuned.run_id)
        weights = Weights.load(tuned.weights)
        player = Player(tuned.name, weights)
        if len(weights.weights) > 1:
            self._ablate(player)
        name, seed = self._begin("depths"), self.config.seed
        study = study_depths(self.context, player, DEPTHS, budget.depth_games, seed, name)
        self._end("depths", study.run_id)

        champion = self.context.engine.built_in(CHAMPION)
        other = champion if self.request.is_simple else Player(f"{run.name}-select", short)
        match = run.remember("other-kind", MatchResult, lambda: self._match(player, other))
        metrics = elo_metrics(tuned.validation) | elo_metrics(match, OTHER_KIND)
        run.tracked.log_metrics({**metrics, "games": tuned.games}, tuned.games)
        run.keep("weights.json", read_text(tuned.weights))
        return Outcome(tuned, self.request.is_simple, match, self.found)

    def _plan(self) -> Budget:
        usual = usual_budget(self.context.engine.game, self.request.is_simple)
        search = SEARCH_SECONDS * self.request.discovers
        if games := self.request.games:
            length = describe_length(search + self.pace.of_all(usual.scaled_to(games), self.config))
            self.context.progress.say(f"This will take about {length}.")
        else:
            left = self.clock.left - search
            games = self.run.remember(
                "games", int, lambda: self.pace.games_for(left, usual, self.config)
            )
        return usual.scaled_to(games)

    def _select(self) -> Weights:
        budget = self.budget
        brief = BriefSelection(budget.match_games, budget.most_trials)
        found = select(self.context, self._for_sets(), budget.margin, self._begin("select"), brief)
        self._end("select", found.run_id)
        assert found.weights
        return Weights.load(found.weights)

    def _search(self) -> Weights:
        """It adds to the core and the user's own features. Later stages play with its plugin."""
        budget, engine = self.budget, self.context.engine
        given = engine.library.select([*engine.library.core, *self.own])
        games = max(budget.confirmation_games // 4, FEWEST_GAMES)
        room = max(MOST_FEATURES - len(given), 1)
        plan = Plan(self._for_sets(), room, budget.match_games, games, tunes=False)
        result = discover(self.context, Start(given), plan, self._begin("search"))
        self._end("search", result.run_id)
        if not (result.path and result.weights):
            return replace(self._for_sets(), features=given).run(self.context.arena).weights()
        self.found = read_plugin(result.path)
        self.context = with_plugin(self.context, self.found)
        compile_together(self.context.arena)
        return Weights.load(result.weights)

    def _learn_tables(self, chosen: tuple[str, ...]) -> Weights:
        """The user's own features stay, whatever the selection made of them, to be judged later."""
        context, config, budget = self.context, self.config, self.budget
        features = context.engine.library.select([*chosen, *self.own, *self.patterns])
        depth = min(table_depth(context.engine.game), config.depth)

        def games_in_the_time_left() -> int:
            later = self.pace.of_later_stages(budget, replace(config, features=features))
            pace = seconds_to_learn(context.arena, features, config.phases, depth)
            return max(int(round((self.clock.left - later) / pace, -3)), budget.table_games // 4)

        games = budget.table_games
        if not self.request.games:
            games = self.run.remember("table-games", int, games_in_the_time_left)
        fitted = fit(
            context,
            features,
            phases=config.phases,
            depth=depth,
            games=games,
            seed=config.seed,
            name=self._begin("fit"),
            confirmation_games=max(budget.confirmation_games // 10, FEWEST_GAMES),
        )
        self._end("fit", fitted.run_id)
        return Weights.load(fitted.weights)

    def _ablate(self, player: Player) -> None:
        context, budget, config = self.context, self.budget, self._for_sets()
        assert player.weights
        name = self._begin("ablate")
        if self.request.is_simple:
            ranked = _most_influential(context, player.weights)
            ranked.sort(key=lambda each: each not in self.own)
            few = BriefAblation(tuple(ranked[: budget.most_ablated]), budget.match_games)
            config = replace(config, features=tuple(player.weights.weights))
            result = ablate(context, config, FEWEST_REPEATS, name, few)
        else:
            games = budget.match_games // 2
            result = ablate_player(context, player, config.depth, games, config.seed, name)
        self._end("ablate", result.run_id)

    def _for_sets(self) -> TuneConfig:
        config, budget = self.config, self.budget
        return replace(
            config,
            phases=config.phases if self.request.is_simple else min(config.phases, SIMPLE_PHASES),
            depth=min(config.depth, SET_DEPTH),
            games=budget.set_games,
            slowdown=max(config.slowdown, budget.slowdown),
        )

    def _match(self, player: Player, other: Player) -> MatchResult:
        context, limit = self.context, Limit(COURSE_DEPTH)
        seed = derive_seed(self.config.seed, "other kind")
        return play_match(
            context.arena,
            player.with_default(limit),
            other.with_default(limit),
            RandomOpenings(context.engine, Pool.EVIDENCE, seed),
            self.budget.confirmation_games // 2,
            progress=context.progress,
        )

    def _begin(self, stage: str) -> str:
        name, number = f"{self.run.name}-{stage}", self.stages.index(stage) + 1
        self.context.progress.say(f"Stage {number} of {len(self.stages)}: {name}")
        return name

    def _end(self, stage: str, run_id: str) -> None:
        self.run.tracked.set_tag(STAGE_TAG.format(stage), run_id)
        self.clock.note(STAGES.index(stage))


def _most_influential(context: Context, weights: Weights) -> list[str]:
    """The features, by how far they typically move the score."""
    space = WeightSpace(context.engine, list(weights.weights), len(weights.starts), weights.tables)
    rows = [list(weights.in_phase(phase).values()) for phase in range(len(weights.starts))]
    influence = dict(zip(space.features, abs(space.spreads * rows).sum(axis=0), strict=True))
    return sorted(influence, key=lambda name: -influence[name])
