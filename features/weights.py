"""The weights of a linear evaluator, and their JSON file."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from features.library import Library
from features.patterns.pattern import MAX_ENTRY
from features.search_options import Number, SearchOptions, parse_search_options
from games import GAMES, load_game
from games.game import Game
from games.user import COURSE_GAMES, UserGame
from plytune_base.errors import InputError, found_in, unknown
from plytune_base.parsing import Whole, known_fields, parse_json, validated, with_tidy_keys
from plytune_base.reading import read_text
from plytune_base.writing import write_text

FORMAT_VERSION = 2
WITHOUT_SEARCH = 1  # the version that is written if it will do, so that older releases can read it
MAX_PHASES = 12
MAX_VALUES = 5_000_000  # every Connect Four pattern in every phase makes 4.3 million
MAX_KEYS_AND_LISTS = 200_000

_FAIL_FAST = Field(fail_fast=True)  # or each bad entry of a list would get an error of its own

Entry = Annotated[int, Field(ge=-MAX_ENTRY, le=MAX_ENTRY)]
Numbers = Annotated[list[Number], _FAIL_FAST]
Table = Annotated[list[Entry], _FAIL_FAST]
Tables = dict[str, Annotated[list[Table], _FAIL_FAST]]

_NEEDS = {
    "weights": "The weight of {} must be a finite number, or a list with one a phase.",
    "tables": f"{{}} needs a table a phase, of whole numbers within ±{MAX_ENTRY}.",
}


class Weights(BaseModel):
    """The score of a position is the sum of each feature's value times its weight in that phase."""

    model_config = ConfigDict(frozen=True, strict=True)

    format_version: Whole = WITHOUT_SEARCH
    game: str
    size: Whole | None = None  # of the board that the weights were tuned on
    rules_version: Whole | None = None
    phase_starts: Numbers | None = None  # in percent of a full-length game
    weights: dict[str, Number | Numbers]
    search: SearchOptions | None = None  # without them, its search is always exact
    tables: Tables = {}  # for each pattern a table a phase, which its weight scales
    provenance: dict[str, Any] = {}

    @staticmethod
    def load(path: str | PathLike[str]) -> "Weights":
        """Read a weights file. Raises InputError if it is not one."""
        text = read_text(Path(path))
        with found_in(path):
            if text.count(",") > MAX_VALUES or sum(map(text.count, ":[{")) > MAX_KEYS_AND_LISTS:
                raise InputError(
                    f"It is too large for weights: the limits are {MAX_VALUES:,} values, and "
                    f"{MAX_KEYS_AND_LISTS:,} keys and lists."
                )
            return parse_weights(parse_json(text))

    @classmethod
    def from_rows(cls, game: Game, names: Sequence[str], rows: Sequence[Sequence[float]]) -> Self:
        """Weights from one row of numbers a phase, in equal phases."""
        columns = [[float(weight) for weight in column] for column in zip(*rows, strict=True)]
        return cls(
            game=game.name,
            size=game.size if len(game.sizes) > 1 else None,
            rules_version=game.rules_version,
            phase_starts=equal_phases(len(rows)),
            weights={
                name: column if len(rows) > 1 else column[0]
                for name, column in zip(names, columns, strict=True)
            },
        )

    def with_tables(self, tables: Tables) -> Self:
        """These weights with those of the tables that they use, shared and not copied."""
        used = {name: tables[name] for name in self.weights if name in tables}
        return self.model_copy(update={"tables": used})

    def with_search(self, options: SearchOptions | None) -> Self:
        version = FORMAT_VERSION if options else WITHOUT_SEARCH
        return self.model_copy(update={"search": options, "format_version": version})

    def tables_in(self, phases: int) -> Tables:
        """The tables for so many equal phases: each has those of the phase at its middle."""
        sources = self.phases_at(100 * (phase + 0.5) / phases for phase in range(phases))
        return {name: [tables[each] for each in sources] for name, tables in self.tables.items()}

    def only(self, name: str) -> Self:
        """The evaluator whose score is one feature's value."""
        alone = self.model_copy(update={"weights": {name: 1.0}, "phase_starts": self.starts})
        return alone.with_tables(self.tables)

    @model_validator(mode="after")
    def _check_phases(self) -> Self:
        starts = self.starts
        check_phases(len(starts))
        if starts[0] != 0 or any(a >= b for a, b in pairwise([*starts, 100])):
            raise ValueError("'phase_starts' must begin at 0, rise, and stay below 100.")
        measured = [(name, value) for name, value in self.search or () if value]
        for name, weight in [*self.weights.items(), *self.tables.items(), *measured]:
            if isinstance(weight, list) and len(weight) != len(starts):
                raise ValueError(
                    f"{name!r} needs one entry for each of {len(starts)} phases, not {len(weight)}."
                )
        if not self.weights:
            raise ValueError("'weights' names no feature.")
        return self

    @property
    def starts(self) -> list[float]:
        """Where each phase begins. Without `phase_starts`, the phases are equally long."""
        if self.phase_starts is not None:
            return self.phase_starts
        lengths = [len(weight) for weight in self.weights.values() if isinstance(weight, list)]
        return equal_phases(max([*lengths, *map(len, self.tables.values())], default=1))

    @property
    def checksum(self) -> str:
        """A hash of the numbers. Written files record it, which shows any later edit."""
        search = [self.search.model_dump(exclude_defaults=True)] if self.search else []
        numbers = json.dumps([self.starts, self.weights, self.tables, *search])
        return hashlib.sha256(numbers.encode()).hexdigest()[:12]

    def phases_at(self, percents: Iterable[float]) -> list[int]:
        starts = self.starts
        return [bisect_right(starts, round(percent, 2)) - 1 for percent in percents]

    def in_phase(self, phase: int) -> dict[str, float]:
        return {
            name: weight[phase] if isinstance(weight, list) else weight
            for name, weight in self.weights.items()
        }

    def by_label(self) -> dict[str, float]:
        """Every weight, phase by phase, as `mobility` or, with several phases, `mobility.2`."""
        phases = len(self.starts)
        return {
            f"{name}.{phase + 1}" if phases > 1 else name: weight
            for phase in range(phases)
            for name, weight in self.in_phase(phase).items()
        }

    @property
    def is_for_a_namesake(self) -> bool:
        """Whether they are for a plugin's game that takes the place of a built-in one."""
        if self.game not in GAMES or self.game in COURSE_GAMES:
            return False
        return self.rules_version == UserGame.rules_version != GAMES[self.game].rules_version

    def check_fits(self, game: Game, library: Library) -> list[str]:
        """Raise InputError unless these weights can play `game`. Returns any reservations."""
        if self.game not in (game.name, *game.relatives):
            raise InputError(f"These weights are for {self.game}, not {game.name}.")
        if self.is_for_a_namesake and game.is_built_in:
            raise InputError(
                f"These weights are for a plugin's {game.name}, not the built-in one. Give its "
                "file with --plugin."
            )
        is_for_a_built_in = self.game in GAMES and self.rules_version and not self.is_for_a_namesake
        if is_for_a_built_in and not game.is_built_in:
            raise InputError(
                f"These weights are for the built-in {game.name}, not the plugin's. Leave out the "
                "--plugin that defines it."
            )
        for name in [*self.weights, *self.tables]:
            if name not in library.names:
                error = unknown(f"{game.name} feature", name, library.names)
                if files := self.provenance.get("plugins"):
                    raise InputError(f"{error} Add --plugin for {files}, if it is from there.")
                raise error
        self._check_tables(library)
        tuned_on = load_game(self.game, self.size or game.size)
        if str(tuned_on) != str(game):
            return [f"These weights were tuned on {tuned_on} and are playing {game}."]
        if self.rules_version not in (None, game.rules_version):
            return [f"These weights were tuned on version {self.rules_version} of the rules."]
        return []

    def _check_tables(self, library: Library) -> None:
        for name in self.tables:
            if name not in library.patterns:
                raise InputError(f"{name!r} takes a number, so it does not belong under 'tables'.")
            if name not in self.weights:
                raise InputError(f"{name!r} has tables and no weight. Give it one, if only 0.")
        for pattern in library.patterns_among(self.weights):
            tables = self.tables.get(pattern.name) or [[]]
            if set(map(len, tables)) != {pattern.form_of(tables[0]).length}:
                raise InputError(
                    f"{pattern.name!r} is a pattern, so it needs {pattern.length:,} entries a "
                    f"phase under 'tables'. `fit --features {pattern.name}` learns them."
                )

    def to_json(self) -> str:
        """The file's text, with a line for each key and each feature."""
        lines = []
        for key, value in self.model_dump(exclude_none=True).items():
            if not isinstance(value, dict):
                lines.append(f'  "{key}": {json.dumps(value)}')
            elif value:
                spell = partial(json.dumps, separators=(",", ":") if key == "tables" else None)
                entries = (f"    {spell(k)}: {spell(v)}" for k, v in value.items())
                lines.append(f'  "{key}": {{\n' + ",\n".join(entries) + "\n  }")
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def save(self, path: str | PathLike[str]) -> None:
        write_text(Path(path), self.to_json())


def check_table_room(entries: int, phases: int) -> None:
    """Refuse to learn tables whose file could not be opened again."""
    if entries * phases > MAX_VALUES - MAX_KEYS_AND_LISTS:
        raise InputError(
            f"These patterns have {entries:,} entries in each of {phases} phases, and a weights "
            f"file holds at most {MAX_VALUES:,} values. Use fewer patterns or phases."
        )


def check_phases(phases: int) -> None:
    if not 1 <= phases <= MAX_PHASES:
        raise InputError(f"There must be 1 to {MAX_PHASES} phases, not {phases}.")


def equal_phases(phases: int) -> list[float]:
    check_phases(phases)
    return [round(100 * phase / phases, 2) for phase in range(phases)]


def parse_weights(data: object) -> Weights:
    """Weights from decoded JSON. Letter case and stray spaces in names do not matter."""
    if not isinstance(data, Mapping):
        raise InputError('Weights look like {"game": "othello", "weights": {"mobility": 10}}.')
    fields = known_fields(Weights, data, FORMAT_VERSION)
    for key in ("weights", "tables"):
        if isinstance(fields.get(key), Mapping):
            fields[key] = with_tidy_keys(fields[key])
    if isinstance(fields.get("search"), Mapping):
        fields["search"] = parse_search_options(fields["search"])
    if isinstance(fields.get("game"), str):
        fields["game"] = load_game(fields["game"]).name
    return validated(Weights, fields, _NEEDS)
