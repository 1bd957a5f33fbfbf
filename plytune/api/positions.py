"""Questions about one position."""

import time
from dataclasses import dataclass

import pandas as pd

from plytune.api.arguments import Plugins, read_board
from plytune.api.numbers import read_number
from plytune.api.setup import open_engine
from plytune.api.tables import Table
from search.engine import Engine, check_perft_depth


@dataclass(frozen=True)
class MovesResult:
    moves: list[str]


@dataclass(frozen=True)
class PerftResult:
    leaves: int
    seconds: float


def moves(game: str, position: str | None = None, *, size: int | None = None) -> MovesResult:
    """The legal moves, in the course's order."""
    played, root = read_board(game, position, size)
    return MovesResult([played.format_move(move) for move in played.legal_moves(root)])


def perft(
    game: str, depth: int, position: str | None = None, *, size: int | None = None
) -> PerftResult:
    """Count the sequences of `depth` moves."""
    depth = read_number("depth", depth, int)
    check_perft_depth(depth)
    played, root = read_board(game, position, size)
    engine = Engine(played)
    engine.perft(root, 0)  # compiles, off the clock
    started = time.perf_counter()
    return PerftResult(engine.perft(root, depth), time.perf_counter() - started)


def features(
    game: str, position: str | None = None, *, size: int | None = None, plugin: Plugins = None
) -> Table:
    """Each feature's `name`, `description` and `value` for the side to move."""
    played, root = read_board(game, position, size)
    engine = open_engine(game, played.size, plugin)
    rows = [
        (feature.name, feature.description, feature.value(played, root))
        for feature in engine.library.features.values()
    ]
    return Table(pd.DataFrame(rows, columns=["name", "description", "value"]))
