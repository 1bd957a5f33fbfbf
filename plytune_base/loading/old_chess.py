"""What earlier releases of python-chess allowed, put back for a program that relies on it.

Each is put back only where the source shows the need, since some would slow the library down.
"""

import re
import sys
from collections.abc import Callable
from typing import Any


def _count_any_set(chess: Any) -> None:
    chess.popcount = chess.pop_count = lambda squares: int(squares).bit_count()


def _measure_moves(chess: Any) -> None:
    for moves in (chess.LegalMoveGenerator, chess.PseudoLegalMoveGenerator):
        moves.__len__ = lambda self: sum(1 for _ in self)


def _name_indices(chess: Any) -> None:
    chess.file_index, chess.rank_index = chess.square_file, chess.square_rank


def _name_empty_set(chess: Any) -> None:
    chess.BB_VOID = chess.BB_EMPTY


_HABITS: dict[bytes, Callable[[Any], None]] = {
    rb"\bpop_?count\(": _count_any_set,
    rb"\blen\([\w.]+\.(pseudo_)?legal_moves\)": _measure_moves,
    rb"\b(file|rank)_index\(": _name_indices,
    rb"\bBB_VOID\b": _name_empty_set,
}


def allow_old_chess(source: bytes) -> None:
    """This changes the library for the whole process, which must be the program's own."""
    chess = sys.modules.get("chess")  # which the game has imported, if it is chess
    for habit, allow in _HABITS.items():
        if hasattr(chess, "LegalMoveGenerator") and re.search(habit, source):
            allow(chess)
