"""Our way with CMA-ES against the obvious use of Optuna: TPE, a fixed opponent, the best trial."""

from typing import Any

import optuna

from evolve.play.arena import Arena, Pairing
from evolve.play.match import play_match
from evolve.play.openings import Pool, match_openings
from evolve.progress import Progress
from evolve.stats.elo import elo_of
from evolve.tune.config import FIT_GAMES, TuneConfig
from evolve.tune.tuner import PAIRS_PER_TRIAL
from experiments.training.confirmation import elo_metrics
from features.weights import Weights
from plytune_base.errors import InputError
from search.player import Limit, Player

BUDGET = 30_000
MATCH_GAMES = 2000


def race_tuners(
    arena: Arena, features: tuple[str, ...], depth: int, seed: int, progress: Progress
) -> dict[str, Any]:
    """Tune both ways on one budget, and play the two results against each other."""
    engine, limit = arena.engine, Limit(depth)
    if engine.library.patterns_among(features):
        raise InputError("The tuners race on scalar features. Leave out the patterns.")
    baseline = engine.built_in("baseline").with_default(limit)
    openings = match_openings(engine, Pool.TUNING, seed)

    def player(params: dict[str, float]) -> Player:
        weights = Weights.from_rows(engine.game, features, [[params[name] for name in features]])
        return Player("obvious", weights, limit=limit)

    with progress.task(f"Tuning {engine.game} both ways, seed {seed}", 2 * BUDGET) as advance:

        def score(trial: optuna.Trial) -> float:
            params = {name: trial.suggest_float(name, -100, 100) for name in features}
            first = trial.number * PAIRS_PER_TRIAL
            rows = openings.reusing(first, first + PAIRS_PER_TRIAL)
            advance(2 * PAIRS_PER_TRIAL)
            return arena.play([Pairing(player(params), baseline, rows)])[0].score

        tuner = TuneConfig(features, 1, depth, BUDGET - FIT_GAMES, "cmaes", seed).run(arena)
        advance(BUDGET)
        sampler = optuna.samplers.TPESampler(seed=seed)
        study = optuna.create_study(direction="maximize", sampler=sampler)
        study.optimize(score, n_trials=BUDGET // (2 * PAIRS_PER_TRIAL))

    ours, obvious = Player("default", tuner.weights(), limit=limit), player(study.best_params)
    fresh = match_openings(engine, Pool.EVIDENCE, seed)
    match = play_match(arena, ours, obvious, fresh, MATCH_GAMES, progress=progress)
    actual = play_match(arena, obvious, baseline, fresh, MATCH_GAMES, progress=progress)
    return {
        "game": engine.game.name,
        "seed": seed,
        **elo_metrics(match),
        "best_trial_claimed": elo_of(study.best_value),
        "best_trial_actual": actual.elo,
    }
