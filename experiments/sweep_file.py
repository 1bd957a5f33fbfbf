"""A sweep's TOML file: a grid of tunes, checked in full before any of them starts."""

import math
import tomllib
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from evolve.match import check_games
from evolve.recipe import Recipe
from features.library import Plugin
from features.plugins import plugins_for
from features.weights import with_tidy_keys
from games import load_game
from games.errors import InputError, unknown
from games.files import read_text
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

    format_version: int = FORMAT_VERSION
    name: str | None = None
    games: Axis[str]
    sizes: Axis[int] = [8]  # for the games that have several
    features: Axis[str | list[str]] = ["core"]
    depths: Axis[int] = [2]
    phases: Axis[int] = [1]
    samplers: Axis[str] = ["cmaes"]
    seeds: Axis[int] = [0]
    budget: int = 20_000  # games, for each cell's tune
    confirm_games: int = 1000


@dataclass(frozen=True)
class Cell:
    name: str
    engine: Engine
    recipe: Recipe


def read_sweep(path: Path) -> SweepFile:
    text = read_text(path)
    try:
        return _validate(tomllib.loads(text))
    except RecursionError:
        raise InputError(f"{path}: the TOML is nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def plan_cells(grid: SweepFile, plugins: tuple[Plugin, ...]) -> list[Cell]:
    """Every combination, named by the values that vary."""
    check_games(grid.confirm_games)
    engines = {}
    for name in grid.games:
        game = load_game(name)
        for board in [load_game(name, size) for size in grid.sizes] if game.sizes[1:] else [game]:
            engines[str(board)] = Engine(board, plugins_for(game.name, plugins))
    sets = [each if isinstance(each, str) else ",".join(each) for each in grid.features]
    axes: dict[str, list[Any]] = {
        "{}": list(engines),
        "features {}": ["".join(each.lower().split()) for each in sets],
        "depth {}": grid.depths,
        "phases {}": grid.phases,
        "sampler {}": [sampler.strip().lower() for sampler in grid.samplers],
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
        try:
            recipe = Recipe(
                engine.library.select(features), phases, depth, grid.budget, sampler, seed
            )
        except InputError as error:
            raise InputError(f"{board_name}: {error}") from None
        cells.append(Cell("; ".join(varying) or board_name, engine, recipe))
    return cells


def _validate(data: dict[str, Any]) -> SweepFile:
    fields = with_tidy_keys(data)
    version = fields.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(f"format {version} is newer than this release. Upgrade plytune.")
    for key in fields:
        if key not in SweepFile.model_fields:
            raise unknown("key", key, SweepFile.model_fields)
    if isinstance(fields.get("games"), int):
        raise InputError("'games' lists games, such as othello. The number to play is 'budget'.")
    try:
        return SweepFile.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{first['loc'][0]!r}: {first['msg']}.") from None
