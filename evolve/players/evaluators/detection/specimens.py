"""A program's own start position, which shows its layout and most of its codes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from evolve.players.evaluators.detection.program import Program, is_same
from evolve.players.evaluators.detection.vocabulary import is_in_order
from evolve.players.evaluators.layouts import DIGITS, FLAT, Layout
from evolve.players.evaluators.pieces import cells_in, is_object, traits_of
from evolve.players.evaluators.reading import (
    BORDERED,
    CHOICES,
    DICTS,
    GRIDS,
    OWN,
    PIECE,
    PITS,
    Reading,
)
from games.checkers import Checkers
from games.chess import Chess
from games.connect_four import ConnectFour
from games.game import Game
from games.othello import Othello
from games.plain import PlainGame

_ABSENT = object()  # from a dictionary


@dataclass(frozen=True)
class Form:
    """A way to lay out the board. A code that is not yet known is an empty text."""

    reading: Reading
    owners: tuple[tuple[Any, Any], ...] = ()  # values by which it tells the two sides' pieces

    def but(self, **changes: Any) -> "Form":
        return replace(self, reading=replace(self.reading, **changes))


def views_of(shape: str, game: Game) -> list[tuple[str, str]]:
    """The origins and orders that no symmetry of the game turns into each other."""
    if shape in PITS or game.geometry.counts:
        return [("", "")]
    if shape in ("stacks", "padded-bits"):
        return [("bottom-left", "columns")]
    if isinstance(game, Checkers):
        return [(origin, by) for by in CHOICES["by"] for origin in CHOICES["origin"]]
    if isinstance(game, ConnectFour | Chess):
        return [(origin, by) for by in CHOICES["by"] for origin in CHOICES["origin"][:2]]
    return [("top-left", "rows")]


def shapes_of(game: Game) -> list[str]:
    if game.geometry.counts:
        return ["rows", *PITS]
    shapes = [*GRIDS] if isinstance(game, Checkers) else [*GRIDS[:4]]  # the rest have dark squares
    return [*shapes, *["stacks"] * isinstance(game, ConnectFour), *DICTS]


def dimensions(value: Any) -> tuple[int, ...]:
    """One length or two, if it is a sequence or a grid."""
    if isinstance(value, np.ndarray):
        return tuple(value.shape)
    if not isinstance(value, list | tuple | str) or not value:
        return ()
    is_grid = len(value) < 22 and isinstance(value[0], list | tuple | str | np.ndarray)
    if isinstance(value, str) or not is_grid:
        return (len(value),)
    lengths = {len(row) if hasattr(row, "__len__") else -1 for row in value}
    return (len(value), *lengths) if len(lengths) == 1 else ()


def forms_of(value: Any, program: Program, game: Game) -> list[Form]:
    """Those in which a value is the start position, or an empty board."""
    if isinstance(game, Chess) and isinstance(value, game.boards.chess.BaseBoard):
        return [Form(Reading("", OWN))]
    if isinstance(game, PlainGame) or not (dimensions(value) or isinstance(value, dict)):
        return []
    found: list[Form] = []
    for shape in shapes_of(game):
        views = views_of(shape, game)
        if isinstance(game, Othello):  # its start may be the mirror image of ours
            views = [*views, ("top-right", "rows")]
        for origin, by in views:
            reading = Reading("", shape, _type_of(value), origin, by)
            found += _matches(value, reading, program, game)
    return _with_one_first_player(found, program, game)


def _type_of(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return "floats" if value.dtype.kind == "f" else "array"
    row: Any = next(iter(value.values()), None) if isinstance(value, dict) else value
    row = row[0] if len(dimensions(row)) == 2 else row
    if isinstance(row, str) and not isinstance(value, dict):
        return "strings"
    return "tuples" if isinstance(row, tuple) else "lists"


@cache
def _start_in(reading: Reading, game: Game) -> tuple[Layout, Sequence[Any]]:
    layout = Layout(reading, game, ())
    return layout, layout.digits(game.start())


def _matches(value: Any, reading: Reading, program: Program, game: Game) -> Iterator[Form]:
    (layout, digits), shape = _start_in(reading, game), reading.board
    size = (len(layout.squares),) if shape in FLAT else (len(layout.rows), len(layout.rows[0]))
    if isinstance(value, dict) != (shape in (*DICTS, "sides-dict")):
        return
    if shape == "sides-dict":
        reading = replace(reading, sides=tuple(map(program.code_for, value)))
        value = list(value.values())
    if shape in DICTS:
        if not all(type(key) is tuple for key in value):
            return
        cells = [value.get(place, _ABSENT) for place in layout.places]
        is_sparse = len(value) < len(cells)
        if not set(value) <= set(layout.places) or is_sparse != ("sparse" in shape):
            return
    elif shape == "stacks" and dimensions(value) == (size[0], 0):
        cells = [_ABSENT] * len(digits)
    elif shape != "stacks" and dimensions(value) == size:
        cells = cells_in(value)
    else:
        return
    if game.geometry.counts:  # its pits may start with another number of seeds
        are_seeds = all(isinstance(each, int | float) for each in cells)
        if are_seeds and [*map(bool, cells)] == [*map(bool, digits)]:
            yield Form(reading)
    elif form := _with_codes(reading, digits, cells, program, game):
        yield form


def _with_codes(
    reading: Reading, digits: Any, cells: list[Any], program: Program, game: Game
) -> Form | None:
    groups: dict[str, list[Any]] = {}
    for digit, cell in zip(digits, cells, strict=True):
        groups.setdefault(digit, []).append(cell)
    marks = {digit: _mark_of(group) for digit, group in groups.items()}
    if any(mark is _ABSENT for mark in marks.values()):
        return None
    kinds = len(game.geometry.symbols)
    if "1" in marks and all(is_same(marks[each], marks["1"]) for each in "012" if each in marks):
        # It has no pieces yet, or in Konane it tells a stone's colour by its square.
        groups = {"0": groups["1"]} if "0" in marks else groups
    elif any(
        is_same(marks[a], marks[b]) for a, b in product(marks, marks) if a < b < DIGITS[kinds]
    ):
        return None
    has_objects = any(is_object(group[0]) for group in groups.values())
    if has_objects and "1" not in groups:
        return None  # there is no piece to copy

    def code(digit: str) -> str:
        if digit not in groups:
            return PIECE if has_objects and digit != "0" else ""
        cell = groups[digit][0]
        return "None" if cell is _ABSENT else PIECE if is_object(cell) else program.code_for(cell)

    has_border = reading.board in BORDERED
    reading = replace(reading, cells=tuple(map(code, DIGITS[: kinds + has_border])))
    if "1" not in groups:
        return Form(reading)
    first, second = (marks[each] if has_objects else {"": groups[each][0]} for each in "12")
    owners = [(first[k], second[k]) for k in first if k in second and first[k] != second[k]]
    return Form(reading, tuple(owners))


def _mark_of(cells: list[Any]) -> Any:
    """What these cells have in common, by which others can be told from them."""
    if all(map(is_object, cells)):
        first, *others = ({"": type(each), **dict(traits_of(each))} for each in cells)
        return {
            k: v for k, v in first.items() if all(is_same(v, o.get(k, _ABSENT)) for o in others)
        }
    if cells[0] is _ABSENT:
        return ("absent",) if all(each is _ABSENT for each in cells) else _ABSENT
    return cells[0] if all(is_same(each, cells[0]) for each in cells) else _ABSENT


def _with_one_first_player(forms: list[Form], program: Program, game: Game) -> list[Form]:
    """Turned round, a start position is the same with its colours swapped. Names may tell which."""

    def rank(form: Form) -> int:
        orders = (is_in_order(pair, program, game) for pair in form.owners)
        return {True: 0, None: 1, False: 2}[next((o for o in orders if o is not None), None)]

    best = min(forms, key=rank, default=None)
    kept = [form for form in forms if best and form.owners == best.owners]
    return kept[:1] if isinstance(game, Othello) else kept
