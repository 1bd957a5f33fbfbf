"""The `tune` job: a start, generations of self-play, and confirmation."""

import time
from dataclasses import replace
from functools import partial

import numpy as np

from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed
from evolve.tune.config import TuneConfig
from evolve.tune.journal import Journal
from evolve.tune.weight_tuner import WeightTuner
from evolve.weight_space import WeightSpace
from experiments.csv_text import to_csv
from experiments.runs.result import STUDY_FILE, TRIALS_FILE
from experiments.runs.run import Context, Run, open_run
from experiments.training.clock import Clock
from experiments.training.confirmation import TuneResult, WeightChange, confirm
from experiments.training.learning_curve import Curve
from features.weights import Weights
from search.player import Limit, Player

RACE_GAMES_PER_GENERATION, MOST_RACE_GAMES = 100, 2000
PROBABLY_WORSE = 0.1  # a likelihood of superiority
KEPT_START_TAG = "kept_start"


def tune(
    context: Context,
    config: TuneConfig,
    name: str | None,
    confirmation_games: int,
    minutes: float | None = None,
) -> TuneResult:
    """With `minutes`, the start and the generations take that long, whatever `config.games` is."""
    settings = config.settings() | ({"minutes": minutes} if minutes else {})
    with open_run(context, "tune", name, settings, None if minutes else config.games) as run:
        clock = Clock(run, minutes, time.monotonic())
        space = config.space(context.arena)
        find_start = partial(config.start_point, context.arena, space)
        start = np.array(run.remember("start", list[list[float]], lambda: find_start().tolist()))
        storage = Journal(run.folder / STUDY_FILE)
        tuner = config.tuner(context.arena, space, start, storage, run.name)
        if minutes:
            games = run.remember(
                "games", int, lambda: _play_by_clock(context, run, tuner, clock, config)
            )
            config = replace(config, games=games)
            run.tracked.set_tag("budget", str(games))
        _play_generations(context, run, tuner, config)
        run.keep(TRIALS_FILE, to_csv(tuner.trials()))

        # An interrupted run may have gone past the budget that it is now finished on.
        games = config.games_played
        notes = []
        if games != config.games:
            notes.append(
                f"Tuning played {games:,} games: a generation is {config.games_per_generation:,}."
            )
        if not config.holds_start:
            notes.append("The start has other features, so the nearest weights stood in for it.")
        if config.start and config.start.tables and len(config.start.starts) != config.phases:
            notes.append(
                f"The start has tables for {len(config.start.starts)} phases and this run has "
                f"{config.phases}, so each phase took the tables nearest its middle."
            )
        if labels := tuner.on_bounds(config.generations):
            notes.append(
                f"At the edge of the search: {', '.join(labels)}. "
                "Tune again with this run as --start to let them go further."
            )
        given = config.start if config.holds_start else None
        start_player = Player("start", given or space.weights(start))
        weights = tuner.weights(config.generations)
        keeps_start = _loses_to_start(context, run, weights, start_player, config)
        run.tracked.set_tag(KEPT_START_TAG, str(keeps_start))
        if keeps_start:
            weights = space.weights(start)
            notes.append("The tuned weights lost a race with the starting ones, which were kept.")
        return confirm(
            context,
            run,
            weights,
            start=start_player,
            depth=config.depth,
            seed=config.seed,
            games=games,
            confirmation_games=confirmation_games,
            notes=notes,
            parameters=_beside_start(space, given, weights) if given else [],
        )


def _beside_start(space: WeightSpace, start: Weights, result: Weights) -> list[WeightChange]:
    """Scale means nothing, so the result is given that of the start, as scores measure it."""
    phases = space.shape[0]
    if len(start.starts) not in (1, phases):
        return []
    before, after = (
        np.array(
            [
                [each.in_phase(p % len(each.starts)).get(f, 0) for f in space.features]
                for p in range(phases)
            ]
        )
        for each in (start, result)
    )
    sizes = [np.linalg.norm(each * space.spreads) for each in (before, after)]
    scaled = after * (sizes[0] / sizes[1] if all(sizes) else 1)
    shown = (float(f"{value:.4g}") for value in scaled.ravel())
    return list(map(WeightChange, space.labels, before.ravel().tolist(), shown))


def _play_by_clock(
    context: Context, run: Run, tuner: WeightTuner, clock: Clock, config: TuneConfig
) -> int:
    """Play generations until the time is up, and at least one. Returns their games."""
    curve = Curve(context, run, config.depth, config.seed)
    with context.progress.task(f"Tuning {run.name}", round(clock.allowed)) as advance:
        shown = 0
        while clock.left > 0 or not tuner.generations:
            tuner.play_generation()
            curve.add(tuner.generations, tuner.weights())
            clock.note(tuner.generations)
            advance(round(clock.spent) - shown)
            shown = round(clock.spent)
    return tuner.generations * config.games_per_generation


def _loses_to_start(
    context: Context, run: Run, weights: Weights, start: Player, config: TuneConfig
) -> bool:
    """Around a good start, noise can carry the search downhill. A last race catches that."""
    limit = Limit(config.depth)
    tuned, start = Player("tuned", weights, limit=limit), start.with_default(limit)
    openings = RandomOpenings(context.engine, Pool.TUNING, derive_seed(config.seed, "race"))
    games = min(config.generations * RACE_GAMES_PER_GENERATION, MOST_RACE_GAMES)
    games = context.engine.scaled(games)
    race = run.remember(
        f"race-{config.generations}",
        MatchResult,
        lambda: play_match(context.arena, tuned, start, openings, games, progress=context.progress),
    )
    return race.los < PROBABLY_WORSE


def _play_generations(context: Context, run: Run, tuner: WeightTuner, config: TuneConfig) -> None:
    """Play what remains, and log each generation that MLflow lacks."""
    curve, done_before = Curve(context, run, config.depth, config.seed), tuner.generations
    context.arena.warm_up()
    started, playing_before = time.perf_counter(), context.arena.seconds_playing

    total, done = (
        count * config.games_per_generation for count in (config.generations, done_before)
    )
    with context.progress.task(f"Tuning {run.name}", total, done) as advance:
        for generation in range(config.generations + 1):
            if generation > tuner.generations:
                tuner.play_generation()
                advance(config.games_per_generation)
            if curve.lacks(generation):
                curve.add(generation, tuner.weights(generation))

    if tuner.generations > done_before:
        seconds = time.perf_counter() - started
        share = (context.arena.seconds_playing - playing_before) / seconds
        run.tracked.log_metrics({"tuning_seconds": seconds, "share_playing": share}, step=total)
