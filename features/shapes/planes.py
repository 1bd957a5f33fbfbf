"""Each game's *planes*: the sets of squares that a shape may test, with their code and words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from features import checkers, konane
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
from games import bitboard, grid, squares
from games.checkers import Checkers
from games.checkers import board as checkers_rules
from games.game import Game, Symmetry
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
    if isinstance(game, BitboardGame):
        board = grid.squares_marked(["x" * game.width] * game.height, "x")
        planes = _pieces("stone", "BOARD ^ position.own ^ position.enemy") | _REGIONS
        turns = tuple(dict.fromkeys(map(_turn_of, game.symmetries)))
        return Planes(planes, "", constants=_regions_of(board), turns=turns)
    raise InputError(f"Features are found on bitboards, and {game} is a plain class.")


def _turn_of(symmetry: Symmetry) -> Turn:
    (row, column), *steps = (divmod(symmetry[square], 8) for square in (0, 8, 1))
    return Turn(*((to_row - row, to_column - column) for to_row, to_column in steps))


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
