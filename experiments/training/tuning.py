"""The `tune` job: a start, generations of self-play, and confirmation."""

import time

import numpy as np
from optuna.storages import JournalStorage

from evolve.play.match import MatchResult, check_games, play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed
from evolve.tune.config import Recipe
from evolve.tune.journal import Journal
from evolve.tune.tuner import GAMES_PER_GENERATION, Tuner, games_played
from experiments.csv_text import to_csv
from experiments.runs.run import Lab, Run, open_run
from experiments.training.confirmation import TuneResult, confirm
from experiments.training.learning_curve import Curve
from features.weights import Weights
from search.player import Limit, Player

RACE_GAMES_PER_GENERATION, MOST_RACE_GAMES = 100, 2000
PROBABLY_WORSE = 0.1  # a likelihood of superiority
KEPT_START_TAG = "kept_start"


def tune(lab: Lab, recipe: Recipe, name: str | None, confirmation_games: int) -> TuneResult:
    check_games(confirmation_games)
    with open_run(lab, "tune", name, recipe.settings(), recipe.games) as run:
        space = recipe.space(lab.arena)
        start = np.array(
            run.remember(
                "start", list[list[float]], lambda: recipe.start_point(lab.arena, space).tolist()
            )
        )
        storage = JournalStorage(Journal(run.folder / "study.log"))
        tuner = recipe.tuner(lab.arena, space, start, storage, run.name)
        _play_generations(lab, run, tuner, recipe)
        run.keep("trials.csv", to_csv(tuner.trials()))

        # An interrupted run may have gone past the budget that it is now finished on.
        games = games_played(recipe.games)
        notes = []
        if games != recipe.games:
            notes.append(
                f"Tuning played {games:,} games: a generation is {GAMES_PER_GENERATION:,}."
            )
        if not recipe.holds_start:
            notes.append("The start has other features, so the nearest weights stood in for it.")
        if recipe.start and recipe.start.tables and len(recipe.start.starts) != recipe.phases:
            notes.append(
                f"The start has tables for {len(recipe.start.starts)} phases and this run has "
                f"{recipe.phases}, so each phase took the tables nearest its middle."
            )
        if labels := tuner.on_bounds(recipe.generations):
            notes.append(
                f"At the edge of the search: {', '.join(labels)}. "
                "Tune again with this run as --start to let them go further."
            )
        given = recipe.start if recipe.holds_start else None
        start_player = Player("start", given or space.weights(start))
        weights = tuner.weights(recipe.generations)
        keeps_start = _loses_to_start(lab, run, weights, start_player, recipe)
        run.tracked.set_tag(KEPT_START_TAG, str(keeps_start))
        if keeps_start:
            weights = space.weights(start)
            notes.append("The tuned weights lost a race with the starting ones, which were kept.")
        return confirm(
            lab,
            run,
            weights,
            start=start_player,
            depth=recipe.depth,
            seed=recipe.seed,
            games=games,
            confirmation_games=confirmation_games,
            notes=notes,
        )


def _loses_to_start(lab: Lab, run: Run, weights: Weights, start: Player, recipe: Recipe) -> bool:
    """Around a good start, noise can carry the search downhill. A last race catches that."""
    limit = Limit(recipe.depth)
    tuned, start = Player("tuned", weights, limit=limit), start.with_default(limit)
    openings = RandomOpenings(lab.engine, Pool.TUNING, derive_seed(recipe.seed, "race"))
    games = min(recipe.generations * RACE_GAMES_PER_GENERATION, MOST_RACE_GAMES)
    race = run.remember(
        f"race-{recipe.generations}",
        MatchResult,
        lambda: play_match(lab.arena, tuned, start, openings, games, progress=lab.progress),
    )
    return race.los < PROBABLY_WORSE


def _play_generations(lab: Lab, run: Run, tuner: Tuner, recipe: Recipe) -> None:
    """Play what remains, and log each generation that MLflow lacks."""
    curve, done_before = Curve(lab, run, recipe.depth, recipe.seed), tuner.generations
    lab.arena.warm_up()
    started, playing_before = time.perf_counter(), lab.arena.seconds_playing

    total, done = (count * GAMES_PER_GENERATION for count in (recipe.generations, done_before))
    with lab.progress.task(f"Tuning {run.name}", total, done) as advance:
        for generation in range(recipe.generations + 1):
            if generation > tuner.generations:
                tuner.play_generation()
                advance(GAMES_PER_GENERATION)
            if curve.lacks(generation):
                curve.add(generation, tuner.weights(generation))

    if tuner.generations > done_before:
        seconds = time.perf_counter() - started
        share = (lab.arena.seconds_playing - playing_before) / seconds
        run.tracked.log_metrics({"tuning_seconds": seconds, "share_playing": share}, step=total)
