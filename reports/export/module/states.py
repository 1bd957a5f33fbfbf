"""What the player asks of a game that is a user's class."""

import re
from collections.abc import Iterator
from typing import Any

from games.states import replaced
from reports.export.module.rows import read_rows, side_number
from reports.export.players.evaluation import evaluate as weighted_score
from reports.export.players.support import (
    BOARD_FIELD,
    CODES,
    KINDS,
    PIECE_FIELDS,
    SIZE,
    START,
)

PASS = "pass"


class Position:
    """The search wants the sides to alternate, so when one moves again the other passes."""

    def __init__(self, state: Any, side: int, sets: Any = None) -> None:
        self.state = state
        self.side = side
        self.sets = sets  # of the squares that hold each code, once they have been found
        self.moves: Any = None

    @property
    def own(self) -> int:
        return sum(pieces(self)[0 : 2 * KINDS : 2])

    @property
    def enemy(self) -> int:
        return sum(pieces(self)[1 : 2 * KINDS : 2])


class NoTable(dict):  # type: ignore[type-arg]
    """It keeps nothing. Two states that are alike cannot be known to be the same."""

    def __setitem__(self, key: Any, value: Any) -> None:
        pass


def new_table() -> dict[Any, Any]:
    return NoTable()


def start_position() -> Position:
    return Position(START, START.side)


def cells_of(state: Any) -> Any:
    return state.cells()


def flat(board: Any) -> list[Any]:
    """The cells of an array, or of rows that are lists, tuples or strings."""
    if hasattr(board, "ravel"):
        return list(board.ravel().tolist())
    if isinstance(board, str):
        return list(board.replace("\n", ""))
    rows = list(board)
    has_rows = isinstance(rows[0], (list, tuple, str)) or getattr(rows[0], "ndim", 0) > 0
    return [cell for row in rows for cell in row] if has_rows else rows


def seeds(position: Position) -> list[Any]:
    return flat(cells_of(position.state))


def pieces(position: Position) -> tuple[int, ...]:
    """Sets of squares: the mover's and the enemy's of each kind of piece, then the neutral ones."""
    if position.sets is None:
        sets = [0] * (1 + max(CODES.values()))
        for square, cell in enumerate(flat(cells_of(position.state))):
            sets[CODES[cell]] |= 1 << square
        first = tuple(sets[1:])
        second = tuple(first[n ^ 1 if n < 2 * KINDS else n] for n in range(len(first)))
        position.sets = first, second
    return position.sets[position.side]  # type: ignore[no-any-return]


def options(position: Position) -> Any:
    """The state's moves, each under a key by which the search knows it."""
    if position.moves is None:
        moves = list(position.state.moves())
        try:
            position.moves = {move: move for move in moves}
        except TypeError:  # a list cannot be a key
            position.moves = {str(move): move for move in moves}
    return position.moves


def moves_in(position: Position, only_sensible: bool = False) -> list[Any]:
    is_waiting = position.side != position.state.side
    return [PASS] if is_waiting and options(position) else list(options(position))


def count_moves(position: Position) -> int:
    if position.side == position.state.side:
        return len(options(position))
    return len(list(replaced(position.state, side=position.side).moves()))


def count_moves_in_turn(position: Position) -> int:
    return len(options(position)) if position.side == position.state.side else 0


def is_over(position: Position) -> bool:
    return not options(position)


def play(position: Position, move: Any) -> Position:
    if position.side != position.state.side:
        return swap_sides(position)
    return Position(position.state.play(options(position)[move]), 1 - position.side)


def swap_sides(position: Position) -> Position:
    swapped = Position(position.state, 1 - position.side, position.sets)
    swapped.moves = position.moves
    return swapped


def final_margin(position: Position) -> int:
    return int(position.state.outcome()) * (-1 if position.side else 1)


def no_progress(position: Position) -> int:
    return 0


def score_of(position: Position) -> Any:
    """For the side to move. None if the game is over."""
    return None if is_over(position) else weighted_score(position, SIZE)


def plain(move: Any) -> Any:
    if hasattr(move, "tolist"):
        return move.tolist()
    return type(move)(map(plain, move)) if type(move) in (tuple, list) else move


def move_name(position: Position, move: Any) -> str:
    """A move as one word: (3, 4) is 3,4."""
    if position.side != position.state.side:
        return PASS
    text = str(plain(options(position)[move]))
    return re.sub(r"""[\s()\[\]'"]""", "", text).lower()


def board_of(position: Position) -> Any:
    return position.state


def position_of(board: Any, side: Any) -> Position:
    if hasattr(board, "outcome"):
        return Position(board, side_number(side))
    state = replaced(START, side=side_number(side), **fields_for(read_rows(board)))
    return Position(state, state.side)


def fields_for(codes: list[int]) -> dict[str, Any]:
    """The fields of the state whose squares hold these codes."""
    fields = {}
    for name, (code, labels) in PIECE_FIELDS.items():
        held = [labels[square] for square in range(len(codes)) if codes[square] == code]
        kind = type(getattr(START, name))
        fields[name] = sum(1 << bit for bit in held) if kind is int else kind(held)
    if BOARD_FIELD:
        name, places, values = BOARD_FIELD
        cells = (
            values[codes[square]] for square in sorted(range(len(codes)), key=places.__getitem__)
        )
        fields[name] = refilled(getattr(START, name), cells)
    return fields


def refilled(board: Any, cells: Iterator[Any]) -> Any:
    """A board of the same make, with other cells."""
    if hasattr(board, "ravel"):
        board = board.copy()
        board.ravel()[:] = list(cells)
        return board
    if isinstance(board, (list, tuple)):
        return getattr(board, "_make", type(board))([refilled(each, cells) for each in board])
    return "".join(next(cells) for _ in board) if isinstance(board, str) else next(cells)
