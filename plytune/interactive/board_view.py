"""The board in the window: squares, pieces, and the marks that guide a move."""

from collections.abc import Sequence
from itertools import pairwise
from math import sqrt
from random import Random

from pygame import Color, FRect, Vector2
from pygame.typing import ColorLike, Point

from games.bitboard import has
from games.game import Game
from games.geometry import EMPTY
from games.rules import Position
from plytune.interactive.canvas import BLUE, FAINT, GOLD, INK, Canvas, mix
from plytune.interactive.clicks import MoveEntry, codes_of, paths_of
from plytune.interactive.session import printable

AREA = FRect(42, 42, 576, 576)  # the most that a board takes
FRAME, FRAME_WIDTH = "#2e2823", 26
PIECE_RADIUS = 0.38  # of a square's side
CROWN = ((-5, 3.5), (-6, -3), (-2.8, 0), (0, -4.8), (2.8, 0), (6, -3), (5, 3.5))  # in 12ths
LAST_MOVE, NEUTRAL, SEED = "#ffe98a", "#5b6470", "#e9d9ad"
GOLDEN_ANGLE, MOST_SEEDS_DRAWN = 137.5, 19


def draw_piece(canvas: Canvas, centre: Vector2, radius: float, colour: str) -> None:
    canvas.disc(centre + Vector2(0, radius / 12), radius, mix(colour, "black", 0.55))
    canvas.disc(centre, radius, mix(colour, "gray50", 0.3))
    canvas.disc(centre, radius * 0.92, colour)
    canvas.disc(centre, radius * 0.7, mix(colour, "gray50", 0.2), outline=radius / 20)


def view_of(game: Game) -> "BoardView":
    return PitView(game) if game.geometry.counts else BoardView(game)


class BoardView:
    def __init__(self, game: Game) -> None:
        self._game, self._geometry = game, game.geometry
        shape = Vector2(game.geometry.columns, game.geometry.rows)
        self._side = AREA.width / max(shape)
        self._board = FRect((0, 0), shape * self._side).move_to(center=AREA.center)
        self.is_turned = False

    def centre(self, square: int) -> Vector2:
        row, column = self._geometry.place(square)
        offset = Vector2(column + 0.5, row + 0.5) * self._side
        return self._board.bottomright - offset if self.is_turned else self._board.topleft + offset

    def square_at(self, point: Point) -> int | None:
        squares = self._geometry.squares
        return next((each for each in squares if self._area(each).collidepoint(point)), None)

    def draw_squares(self, canvas: Canvas, last_path: Sequence[int]) -> None:
        board, geometry = self._board, self._geometry
        canvas.box(board.inflate(2 * FRAME_WIDTH, 2 * FRAME_WIDTH), FRAME, radius=12)
        for square in geometry.squares:
            colour = mix(self._colour(square), LAST_MOVE, 0.4 * (square in last_path))
            canvas.box(self._area(square), colour)
            if label := self._game.square_label(square):
                corner = self._area(square).topleft + Vector2(3, 2)
                canvas.text(label, 10, mix(colour, "white", 0.65), topleft=corner)
        groove = mix(self._game.square_colours[1], "black", 0.25)
        for column in range(geometry.columns + 1):
            canvas.box(FRect(board.left + column * self._side, board.top, 1, board.height), groove)
        for row in range(geometry.rows + 1):
            canvas.box(FRect(board.left, board.top + row * self._side, board.width, 1), groove)
        rows, columns = self._game.axes or ((), ())
        for row, label in enumerate(rows[: geometry.rows]):
            y = self.centre(geometry.square(row, 0)).y
            canvas.text(label, 13, FAINT, center=(board.left - FRAME_WIDTH / 2, y))
        for column, label in enumerate(columns[: geometry.columns]):
            x = self.centre(column).x
            canvas.text(label, 13, FAINT, center=(x, board.top - FRAME_WIDTH / 2))

    def draw_pieces(
        self, canvas: Canvas, position: Position, route: Sequence[int] = (), hops: float = 0
    ) -> None:
        """The piece on the first square of `route` is drawn so many `hops` along it.

        If there is none, it is a new piece of the mover's.
        """
        codes, kings = codes_of(self._game, position), self._game.kings(position)
        places = {square: self.centre(square) for square in codes if codes[square] != EMPTY}
        if route:
            hop = route[int(hops) : int(hops) + 2]
            codes[route[0]] = codes[route[0]] or 1 + position.side
            places.pop(route[0], None)  # to come last, and so be drawn on top
            places[route[0]] = self.centre(hop[0]).lerp(self.centre(hop[-1]), hops % 1)
        for square, place in places.items():
            self._draw_code(canvas, place, codes[square], has(kings, square))

    def draw_route(self, canvas: Canvas, path: Sequence[int], colour: ColorLike) -> None:
        for start, end in pairwise(map(self.centre, path)):
            canvas.line(start, end, 4, colour)
            canvas.disc(start, self._side / 12, colour)

    def draw_choices(self, canvas: Canvas, position: Position, entry: MoveEntry) -> None:
        """Rings round the pieces that may move, and dots where one may land."""
        codes, targets = codes_of(self._game, position), entry.targets
        if targets == {square for square in codes if codes[square] == EMPTY}:
            targets = set()  # any empty square will do, and needs no pointing out
        for square in targets:
            if codes[square] != EMPTY and not entry.clicked:
                self._ring(canvas, square, GOLD, 3)
            else:
                canvas.disc(self.centre(square), self._side / 8 + 1.5, mix(GOLD, "black", 0.5))
                canvas.disc(self.centre(square), self._side / 8, GOLD)
        if entry.clicked:
            self._ring(canvas, entry.clicked[-1], GOLD, 5)

    def draw_hint(self, canvas: Canvas, path: Sequence[int]) -> None:
        self.draw_route(canvas, path, BLUE)
        if path:
            if not self._geometry.counts:
                canvas.disc(self.centre(path[-1]), self._side / 8 + 2, BLUE)
            self._ring(canvas, path[0], BLUE, 4)

    def _draw_code(self, canvas: Canvas, centre: Vector2, code: int, is_king: bool) -> None:
        """Where pieces are of several kinds, each wears its symbol."""
        geometry, radius = self._geometry, PIECE_RADIUS * self._side
        if (side := geometry.owner(code)) is None:
            block = FRect(0, 0, 2 * radius, 2 * radius).move_to(center=centre)
            canvas.box(block, NEUTRAL, radius=radius / 4)
        else:
            draw_piece(canvas, centre, radius, self._game.piece_colours[side])
        has_crowns = type(self._game).kings is not Game.kings
        if is_king:
            canvas.polygon([centre + Vector2(each) * radius / 12 for each in CROWN], "#e0a51e")
        elif side is None or (geometry.kinds[1:] and not has_crowns):
            ink = INK if side is None else self._game.piece_colours[1 - side]
            symbol = printable(geometry.symbols[code])
            canvas.text(symbol, round(0.9 * radius), ink, bold=True, center=centre)

    def _ring(self, canvas: Canvas, square: int, colour: str, width: float) -> None:
        canvas.disc(self.centre(square), (PIECE_RADIUS + 0.08) * self._side, colour, width)

    def _area(self, square: int) -> FRect:
        return FRect(0, 0, self._side, self._side).move_to(center=self.centre(square))

    def _colour(self, square: int) -> Color:
        return Color(self._game.square_colours[sum(self._geometry.place(square)) % 2])


class PitView(BoardView):
    """Cells that hold seeds. A store is alone in its column, and is drawn as high as the board."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        positions = [each for seed in range(3) for each in game.random_game(Random(seed))]
        boards = [codes_of(game, position) for position in positions]
        self._labels = {
            path[0]: printable(game.format_move(move))
            for position in positions
            for move, path in paths_of(game, position, game.legal_moves(position)).items()
            if path
        }
        self._pits = [each for each in game.geometry.squares if any(b[each] for b in boards)]

    def draw_squares(self, canvas: Canvas, last_path: Sequence[int]) -> None:
        wood = self._game.square_colours[0]
        canvas.box(self._board.inflate(FRAME_WIDTH, 5 * FRAME_WIDTH), wood, radius=24)
        for pit in self._pits:
            hollow = mix(mix(wood, "black", 0.45), LAST_MOVE, 0.25 * (pit in last_path))
            area = self._hollow(pit)
            canvas.box(area, hollow, radius=area.width / 2)
            if label := self._labels.get(pit):
                canvas.text(label, 12, mix(wood, "black", 0.6), center=self._beside(pit, 46))

    def draw_pieces(
        self, canvas: Canvas, position: Position, route: Sequence[int] = (), hops: float = 0
    ) -> None:
        seeds, radius = codes_of(self._game, position), self._side / 15
        for pit in self._pits:
            for number in range(min(seeds[pit], MOST_SEEDS_DRAWN)):
                offset = Vector2(1.15 * radius * sqrt(number + 0.5), 0).rotate(
                    GOLDEN_ANGLE * number
                )
                canvas.disc(self._hollow(pit).center + offset, radius + 1, FRAME)
                canvas.disc(self._hollow(pit).center + offset, radius, SEED)
            canvas.text(str(seeds[pit]), 18, bold=True, center=self._beside(pit, 20))

    def _hollow(self, pit: int) -> FRect:
        columns = [self._geometry.place(each)[1] for each in self._pits]
        area = self._area(pit)
        if columns.count(self._geometry.place(pit)[1]) == 1:
            area.top, area.height = self._board.top, self._board.height
        return area.inflate(-self._side / 8, -self._side / 8)

    def _beside(self, pit: int, distance: float) -> Vector2:
        """A place on the rim of the board, at the pit's own end of its column."""
        x, y = self.centre(pit)
        is_above = y < self._board.centery
        return Vector2(x, self._board.top - distance if is_above else self._board.bottom + distance)
