"""Benchmarks."""

from dataclasses import dataclass

import pandas as pd

from evolve.play.arena import Arena
from experiments.benchmarks.speed import CORE_WEIGHTS, measure_speed
from experiments.benchmarks.tuners import race_tuners
from games import load_game
from plytune.api.common.context import progress_for
from plytune.api.common.signatures import takes
from plytune.options.benchmarks import BenchOptions
from search.engine import Engine

TUNER_SEEDS = 3


@dataclass(frozen=True)
class BenchResult:
    rows: pd.DataFrame
    signature: int | None  # the nodes of the speed test: it changes only if the search does


@takes(BenchOptions)
def bench(options: BenchOptions) -> BenchResult:
    """Time self-play beside OpenSpiel, a deep search and the solver, in one game or the courses'.

    With `tuner`, race plytune's CMA-ES against the obvious use of Optuna instead; only then do
    `features`, `depth` and `seed` apply.
    """
    games = [load_game(name) for name in ([options.game] if options.game else CORE_WEIGHTS)]
    watcher = progress_for(options)
    if not options.tuner:
        rows = pd.DataFrame(measure_speed(each, options.jobs, watcher) for each in games)
        return BenchResult(rows, int(rows["nodes"].sum()))
    features, depth, seed = options.features, options.depth, options.seed
    races = [
        race_tuners(arena, arena.engine.library.select(features), depth, seed + run, watcher)
        for arena in [Arena(Engine(each), options.jobs) for each in games]
        for run in range(TUNER_SEEDS)
    ]
    return BenchResult(pd.DataFrame(races), None)
