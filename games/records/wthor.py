"""The French Othello Federation's WTHOR files: a header, then 68 bytes a game."""

import struct
from collections.abc import Iterator
from datetime import date

from games.records.scanner import WrittenGame

SUFFIX = ".wtb"
# Century, year, month and day written; games; the year played; the board's size.
HEADER = struct.Struct("<4BI2xHB3x")
# Black's score, in play and with perfect play; then 10 x row + column for each move, or 0.
GAME = struct.Struct("<6x2B60s")
COLUMNS = "?abcdefgh?"


def is_wthor(data: bytes) -> bool:
    if len(data) < HEADER.size:
        return False
    games: int = HEADER.unpack_from(data)[4]
    return len(data) == HEADER.size + games * GAME.size


def decode(data: bytes) -> Iterator[WrittenGame]:
    for offset in range(HEADER.size, len(data), GAME.size):
        place = f"byte {offset}"
        if offset + GAME.size > len(data):
            yield WrittenGame(place, problem="The file ends in the middle of it.")
            return
        score, _, squares = GAME.unpack_from(data, offset)
        moves = [f"{COLUMNS[square % 10]}{square // 10}" for square in squares if square]
        yield WrittenGame(place, moves=moves, result=f"{score}-{64 - score}")


def header(games: int) -> bytes:
    today = date.today()
    return HEADER.pack(*divmod(today.year, 100), today.month, today.day, games, today.year, 8)


def encode_game(moves: list[str], black_score: int) -> bytes:
    return GAME.pack(black_score, black_score, bytes(map(_square, moves)))


def _square(move: str) -> int:
    return 10 * int(move[1]) + COLUMNS.index(move[0])
