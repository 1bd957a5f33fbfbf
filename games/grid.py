"""Square boards of black and white stones: their text form and their symmetries."""

from games.bitboard import squares_of
from games.rules import Position
from plytune_base.errors import InputError


def by_colour(position: Position) -> tuple[int, int]:
    """The first player's pieces, then the second's."""
    return (position.enemy, position.own) if position.side else (position.own, position.enemy)


def by_turn(first: int, second: int, side: int) -> tuple[int, int, int]:
    """The `own`, `enemy` and `side` of a position, from the first and second player's pieces."""
    return (second, first, side) if side else (first, second, side)


def squares_marked(rows: list[str], symbols: str, stride: int = 8) -> int:
    return sum(
        1 << stride * row + column
        for row, line in enumerate(rows)
        for column, symbol in enumerate(line)
        if symbol in symbols
    )


def draw_rows(pieces: dict[str, int], size: int) -> list[str]:
    """Rows of text for a board, given the squares that each symbol stands on."""
    cells = ["."] * 64
    for symbol, board in reversed(pieces.items()):  # the first that has a square is drawn
        for square in squares_of(board):
            cells[square] = symbol
    return ["".join(cells[8 * row : 8 * row + size]) for row in range(size)]


def stone_rows(position: Position, size: int) -> list[str]:
    return draw_rows(dict(zip("BW", by_colour(position), strict=True)), size)


def format_stones(position: Position, size: int) -> str:
    return f"{'/'.join(stone_rows(position, size))} {'BW'[position.side]}"


def parse_stones(
    text: str, size: int, width: int | None = None, stride: int = 8
) -> tuple[int, int, int]:
    """Black's stones, White's and the side to move, from text such as `.WBW/WBWB/BWBW/WBWB W`."""
    words = "/".join(row.strip() for row in text.upper().split("/")).split()
    if len(words) != 2 or words[1] not in ("B", "W"):
        raise InputError(
            "A position is its rows joined by '/', a space, and the side to move (B or W)."
        )
    rows = words[0].split("/")
    if len(rows) != size:
        raise InputError(f"The position has {len(rows)} rows, but the board has {size}.")
    for row in rows:
        if len(row) != (width or size) or set(row) - set("BW."):
            raise InputError(f"The row {row!r} must be {width or size} squares, each B, W or '.'.")
    black, white = (squares_marked(rows, colour, stride) for colour in "BW")
    return black, white, "BW".index(words[1])
