"""Questions about a game's rules, and about one position."""

import time
from dataclasses import dataclass

import pandas as pd

from evolve.conformance import check_game
from games import load_game
from plytune.api.common.arguments import read_board
from plytune.api.common.context import open_engine
from plytune.api.common.plugins import read_plugins
from plytune.api.common.signatures import takes
from plytune.api.common.tables import Table
from plytune.options.positions import CheckOptions, FeaturesOptions, PerftOptions
from search.engine import Engine, check_perft_depth

CHECK_GAMES = 40


@dataclass(frozen=True)
class PerftResult:
    leaves: int
    seconds: float


@takes(PerftOptions)
def perft(options: PerftOptions) -> PerftResult:
    """Count the sequences of `depth` moves."""
    check_perft_depth(options.depth)
    played, root = read_board(options.game, options.position, options.size)
    engine = (
        Engine(played) if played.is_built_in else open_engine(played.name, None, options.plugin)
    )
    engine.perft(root, 0)  # compiles, off the clock
    started = time.perf_counter()
    return PerftResult(engine.perft(root, options.depth), time.perf_counter() - started)


@takes(FeaturesOptions)
def features(options: FeaturesOptions) -> Table:
    """Each feature's `name`, `description`, `value` for the mover, and weight in `baseline`."""
    played, root = read_board(options.game, options.position, options.size)
    engine = open_engine(options.game, played.size, options.plugin)
    baseline = engine.library.players["baseline"]
    rows = [
        (name, feature.description, feature.value(played, root), float(baseline.get(name, 0)))
        for name, feature in engine.library.features.items()
    ]
    return Table(pd.DataFrame(rows, columns=["name", "description", "value", "baseline"]))


@takes(CheckOptions)
def check(options: CheckOptions) -> Table:
    """Each rule's `name`, whether the game `passed`, and a `detail`, up to the first it breaks."""
    plugins = read_plugins(options.plugin)
    findings = check_game(load_game(options.game, options.size), plugins, CHECK_GAMES)
    return Table(pd.DataFrame(map(vars, findings)))
