"""Benchmarks."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from evolve.play.arena import Arena
from evolve.progress import SILENT
from experiments.benchmarks.speed import CORE_WEIGHTS, measure_speed
from experiments.benchmarks.tuners import race_tuners
from games import load_game
from plytune import defaults
from plytune.api.numbers import checks_numbers
from plytune.progress import TerminalProgress
from search.engine import Engine

TUNER_SEEDS = 3


@dataclass(frozen=True)
class BenchResult:
    rows: pd.DataFrame
    signature: int | None  # the nodes of the speed test: it changes only if the search does


@checks_numbers
def bench(
    game: str | None = None,
    *,
    tuner: bool = False,
    features: str | Sequence[str] = defaults.FEATURES,
    depth: int = defaults.TUNE_DEPTH,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool = False,
) -> BenchResult:
    """Time self-play beside OpenSpiel, a deep search and the solver, in one game or all.

    With `tuner`, race the default tuner against the obvious use of Optuna instead; only then do
    `features`, `depth` and `seed` apply.
    """
    games = [load_game(name) for name in ([game] if game else CORE_WEIGHTS)]
    watcher = TerminalProgress() if progress else SILENT
    if not tuner:
        rows = pd.DataFrame(measure_speed(each, jobs, watcher) for each in games)
        return BenchResult(rows, int(rows["nodes"].sum()))
    races = [
        race_tuners(arena, arena.engine.library.select(features), depth, seed + run, watcher)
        for arena in [Arena(Engine(each), jobs) for each in games]
        for run in range(TUNER_SEEDS)
    ]
    return BenchResult(pd.DataFrame(races), None)
