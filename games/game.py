"""A game as the rest of plytune sees it: rule kernels, notation and a few facts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from types import ModuleType
from typing import Any, TypeVar

from games import rules
from games.geometry import Cells, Geometry, Symmetry
from games.rules import Move, Position, move_buffer
from plytune_base.errors import InputError

Slot = TypeVar("Slot", bound=Callable[..., Any])
Labels = Sequence[str]

MOST_LISTED = 40  # legal moves in a message


class Game(ABC):
    name: str
    rule_modules: tuple[ModuleType, ...]  # searched in order for each slot in `games.rules`
    full_length: int  # the `progress` of a game played out; phases are percentages of it
    opening_plies: int  # random plies that make an opening
    geometry: Geometry  # if it `has_cells`

    has_cells = True
    may_compile = True  # if not, its rules and the search run as plain Python
    default_depth = 4  # less where a game has many moves
    learning_depth = 2  # of the games that fits and studies play
    slowdown = 1  # how many times fewer games are played by default, if they are dear
    most_moves = 256  # in any one position, and no more than MAX_MOVES
    usual_plies = 100  # that a game of random moves lasts, or more
    is_built_in = True  # and not defined by a plugin
    rules_version = 1  # changes with behaviour, never with speed
    sizes: tuple[int, ...] = (8,)
    default_size: int | None = None  # if it is not the largest
    side_names = ("Black", "White")
    relatives: tuple[str, ...] = ()  # games with the same features, whose weights can play here
    opening_margin: int | None = None  # the most that `baseline` may favour a side in an opening
    perft_counts_finished_games = False
    endings = 0  # the places in its tablebase, if it has one

    square_colours = ("#9a7047", "#916840")  # where row + column is even, and where it is odd
    piece_colours = ("#26272c", "#f1ece0")  # by side
    axes: tuple[Labels, Labels] | None = ("01234567", "01234567")  # of rows and of columns
    has_home_rows = False  # if so, the first player's are at the bottom

    def __init__(self, size: int | None = None) -> None:
        if size is not None and size not in self.sizes:
            allowed = ", ".join(map(str, self.sizes))
            raise InputError(f"{self.name} has no size {size!r}. It is played at size {allowed}.")
        self.size = int(size or self.default_size or self.sizes[-1])

    def __str__(self) -> str:
        return f"{self.name} {self.size}x{self.size}" if len(self.sizes) > 1 else self.name

    @abstractmethod
    def start(self) -> Position: ...

    @abstractmethod
    def parse_position(self, text: str) -> Position:
        """Read a position, or raise InputError if it is malformed or impossible."""

    @abstractmethod
    def format_position(self, position: Position) -> str: ...

    @abstractmethod
    def format_move(self, move: Move) -> str: ...

    @abstractmethod
    def rows(self, position: Position) -> list[str]:
        """The board as the course draws it: top row first, a character a square, `.` if empty."""

    def pieces(self, position: Position) -> tuple[int, ...]:
        """The board as features and patterns read it: see `rules.pieces`."""
        return self.rule(rules.pieces)(position)

    def cells(self, position: Position) -> Cells:
        """The board as rows of the geometry's codes."""
        return self.geometry.cells_of(self.pieces(position), position.side)

    def with_cells(self, position: Position, cells: Cells) -> Position | None:
        """The position with another board, which need not be legal; None if it cannot be made."""
        if self.geometry.counts:
            return None
        own, enemy = self.geometry.pieces_of(cells, position.side)
        return position._replace(own=own, enemy=enemy)

    def draw(self, position: Position) -> str:
        """The board for a terminal, with its axes or else with a key to its squares beside it."""
        rows = [" ".join(row) for row in self.rows(position)]
        if self.axes:
            row_labels, column_labels = (labels[: self.size] for labels in self.axes)
            lines = zip(["", *row_labels], [" ".join(column_labels), *rows], strict=True)
            return "\n".join(f"{label:>{len(row_labels[-1])}}  {row}" for label, row in lines)
        for row in range(self.size):
            labels = (self.square_label(8 * row + column) for column in range(self.size))
            rows[row] = f"   {rows[row]}     {''.join(f'{label:>2}' for label in labels)}".rstrip()
        return "\n".join(rows)

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The maps of `own` and `enemy` that leave the rest of the game unchanged."""
        return self.geometry.symmetries

    def path(self, move: Move) -> list[int]:
        """The squares that a person clicks, in order. By default a move is a square or a pass."""
        return [move] if move < 64 else []

    def square_label(self, square: int) -> str:
        """What is written on a square, where the board has no `axes`."""
        return ""

    def kings(self, position: Position) -> int:
        """The squares of the pieces that wear a crown."""
        return 0

    def describe_end(self, position: Position) -> str:
        """What decided a game that is over."""
        return f"{self.side_names[position.side]} cannot move"

    def describe_draw(self, position: Position) -> str:
        """What ended a game in which `is_drawn` holds."""
        return "a draw rule ends the game"

    def ending(self, position: Position) -> str:
        """The kind of end that a game has come to, in a few words that results count by."""
        return "played to the end"

    def counters(self, position: Position, plies: int) -> tuple[int, int]:
        """The moves that each side has made, and the plies since one that resets a draw rule.

        Unless a position holds them, they are counted from the opening, `plies` ago.
        """
        return plies // 2, plies

    def rule(self, slot: Slot) -> Slot:
        """The kernel with which this game fills a slot of `games.rules`."""
        for module in self.rule_modules:
            if kernel := getattr(module, slot.__name__, None):
                return kernel  # type: ignore[no-any-return]
        return self.default_rule(slot)

    def default_rule(self, slot: Slot) -> Slot:
        """The kernel for a slot that the game leaves unfilled."""
        if slot not in (rules.count_moves, rules.generate_sensible_moves):
            return slot
        generate_moves = self.rule(rules.generate_moves)

        def count_moves(position: Position) -> int:
            return generate_moves(position, move_buffer())

        return count_moves if slot is rules.count_moves else generate_moves  # type: ignore[return-value]

    def legal_moves(self, position: Position) -> list[Move]:
        moves = [0] * self.most_moves
        return moves[: self.rule(rules.generate_moves)(position, moves)]

    def play(self, position: Position, move: Move) -> Position:
        return self.rule(rules.play)(position, move)

    def random_game(self, chooser: Random, most_plies: int = 150) -> list[Position]:
        """The positions of a game of random moves, the last included."""
        line = [self.start()]
        while len(line) <= most_plies and (moves := self.legal_moves(line[-1])):
            line.append(self.play(line[-1], chooser.choice(moves)))
        return line

    def parse_move(self, position: Position, text: str) -> Move:
        """The legal move that `text` names. Letter case and spaces do not matter."""
        legal = {self.format_move(move): move for move in self.legal_moves(position)}
        wanted = "".join(text.lower().split())
        if wanted not in legal:
            names = [*legal] if len(legal) <= MOST_LISTED else [*[*legal][:3], "and so on"]
            options = f"The legal moves are {' '.join(names)}." if legal else "The game is over."
            raise InputError(f"{text!r} is not a legal move. {options}")
        return legal[wanted]
