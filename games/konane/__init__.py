"""Konane on boards from 4x4 to 8x8, with the course's opening removals."""

from games import grid
from games.bitboard import lowest_square
from games.game import Game
from games.geometry import Geometry
from games.konane import rules
from games.konane.rules import Position
from plytune_base.errors import InputError

BLACK_SQUARES = 0xAA55_AA55_AA55_AA55  # row + column is even


class Konane(Game):
    name = "konane"
    rule_modules = (rules,)
    sizes = (4, 5, 6, 7, 8)

    def __init__(self, size: int | None = None) -> None:
        super().__init__(size)
        self.full_length = 3 * self.size**2 // 4  # about a quarter of the stones outlive a game
        self.opening_plies = self.size + 2
        self.geometry = Geometry(self.size, self.size).fully_symmetric()
        self._board = self.geometry.board

    def start(self) -> Position:
        return Position(self._board & BLACK_SQUARES, self._board & ~BLACK_SQUARES, 0, self._board)

    def parse_position(self, text: str) -> Position:
        black, white, side = grid.parse_stones(text, self.size)
        if strays := black & ~BLACK_SQUARES | white & BLACK_SQUARES:
            raise InputError(
                f"The stone on {_format_square(lowest_square(strays))} is on the other colour's "
                "square. Black stands where row + column is even, White where it is odd."
            )
        position = Position(*grid.by_turn(black, white, side), self._board)
        if rules.in_opening(position) and position not in self._opening_positions():
            raise InputError(
                "The opening cannot reach this position: Black moves first, and removes the "
                "top left or bottom right corner or a centre stone."
            )
        return position

    def format_position(self, position: Position) -> str:
        return grid.format_stones(position, self.size)

    def format_move(self, move: int) -> str:
        start, end = _format_square(move & 63), _format_square(move >> 6)
        return start if start == end else f"{start}-{end}"

    def rows(self, position: Position) -> list[str]:
        return grid.stone_rows(position, self.size)

    def path(self, move: int) -> list[int]:
        start, end = move & 63, move >> 6
        leap = 2 if start >> 3 == end >> 3 else 16
        return [*range(start, end, leap if end > start else -leap), end]

    def _opening_positions(self) -> list[Position]:
        start = self.start()
        return [start, *(self.play(start, move) for move in self.legal_moves(start))]


def _format_square(square: int) -> str:
    return f"{square >> 3},{square & 7}"
