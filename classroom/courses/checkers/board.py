"""A checkers program's own `Board`, whatever its package, colours, counters and rules."""

import importlib
import inspect
import re
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

from evolve.players.host.protocol import Rows
from evolve.players.worker.adapter import own_modules

SIZE, MEN = 8, 12
CROWNING = {0: (0, 1), 1: (SIZE - 1, 0)}  # by side, a square on its far row
SYMBOLS = ("rR", "wW")  # by side: a man and a king
# The methods that a board needs, each with what it may be known by if it is renamed.
NEEDED = {
    "move": r".*\(self, piece, row, col\)",
    "remove": r"(?i)\w*(remove|capture)\w*\(self, \w+\)",
    "get_valid_moves": r"(?i)\w*moves\(self, piece\)",
}

Square = tuple[int, int]


class CheckersBoards:
    """Turns rows into boards of one class, and back. The pieces at the top play White."""

    def __init__(self, board_class: Any, *, is_upside_down: bool = False) -> None:
        """Raises ValueError, with words for a refusal, if the class is not like the course's."""
        names = {usual: _method_name(board_class, usual) for usual in NEEDED}
        if missing := [usual for usual, name in names.items() if not name]:
            raise ValueError(f"has no {' or '.join(missing)}")
        self.board_class, self.names = board_class, names
        grid: Any = getattr(board_class(), "board", ())
        pieces = [piece for row in grid for piece in row if piece]
        if [len(row) for row in grid] != [SIZE] * SIZE or len(pieces) != 2 * MEN:
            raise ValueError(f"does not start with {MEN} pieces a side on {SIZE} rows of {SIZE}")
        self._empty = grid[SIZE // 2][0]
        self._is_upside_down = is_upside_down
        self._is_mirrored = bool(grid[0][0]) != is_upside_down
        top, bottom = pieces[0].color, pieces[-1].color
        self.colors = (top, bottom) if is_upside_down else (bottom, top)

    def new(self, rows: Rows) -> Any:
        """Its own methods take pieces off and crown them, so its own counters come out true."""
        board = self.board_class()
        places = [
            (*self.turned(row, col), symbol)
            for row, line in enumerate(rows)
            for col, symbol in enumerate(line)
        ]
        standing = []
        for side, color in enumerate(self.colors):
            pieces = _pieces(board, color)
            wanted = [place for place in places if place[2] in SYMBOLS[side]]
            if spare := pieces[len(wanted) :]:
                self._call(board, "remove", spare)
            standing += [(side, *each) for each in zip(pieces, wanted, strict=False)]
        self._clear(board)
        for side, piece, (_, _, symbol) in standing:
            if symbol.isupper():
                board.board[piece.row][piece.col] = piece
                self._call(board, "move", piece, *self.turned(*CROWNING[side]))
                piece.king = True
                self._clear(board)
        for _, piece, (row, col, _) in standing:
            board.board[row][col] = piece
            piece.row, piece.col = row, col
        return board

    def rows(self, board: Any) -> Rows:
        def symbol(row: int, col: int) -> str:
            piece = board.board[row][col]
            return SYMBOLS[self.colors.index(piece.color)][bool(piece.king)] if piece else "."

        return ["".join(symbol(*self.turned(r, c)) for c in range(SIZE)) for r in range(SIZE)]

    def turned(self, row: int, col: int) -> Square:
        """One of our squares as it has it, or one of its squares as we have it."""
        last = SIZE - 1
        return last - row if self._is_upside_down else row, last - col if self._is_mirrored else col

    def moves(self, board: Any, side: int) -> Iterator[tuple[Square, Square, Any]]:
        """By the board's own rules: where from, where to, and the pieces taken."""
        for piece in _pieces(board, self.colors[side]):
            for target, taken in self._call(board, "get_valid_moves", piece).items():
                yield (piece.row, piece.col), target, taken

    def after(self, board: Any, start: Square, target: Square, taken: Any) -> Any:
        board = deepcopy(board)
        self._call(board, "move", board.board[start[0]][start[1]], *target)
        if taken:
            self._call(board, "remove", taken)
        return board

    def successors(self, rows: Rows, side: int) -> list[Rows]:
        board = self.new(rows)
        return [self.rows(self.after(board, *move)) for move in self.moves(board, side)]

    def _call(self, board: Any, method: str, *given: object) -> Any:
        return getattr(board, self.names[method])(*given)

    def _clear(self, board: Any) -> None:
        for row in board.board:
            row[:] = [self._empty] * SIZE


def own_board_classes(root: Path) -> list[Any]:
    """The likeliest board classes in a program's folder. Its search need not import the board."""
    modules = own_modules(root)
    if loaded := [cls for module in modules for cls in _board_classes(module)]:
        return loaded
    files = [*root.glob("[bB]oard.py"), *root.glob("*/[bB]oard.py")]
    in_use = {Path(module.__file__ or root).parent for module in modules} - {root}
    likely = (
        [file for file in files if file.parent in in_use]
        or [file for file in files if file.parent.name == "checkers"]
        or files
    )
    names = (".".join(file.relative_to(root).with_suffix("").parts) for file in sorted(likely))
    return [cls for name in names for cls in _board_classes(importlib.import_module(name))]


def _board_classes(module: Any) -> list[Any]:
    own = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and value.__module__ == module.__name__
    ]
    named = [cls for cls in own if cls.__name__ == "Board"]
    return named or [cls for cls in own if all(hasattr(cls, name) for name in NEEDED)]


def _method_name(board_class: Any, usual: str) -> str:
    if hasattr(board_class, usual):
        return usual
    methods = inspect.getmembers(board_class, inspect.isfunction)
    heads = {name: f"{name}({', '.join(inspect.signature(m).parameters)})" for name, m in methods}
    fitting = [name for name, head in heads.items() if re.fullmatch(NEEDED[usual], head)]
    return fitting[0] if len(fitting) == 1 else ""


def _pieces(board: Any, color: object) -> list[Any]:
    return [piece for row in board.board for piece in row if piece and piece.color == color]
