"""Reading the board and the side that a caller gives."""

from typing import Any

from reports.export.players.support import CODES, NO_ROWS, SHAPE, SIDES


def side_number(side: Any) -> Any:
    if side not in SIDES:
        raise ValueError(f"side must be one of {', '.join(map(repr, SIDES))}, not {side!r}")
    return SIDES[side]


def read_rows(board: Any) -> list[int]:
    """Each square's code, row after row: 0 if it is empty, 1 and 2 for the sides, and so on."""
    if NO_ROWS:
        raise ValueError(NO_ROWS)
    rows, columns = SHAPE
    if len(board) != rows or any(not hasattr(r, "__len__") or len(r) != columns for r in board):
        raise ValueError(f"board must be {rows} rows of {columns} squares, from the top")
    try:
        return [CODES[cell] for row in board for cell in row]
    except KeyError as error:
        raise ValueError(f"a square cannot hold {error}, only one of {list(CODES)}") from None


def squares_with(code: int, codes: list[int], stride: int) -> int:
    places = (divmod(index, SHAPE[1]) for index, each in enumerate(codes) if each == code)
    return sum(1 << stride * row + column for row, column in places)
