"""Checkers under two rule sets: English draughts and the course's."""

from games import grid
from games.checkers import board, classroom, endings, english, notation
from games.checkers.board import Position
from games.game import Game
from games.geometry import Cells, Geometry

START = notation.parse_fen("B:W21-32:B1-12")


class Checkers(Game):
    name = "checkers"
    rule_modules = (english, board, endings)
    relatives = ("checkers-classroom",)
    geometry = Geometry(
        8,
        8,
        kinds=("rw", "RW"),
        second_view=Geometry(8, 8).rigid_map(flipped=True, mirrored=True),
        forward=((-1, 0), (1, 0)),
    )
    full_length = 24
    opening_plies = 10
    opening_margin = 0  # a side that has blundered a man has as good as lost
    square_colours = ("#ecd9b4", "#96684a")
    axes = None
    has_home_rows = True
    endings = endings.ENDINGS

    def start(self) -> Position:
        return START

    def parse_position(self, text: str) -> Position:
        return notation.parse_fen(text)

    def format_position(self, position: Position) -> str:
        return notation.format_fen(position)

    def format_move(self, move: int) -> str:
        return notation.format_move(move)

    def rows(self, position: Position) -> list[str]:
        """The first player is `r`, for the course's Red. Kings are capitals."""
        red, white = grid.by_colour(position)
        kings = position.kings
        return grid.draw_rows({"R": red & kings, "W": white & kings, "r": red, "w": white}, 8)

    def with_cells(self, position: Position, cells: Cells) -> Position:
        men, enemy_men, kings, enemy_kings = self.geometry.pieces_of(cells, position.side)
        own, enemy = men | kings, enemy_men | enemy_kings
        return position._replace(own=own, enemy=enemy, kings=kings | enemy_kings)

    def path(self, move: int) -> list[int]:
        return notation.path_of(move)

    def square_label(self, square: int) -> str:
        return str(notation.NUMBERS.get(square, ""))

    def kings(self, position: Position) -> int:
        return position.kings


class ClassroomCheckers(Checkers):
    name = "checkers-classroom"
    rule_modules = (classroom, board, endings)
    relatives = ("checkers",)
    side_names = ("Red", "White")
    piece_colours = ("#c4372f", "#f1ece0")
