"""PDN: numbered squares, FEN positions, and moves written as their full path."""

import re

from games import grid
from games.bitboard import BOTTOM_ROW, TOP_ROW, count, has, lowest_square, squares_of
from games.checkers.board import DARK_SQUARES, STEPS, Position, end_of, hops_of, route_of
from plytune_base.errors import InputError

SQUARES = dict(enumerate(reversed(list(squares_of(DARK_SQUARES))), start=1))
NUMBERS = {square: number for number, square in SQUARES.items()}
MAX_PIECES = 12

_FEN = re.compile(r"([BW]):([BW])([^:]*):([BW])([^:]*?)\.?")
_ENTRY = re.compile(r"(K?)([0-9]{1,2})(?:-([0-9]{1,2}))?")


def path_of(move: int) -> list[int]:
    """Every square that the piece stands on during a move."""
    if hops_of(move) == 0:
        return [move & 63, end_of(move)]
    path = [end_of(move)]
    for hop in range(hops_of(move)):
        path.append(path[-1] - 2 * STEPS[route_of(move) >> 2 * hop & 3])
    return path[::-1]


def format_move(move: int) -> str:
    return ("x" if hops_of(move) else "-").join(str(NUMBERS[square]) for square in path_of(move))


def format_fen(position: Position) -> str:
    def listing(pieces: int) -> str:
        return ",".join(
            f"{'K' if has(position.kings, square) else ''}{number}"
            for number, square in SQUARES.items()
            if has(pieces, square)
        )

    black, white = grid.by_colour(position)
    return f"{'BW'[position.side]}:W{listing(white)}:B{listing(black)}"


def parse_fen(text: str) -> Position:
    """Read a FEN. Letter case, spaces, ranges such as `1-12` and a final full stop are fine."""
    fen = _FEN.fullmatch("".join(text.upper().split()))
    if not fen or fen[2] == fen[4]:
        raise InputError("A checkers position is a PDN FEN, such as B:W21,22,K5:B1,2.")
    pieces, kings = {"B": 0, "W": 0}, 0
    for colour, listing in (fen.group(2, 3), fen.group(4, 5)):
        for entry in filter(None, listing.split(",")):
            squares = _parse_entry(entry)
            if taken := squares & (pieces["B"] | pieces["W"]):
                raise InputError(f"Square {_first_number(taken)} is given twice.")
            pieces[colour] |= squares
            kings |= squares if entry.startswith("K") else 0
    black, white = pieces["B"], pieces["W"]
    if max(count(black), count(white)) > MAX_PIECES:
        raise InputError(f"The position is impossible: a side has {MAX_PIECES} pieces at most.")
    if uncrowned := (black & TOP_ROW | white & BOTTOM_ROW) & ~kings:
        number = _first_number(uncrowned)
        raise InputError(f"A man on square {number} would have been crowned. Write K{number}.")
    return Position(*grid.by_turn(black, white, "BW".index(fen[1])), kings, 0)


def _parse_entry(entry: str) -> int:
    parts = _ENTRY.fullmatch(entry)
    numbers = range(int(parts[2]), int(parts[3] or parts[2]) + 1) if parts else range(0)
    if not numbers or any(number not in SQUARES for number in numbers):
        raise InputError(f"{entry!r} is not a square from 1 to 32, or a king such as K5.")
    return sum(1 << SQUARES[number] for number in numbers)


def _first_number(squares: int) -> int:
    return NUMBERS[lowest_square(squares)]
