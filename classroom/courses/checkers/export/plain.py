"""Checkers' features on the course's Board, where Red starts at the bottom and moves up."""

from typing import Any

from evolve.discovery.writing.dialect import Dialect, size_words

Color = tuple[int, int, int]
Square = tuple[int, int]

FORM = '''def evaluate(board, max_player):
    """How good a Board is for White, who is to move if `max_player` is true.

    A win outweighs everything else. In minimax, write evaluate(position, max_player) in place
    of position.evaluate().
    """
    own, enemy, sign = (WHITE, RED, 1) if max_player else (RED, WHITE, -1)
    if not first_moves(board, own):
        return -sign * {win}
{phase}    return sign * (
{terms}    )
'''

RED = (255, 0, 0)
WHITE = (255, 255, 255)
DIAGONAL = ((-1, -1), (-1, 1), (1, -1), (1, 1))
DOUBLE_CORNERS = {(0, 1), (1, 0), (6, 7), (7, 6)}

DIALECT = Dialect(
    size_words(8, 8)
    | {"RISING": "RED", "FALLING": "WHITE", "is_empty": "board.get_piece($r, $c) == 0"}
    | {"holds": (_HOLDS := "board.get_piece($r, $c) and board.get_piece($r, $c).color == $side")}
    | {"holds_king": f"{_HOLDS} and board.get_piece($r, $c).king"}
)


def other(color: Color) -> Color:
    return RED if color == WHITE else WHITE


def at(board: Any, r: int, c: int) -> Any:
    """A piece, 0 for an empty square, or None off the board."""
    return board.get_piece(r, c) if 0 <= r < 8 and 0 <= c < 8 else None


def squares(board: Any, color: Color) -> set[Square]:
    return {(piece.row, piece.col) for piece in board.get_all_pieces(color)}


def rows_advanced(board: Any, color: Color) -> list[int]:
    """For each man."""
    rows = [piece.row for piece in board.get_all_pieces(color) if not piece.king]
    return rows if color == WHITE else [7 - row for row in rows]


def progress(board: Any) -> int:
    return 24 - len(board.get_all_pieces(RED) + board.get_all_pieces(WHITE))


def first_moves(board: Any, color: Color) -> list[tuple[Any, Any]]:
    """Each step and first hop, as the piece that moves and the piece that it takes, or 0."""
    found = []
    for piece in board.get_all_pieces(color):
        for dr, dc in DIAGONAL:
            if piece.king or (dr > 0) == (color == WHITE):
                near, far = (at(board, piece.row + n * dr, piece.col + n * dc) for n in (1, 2))
                if near == 0 or (far == 0 and near.color != color):
                    found.append((piece, near))
    return found


def crowned(board: Any, color: Color, is_king: bool) -> set[Square]:
    return {(p.row, p.col) for p in board.get_all_pieces(color) if p.king == is_king}


def movable(board: Any, color: Color) -> set[Square]:
    return {(piece.row, piece.col) for piece, _ in first_moves(board, color)}


def attacked(board: Any, color: Color) -> set[Square]:
    return {(taken.row, taken.col) for _, taken in first_moves(board, color) if taken}


def mobility(board: Any, color: Color) -> int:
    return len(first_moves(board, color))


def corners(board: Any, color: Color) -> int:
    return len(squares(board, color) & DOUBLE_CORNERS)


def piece_count(board: Any, color: Color) -> int:
    return len(board.get_all_pieces(color))


def stability(board: Any, color: Color) -> int:
    around = ([at(board, r + dr, c + dc) for dr, dc in DIAGONAL] for r, c in squares(board, color))
    return sum(None in cells or 0 not in cells for cells in around)


def edge_control(board: Any, color: Color) -> int:
    return sum(0 in square or 7 in square for square in squares(board, color) - DOUBLE_CORNERS)


def men(board: Any, color: Color) -> int:
    return sum(not piece.king for piece in board.get_all_pieces(color))


def kings(board: Any, color: Color) -> int:
    return sum(piece.king for piece in board.get_all_pieces(color))


def back_rank(board: Any, color: Color) -> int:
    return rows_advanced(board, color).count(0)


def advancement(board: Any, color: Color) -> int:
    return sum(rows_advanced(board, color))


def centre(board: Any, color: Color) -> int:
    return sum(2 <= r <= 5 and 2 <= c <= 5 for r, c in squares(board, color))


def runaway_men(board: Any, color: Color) -> int:
    guarded = {(r + dr, c + dc) for r, c in squares(board, other(color)) for dr, dc in DIAGONAL}
    forward, goal = (1, 7) if color == WHITE else (-1, 0)

    def can_run(r: int, c: int) -> bool:
        ahead = {(r + forward, c - 1), (r + forward, c + 1)} - guarded
        return r == goal or any(at(board, *square) == 0 and can_run(*square) for square in ahead)

    close = [piece for piece in board.get_all_pieces(color) if abs(goal - piece.row) <= 3]
    return sum(not piece.king and can_run(piece.row, piece.col) for piece in close)


def trapped_kings(board: Any, color: Color) -> int:
    return len(crowned(board, color, True) - movable(board, color))


def threats(board: Any, color: Color) -> int:
    return len(attacked(board, color))


def trade_down(board: Any, color: Color) -> int:
    return (piece_count(board, color) - piece_count(board, other(color))) * progress(board)


def the_move(board: Any, color: Color) -> int:
    if piece_count(board, RED) != piece_count(board, WHITE):
        return 0
    return 1 if sum(r for r, _ in squares(board, RED) | squares(board, WHITE)) % 2 else -1


def movable_pieces(board: Any, color: Color) -> int:
    return len(movable(board, color))


def mobility_ratio(board: Any, color: Color) -> int:
    ours, theirs = len(first_moves(board, color)), len(first_moves(board, other(color)))
    return 1000 * ours // (ours + theirs) if ours else 0
