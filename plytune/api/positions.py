"""Questions about one position."""

import time
from dataclasses import dataclass

import pandas as pd

from games import load_game
from plytune.api.arguments import Plugins, board_size, read_position
from plytune.api.setup import open_engine
from plytune.api.tables import Table
from search.engine import Engine


@dataclass(frozen=True)
class MovesResult:
    moves: list[str]


@dataclass(frozen=True)
class PerftResult:
    leaves: int
    seconds: float


def moves(game: str, position: str | None = None, *, size: int | None = None) -> MovesResult:
    """The legal moves, in the course's order."""
    rules = load_game(game, board_size(game, position, size))
    legal = rules.legal_moves(read_position(rules, position))
    return MovesResult([rules.format_move(move) for move in legal])


def perft(
    game: str, depth: int, position: str | None = None, *, size: int | None = None
) -> PerftResult:
    """Count the sequences of `depth` moves."""
    engine = Engine(load_game(game, board_size(game, position, size)))
    root = read_position(engine.game, position)
    engine.perft(root, min(depth, 0))  # compiles, off the clock
    started = time.perf_counter()
    return PerftResult(engine.perft(root, depth), time.perf_counter() - started)


def features(
    game: str, position: str | None = None, *, size: int | None = None, plugin: Plugins = None
) -> Table:
    """Each feature's `name`, `description` and `value` for the side to move."""
    engine = open_engine(game, board_size(game, position, size), plugin)
    root = read_position(engine.game, position)
    rows = [
        (feature.name, feature.description, feature.value(engine.game, root))
        for feature in engine.library.features.values()
    ]
    return Table(pd.DataFrame(rows, columns=["name", "description", "value"]))
