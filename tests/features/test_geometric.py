"""The features and patterns that come with a geometry, on boards of every shape."""

import random
from dataclasses import replace
from functools import cache
from itertools import product
from types import SimpleNamespace
from typing import Annotated, NamedTuple

import numpy as np
import pytest
import slow_geometric

from features.evaluator import Evaluator, library_kernels, measure_all
from features.geometric.captures import Captures
from features.geometric.library import board_features
from features.library import Feature, Library
from features.patterns.layout import patterns_for
from features.patterns.pattern import Parts, Pattern, everywhere
from games import rules
from games.geometry import Geometry
from games.wide import Words, words_of
from search.compile.linker import Linker
from search.compile.positions import Rows
from search.compile.primitives import load_position
from search.kernels.pattern_lookup import packed_with_tables, table_sum
from search.kernels.structs import player_layout

FORWARD = ((-1, 0), (1, 0))
TAKERS_AT = (frozenset({(-1, -1), (-1, 1), (0, 2)}), frozenset({(1, -1), (1, 1)}))
BOARDS = {
    "8x8": Geometry(8, 8, forward=FORWARD),
    "6x7": Geometry(6, 7, stride=7, forward=FORWARD, line=4),
    "1x9": Geometry(1, 9, stride=9, forward=FORWARD),
    "19x19": Geometry(19, 19, stride=19, forward=FORWARD, line=7),
    "18x19": Geometry(18, 19, 20, ("BW", "KQ"), neutral="#", forward=FORWARD, line=5),
}
Set = Annotated[int, Words(6)]


class Narrow(NamedTuple):
    own: int
    enemy: int
    side: int


class Wide(NamedTuple):
    own: Set
    enemy: Set
    side: int
    own_kings: Set
    enemy_kings: Set
    blocked: Set


def wide_pieces(it):
    return it.own & ~it.own_kings, it.enemy & ~it.enemy_kings, it.own_kings, it.enemy_kings, it[5]


def random_boards(geometry, count):
    """From nearly empty to nearly full, with either side to move."""
    chooser, codes = random.Random(0), range(len(geometry.symbols))
    for number in range(count):
        odds = [chooser.choice([0.5, 3, 30]), 4, *(1 for _ in codes[2:])]
        yield (
            [chooser.choices(codes, odds, k=geometry.columns) for _ in range(geometry.rows)],
            (number % 2),
        )


def position_of(geometry, cells, side):
    own, enemy, *others = geometry.pieces_of(cells, side)
    if others:
        return Wide(own | others[0], enemy | others[1], side, *others)
    return Narrow(own, enemy, side)


def measures_of(geometry):
    pieces = wide_pieces if geometry.neutral else rules.pieces
    captures = Captures(geometry.board, False, TAKERS_AT)
    return [each.measure for each in board_features(geometry, captures, pieces)]


def expected_features(geometry, cells, side):
    facts = (FORWARD, geometry.line, TAKERS_AT)
    return slow_geometric.features(cells, len(geometry.kinds), side, *facts)


@pytest.mark.parametrize("geometry", BOARDS.values(), ids=BOARDS)
def test_features_equal_those_counted_square_by_square(geometry):
    measures = measures_of(geometry)
    for cells, side in random_boards(geometry, 4 if geometry.words > 1 else 30):
        position = position_of(geometry, cells, side)
        values = {each.__name__: each(position) for each in measures}
        assert values == expected_features(geometry, cells, side)


def _measure_rows(rows, values):
    for index in range(len(rows)):
        measure_all(load_position(rows[index]), values[index], values[index])


@pytest.mark.parametrize(("board", "position_type"), [("8x8", Narrow), ("18x19", Wide)])
@pytest.mark.slow
def test_compiled_features_equal_the_plain_ones(board, position_type):
    """The last square of 8x8 is the sign bit, and 18x19 takes six words."""
    geometry = BOARDS[board]
    measures = measures_of(geometry)
    slots = library_kernels([Feature(each, minus_opponent=False) for each in measures])
    linker = Linker(slots | {rules.swap_sides: lambda position: position}, position_type)
    positions = [position_of(geometry, *each) for each in random_boards(geometry, 30)]
    values = np.zeros((len(positions), len(measures)), np.int64)
    linker.call(_measure_rows, Rows(position_type).pack(positions), values)
    assert values.tolist() == [[each(position) for each in measures] for position in positions]


def symmetric(geometry, ways, view=""):
    """With some symmetries and a second view, and those as maps of rows and columns.

    Each is spelt with t for transposed, f for flipped and m for mirrored.
    """

    def of_squares(way):
        return geometry.rigid_map(transposed="t" in way, flipped="f" in way, mirrored="m" in way)

    def of_places(way):
        def image(r, c):
            r = geometry.rows - 1 - r if "f" in way else r
            c = geometry.columns - 1 - c if "m" in way else c
            return (c, r) if "t" in way else (r, c)

        return image

    symmetries, maps = tuple(map(of_squares, ways)), list(map(of_places, ways))
    swaps = [lambda r, c, way=way: of_places(view)(*way(r, c)) for way in maps if view]
    return replace(geometry, symmetries=symmetries, second_view=of_squares(view)), maps, swaps


EIGHT = ["".join(each) for each in product(("", "t"), ("", "f"), ("", "m"))]
SYMMETRIC = {
    "race": symmetric(Geometry(5, 4), ["", "m"], "f"),
    "no mirror": symmetric(Geometry(4, 3, line=3), [""], "fm"),
    "gravity": symmetric(Geometry(4, 5, stride=5, line=4), ["", "m"]),
    "crossing": symmetric(Geometry(4, 4, kinds=("BW", "KQ")), ["", "fm"], "t"),
    "large": symmetric(Geometry(19, 19, stride=20, line=4), EIGHT),
    "large, with kings": symmetric(Geometry(11, 12, 12, ("BW", "KQ"), "#", line=2), ["", "m"], "f"),
}


@cache
def library_of(name):
    patterns = patterns_for(lambda size: SYMMETRIC[name][0], 8)
    chooser = np.random.default_rng(0)
    tables = {
        k: chooser.integers(-32767, 32768, each.length).tolist() for k, each in patterns.items()
    }
    return Library(patterns=patterns), tables


@pytest.mark.parametrize("name", SYMMETRIC)
def test_patterns_equal_those_read_from_the_cells(name):
    (geometry, maps, swaps), (library, tables) = SYMMETRIC[name], library_of(name)
    shape, kinds = (geometry.rows, geometry.columns), len(geometry.kinds)
    small = [each for each in library.patterns.values() if each.arrangements < 1000]
    assert len(small) >= 2
    for pattern in small:
        parts = (Parts.PLACE in pattern.parts, Parts.SIDE in pattern.parts)
        slow = slow_geometric.Table(pattern.picture, pattern.base, shape, *parts, maps, swaps)
        assert pattern.length == len(slow.numbers), pattern.name
        for cells, side in random_boards(geometry, 2):
            value = pattern.value(tables[pattern.name], geometry.pieces_of(cells, side), side, 8)
            assert value == slow.value(tables[pattern.name], cells, kinds, side), pattern.name


LOOKUP = Linker({}, Narrow)


def assert_compiled_lookup_agrees(geometry, library, tables):
    weights = {name: 1 + number for number, name in enumerate(tables)}
    phases = {name: [[0] * len(table), table] for name, table in tables.items()}
    evaluator = Evaluator(SimpleNamespace(size=8), library, (), (weights, weights), 1.0, phases)
    packed = packed_with_tables(player_layout(1), evaluator)
    for cells, side in random_boards(geometry, 6):
        planes = geometry.pieces_of(cells, side)
        board = np.array(words_of(planes, geometry.words))
        values = (library.patterns[k].value(table, planes, side, 8) for k, table in tables.items())
        expected = sum(map(int.__mul__, weights.values(), values))
        assert LOOKUP.call(table_sum, packed, board, side, 1) == (expected)


@pytest.mark.parametrize("name", SYMMETRIC)
def test_the_compiled_lookup_equals_the_plain_one(name):
    assert_compiled_lookup_agrees(SYMMETRIC[name][0], *library_of(name))


def test_a_table_may_be_far_longer_than_a_lane_can_index():
    geometry = Geometry(2, 6)
    where = {"offsets": everywhere, "parts": Parts.PLACE | Parts.SIDE, "board": lambda _: geometry}
    pattern = Pattern("long", "", "xxxxx/xxxxx", (1, 2), **where)
    assert pattern.length == 2 * 2 * 3**10
    table = np.random.default_rng(0).integers(-32767, 32768, pattern.length).tolist()
    assert_compiled_lookup_agrees(geometry, Library(patterns={"long": pattern}), {"long": table})
    with pytest.raises(ValueError, match="more than 65,535 arrangements"):
        replace(pattern, picture="xxxxxx/xxxxx")
