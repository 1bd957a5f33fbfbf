"""The stages of a pipeline, each a named run of its own."""

from dataclasses import dataclass, replace

from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, match_openings
from evolve.play.processes import compile_together
from evolve.seeds import derive_seed
from evolve.stats.sprt import Sprt
from evolve.tune.config import TuneConfig
from experiments.discovery.job import Plan, discover, with_plugin
from experiments.discovery.start import Start
from experiments.runs.run import Context, Run
from experiments.studies.ablation import ablate_player
from experiments.studies.depth_study import study_depths
from experiments.training.clock import Clock
from experiments.training.confirmation import Stage, TuneResult, elo_metrics, log_stages
from experiments.training.tuning import WeightTuning
from features.champions import CHAMPION
from features.plugin_code import Plugin, read_plugin
from features.weights import Weights
from plytune_base.reading import read_text
from search.player import Limit, Player

STAGES = ("select", "search", "fit", "tune", "ablate", "depths", "sweep")
STAGE_TAG = "stage.{}"  # holds the id of that stage's run
STAGES_FILE = "stages.json"
OTHER_KIND = "other_kind_"  # begins the metrics of the match against the other kind of evaluator
SIMPLE_PHASES, TABLE_PHASES = 3, 6
MOST_FEATURES = 12  # with those that a search adds
SET_DEPTH = 2  # at which features are chosen and ablated
FEWEST_GAMES = 20  # in any match


@dataclass(frozen=True)
class Request:
    """What was asked for. The budget is `games`, which scale the stages, or else `minutes`."""

    features: tuple[str, ...]
    phases: int | None
    depth: int | None
    seed: int
    is_simple: bool
    games: int | None
    minutes: float
    started: float  # by time.monotonic
    discovers: bool = False  # whether to search for new features

    def settings(self) -> dict[str, object]:
        """The budget cannot grow, since a longer search might choose other features."""
        keys = ("features", "phases", "depth", "seed", "games" if self.games else "minutes")
        settings = {key: value for key in keys if (value := getattr(self, key)) is not None}
        return (
            settings | {"simple": self.is_simple} | ({"discovers": True} if self.discovers else {})
        )


@dataclass(frozen=True)
class Outcome:
    made: TuneResult  # by the stage whose weights are handed over
    against_other_kind: MatchResult | None  # a short evaluator if it has tables, or the champion
    found: Plugin | None  # the features that the search added
    stages: list[Stage]
    notes: list[str]


class Stages:
    """A subclass decides which are played, and how long each is."""

    def __init__(self, context: Context, run: Run, request: Request) -> None:
        self.context, self.run, self.request, self.seed = context, run, request, request.seed
        self.clock = Clock(run, None if request.games else request.minutes, request.started)
        self.found: Plugin | None = None
        self.gains: list[Stage] = []
        self.notes: list[str] = []
        engine = context.engine
        self.depth = request.depth or engine.usual_depth
        patterns = [] if request.is_simple else engine.library.patterns_among(request.features)
        fitting = [each for each in patterns if each.placements(engine.game.size)]
        self.patterns = tuple(each.name for each in fitting or patterns)
        self.own = tuple(name for name in request.features if engine.library.is_from_a_plugin(name))
        scalars = tuple(name for name in request.features if name in engine.columns)
        self.scalars = request.features if request.is_simple else scalars or engine.library.core

    def discover(self, config: TuneConfig, match_games: int, confirmation_games: int) -> Weights:
        """It adds to the core and the user's own features. Later stages play with its plugin."""
        library = self.context.engine.library
        given = library.select([*library.core, *self.own])
        room, games = max(MOST_FEATURES - len(given), 1), max(confirmation_games // 4, FEWEST_GAMES)
        plan = Plan(config, room, match_games, games, tunes=False)
        result = discover(self.context, Start(given), plan, self.begin("search"))
        self.end("search", result.run_id)
        if not (result.path and result.weights):
            return replace(config, features=given).run(self.context.arena).weights()
        self.found = read_plugin(result.path)
        self.context = with_plugin(self.context, self.found)
        compile_together(self.context.arena)
        return Weights.load(result.weights)

    def tune(self, config: TuneConfig, confirmation_games: int) -> TuneResult:
        tuned = WeightTuning(self.context, config, confirmation_games).tune(self.begin("tune"))
        self.end("tune", tuned.run_id)
        return tuned

    def ablate(self, player: Player, games: int) -> None:
        depth, name = min(self.depth, SET_DEPTH), self.begin("ablate")
        self.end(
            "ablate", ablate_player(self.context, player, depth, games, self.seed, name).run_id
        )

    def study_depths(self, player: Player, depths: tuple[int, ...], games: int) -> None:
        study = study_depths(self.context, player, depths, games, self.seed, self.begin("depths"))
        self.end("depths", study.run_id)

    def against_champion(self, player: Player, games: int) -> MatchResult | None:
        engine = self.context.engine
        if CHAMPION not in engine.built_in_names:
            return None

        def play() -> MatchResult:  # a run that has the result needs no champion
            return self._play("other-kind", player, engine.built_in(CHAMPION), games)

        return self.run.remember("other-kind", MatchResult, play)

    def match(
        self, step: str, player: Player, other: Player, games: int, race: Sprt | None = None
    ) -> MatchResult:
        """At the game's usual depth. Only a `race` may decide anything."""
        return self.run.remember(
            step, MatchResult, lambda: self._play(step, player, other, games, race)
        )

    def _play(
        self, step: str, player: Player, other: Player, games: int, race: Sprt | None = None
    ) -> MatchResult:
        context, limit = self.context, Limit(self.context.engine.usual_depth)
        players = player.with_default(limit), other.with_default(limit)
        pool = Pool.TUNING if race else Pool.EVIDENCE
        openings = match_openings(context.engine, pool, derive_seed(self.seed, step))
        return play_match(
            context.arena, *players, openings, games, sprt=race, progress=context.progress
        )

    def conclude(self, made: TuneResult, against_other_kind: MatchResult | None) -> Outcome:
        run, metrics = self.run, elo_metrics(made.validation)
        metrics |= elo_metrics(against_other_kind, OTHER_KIND) if against_other_kind else {}
        run.tracked.log_metrics({**metrics, "games": made.games}, made.games)
        log_stages(run, self.gains, made.games)
        run.keep_json(STAGES_FILE, self.gains)
        run.keep("weights.json", read_text(made.weights))
        notes = [*made.notes, *self.notes]
        return Outcome(made, against_other_kind, self.found, self.gains, notes)

    def begin(self, stage: str) -> str:
        name = f"{self.run.name}-{stage}"
        self.context.progress.say(f"Stage: {name}")
        return name

    def end(self, stage: str, run_id: str) -> None:
        self.run.tracked.set_tag(STAGE_TAG.format(stage), run_id)
        self.clock.note(STAGES.index(stage))
