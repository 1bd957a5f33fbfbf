"""A sweep's TOML file: a grid of tunes, checked in full before any of them starts."""

import math
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from evolve.play.match import check_games
from evolve.tune.config import TuneConfig
from experiments.runs.sets import squeezed
from features.plugin_code import Plugin
from features.plugins import plugins_for
from games import load_game
from plytune_base.errors import InputError, found_in, tidy
from plytune_base.parsing import Whole, known_fields, parse_toml, validated
from plytune_base.reading import read_text
from search.engine import Engine

FORMAT_VERSION = 1
MAX_CELLS = 10_000

Item = TypeVar("Item")
# One value may stand without its brackets.
Axis = Annotated[
    list[Item],
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
    Field(min_length=1),
]


class SweepFile(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    format_version: Whole = FORMAT_VERSION
    name: str | None = None
    games: Axis[str]
    sizes: Axis[Whole] = [8]  # for the games that have several
    features: Axis[str | list[str]] = ["core"]
    depths: Axis[Whole] = [2]
    phases: Axis[Whole] = [1]
    samplers: Axis[str] = ["cmaes"]
    seeds: Axis[Whole] = [0]
    budget: Whole = 20_000  # games, for each cell's tune
    confirm_games: Whole = 1000


@dataclass(frozen=True)
class Cell:
    name: str
    engine: Engine
    config: TuneConfig


def read_sweep(path: Path) -> SweepFile:
    text = read_text(path)
    with found_in(path):
        fields = known_fields(SweepFile, parse_toml(text), FORMAT_VERSION)
        if isinstance(fields.get("games"), int):
            raise InputError(
                "'games' lists games, such as othello. The number to play is 'budget'."
            )
        return validated(SweepFile, fields)


def plan_cells(grid: SweepFile, plugins: tuple[Plugin, ...]) -> list[Cell]:
    """Every combination, named by the values that vary."""
    for key in ("budget", "confirm_games"):
        with found_in(repr(key)):
            check_games(getattr(grid, key))
    engines = {}
    for game in map(load_game, dict.fromkeys(map(tidy, grid.games))):
        for size in dict.fromkeys(grid.sizes) if game.sizes[1:] else game.sizes:
            board = load_game(game.name, size)
            engines[str(board)] = Engine(board, plugins_for(game.name, plugins))
    sets = [each if isinstance(each, str) else ",".join(each) for each in grid.features]
    axes: dict[str, list[Any]] = {
        "{}": list(engines),
        "features {}": [*map(squeezed, sets)],
        "depth {}": grid.depths,
        "phases {}": grid.phases,
        "sampler {}": [*map(tidy, grid.samplers)],
        "seed {}": grid.seeds,
    }
    axes = {label: list(dict.fromkeys(values)) for label, values in axes.items()}
    if (total := math.prod(map(len, axes.values()))) > MAX_CELLS:
        raise InputError(f"The grid has {total:,} cells, and the limit is {MAX_CELLS:,}.")
    cells = []
    for values in product(*axes.values()):
        board_name, features, depth, phases, sampler, seed = values
        varying = [
            label.format(v) for label, v in zip(axes, values, strict=True) if axes[label][1:]
        ]
        engine = engines[board_name]
        with found_in(board_name):
            chosen = engine.library.select(features)
            config = TuneConfig(
                chosen, phases, depth, grid.budget, sampler, seed, slowdown=engine.slowdown
            )
        cells.append(Cell("; ".join(varying) or board_name, engine, config))
    return cells
