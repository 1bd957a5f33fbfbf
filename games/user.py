"""Games that users define in plugins, and the base of those that are written on bitboards."""

import math
import random
import re
import statistics
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar, NamedTuple

from games import SPIEL, USER_GAMES, grid, rules
from games.bitboard import count
from games.game import Game, Slot
from games.geometry import Geometry, Symmetry
from games.rules import Move, Position
from plytune_base.errors import InputError

LONGEST_GAME = 500  # moves, after which it is drawn
SAMPLE_GAMES = 20
# Courses are written for these. A game of any other built-in's name takes its place.
COURSE_GAMES = ("konane", "othello", "checkers", "checkers-classroom")
COLOURS = {
    "black": "#26272c", "white": "#f1ece0", "red": "#c8372d", "yellow": "#f0c52e",
    "blue": "#2f6fd0", "green": "#2f9e55",
}  # fmt: skip
WANTED_OPENINGS = 100_000  # sequences of moves, many of which lead to the same position
MARGIN_LIMIT = 10**6
RESULT_RULE = "The result is a whole number: above 0, below 0, or 0 for a draw."


def checked_margin(margin: Any) -> int:
    """The result of a finished game. True and False would turn one side's wins into draws."""
    is_whole = isinstance(margin, Integral) and not isinstance(margin, bool)
    if not is_whole or abs(int(margin)) >= MARGIN_LIMIT:
        raise InputError(f"{RESULT_RULE} It was {margin!r}.")
    return int(margin)


class UserGame(Game):
    """What its author does not say is measured on a few random games."""

    baseline: ClassVar[dict[str, float] | None] = None  # by default, its first feature alone
    is_built_in = False
    rules_version = 1  # a built-in game that a plugin may replace has a higher one
    has_cells = False
    most_moves = rules.MAX_MOVES
    axes = None

    def __init_subclass__(cls) -> None:
        if "name" not in vars(cls) or str(cls.name).startswith(SPIEL):
            return
        if not isinstance(cls.name, str) or not re.fullmatch(r"[a-z][a-z0-9-]*", cls.name):
            raise InputError(f"Name the game in lower case, as in connect-four, not {cls.name!r}.")
        if cls.name in COURSE_GAMES:
            raise InputError(f"The name {cls.name!r} is taken by a built-in game. Choose another.")
        USER_GAMES[cls.name] = cls

    @cached_property
    def sample_games(self) -> list[list[Position]]:
        chooser = random.Random(0)
        return [self.random_game(chooser, LONGEST_GAME) for _ in range(SAMPLE_GAMES)]

    @cached_property
    def usual_plies(self) -> int:  # type: ignore[override]
        return max(round(statistics.median(map(len, self.sample_games))), 3)

    @cached_property
    def opening_plies(self) -> int:  # type: ignore[override]
        """Enough for many openings, but no more than a third of a game."""
        sequences, plies = 1.0, 0
        while sequences < WANTED_OPENINGS and plies < math.ceil(self.usual_plies / 3):
            reached = (line[plies] for line in self.sample_games if line[plies:])
            sequences *= statistics.mean(len(self.legal_moves(each)) for each in reached)
            plies += 1
        return plies

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """Those of the geometry are not used for openings, which stored runs must deal again."""
        return (Geometry(8, 8).identity,)

    @cached_property
    def piece_colours(self) -> tuple[str, ...]:  # type: ignore[override]
        """Those that the sides are named after, if both are."""
        named = tuple(COLOURS.get(side.lower(), "") for side in self.side_names)
        return named if all(named) else Game.piece_colours

    def describe_end(self, position: Position) -> str:
        return "the game is played out"

    def draw(self, position: Position) -> str:
        return "\n".join(" ".join(row) for row in self.rows(position))


class Stones(NamedTuple):
    """The mover's stones, the other side's, and 0 or 1 as the first or second player moves."""

    own: int
    enemy: int
    side: int


class BitboardGame(UserGame):
    """A game of black and white stones on at most 8x8 squares, which is compiled.

    Its rules are the functions of its file that have the names of the slots in `games.rules`.
    """

    has_cells = True
    height = width = 8
    kernels: ClassVar[dict[str, Any]] = {}  # the names of its plugin, once that has run

    def __init_subclass__(cls) -> None:
        if not (1 <= cls.height <= 8 and 1 <= cls.width <= 8):
            raise InputError("A bitboard is 8x8 at most. For a larger board, use @game.")
        cls.sizes = (max(cls.height, cls.width),)
        cls.geometry = Geometry(cls.height, cls.width)
        cls.full_length = vars(cls).get("full_length", cls.height * cls.width)
        super().__init_subclass__()

    def rule(self, slot: Slot) -> Slot:
        name = slot.__name__
        return self.kernels.get(name) or _DEFAULTS.get(name) or self.default_rule(slot)  # type: ignore[return-value]

    def start(self) -> Position:
        return Stones(0, 0, 0)

    def parse_position(self, text: str) -> Position:
        own, enemy, side = grid.by_turn(*grid.parse_stones(text, self.height, self.width))
        return self.start()._replace(own=own, enemy=enemy, side=side)

    def format_position(self, position: Position) -> str:
        return f"{'/'.join(self.rows(position))} {'BW'[position.side]}"

    def format_move(self, move: Move) -> str:
        """By default a move is a square, and a1 is the top left one."""
        return f"{'abcdefgh'[move % 8]}{move // 8 + 1}" if move < 64 else "pass"

    def rows(self, position: Position) -> list[str]:
        return [row[: self.width] for row in grid.stone_rows(position, 8)[: self.height]]


def _swap_stones(position: Stones) -> Stones:
    return Stones(position.enemy, position.own, 1 - position.side)


def _stones_placed(position: Stones) -> int:
    return count(position.own | position.enemy)


_DEFAULTS = {rules.swap_sides.__name__: _swap_stones, rules.progress.__name__: _stones_placed}
