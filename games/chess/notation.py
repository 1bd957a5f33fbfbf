"""Positions in FEN or EPD, and moves in SAN or UCI's notation."""

import re
from contextlib import suppress

import chess

from games.chess.boards import board_of, our_move, position_of
from games.chess.position import Position
from games.rules import Move
from plytune_base.errors import InputError

LARGEST_COUNTER = 10**6
_EPD = re.compile(r"((?:\S+ ){4}(?:[0-9]+ ){0,2})[A-Za-z]\w* .*;.*")
_FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞", "KQRBNKQRBN", "♙♟!?")


def parse_fen(text: str) -> Position:
    """FEN, with or without its last fields; or EPD, of whose operations the counters are read."""
    if text.strip().lower() in ("start", "startpos"):
        return position_of(chess.Board())
    with_operations = _EPD.fullmatch(text := " ".join(text.split()))
    fields = (with_operations[1] if with_operations else text.rstrip(";")).split()
    try:
        board = chess.Board(" ".join(fields))
    except ValueError as error:
        raise InputError(
            f"A position is a FEN, such as {chess.STARTING_FEN}. Here: {error}."
        ) from None
    if len(fields) < 2:
        raise InputError("After the board, a FEN has w or b for the side to move.")
    operations = dict(re.findall(r"\b(hmvc|fmvn) +([0-9]{1,9})", text))
    board.halfmove_clock = int(operations.get("hmvc", board.halfmove_clock))
    board.fullmove_number = int(operations.get("fmvn", board.fullmove_number)) or 1
    _check_possible(board)
    return position_of(board)


def _check_possible(board: chess.Board) -> None:
    if max(board.halfmove_clock, board.fullmove_number) > LARGEST_COUNTER:
        raise InputError(f"A FEN counts its moves up to {LARGEST_COUNTER:,} at most.")
    if board.status() & chess.Status.INVALID_EP_SQUARE:  # no pawn could capture there anyway
        board.ep_square = None
    if (status := board.status()) & chess.Status.INVALID_CASTLING_RIGHTS:
        raise InputError(
            "The FEN has a right to castle whose king or rook is not at home. Chess960 is not "
            "played here."
        )
    if faults := [str(each.name).lower().replace("_", " ") for each in status]:
        raise InputError(f"The position is impossible: {', '.join(faults)}.")


def read_move(position: Position, text: str) -> Move | None:
    """The legal move that a text names, if any. Raises InputError if it could be two."""
    board, word = board_of(position), "".join(text.split()).translate(_FIGURINES)
    word = word.removesuffix("e.p.")
    for spelling in (word, word.lower(), word.capitalize(), word.upper()):  # bxc3 before Bxc3
        with suppress(chess.InvalidMoveError, chess.IllegalMoveError):
            try:
                move = board.parse_san(spelling)  # which reads UCI's notation too
            except chess.AmbiguousMoveError:
                raise InputError(f"{text!r} could be the move of either of two pieces.") from None
            return our_move(move) if move else None
    return None
