"""A chess position as plain integers. Nothing here needs python-chess."""

from typing import NamedTuple

KINDS = ("Pp", "Nn", "Bb", "Rr", "Qq", "Kk")  # White's symbol and Black's
NO_SQUARE = 0  # a8, where no pawn is ever taken en passant


class Position(NamedTuple):
    """Squares count from a8 at the top left, as on every board here. python-chess's begin at a1."""

    own: int
    enemy: int
    side: int  # 0 for White
    pawns: int  # this and the next five hold both sides' pieces
    knights: int
    bishops: int
    rooks: int
    queens: int
    kings: int
    castling: int  # the rooks that still may
    en_passant: int  # the square on which a pawn can legally capture so, or NO_SQUARE
    idle_plies: int  # since the last capture or pawn move
    move_number: int

    incidentals = (11, 12)  # type: ignore[misc]  # the counters tell no two openings apart


def pieces(position: Position) -> tuple[int, ...]:
    own, enemy, _, pawns, knights, bishops, rooks, queens, kings, *_ = position
    return (
        own & pawns, enemy & pawns, own & knights, enemy & knights, own & bishops, enemy & bishops,
        own & rooks, enemy & rooks, own & queens, enemy & queens, own & kings, enemy & kings,
    )  # fmt: skip


def swap_sides(position: Position) -> Position:
    own, enemy, side, *boards, _, idle_plies, move_number = position
    return Position._make((enemy, own, 1 - side, *boards, NO_SQUARE, idle_plies, move_number))
