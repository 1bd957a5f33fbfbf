"""The `discover` job: screen shapes on positions, choose by games, and confirm on fresh ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from statistics import NormalDist
from typing import Any

import pandas as pd

from evolve.discovery.lesson import Lesson, make_lesson
from evolve.discovery.writing.dialect import numbered
from evolve.discovery.writing.terms import Term
from evolve.play.arena import Arena
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Openings, Pool, match_openings
from evolve.play.processes import compile_together
from evolve.play.referee.arena import RefereedArena
from evolve.seeds import derive_seed
from evolve.stats.elo import ERROR_RATE, rate
from evolve.tune.config import TuneConfig
from experiments.discovery.examples import Example, find_example
from experiments.discovery.program_start import ProgramStart
from experiments.discovery.screening import Finalist, Screening, find_finalists
from experiments.discovery.start import Start
from experiments.runs.run import Context, Run, open_run
from experiments.studies.ablation import match_verdict
from experiments.studies.feature_sets import SetTuner
from experiments.studies.results import ExperimentResult, log_child, publish
from experiments.training.confirmation import elo_metrics
from experiments.training.weakness import weakness_of
from features.plugin_code import Plugin
from features.shapes.plugin_source import plugin_source
from features.weights import Weights
from games.game import Game
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Limit, Player

RECORD_FILE, PLUGIN_TAG = "discovery.json", "found_plugin"  # the tag holds the plugin's digest
COLUMNS = ["name", "description", "effect", "elo", "elo_low", "elo_high", "verdict"]
LEAST_LOS = 0.8  # with which a finalist must win its trial
EXAMPLE_POSITIONS = 150
NOTHING = (
    "No shape explained the positions and also won its games. Try more --games, or fewer features."
)


@dataclass(frozen=True)
class Plan:
    """`config` has the depth and the budget of the tunes. Its features are not used."""

    config: TuneConfig
    count: int
    match_games: int  # of each trial, and of each feature's confirmation
    confirmation_games: int
    tunes: bool  # or else both evaluators keep the weights that fit the positions
    program_games: int = 0  # of a user's own file with all the finds; it plays half with each


@dataclass(frozen=True)
class Record:
    """What a write-up needs, beside the rows."""

    kept: list[Finalist]
    examples: dict[str, Example | None]
    tried: int
    finalists: int
    positions: int
    validation: MatchResult | None
    notes: list[str]
    depth: int = Game.default_depth  # of the validation
    played_program: bool = False  # if so, a row is of the user's file with that feature alone


@dataclass(frozen=True)
class DiscoveryResult(ExperimentResult):
    """If nothing was found, there are no rows, weights, path or validation."""

    path: Path | None  # the plugin
    validation: MatchResult | None  # against the start
    depth: int = Game.default_depth  # of the validation
    program: Path | None = None  # the user's file, with the finds written into it


def discover(context: Context, start: Start, plan: Plan, name: str | None) -> DiscoveryResult:
    config = plan.config
    settings = {key: config.settings()[key] for key in ("phases", "depth", "seed", "sampler")}
    settings |= {**start.settings, "count": plan.count, "tunes": plan.tunes}
    settings |= {"match_games": plan.match_games, "confirm_games": plan.confirmation_games}
    with open_run(context, "discover", name, settings, config.games) as run:
        if isinstance(start, ProgramStart):
            start.keep_in(run)
        compile_together(context.arena)
        context.progress.say("Playing games for their positions.")
        seeds = (derive_seed(config.seed, purpose) for purpose in ("screen", "hold out"))
        made = [make_lesson(context.arena, start.features, config.phases, seed) for seed in seeds]
        lessons = start.added_to(made)
        screening = find_finalists(context, run, lessons, start.names, plan.count)
        games = _ProgramGames if isinstance(start, ProgramStart) else _Games
        return games(context, run, start, plan, lessons[0], screening).play()


def with_plugin(context: Context, plugin: Plugin) -> Context:
    engine = Engine(context.engine.game, (*context.engine.library.plugins, plugin))
    engine.edition = context.engine.edition
    return replace(context, arena=context.arena.with_engine(engine))


def plugin_of(engine: Engine, finalists: Sequence[Finalist | Term]) -> Plugin:
    taken = {file.file_name for plugin in engine.library.plugins for file in plugin.files}
    names = (f"{stem}.py" for stem in numbered("found"))
    source = plugin_source(engine.game, {f.name: f.shape for f in finalists if f.shape})
    return Plugin(next(name for name in names if name not in taken), source)


def _by_phase(weights: Weights | None, feature: str) -> list[float]:
    assert weights
    return [weights.in_phase(phase)[feature] for phase in range(len(weights.starts))]


def _effect(weights: Weights | None, feature: str) -> str:
    """Whether more of it is good or bad for the side that has it."""
    words = [("bad", "good")[weight > 0] for weight in _by_phase(weights, feature)]
    first, *later = (word for word, _ in groupby(words))
    return ", then ".join([f"{first} at first", *later]) if later else first


class _Games:
    axis_label = "Elo lost without the feature"

    def __init__(
        self, context: Context, run: Run, start: Start, plan: Plan, lesson: Lesson, found: Screening
    ) -> None:
        self.run, self.start, self.plan, self.lesson, self.found = run, start, plan, lesson, found
        self.plain_engine, self.context = context.engine, context
        if found.finalists:
            self.context = with_plugin(context, plugin_of(context.engine, found.finalists))

    @property
    def depth(self) -> int:
        """Of the validation."""
        return self.plain_engine.usual_depth

    def play(self) -> DiscoveryResult:
        run, notes = self.run, [*self.start.notes, *self.found.notes]
        if not (kept := self._choose()):
            notes.append(NOTHING)
            self._keep_record([], {}, None, notes)
            none = pd.DataFrame(columns=COLUMNS)
            return DiscoveryResult(run.name, run.tracked.run_id, none, notes, None, None, None)
        rows, examples = self._confirm(kept)
        weights, validation = self._validate(kept)
        notes += [f"{f.name} is much like {f.resembles}." for f in kept if f.resembles]
        notes = [*self._notes_on(weights), *notes, *validation.notes]
        plugin = plugin_of(self.plain_engine, kept)
        run.tracked.set_tag(PLUGIN_TAG, plugin.digest)
        run.tracked.log_metrics(elo_metrics(validation), self.plan.config.games)
        self._keep_record(kept, examples, validation, notes)
        table = publish(
            run,
            rows,
            notes,
            title=f"What each found feature adds in {self.plain_engine.game}",
            axis_label=f"{self.axis_label}, at depth {self.plan.config.depth}",
            weights=SetTuner(self.context, run, self.plan.config).keep_weights(weights),
        )
        path = run.keep(plugin.file_name, plugin.source)
        return DiscoveryResult(**vars(table), path=path, validation=validation, depth=self.depth)

    def _choose(self) -> list[Finalist]:
        """Drop whichever is missed least, until the rest are few enough and all are missed."""
        kept = list(self.found.finalists)
        compile_together(self.context.arena)

        def trial(each: Finalist) -> MatchResult:
            players = self._fitted(kept), self._fitted([k for k in kept if k is not each])
            match = self._match(f"trial-{len(kept)}-{each.name}", *players, Pool.TUNING)
            params = {"description": each.description}
            log_child(self.run, each.name, params, elo_metrics(match, "trial_"))
            return match

        trials = {}
        with self.context.progress.task("Trying the finalists", len(kept)) as advance:
            for each in kept:
                trials[each] = trial(each)
                advance(1)
        self.context.progress.say("Dropping those that are missed least.")
        current = set(kept)  # a feature gains as its rivals go, so only the worst is tried again
        while kept:
            worst = min(kept, key=lambda each: trials[each].score)
            if worst not in current:
                trials[worst] = trial(worst)
                current.add(worst)
            elif len(kept) > self.plan.count or trials[worst].los < LEAST_LOS:
                kept.remove(worst)
                current.clear()
            else:
                break
        return kept

    def _confirm(
        self, kept: list[Finalist]
    ) -> tuple[list[dict[str, Any]], dict[str, Example | None]]:
        """The intervals are wide enough to hold for all the finalists at once (Bonferroni)."""
        z = NormalDist().inv_cdf(1 - ERROR_RATE / 2 / len(self.found.finalists))
        positions = self.lesson.positions[:: len(self.lesson.rows) // EXAMPLE_POSITIONS or 1]
        whole, rows, examples = self._fitted(kept), [], {}
        with self.context.progress.task("Confirming on fresh games", len(kept)) as advance:
            for each in kept:
                rest = self._fitted([other for other in kept if other is not each])
                match, said = self._measure(each, whole, rest)
                rating = rate(match.pentanomial, z)
                worth = {key: getattr(rating, key) for key in elo_metrics(match)}
                log_child(self.run, each.name, {}, {**worth, "games": match.games})
                verdict = match_verdict(match, len(self.found.finalists))
                rows.append({"name": each.name, "description": each.description, **said})
                rows[-1] |= {**worth, "verdict": verdict}
                examples[each.name] = find_example(
                    self.context.engine, positions, each.name, whole, rest
                )
                advance(1)
        return rows, examples

    def _measure(
        self, find: Finalist, whole: Player, rest: Player
    ) -> tuple[MatchResult, dict[str, object]]:
        """The match that shows what a find adds, and what else its row says."""
        match = self._match(f"without-{find.name}", whole, rest, Pool.EVIDENCE)
        return match, {"effect": _effect(whole.weights, find.name)}

    def _validate(self, kept: list[Finalist]) -> tuple[Weights, MatchResult]:
        whole, start = (
            Player(name, self._best_weights(name, added), limit=Limit(self.depth))
            for name, added in (("with the finds", kept), ("the start", []))
        )
        assert whole.weights
        step, games = f"validation-{self.plan.config.games}", self.plan.confirmation_games
        return whole.weights, self._match(step, whole, start, Pool.EVIDENCE, games)

    def _notes_on(self, weights: Weights) -> list[str]:
        return weakness_of(weights, self.context.arena)

    def _best_weights(self, name: str, added: list[Finalist]) -> Weights:
        """Those fitted to the positions or those of an ordinary tune, whichever win their match."""
        config, fitted = self.plan.config, self._fitted(added)
        assert fitted.weights
        if not (self.plan.tunes and (added or self.start.features)):
            return fitted.weights
        self.context.progress.say(f"Tuning {name}.")
        tuner = SetTuner(self.context, self.run, config)
        tuned = tuner.tune(tuple(fitted.weights.weights), config.seed).weights
        step = f"race-{len(added)}-{config.games}"
        race = self._match(step, tuner.player(tuned), fitted, Pool.TUNING)
        return tuned if race.score > 0.5 else fitted.weights

    def _fitted(self, added: Sequence[Finalist]) -> Player:
        lesson = self.lesson.knowing([each.shape for each in added])
        weights = self.start.weights(self.context.engine, lesson, [each.name for each in added])
        return Player("fitted", weights, limit=Limit(self.plan.config.depth))

    def _match(
        self, step: str, player: Player, other: Player, pool: Pool, games: int | None = None
    ) -> MatchResult:
        arguments = (player, other, self._openings(step, pool), games or self.plan.match_games)
        play = partial(play_match, self.context.arena, *arguments)
        return self.run.remember(step, MatchResult, play)

    def _openings(self, step: str, pool: Pool) -> Openings:
        return match_openings(self.context.engine, pool, derive_seed(self.plan.config.seed, step))

    def _keep_record(
        self,
        kept: list[Finalist],
        examples: dict[str, Example | None],
        validation: MatchResult | None,
        notes: list[str],
    ) -> None:
        counts = self.found.tried, len(self.found.finalists), len(self.lesson.rows)
        how = self.depth, isinstance(self.start, ProgramStart)
        self.run.keep_json(RECORD_FILE, Record(kept, examples, *counts, validation, notes, *how))


class _ProgramGames(_Games):
    """Every figure is of the user's own file, with finds against without."""

    start: ProgramStart
    axis_label = "Elo that the feature adds to the program"

    @property
    def depth(self) -> int:
        return self.start.code.depth

    def play(self) -> DiscoveryResult:
        self._written: Path | None = None
        return replace(super().play(), program=self._written)

    def _measure(
        self, find: Finalist, whole: Player, rest: Player
    ) -> tuple[MatchResult, dict[str, object]]:
        [weight] = (weights := self._weights([find])).values()
        match = self._against_program(find.name, weights, self.plan.program_games // 2 or 1)
        effect = "good" if weight > 0 else "bad"
        return match, {"effect": effect, "weight": weight, "caveat": match.caveat}

    def _validate(self, kept: list[Finalist]) -> tuple[Weights, MatchResult]:
        weights = self._weights(kept)
        match = self._against_program("all", weights, self.plan.program_games)
        self._written = self.start.copy.keep(self.run, self.start.player_with(weights))
        return self._best_weights("with the finds", kept), match

    def _notes_on(self, weights: Weights) -> list[str]:
        return [
            f"Every figure is from games of {self.start.code.player.path.name} itself. A sum of "
            "plytune's features stood in for it only to choose among the finalists, and is the "
            "run's weights file."
        ]

    def _weights(self, finds: list[Finalist]) -> dict[Term, float]:
        lesson = self.lesson.knowing([each.shape for each in finds])
        terms = (Term(each.name, each.description, each.shape) for each in finds)
        return dict(zip(terms, self.start.own_weights(lesson), strict=True))

    def _against_program(self, label: str, weights: dict[Term, float], games: int) -> MatchResult:
        context, step = self.context, f"program-with-{label}-{games}"

        def play() -> MatchResult:
            arena = RefereedArena.beside(Arena(self.plain_engine, context.arena.jobs))
            players = self.start.player_with(weights), self.start.code.player
            openings = self._openings(step, Pool.EVIDENCE)
            match = play_match(arena, *players, openings, games, progress=context.progress)
            if match.forfeits == match.games:
                raise InputError(f"No game could be finished. {' '.join(arena.notes)}")
            return replace(match, notes=[*match.notes, *arena.notes])

        return self.run.remember(step, MatchResult, play)
