"""Chess features. Each measures the side whose pieces are `own`."""

from features.library import CORE, Library
from features.patterns.pattern import Parts, Pattern, everywhere
from games.bitboard import BORDER, CORNERS, count, down, left, right, squares_of, up
from games.chess import Chess
from games.chess.position import Position, pieces

NAMES = ("pawn", "knight", "bishop", "rook", "queen", "king")
CENTRE = 0x0000_3C3C_3C3C_0000  # c3 to f6


def _square_table(kind: int) -> Pattern:
    """Black's table is White's, mirrored and negated."""
    return Pattern(
        f"{NAMES[kind]}_table",
        f"A table of what a {NAMES[kind]} is worth on each square.",
        "x",
        digits=(0, 0) * kind + (1, 2) + (0, 0) * (len(NAMES) - 1 - kind),
        offsets=everywhere,
        negates=True,
        parts=Parts.PLACE | Parts.SIDE,
        board=lambda size: Chess.geometry,
    )


library = Library(
    players={
        "baseline": {"material": 100, "best_capture": 80, "centre": 10, "pawn_advance": 4},
        "material": {"material": 1},
    },
    core=(*CORE, "material", "best_capture"),  # without these, the five play no real chess
    patterns={each.name: each for each in map(_square_table, range(len(NAMES)))},
    planes=pieces,
)


@library.difference
def mobility(position: Position) -> int:
    """Squares that its knights, bishops, rooks and queens could move to, pins aside."""
    from games.chess.boards import shared_board  # which needs python-chess

    board = shared_board(position)
    own = board.occupied_co[board.turn]
    officers = squares_of(own & ~board.pawns & ~board.kings)
    return sum(count(board.attacks_mask(square) & ~own) for square in officers)


@library.difference
def corners(position: Position) -> int:
    """Pieces in the corners."""
    return count(position.own & CORNERS)


@library.difference
def piece_count(position: Position) -> int:
    """Pieces of any kind."""
    return count(position.own)


@library.difference
def stability(position: Position) -> int:
    """Pieces that a pawn defends."""
    ahead = (down if position.side else up)(position.own & position.pawns)
    return count(position.own & (left(ahead) | right(ahead)))


@library.difference
def edge_control(position: Position) -> int:
    """Pieces on the edges, apart from the corners."""
    return count(position.own & BORDER & ~CORNERS)


@library.difference
def material(position: Position) -> int:
    """1 for a pawn, 3 for a knight or a bishop, 5 for a rook and 9 for a queen."""
    minors = knights(position) + bishops(position)
    return pawns(position) + 3 * minors + 5 * rooks(position) + 9 * queens(position)


@library.difference
def pawns(position: Position) -> int:
    """Pawns."""
    return count(position.own & position.pawns)


@library.difference
def knights(position: Position) -> int:
    """Knights."""
    return count(position.own & position.knights)


@library.difference
def bishops(position: Position) -> int:
    """Bishops."""
    return count(position.own & position.bishops)


@library.difference
def rooks(position: Position) -> int:
    """Rooks."""
    return count(position.own & position.rooks)


@library.difference
def queens(position: Position) -> int:
    """Queens."""
    return count(position.own & position.queens)


@library.difference
def centre(position: Position) -> int:
    """Pawns, knights and bishops on the sixteen middle squares."""
    return count(position.own & (position.pawns | position.knights | position.bishops) & CENTRE)


@library.difference
def pawn_advance(position: Position) -> int:
    """Ranks that its pawns have advanced."""
    rows = [square >> 3 for square in squares_of(position.own & position.pawns)]
    return sum(rows) - len(rows) if position.side else 6 * len(rows) - sum(rows)


@library.single
def best_capture(position: Position) -> int:
    """The most material that the mover wins by one capture, less its piece if that is retaken."""
    from games.chess import rules  # which needs python-chess

    return rules.best_capture(position)
