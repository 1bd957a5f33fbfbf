"""Drawing in fixed units, which stay sharp at any size of window."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import pygame
from pygame import Color, FRect, Rect, Surface, Vector2
from pygame.typing import ColorLike, Point

SIZE = Vector2(1000, 660)

BACKGROUND, CARD, RAISED = "#1c2026", "#272c35", "#39414e"
INK, FAINT, DISABLED = "#eceff4", "#9aa4b2", "#59616e"
GOLD, BLUE = "#ffcf4d", "#5cc8ff"


class Canvas:
    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self._scale = max(min(surface.width / SIZE.x, surface.height / SIZE.y), 0.2)
        self._origin = (Vector2(surface.size) - SIZE * self._scale) / 2
        self._fonts: dict[tuple[int, bool], pygame.Font] = {}

    def to_pixels(self, point: Point) -> Vector2:
        return self._origin + Vector2(point) * self._scale

    def to_units(self, pixel: Point) -> Vector2:
        return (Vector2(pixel) - self._origin) / self._scale

    def box(self, area: FRect, colour: ColorLike, radius: float = 0, outline: float = 0) -> None:
        corner, far = (round(self.to_pixels(each)) for each in (area.topleft, area.bottomright))
        pixels = Rect(corner, [max(length, 1) for length in far - corner])
        pygame.draw.rect(self.surface, colour, pixels, self._length(outline), self._length(radius))

    def disc(self, centre: Point, radius: float, colour: ColorLike, outline: float = 0) -> None:
        place = self.to_pixels(centre)
        pygame.draw.aacircle(
            self.surface, colour, place, self._length(radius), self._length(outline)
        )

    def polygon(self, corners: Sequence[Point], colour: ColorLike) -> None:
        pixels = [self.to_pixels(corner) for corner in corners]
        pygame.draw.polygon(self.surface, colour, pixels)
        pygame.draw.aalines(self.surface, colour, True, pixels)

    def line(self, start: Vector2, end: Vector2, width: float, colour: ColorLike) -> None:
        across = (end - start).normalize().rotate(90) * width / 2
        self.polygon([start + across, end + across, end - across, start - across], colour)

    def text(
        self,
        text: str,
        size: int,
        colour: ColorLike = INK,
        *,
        bold: bool = False,
        width: float = SIZE.x,
        **anchor: Point,
    ) -> None:
        """One line, cut to `width`, and placed by an attribute of Rect such as `midleft`."""
        font, text = self._font(size, bold), text[:200]
        while len(text) > 1 and font.size(text)[0] > self._length(width):
            text = text[:-2] + "…"
        image = font.render(text, True, colour)
        place = {name: self.to_pixels(point) for name, point in anchor.items()}
        self.surface.blit(image, image.get_rect(**place))

    def _font(self, size: int, bold: bool) -> pygame.Font:
        if (size, bold) not in self._fonts:
            self._fonts[size, bold] = pygame.Font(_font_file(bold), self._length(size))
        return self._fonts[size, bold]

    def _length(self, units: float) -> int:
        return max(round(units * self._scale), 1) if units else 0


def mix(colour: ColorLike, other: ColorLike, amount: float) -> Color:
    return Color(colour).lerp(other, amount)


def _font_file(bold: bool) -> Path | None:
    """DejaVu Sans, which comes with matplotlib, or else None for pygame's own."""
    matplotlib = find_spec("matplotlib")
    fonts = Path((matplotlib and matplotlib.origin) or "").parent / "mpl-data" / "fonts" / "ttf"
    path = fonts / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return path if path.exists() else None
