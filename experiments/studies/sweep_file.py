"""A sweep's TOML file: a grid of tunes or a search, checked in full before anything starts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from evolve.fit.quick_fit import Recipe
from evolve.play.match import MAX_GAMES, check_games
from evolve.tune.config import TuneConfig
from experiments.runs.sets import squeezed
from features.plugin_code import Plugin
from features.plugins import plugins_for
from games import load_game
from plytune_base.errors import InputError, found_in, tidy
from plytune_base.parsing import Whole, known_fields, parse_toml, validated, with_tidy_keys
from plytune_base.reading import read_text
from search.engine import Engine

FORMAT_VERSION = 1
MAX_CELLS = 10_000  # or trials
MAX_LESSON_GAMES = MAX_TRIAL_GAMES = 50_000  # these are in memory together

Real = Annotated[float, Field(allow_inf_nan=False)]
Item = TypeVar("Item")
# One value may stand without its brackets.
Axis = Annotated[
    list[Item],
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
    Field(min_length=1),
]


class _Table(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


class Range(_Table):
    low: Real
    high: Real

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.low > self.high:
            raise ValueError(f"'low' is {self.low:g}, which is above 'high'.")
        return self


class Pool(_Table):
    """Features for a search to pick from, and those that every trial has."""

    pool: str | list[str]
    always: str | list[str] = []


class _AnySweep(_Table):
    format_version: Whole = FORMAT_VERSION
    name: str | None = None
    games: Axis[str]
    sizes: Axis[Whole] = [8]  # for the games that have several
    seeds: Axis[Whole] = [0]
    confirm_games: Whole = 1000


class SweepFile(_AnySweep):
    """A grid."""

    features: Axis[str | list[str]] = ["core"]
    depths: Axis[Whole] = [2]
    phases: Axis[Whole] = [1]
    samplers: Axis[str] = ["cmaes"]
    budget: Whole = 20_000  # games, for each cell's tune


class SearchFile(_AnySweep):
    """What is None depends on the game, or on the time that there is."""

    trials: Annotated[Whole, Field(ge=1, le=MAX_CELLS)]
    features: Axis[str | list[str] | Pool] = ["core"]
    phases: Axis[Whole | Range] = [Recipe.phases]
    teachers: Axis[str] | None = None
    depths: Axis[Whole | Range] = [Recipe.depth]
    epsilons: Axis[Real | Range] = [Recipe.epsilon]
    ridges: Axis[Real | Range] = [Recipe.ridge]
    smoothings: Axis[Real | Range] = [Recipe.smoothing]
    rates: Axis[Real | Range] = [Recipe.rate]
    budget: Annotated[Whole, Field(ge=1, le=MAX_LESSON_GAMES)] | None = None  # for each quick fit
    trial_games: Annotated[Whole, Field(ge=1, le=MAX_TRIAL_GAMES)] | None = None
    match_depth: Whole | None = None
    table_games: Annotated[Whole, Field(ge=0, le=MAX_GAMES)] | None = None
    polish_games: Annotated[Whole, Field(ge=0, le=MAX_GAMES)] | None = None


@dataclass(frozen=True)
class Cell:
    name: str
    engine: Engine
    config: TuneConfig
    settings: dict[str, Any]  # those whose effects can be measured, as the file has them
    seed: int  # as the file has it


def read_sweep(path: Path, **overrides: object) -> SweepFile | SearchFile:
    """An override that is not None takes the place of the file's key."""
    text = read_text(path)
    with found_in(path):
        fields = with_tidy_keys(parse_toml(text))
        fields |= {key: value for key, value in overrides.items() if value is not None}
        if isinstance(fields.get("games"), int):
            raise InputError(
                "'games' lists games, such as othello. The number to play is 'budget'."
            )
        return _search(fields) if "trials" in fields else _grid(fields)


def engines_for(sweep: SweepFile | SearchFile, plugins: tuple[Plugin, ...]) -> dict[str, Engine]:
    """By board. Unless the file gives sizes, each game has its usual one."""
    engines = {}
    for game in map(load_game, dict.fromkeys(map(tidy, sweep.games))):
        is_sized = game.sizes[1:] and "sizes" in sweep.model_fields_set
        for size in dict.fromkeys(sweep.sizes) if is_sized else [game.size]:
            board = load_game(game.name, size)
            engines[str(board)] = Engine(board, plugins_for(game.name, plugins))
    return engines


def set_names(sets: Iterable[str | list[str]]) -> list[str]:
    return [squeezed(each if isinstance(each, str) else ",".join(each)) for each in sets]


def _grid(fields: dict[str, Any]) -> SweepFile:
    for key, value in fields.items():
        is_pool = key == "features" and isinstance(value, dict)
        if is_pool or key in SearchFile.model_fields.keys() - SweepFile.model_fields.keys():
            what = "A pool of features" if is_pool else repr(key)
            raise InputError(f"{what} is for a search. Add a line such as trials = 40.")
    fields = known_fields(SweepFile, fields, FORMAT_VERSION)
    for key in ("sizes", "depths", "phases", "seeds"):
        if isinstance(ends := _from_table(key, fields.get(key)), Range):
            with found_in(repr(key)):
                fields[key] = [*whole_numbers(ends)[: MAX_CELLS + 1]]
    return validated(SweepFile, fields)


def _search(fields: dict[str, Any]) -> SearchFile:
    if "samplers" in fields:
        raise InputError(
            "'samplers' is for a grid, whose cells are tuned. A search fits its trials, so drop "
            "either 'samplers' or 'trials'."
        )
    fields = known_fields(SearchFile, fields, FORMAT_VERSION)
    for key in ("features", "phases", "depths", "epsilons", "ridges", "smoothings", "rates"):
        if key in fields:
            fields[key] = _from_table(key, fields[key])
    return validated(SearchFile, fields)


def _from_table(key: str, value: object) -> object:
    if not isinstance(value, dict):
        return value
    model, example = (Pool, 'pool = "all"') if key == "features" else (Range, "low = 1, high = 4")
    with found_in(repr(key)):
        try:
            return validated(model, known_fields(model, value))
        except InputError as error:
            raise InputError(f"{error} It looks like {key} = {{ {example} }}.") from None


def whole_numbers(ends: Range) -> range:
    if ends.low % 1 or ends.high % 1:
        raise InputError(f"Its ends must be whole numbers, not {ends.low:g} and {ends.high:g}.")
    return range(int(ends.low), int(ends.high) + 1)


def plan_cells(grid: SweepFile, plugins: tuple[Plugin, ...]) -> list[Cell]:
    """Every combination, named by the values that vary."""
    for key in ("budget", "confirm_games"):
        with found_in(repr(key)):
            check_games(getattr(grid, key))
    engines = engines_for(grid, plugins)
    axes: dict[str, list[Any]] = {
        "{}": list(engines),
        "features {}": set_names(grid.features),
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
        settings = {"features": features, "depth": depth, "phases": phases, "sampler": sampler}
        cells.append(Cell("; ".join(varying) or board_name, engine, config, settings, seed))
    return cells
