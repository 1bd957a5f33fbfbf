"""The rules of chess, all of which are python-chess's. They run as plain Python."""

from struct import Struct

from games.bitboard import squares_of
from games.chess.boards import board_of, chess_move, our_move, position_of, shared_board
from games.chess.position import Position
from games.rules import HISTORY_SIZE, MAX_PROGRESS, IntBuffer, Move

FIFTY_MOVES = 100  # plies
VALUES = (0, 1, 3, 3, 5, 9, 0)  # in pawns, by python-chess's piece type
OFFICERS_AT_START = 62  # the value of both sides' knights, bishops, rooks and queens

_ARRANGEMENT = Struct("11Q")  # the fields that must be equal in a repetition


def generate_moves(position: Position, moves: IntBuffer) -> int:
    total = 0
    for move in shared_board(position).generate_legal_moves():
        moves[total] = our_move(move)
        total += 1
    return total


def play(position: Position, move: Move) -> Position:
    board = board_of(position)
    board.push(chess_move(move))
    return position_of(board)


def is_over(position: Position) -> bool:
    return not shared_board(position).legal_moves


def final_margin(position: Position) -> int:
    return -1 if shared_board(position).is_check() else 0


def largest_margin(position: Position) -> int:
    return 1


def is_drawn(position: Position, history: IntBuffer, ply: int) -> bool:
    """Nobody has to claim a draw: the third repetition or the fiftieth move ends the game."""
    key = history[ply % HISTORY_SIZE] = hash(_ARRANGEMENT.pack(*position[:11]))
    if position.idle_plies >= FIFTY_MOVES or lacks_material(position):
        return True
    earlier = range(ply - 4, max(ply - position.idle_plies, 0) - 1, -2)
    return len(earlier) > 1 and [history[each % HISTORY_SIZE] for each in earlier].count(key) > 1


def lacks_material(position: Position) -> bool:
    can_mate = position.pawns | position.rooks | position.queens
    return not can_mate and shared_board(position).is_insufficient_material()


def is_unsettled(position: Position) -> bool:
    return shared_board(position).is_check()


def progress(position: Position) -> int:
    """The value of the officers that have left the board."""
    minors, rooks, queens = position.knights | position.bishops, position.rooks, position.queens
    left = 3 * minors.bit_count() + 5 * rooks.bit_count() + 9 * queens.bit_count()
    return max(0, min(OFFICERS_AT_START - left, MAX_PROGRESS))


def urgency(position: Position, move: Move) -> int:
    """Promotions, and captures of the most valuable victim by the least valuable piece."""
    board, tried = shared_board(position), chess_move(move)
    if not (prize := max(board.piece_type_at(tried.to_square) or 0, tried.promotion or 0)):
        return 0
    return 3 * prize - (board.piece_type_at(tried.from_square) or 0) // 3


def best_capture(position: Position) -> int:
    """The most pawns' worth that the mover gains by one capture, less its piece if that is retaken.

    It looks no deeper, and takes no notice of pins.
    """
    board, best = shared_board(position), 0
    for square in squares_of(board.occupied_co[not board.turn] & ~board.kings):
        if attackers := board.attackers_mask(board.turn, square):
            gain = VALUES[board.piece_type_at(square) or 0]
            if gain > best and board.is_attacked_by(not board.turn, square):
                others = squares_of(attackers & ~board.kings)
                gain -= min(
                    (VALUES[board.piece_type_at(each) or 0] for each in others), default=gain
                )
            best = max(best, gain)
    return best


def is_quiet(position: Position) -> bool:
    """Whether an evaluator can be trusted there: no check, winning capture or pawn to promote."""
    about_to_promote = position.own & position.pawns & 0xFF << (48 if position.side else 8)
    return not (about_to_promote or is_unsettled(position) or best_capture(position))
