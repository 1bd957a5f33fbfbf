"""The board in the window: squares, pieces, and the marks that guide a move."""

from collections.abc import Sequence
from itertools import pairwise

from pygame import Color, FRect, Vector2
from pygame.typing import ColorLike, Point

from games import grid
from games.bitboard import has, squares_of
from games.game import Game
from games.rules import Position
from plytune.interactive.canvas import BLUE, FAINT, GOLD, Canvas, mix
from plytune.interactive.clicks import MoveEntry

AREA = FRect(42, 42, 576, 576)
FRAME, FRAME_WIDTH = "#2e2823", 26
PIECE_RADIUS = 0.38  # of a square's side
CROWN = ((-5, 3.5), (-6, -3), (-2.8, 0), (0, -4.8), (2.8, 0), (6, -3), (5, 3.5))  # in 12ths


def draw_piece(
    canvas: Canvas, centre: Vector2, radius: float, colour: str, is_king: bool = False
) -> None:
    canvas.disc(centre + Vector2(0, radius / 12), radius, mix(colour, "black", 0.55))
    canvas.disc(centre, radius, mix(colour, "gray50", 0.3))
    canvas.disc(centre, radius * 0.92, colour)
    canvas.disc(centre, radius * 0.7, mix(colour, "gray50", 0.2), outline=radius / 20)
    if is_king:
        corners = [centre + Vector2(corner) * radius / 12 for corner in CROWN]
        canvas.polygon(corners, "#e0a51e")


class BoardView:
    def __init__(self, game: Game) -> None:
        self._game, self._side = game, AREA.width / game.size
        self._squares = [
            8 * row + column for row in range(game.size) for column in range(game.size)
        ]
        self.is_turned = False

    def centre(self, square: int) -> Vector2:
        offset = Vector2((square & 7) + 0.5, (square >> 3) + 0.5) * self._side
        return AREA.bottomright - offset if self.is_turned else AREA.topleft + offset

    def square_at(self, point: Point) -> int | None:
        return next((each for each in self._squares if self._area(each).collidepoint(point)), None)

    def draw_squares(self, canvas: Canvas, last_path: Sequence[int]) -> None:
        canvas.box(AREA.inflate(2 * FRAME_WIDTH, 2 * FRAME_WIDTH), FRAME, radius=12)
        for square in self._squares:
            colour = mix(self._colour(square), "#ffe98a", 0.4 * (square in last_path))
            canvas.box(self._area(square), colour)
            if label := self._game.square_label(square):
                corner = self._area(square).topleft + Vector2(3, 2)
                canvas.text(label, 10, mix(colour, "white", 0.65), topleft=corner)
        for index in range(self._game.size + 1):
            groove, offset = mix(self._colour(1), "black", 0.25), index * self._side
            canvas.box(FRect(AREA.left + offset, AREA.top, 1, AREA.height), groove)
            canvas.box(FRect(AREA.left, AREA.top + offset, AREA.width, 1), groove)
        if self._game.axes:
            rows, columns = self._game.axes
            for index in range(self._game.size):
                x, y = self.centre(9 * index)
                canvas.text(rows[index], 13, FAINT, center=(AREA.left - FRAME_WIDTH / 2, y))
                canvas.text(columns[index], 13, FAINT, center=(x, AREA.top - FRAME_WIDTH / 2))

    def draw_pieces(
        self, canvas: Canvas, position: Position, path: Sequence[int] = (), hops: float = 0
    ) -> None:
        """The piece on the first square of `path` is drawn so many `hops` along it."""
        places = {each: self.centre(each) for each in squares_of(position.own | position.enemy)}
        if path and path[0] in places:
            hop = path[int(hops) : int(hops) + 2]
            del places[path[0]]  # to come last, and so be drawn on top
            places[path[0]] = self.centre(hop[0]).lerp(self.centre(hop[-1]), hops % 1)
        second, kings = grid.by_colour(position)[1], self._game.kings(position)
        for square, place in places.items():
            colour = self._game.piece_colours[has(second, square)]
            draw_piece(canvas, place, PIECE_RADIUS * self._side, colour, has(kings, square))

    def draw_route(self, canvas: Canvas, path: Sequence[int], colour: ColorLike) -> None:
        for start, end in pairwise(map(self.centre, path)):
            canvas.line(start, end, 4, colour)
            canvas.disc(start, 6, colour)

    def draw_choices(self, canvas: Canvas, position: Position, entry: MoveEntry) -> None:
        """Rings round the pieces that may move, and dots where one may land."""
        for square in entry.targets:
            if has(position.own, square) and not entry.clicked:
                self._ring(canvas, square, GOLD, 3)
            else:
                canvas.disc(self.centre(square), self._side / 8 + 1.5, mix(GOLD, "black", 0.5))
                canvas.disc(self.centre(square), self._side / 8, GOLD)
        if entry.clicked:
            self._ring(canvas, entry.clicked[-1], GOLD, 5)

    def draw_hint(self, canvas: Canvas, path: Sequence[int]) -> None:
        self.draw_route(canvas, path, BLUE)
        if path:
            canvas.disc(self.centre(path[-1]), self._side / 8 + 2, BLUE)
            self._ring(canvas, path[0], BLUE, 4)

    def _ring(self, canvas: Canvas, square: int, colour: str, width: float) -> None:
        canvas.disc(self.centre(square), (PIECE_RADIUS + 0.08) * self._side, colour, width)

    def _area(self, square: int) -> FRect:
        return FRect(0, 0, self._side, self._side).move_to(center=self.centre(square))

    def _colour(self, square: int) -> Color:
        return Color(self._game.square_colours[((square >> 3) + square) % 2])
