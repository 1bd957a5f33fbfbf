"""Our positions and moves as python-chess's, and back again."""

from functools import lru_cache
from struct import Struct

from games.chess.position import NO_SQUARE, Position
from games.rules import Move
from plytune_base.errors import InputError

try:
    import chess
except ImportError:
    raise InputError('chess needs python-chess: pip install "plytune[chess]"') from None

# A rank is a byte, so changing the order of the bytes turns our squares into theirs.
_OURS, _THEIRS = Struct("<9Q"), Struct(">9Q")
OTHER_RANK = 56  # a square XOR this is its number in the other scheme


def board_of(position: Position) -> chess.Board:
    """A new board with no past, which the caller may change."""
    board = chess.Board(None)
    own, enemy, *boards = _THEIRS.unpack(_OURS.pack(position.own, position.enemy, *position[3:10]))
    board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings = boards[:6]
    board.turn, board.castling_rights = not position.side, boards[6]
    board.occupied = own | enemy
    board.occupied_co[board.turn], board.occupied_co[not board.turn] = own, enemy
    if position.en_passant != NO_SQUARE:
        board.ep_square = position.en_passant ^ OTHER_RANK
    board.halfmove_clock, board.fullmove_number = position.idle_plies, position.move_number
    return board


shared_board = lru_cache(maxsize=256)(board_of)  # for whoever only looks at it


def position_of(board: chess.Board) -> Position:
    sides = board.occupied_co[board.turn], board.occupied_co[not board.turn]
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    own, enemy, *boards = _OURS.unpack(_THEIRS.pack(*sides, *kinds, board.clean_castling_rights()))
    target = board.ep_square if board.has_legal_en_passant() else None
    en_passant = NO_SQUARE if target is None else target ^ OTHER_RANK
    counters = board.halfmove_clock, board.fullmove_number
    return Position._make((own, enemy, int(not board.turn), *boards, en_passant, *counters))


def our_move(move: chess.Move) -> Move:
    return move.from_square | move.to_square << 6 | (move.promotion or 0) << 12


def chess_move(move: Move) -> chess.Move:
    move = int(move)  # the search keeps moves in numpy's arrays
    return chess.Move(move & 63, move >> 6 & 63, move >> 12 or None)
