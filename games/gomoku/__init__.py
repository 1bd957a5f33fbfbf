"""Free-style gomoku: five or more in a row win, and no move is forbidden."""

from functools import cache
from string import ascii_lowercase

from games.geometry import LONGEST_SIDE, Geometry
from games.gomoku import rules
from games.gomoku.rules import FIVE, STRIDE, Position
from games.in_a_row import InARow


@cache
def geometry_of(size: int) -> Geometry:
    return Geometry(size, size, STRIDE, line=FIVE).fully_symmetric()


class Gomoku(InARow):
    name = "gomoku"
    rule_modules = (rules,)
    sizes = tuple(range(7, LONGEST_SIDE + 1))
    default_size = 15
    most_moves = LONGEST_SIDE**2
    default_depth = 2
    slowdown = 5
    usual_plies = 45
    opening_plies = 4
    square_colours = ("#d2a75e", "#cfa359")

    def __init__(self, size: int | None = None) -> None:
        super().__init__(size)
        self.geometry = geometry_of(self.size)
        self.full_length = min(self.size**2, 60)
        self.axes = [str(row + 1) for row in range(self.size)], ascii_lowercase[: self.size]

    def set_up(self, own: int, enemy: int, side: int) -> Position:
        return rules.set_up(own, enemy, side, self.size)

    def format_move(self, move: int) -> str:
        return f"{ascii_lowercase[move % STRIDE]}{move // STRIDE + 1}"
