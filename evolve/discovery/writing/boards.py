"""Which of the things that an evaluator sees is the board, and how its squares are read."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from evolve.discovery.writing.dialect import filled, size_words
from evolve.discovery.writing.sight import Grid, SeenBoard, Sight
from games.game import Game
from games.geometry import EMPTY, Cells, Geometry

MEN = (1, 2)  # the codes of each side's first kind of piece
KINGS = ("$side.upper()", "$side.lower()", "2 * $side", "$side + 2", "$side + 1")
# What a constant's name must have in it.
BLANK = "empty|blank|vacant|free"
ROWS, COLUMNS, SIZE = "row|height", "col(?!ou?r)|width", r"size|dim|^n$"

Shown = list[dict[int, Any]]  # on each board, what stands for each code


@dataclass(frozen=True)
class Layout:
    first: int  # the number of the first row and column
    stride: int | None  # of a flat list
    is_transposed: bool
    flips: tuple[int, int]

    def index(self, geometry: Geometry, row: int, column: int) -> tuple[int, ...]:
        r = self.first + range(geometry.rows)[:: self.flips[0]][row]
        c = self.first + range(geometry.columns)[:: self.flips[1]][column]
        r, c = (c, r) if self.is_transposed else (r, c)
        return (self.stride * r + c,) if self.stride else (r, c)

    def code(self, grid: str, is_dictionary: bool) -> str:
        r, c = ("$c", "$r") if self.is_transposed else ("$r", "$c")
        if is_dictionary:
            return f"{grid}.get(({r}, {c}))"
        return f"{grid}[{self.stride} * {r} + {c}]" if self.stride else f"{grid}[{r}][{c}]"


@dataclass(frozen=True)
class _Pieces:
    layout: Layout
    attribute: str | None  # of a piece that is an object, for its colour
    empty: str
    men: list[tuple[str, str]]  # on each board, the first side's and the second's
    king: str | None  # an attribute of a piece, or else one of KINGS


def find_board(game: Game, sight: Sight) -> SeenBoard | None:
    """Every sighting must have men of both sides."""
    truths = [game.cells(each.position) for each in sight.sightings]
    for path, grids in sight.grids():
        if pieces := _read(game.geometry, grids, truths):
            words = _tests(sight, path, pieces) | _sizes(game, sight, path, pieces.layout)
            return SeenBoard(sight.split(path)[0], pieces.men, words, pieces.layout.flips)
    return None


def _read(geometry: Geometry, grids: Sequence[Grid], truths: Sequence[Cells]) -> _Pieces | None:
    """The way, if any, in which every grid shows its true board."""
    objects = (cell for cell in grids[0].values() if isinstance(cell, dict))
    attributes: list[str | None] = [*next(objects, [None])]
    squares = [  # some programs mark the squares that are never used
        (row, column)
        for row, column in product(range(geometry.rows), range(geometry.columns))
        if any(truth[row][column] for truth in truths)
    ]

    def shown(layout: Layout, attribute: str | None) -> Shown:
        found: Shown = []
        for grid, truth in zip(grids, truths, strict=True):
            found.append({})
            for row, column in squares:
                cell = grid.get(layout.index(geometry, row, column), "None")
                value = cell.get(attribute or "") if isinstance(cell, dict) else cell
                if found[-1].setdefault(truth[row][column], value) != value:
                    return []
        return found

    for layout, attribute in product(_layouts(geometry), attributes):
        boards = shown(layout, attribute)
        empties = {board[EMPTY] for board in boards if EMPTY in board}
        men = [(board[MEN[0]], board[MEN[1]]) for board in boards]
        if len(empties) != 1 or any(len({*pair, *empties} - {None}) != 3 for pair in men):
            continue
        king = None
        if geometry.kinds[1:] and attribute:
            king = next((each for each in attributes if _tells_kings(shown(layout, each))), None)
        elif geometry.kinds[1:]:
            king = next((each for each in KINGS if _crowns(each, boards)), None)
        if king or not geometry.kinds[1:]:
            return _Pieces(layout, attribute, empties.pop(), men, king)
    return None


def _layouts(geometry: Geometry) -> Iterator[Layout]:
    for down, right, first, is_transposed in product((1, -1), (1, -1), (0, 1), (False, True)):
        length = geometry.rows if is_transposed else geometry.columns
        for stride in (None, length + 2 * first):
            yield Layout(first, stride, is_transposed, (down, right))


def _tells_kings(boards: Shown) -> bool:
    flags = [(code, flag) for board in boards for code, flag in board.items() if code]
    return bool(flags) and all(flag == repr(code not in MEN) for code, flag in flags)


def _crowns(rule: str, boards: Shown) -> bool:
    """Whether a rule gives each side's king from its man."""
    pairs = {(board[man], board[man + 2]) for board in boards for man in MEN if man + 2 in board}
    code = filled(rule, "", "side")
    try:
        values = [(ast.literal_eval(man), ast.literal_eval(king)) for man, king in pairs]
        return bool(values) and all(eval(code, {"side": man}) == king for man, king in values)
    except (ValueError, TypeError, AttributeError):
        return False


def _tests(sight: Sight, path: str, pieces: _Pieces) -> dict[str, str]:
    cell = pieces.layout.code(sight.split(path)[1], path in sight.first["keyed"])
    empty = sight.constant(pieces.empty, [BLANK]) or sight.style.quoted(pieces.empty)
    equals, differs = ("is", "is not") if empty == "None" else ("==", "!=")
    holds, holds_king = f"{cell} == $side", f"{cell} == {pieces.king}"
    if pieces.attribute:
        holds = f"{cell} {differs} {empty} and {cell}.{pieces.attribute} == $side"
        holds_king = f"{holds} and {cell}.{pieces.king}"
    elif pieces.king:
        holds = f"{cell} in ($side, {pieces.king})"
    return {"is_empty": f"{cell} {equals} {empty}", "holds": holds, "holds_king": holds_king}


def _sizes(game: Game, sight: Sight, path: str, layout: Layout) -> dict[str, str]:
    geometry, text = game.geometry, "".join(sight.text.lines)

    def named(size: int, pattern: str, is_inner: bool) -> str | int:
        """By the program's constant, or by asking the board, or else as a number."""
        if layout.first:
            return size
        if constant := sight.constant(str(size), [pattern, SIZE]):
            return constant
        may_vary = game.sizes[1:] and f"range({size})" not in text
        if (
            layout.stride
            or path in sight.first["keyed"]
            or not (may_vary or f"len({path})" in text)
        ):
            return size
        is_oblong = geometry.rows != geometry.columns
        return f"len({sight.split(path)[1]}{'[0]' * (is_inner and is_oblong)})"

    rows = named(geometry.rows, ROWS, layout.is_transposed)
    columns = named(geometry.columns, COLUMNS, not layout.is_transposed)
    return size_words(rows, columns, layout.first, layout.flips[0]) | {"LINE": str(geometry.line)}
