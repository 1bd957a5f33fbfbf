"""Features that take a board of rows and columns and a side, as kernels that take a position.

These are compiled and exported, so they cannot use a game's own `rows`.
"""

from collections.abc import Callable
from typing import Any

from games.bitboard import TOP_ROW, count, has, lowest_square
from games.checkers import Checkers
from games.game import Game
from games.gomoku import Gomoku
from games.gomoku.rules import STRIDE
from games.kalah import Kalah
from games.kalah.rules import cells
from games.konane import Konane
from games.plain import PlainGame
from games.rules import Position

Board = list[list[str]]


def symbol_on(position: Position, square: int, symbols: tuple[str, str]) -> str:
    if has(position.own, square):
        return symbols[int(position.side)]
    return symbols[1 - int(position.side)] if has(position.enemy, square) else "."


def stone_board(position: Position, height: int, width: int, stride: int = 8) -> Board:
    return [
        [symbol_on(position, stride * row + column, ("B", "W")) for column in range(width)]
        for row in range(height)
    ]


def konane_board(position: Position, height: int, width: int) -> Board:
    size = count(position.board & TOP_ROW)  # every size has the same kernels
    return stone_board(position, size, size)


def gomoku_board(position: Position, height: int, width: int) -> Board:
    size = lowest_square(~position.board)
    return stone_board(position, size, size, STRIDE)


def kalah_board(position: Position, height: int, width: int) -> list[list[int]]:
    return cells(position)


def checkers_board(position: Position, height: int, width: int) -> Board:
    return [
        [
            symbol_on(position, square, ("R", "W") if has(position.kings, square) else ("r", "w"))
            for square in range(8 * row, 8 * row + width)
        ]
        for row in range(height)
    ]


# For a game, the kernel that makes its board, and what stands for each side.
_BOARDS: dict[type[Game], tuple[Callable[[Position, int, int], Any], tuple[Any, Any]]] = {
    Konane: (konane_board, ("B", "W")),
    Checkers: (checkers_board, ("r", "w")),
    Gomoku: (gomoku_board, ("B", "W")),
    Kalah: (kalah_board, (0, 1)),
}


def as_measure(function: Callable[[Any, Any], int], game: Game) -> Callable[[Position], int]:
    """In a plain game, the board is the game's own object and the side is 0 or 1."""
    if isinstance(game, PlainGame):
        return lambda position: function(position.state, position.side)
    own = (each for kind, each in _BOARDS.items() if isinstance(game, kind))
    board_of, sides = next(own, (stone_board, ("B", "W")))
    height, width = game.geometry.rows, game.geometry.columns

    def on_the_board(position: Position) -> int:
        return function(board_of(position, height, width), sides[position.side])

    return on_the_board


def rows_and_side(game: Game, position: Position) -> tuple[list[list[Any]], Any]:
    """As a feature gets them. For a user's class, the rows hold what its `cells` gives."""
    if not isinstance(game, PlainGame):
        return as_measure(lambda *both: both, game)(position)  # type: ignore[return-value, arg-type]
    rows, geometry = game.cells(position), game.geometry
    values = [[code if geometry.counts else geometry.values[code] for code in row] for row in rows]
    return values, position.side
