"""Each game's *planes*: the sets of squares that a shape may test, with their code and words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from string import ascii_letters
from typing import Any

from features import checkers, connect_four, konane
from features.geometric.captures import regions
from features.shapes import pits
from features.shapes.shape import (
    BOARD,
    EVERY_TURN,
    MIRRORED,
    SUBJECT,
    UNTURNED,
    Condition,
    Offset,
    Turn,
)
from features.shapes.steps import staying_on
from games import bitboard, rules, squares
from games.checkers import Checkers
from games.checkers import board as checkers_rules
from games.connect_four import ConnectFour
from games.connect_four import rules as connect_four_rules
from games.game import Game
from games.geometry import Geometry, Symmetry
from games.kalah import Kalah
from games.konane import Konane
from games.konane import rules as konane_rules
from games.othello import Othello
from games.othello import rules as othello_rules
from games.rules import Position
from games.user import BitboardGame
from plytune_base.errors import InputError

REACH = 2  # rows and columns from the subject
STEPS = range(-REACH, REACH + 1)
NEARBY = tuple(at for at in product(STEPS, STEPS) if at != SUBJECT)
UP, NEUTRAL = (-1, 0), "neutral"
SHARED_HELPERS = (bitboard.corners_of, bitboard.edges_of, bitboard.middle_of, squares.row)


@dataclass(frozen=True)
class Plane:
    code: str  # an expression of `position`, as a plugin would write it
    noun: str  # for one of its squares
    quality: str  # the same, said of a square that has been named already
    holding: str | None = None  # what all its squares hold: own, enemy or empty. None for a region.


@dataclass(frozen=True)
class Planes:
    """A square is named after the first of its planes, so the most telling ones come first."""

    by_name: dict[str, Plane]
    module: str  # of plytune.plugin, which has the helpers
    helpers: tuple[Callable[..., Any], ...] = ()
    constants: dict[str, str] = field(default_factory=dict)  # the code of each
    turns: tuple[Turn, ...] = EVERY_TURN
    offsets: tuple[Offset, ...] = NEARBY
    viewpoint: Callable[[Any], Any] | None = None  # applied to a position before anything else
    views: tuple[Turn, Turn] = (UNTURNED, UNTURNED)  # how a shape lies on the board, by side
    layout: tuple[int, int, int] | None = None  # for `steps_on`, unless it fits in the 8x8 one

    def reader(self) -> Callable[[Position], tuple[int, ...]]:
        """A function that gives every plane. It runs the very code that a plugin is given."""
        namespace: dict[str, Any] = {f.__name__: f for f in (*SHARED_HELPERS, *self.helpers)}
        for name, code in self.constants.items():
            namespace[name] = eval(code, namespace)
        codes = ", ".join(plane.code for plane in self.by_name.values())
        read, view = eval(f"lambda position: ({codes})", namespace), self.viewpoint
        return (lambda position: read(view(position))) if view else read

    def holding(self, name: str) -> str | None:
        return self.by_name[name].holding

    def in_order(self, tests: Sequence[Condition]) -> list[Condition]:
        names = list(self.by_name)
        return sorted(tests, key=lambda test: (not test.holds, names.index(test.plane)))


def planes_of(game: Game) -> Planes:
    if isinstance(game, Konane):
        return KONANE
    if isinstance(game, Othello):
        return OTHELLO
    if isinstance(game, Checkers):
        return CHECKERS
    if isinstance(game, ConnectFour):
        return CONNECT_FOUR
    if isinstance(game, Kalah):
        return KALAH
    if not game.has_cells:
        raise InputError(f"Features are found on a board. Give {game} a method cells().")
    if game.geometry.counts:
        raise InputError(f"Features are found among pieces, and the cells of {game} hold counts.")
    return _planes_on_cells(game)


def _planes_on_cells(game: Game) -> Planes:
    """A game on bitboards is taken as its author describes it, with no direction of play."""
    geometry, is_stones = game.geometry, isinstance(game, BitboardGame)
    is_8x8 = geometry.stride == 8 and geometry.words == 1
    board, regions, constants = "BOARD", dict(_REGIONS), _regions_of(geometry.board)
    if game.sizes[1:]:  # a plugin serves every size, so it takes the board from the position
        board, constants = "position.board", {}
        regions = {BOARD: replace(regions[BOARD], code=board)}
    elif not is_8x8:
        constants = {name: f"0x{each:_X}" for name, each in _rings_of(geometry).items()}
    if geometry.forward and not is_stones:
        for name, half in zip(("FIRST", "SECOND"), _far_halves(geometry), strict=True):
            constants[f"{name}_FAR_HALF"] = f"0x{half:_X}"
        far = "SECOND_FAR_HALF if position.side else FIRST_FAR_HALF"
        regions = {"far": replace(CHECKERS.by_name["far"], code=far)} | regions
    kinds = _kinds_of(geometry)
    neutral = [each.code for each in kinds.values() if each.holding == NEUTRAL]
    empty = " ^ ".join([board, "position.own", "position.enemy", *neutral])
    largest = type(game)(max(game.sizes)).geometry if game.sizes[1:] else geometry
    views = (UNTURNED, UNTURNED) if is_stones else _views_of(geometry)
    symmetries = game.symmetries if is_stones else geometry.symmetries
    images = {_turn_of(each, geometry).after(views[0]) for each in symmetries}
    return Planes(
        kinds | _pieces("stone" if is_stones or geometry.line else "piece", empty) | regions,
        "",
        helpers=(game.rule(rules.pieces),),
        constants=constants,
        turns=tuple(turn for turn in EVERY_TURN if views[0].after(turn) in images),
        views=views,
        layout=None if is_8x8 else (largest.rows, largest.columns, largest.stride),
    )


def _kinds_of(geometry: Geometry) -> dict[str, Plane]:
    """A kind is called after the first side's symbol for it, or else after its number."""
    planes, owned = {}, 2 * len(geometry.kinds)
    for index in range(0 if geometry.kinds[1:] else owned, len(geometry.symbols) - 1):
        side = ("own", "enemy")[index % 2] if index < owned else NEUTRAL
        first = 1 + (index - index % 2 if index < owned else index)
        symbol = geometry.symbols[first]
        is_clear = (
            symbol in ascii_letters and geometry.symbols[1::2].lower().count(symbol.lower()) < 2
        )
        label = symbol if is_clear else f"kind{(first + 1) // 2 if index < owned else first}"
        code, noun = f"pieces(position)[{index}]", f"{side} {label} piece"
        planes[f"{side}_{label.lower()}"] = Plane(code, noun, f"of the kind {label}", side)
    return planes


def _rings_of(geometry: Geometry) -> dict[str, int]:
    corners, edges, _ = regions(geometry)
    middle = staying_on(geometry, 2, 2) & staying_on(geometry, -2, -2)
    return {"BOARD": geometry.board, "CORNERS": corners, "EDGES": edges, "MIDDLE": middle}


def _far_halves(geometry: Geometry) -> list[int]:
    """By side, the squares from which the way back is at least half of the board."""
    rows, columns = (geometry.rows + 1) // 2, (geometry.columns + 1) // 2
    forward = geometry.forward or ()
    return [staying_on(geometry, -down * rows, -right * columns) for down, right in forward]


def _views_of(geometry: Geometry) -> tuple[Turn, Turn]:
    """In a shape, ahead is up."""
    ahead = geometry.forward[0] if geometry.forward else UP
    first = next((turn for turn in EVERY_TURN if turn.of(UP) == ahead), UNTURNED)
    second = _turn_of(geometry.second_view, geometry).after(first)
    if geometry.forward and second.of(UP) != geometry.forward[1]:  # the sides are not alike
        second = next((turn for turn in EVERY_TURN if turn.of(UP) == geometry.forward[1]), first)
    return first, second


def _turn_of(symmetry: Symmetry, geometry: Geometry) -> Turn:
    """On a board of one row or one column, a step off it is not turned."""
    row, column = geometry.place(symmetry[0])
    images = ((geometry.place(symmetry[geometry.square(*step)]), step) for step in UNTURNED)
    return Turn(
        *(
            (to_row - row, to_column - column) if geometry.contains(*step) else step
            for (to_row, to_column), step in images
        )
    )


def _pieces(piece: str, empty: str = "empty_squares(position)") -> dict[str, Plane]:
    return {
        "own": Plane("position.own", f"own {piece}", f"an own {piece}", "own"),
        "enemy": Plane("position.enemy", f"enemy {piece}", f"an enemy {piece}", "enemy"),
        "empty": Plane(empty, "empty square", "empty", "empty"),
    }


def _for_each_side(
    name: str, helper: Callable[..., int], noun: str, quality: str, holding: str = "{}"
) -> dict[str, Plane]:
    """In the words, {} stands for `own` or `enemy`."""
    views = {"own": "position", "enemy": "swap_sides(position)"}
    return {
        f"{side}_{name}": Plane(
            f"{helper.__name__}({view})", *(text.format(side) for text in (noun, quality, holding))
        )
        for side, view in views.items()
    }


def _pits(name: str, code: str, seeds: str) -> dict[str, Plane]:
    """In the code, {} stands for a side's seeds."""
    codes = {
        "own": code.format("position.own"),
        "enemy": f"across({code.format('position.enemy')})",
    }
    return {
        f"{side}_{name}": Plane(codes[side], f"{side} pit of {seeds}", f"one of {seeds}", side)
        for side in codes
    }


def _regions(board: str, corners: str, edges: str, middle: str) -> dict[str, Plane]:
    return {
        "corner": Plane(corners, "corner", "in a corner"),
        "edge": Plane(edges, "edge square", "on an edge"),
        "middle": Plane(middle, "middle square", "in the middle"),
        BOARD: Plane(board, "square", "on the board"),
    }


def _regions_of(board: int) -> dict[str, str]:
    return {
        "BOARD": f"0x{board:019_X}",
        "CORNERS": "corners_of(BOARD)",
        "EDGES": "edges_of(BOARD)",
        "MIDDLE": "middle_of(BOARD)",
    }


_REGIONS = _regions("BOARD", "CORNERS", "EDGES", "MIDDLE")
_WHOLE_GRID = _regions_of(bitboard.ALL_SQUARES)

KONANE = Planes(
    _for_each_side("movable", konane_rules.able_to_jump, "movable {} stone", "able to jump")
    | _for_each_side("threatened", konane.capturable, "threatened {} stone", "threatened")
    | _for_each_side(
        "landing", konane.landable, "{} landing square", "an {} landing square", "empty"
    )
    | _pieces("stone")
    | _regions(
        "position.board", *(f"{of}_of(position.board)" for of in ("corners", "edges", "middle"))
    ),
    "konane",
    helpers=(
        *(konane_rules.able_to_jump, konane_rules.empty_squares, konane_rules.swap_sides),
        *(konane.capturable, konane.landable),
    ),
)

OTHELLO = Planes(
    _for_each_side(
        "playable",
        othello_rules.playable_squares,
        "{} playable square",
        "an {} playable square",
        "empty",
    )
    | _pieces("disc")
    | _REGIONS,
    "othello",
    helpers=(othello_rules.playable_squares, othello_rules.empty_squares, othello_rules.swap_sides),
    constants=_WHOLE_GRID,
)

CHECKERS = Planes(
    _for_each_side("king", checkers.own_kings, "{} king", "a king")
    | _for_each_side("man", checkers.own_men, "{} man", "a man")
    | _for_each_side("movable", checkers.able_to_move, "movable {} piece", "able to move")
    | _for_each_side("threatened", checkers.capturable, "threatened {} piece", "threatened")
    | _pieces("piece")
    | {
        "home": Plane("row(7)", "square of the home row", "on the home row"),
        "far": Plane("FAR_HALF", "square of the far half", "in the far half"),
    }
    | {name: plane for name, plane in _REGIONS.items() if name != "corner"},
    "checkers",
    helpers=(
        *(checkers.own_kings, checkers.own_men, checkers.able_to_move, checkers.capturable),
        *(checkers_rules.empty_squares, checkers_rules.swap_sides),
    ),
    constants=_WHOLE_GRID | {"FAR_HALF": "row(0) | row(1) | row(2) | row(3)"},
    turns=(UNTURNED, MIRRORED),
    offsets=tuple(at for at in NEARBY if sum(at) % 2 == 0),
    viewpoint=checkers.seen_by_mover,
)

CONNECT_FOUR = Planes(
    _for_each_side(
        "winning",
        connect_four_rules.winning_squares,
        "{} winning square",
        "an {} winning square",
        "empty",
    )
    | {"landing": Plane("landing_squares(position)", "landing square", "a landing square", "empty")}
    | _pieces("stone")
    | {
        "lasting": Plane("its_rows(position)", "square of the mover's rows", "in the mover's rows"),
        "centre": Plane("CENTRE", "square of the middle column", "in the middle column"),
    }
    | {name: _REGIONS[name] for name in ("edge", BOARD)},
    "connect_four",
    helpers=(
        *(connect_four_rules.winning_squares, connect_four_rules.landing_squares),
        *(connect_four_rules.empty_squares, connect_four_rules.swap_sides, connect_four.its_rows),
    ),
    constants=_regions_of(connect_four_rules.BOARD)
    | {"CENTRE": f"0x{connect_four.MIDDLE_COLUMN & connect_four_rules.BOARD:019_X}"},
    turns=(UNTURNED, MIRRORED),
)

KALAH = Planes(
    _pits("extra_turn", "pits_ending_in_store({})", "just enough seeds to reach the store")
    | _pits("empty", "pits_with({}, 0, 0)", "no seeds")
    | _pits("light", "pits_with({}, 1, 2)", "1 or 2 seeds")
    | _pits("heavy", "pits_with({}, 6, 48)", "6 seeds or more")
    | {
        "own": Plane("OWN_PITS", "own pit", "an own pit", "own"),
        "enemy": Plane("ENEMY_PITS", "enemy pit", "an enemy pit", "enemy"),
        "near": Plane("NEAR_STORE", "pit near the store", "in the half by the mover's store"),
        BOARD: Plane("PITS", "pit", "a pit"),
    },
    "kalah",
    helpers=(pits.pits_with, pits.pits_ending_in_store, pits.across),
    constants={
        "OWN_PITS": "0x7E00",
        "ENEMY_PITS": "0x007E",
        "PITS": "OWN_PITS | ENEMY_PITS",
        "NEAR_STORE": "0x7070",
    },
    turns=(UNTURNED,),
    offsets=tuple(at for at in NEARBY if abs(at[0]) < 2),
)
