"""Beside the board: the players, what is happening, the features' shares and the buttons."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil, sqrt

from pygame import FRect, Vector2
from pygame.typing import Point

from plytune.interactive.board_view import draw_piece
from plytune.interactive.canvas import CARD, DISABLED, FAINT, GOLD, INK, RAISED, Canvas, mix
from plytune.interactive.session import SIDES, Session, printable
from plytune.interactive.shares import format_points, total

LEFT, WIDTH, GAP, PADDING = 660, 324, 8, 14
PLAYERS = FRect(LEFT, 46, WIDTH, 58)
STATUS = FRect(LEFT, 112, WIDTH, 106)
SHARES = FRect(LEFT, 226, WIDTH, 330)
BUTTONS_TOP, BUTTON_HEIGHT = 564, 36
STATUS_LINES, STATUS_COLUMNS = 3, 42
MOST_SHARES, SHARE_HEIGHT = 10, 27
LONGEST_BAR, TRACK = 32, "#7a8494"


@dataclass
class Button:
    label: str
    press: Callable[[], object]
    key: int | None = None
    is_enabled: bool = True
    is_chosen: bool = False
    area: FRect = field(default_factory=FRect)


def lay_out(rows: Sequence[Sequence[Button]]) -> list[Button]:
    for number, row in enumerate(rows):
        pitch, top = (WIDTH + GAP) / len(row), BUTTONS_TOP + number * (BUTTON_HEIGHT + GAP)
        for place, button in enumerate(row):
            button.area = FRect(LEFT + place * pitch, top, pitch - GAP, BUTTON_HEIGHT)
    return [button for row in rows for button in row]


def lay_out_choices(buttons: list[Button]) -> list[Button]:
    """Over the foot of the shares, and smaller if there are many."""
    columns = max(ceil(sqrt(len(buttons) / 2)), min(len(buttons), 3), 1)
    rows = ceil(len(buttons) / columns) or 1
    pitch = Vector2((WIDTH - GAP) / columns, min(BUTTON_HEIGHT + GAP, SHARES.height / rows))
    for number, button in enumerate(buttons):
        row, column = divmod(number, columns)
        corner = LEFT + GAP + column * pitch.x, SHARES.bottom - (rows - row) * pitch.y
        button.area, button.is_chosen = FRect(corner, pitch - Vector2(GAP)), True
    return buttons


def draw_buttons(canvas: Canvas, buttons: Sequence[Button], pointer: Point) -> None:
    for button in buttons:
        is_pointed_at = button.is_enabled and button.area.collidepoint(pointer)
        colour = mix(RAISED if button.is_enabled else CARD, INK, 0.12 * is_pointed_at)
        canvas.box(button.area, colour, radius=8)
        if button.is_chosen:
            canvas.box(button.area, GOLD, radius=8, outline=2)
        ink = INK if button.is_enabled else DISABLED
        canvas.text(button.label, 12, ink, width=button.area.width, center=button.area.center)


def draw_players(canvas: Canvas, session: Session) -> None:
    canvas.text(session.title, 17, bold=True, width=WIDTH, midleft=(LEFT, 27))
    geometry = session.game.geometry
    owners = [geometry.owner(code) for row in session.game.cells(session.position) for code in row]
    for side in SIDES:
        card = PLAYERS.move(side * (WIDTH + GAP) / 2, 0)
        card.width = (WIDTH - GAP) / 2
        canvas.box(card, RAISED, radius=8)
        if side == session.position.side and not session.ending:
            canvas.box(card, GOLD, radius=8, outline=2)
        draw_piece(canvas, card.midleft + Vector2(24, -1), 14, session.game.piece_colours[side])
        left, right = card.left + 46, card.right - 10
        name, top = printable(session.game.side_names[side]), card.top + 19
        canvas.text(name, 14, bold=True, width=right - left - 24, midleft=(left, top))
        if not geometry.counts:
            canvas.text(str(owners.count(side)), 14, midright=(right, top))
        canvas.text(
            session.name(side), 12, FAINT, width=right - left, midleft=(left, card.top + 39)
        )


def draw_status(canvas: Canvas, headline: str, details: Sequence[str], is_final: bool) -> None:
    canvas.box(STATUS, CARD, radius=8)
    left, width = LEFT + PADDING, WIDTH - 2 * PADDING
    ink = GOLD if is_final else INK
    canvas.text(headline, 16, ink, bold=True, width=width, midleft=(left, STATUS.top + 22))
    lines = [line for detail in details for line in textwrap.wrap(detail, STATUS_COLUMNS)]
    for number, line in enumerate(lines[:STATUS_LINES]):
        canvas.text(line, 13, FAINT, width=width, midleft=(left, STATUS.top + 48 + 19 * number))


def draw_shares(canvas: Canvas, session: Session) -> None:
    """A bar to the right favours the first player, and each has its side's colour."""
    shares = session.shares.of(session.position, MOST_SHARES)
    left, right, axis = LEFT + PADDING, SHARES.right - PADDING, LEFT + 180
    canvas.box(SHARES, CARD, radius=8)
    score = f"{format_points(total(shares))} for {session.game.side_names[0]}"
    adviser = printable(session.adviser.name)
    canvas.text(adviser, 14, bold=True, width=150, midleft=(left, SHARES.top + 22))
    canvas.text(score, 14, width=140, midright=(right, SHARES.top + 22))
    canvas.box(FRect(left, SHARES.top + 41, right - left, 1), RAISED)
    largest = max(abs(share.points) for share in shares) or 1
    for number, (name, points, fraction) in enumerate(shares):
        y, ink = SHARES.top + 62 + SHARE_HEIGHT * number, INK if points else FAINT
        canvas.text(name, 12, ink, width=axis - LONGEST_BAR - left - 4, midleft=(left, y))
        canvas.box(FRect(axis - LONGEST_BAR - 2, y - 8, 2 * LONGEST_BAR + 4, 16), TRACK, 3)
        if points:
            bar = FRect(axis, y - 6, LONGEST_BAR * points / largest, 12)
            bar.normalize()
            canvas.box(bar, session.game.piece_colours[points < 0])
        canvas.box(FRect(axis, y - 8, 1, 16), CARD)
        canvas.text(format_points(points), 12, ink, width=52, midright=(right - 42, y))
        canvas.text(f"{fraction:.0%}", 12, FAINT, midright=(right, y))
