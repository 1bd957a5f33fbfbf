"""Features that take a board of rows and columns and a side, as kernels that take a position.

These are compiled and exported, so they cannot use a game's own `rows`.
"""

from collections.abc import Callable
from typing import Any

from games.bitboard import TOP_ROW, count, has
from games.checkers import Checkers
from games.game import Game
from games.konane import Konane
from games.plain import PlainGame
from games.rules import Position

Board = list[list[str]]


def symbol_on(position: Position, square: int, symbols: tuple[str, str]) -> str:
    if has(position.own, square):
        return symbols[int(position.side)]
    return symbols[1 - int(position.side)] if has(position.enemy, square) else "."


def stone_board(position: Position, height: int, width: int) -> Board:
    return [
        [symbol_on(position, 8 * row + column, ("B", "W")) for column in range(width)]
        for row in range(height)
    ]


def konane_board(position: Position, height: int, width: int) -> Board:
    size = count(position.board & TOP_ROW)  # every size has the same kernels
    return stone_board(position, size, size)


def checkers_board(position: Position, height: int, width: int) -> Board:
    return [
        [
            symbol_on(position, square, ("R", "W") if has(position.kings, square) else ("r", "w"))
            for square in range(8 * row, 8 * row + width)
        ]
        for row in range(height)
    ]


def as_measure(function: Callable[[Any, Any], int], game: Game) -> Callable[[Position], int]:
    """In a plain game, the board is the game's own object and the side is 0 or 1."""
    if isinstance(game, PlainGame):
        return lambda position: function(position.state, position.side)
    board_of, sides = konane_board if isinstance(game, Konane) else stone_board, ("B", "W")
    if isinstance(game, Checkers):
        board_of, sides = checkers_board, ("r", "w")
    height, width = getattr(game, "height", 8), getattr(game, "width", 8)

    def on_the_board(position: Position) -> int:
        return function(board_of(position, height, width), sides[position.side])

    return on_the_board
