"""Connect Four, on seven columns of six."""

from games.bitboard import lowest_square
from games.connect_four import rules
from games.connect_four.rules import HEIGHT, WIDTH, Position
from games.geometry import Geometry
from games.in_a_row import InARow
from plytune_base.errors import InputError

_MIRROR = Geometry(HEIGHT, WIDTH).rigid_map(mirrored=True)


class ConnectFour(InARow):
    name = "connect-four"
    rule_modules = (rules,)
    sizes = (WIDTH,)
    geometry = Geometry(HEIGHT, WIDTH, symmetries=(tuple(range(64)), _MIRROR), line=4)
    full_length = HEIGHT * WIDTH
    usual_plies = 36
    opening_plies = 6  # two more would leave many games decided before they began
    square_colours = ("#2f62b3", "#2d5fae")
    axes = (" " * HEIGHT, "1234567")

    def set_up(self, own: int, enemy: int, side: int) -> Position:
        return Position(own, enemy, side)

    def parse_position(self, text: str) -> Position:
        position: Position = super().parse_position(text)
        if floating := rules.above(rules.empty_squares(position)) & (position.own | position.enemy):
            raise InputError(
                f"A stone in column {self.format_move(lowest_square(floating))} has nothing "
                "under it. The rows go from the top to the bottom."
            )
        return position

    def format_move(self, move: int) -> str:
        return str(move % 8 + 1)
