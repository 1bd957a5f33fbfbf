"""What the player asks of a game whose position is a tuple of integers.

For a user's class, the functions of the same names in `states` take the place of these.
"""

from typing import Any

from games import rules
from games.gomoku.rules import STRIDE, set_up
from games.grid import by_turn
from games.kalah.rules import SEEDS, from_cells
from games.rules import Position, generate_moves, generate_sensible_moves
from reports.export.module.rows import read_rows, side_number, squares_with
from reports.export.players.evaluation import fast_evaluator
from reports.export.players.support import FORMAT_MOVE, GAME, SHAPE, SIZE, START
from reports.export.search.alpha_beta import Lazy


def evaluator_for(side: int) -> Any:
    def with_side(*fields: Any) -> Position:
        return START._make(fields)._replace(side=side)

    return fast_evaluator(SIZE, with_side, **dict.fromkeys(START._fields, -1))


EVALUATORS = Lazy(evaluator_for)


def score_of(position: Position) -> Any:
    """For the side to move. None if the game is over."""
    return EVALUATORS[position.side](*position)


def moves_in(position: Position, only_sensible: bool = False) -> list[Any]:
    moves = rules.move_buffer()
    generate = generate_sensible_moves if only_sensible else generate_moves
    return moves[: generate(position, moves)]  # type: ignore[index, return-value]


def move_name(position: Position, move: Any) -> Any:
    return FORMAT_MOVE(GAME, move)


def new_table() -> dict[Any, Any]:
    return {}


def start_position() -> Position:
    return START


def board_of(position: Position) -> Any:
    return position


def position_of(board: Any, side: Any) -> Position:
    if hasattr(board, "_fields"):
        position = START._make(board)
        return position if position.side == side_number(side) else rules.swap_sides(position)
    return from_codes(read_rows(board), side_number(side))


def from_codes(codes: list[int], side: int) -> Position:
    own, enemy, _ = by_turn(squares_with(1, codes, 8), squares_with(2, codes, 8), side)
    return START._replace(own=own, enemy=enemy, side=side)


def gomoku_position(codes: list[int], side: int) -> Position:
    first, second = squares_with(1, codes, STRIDE), squares_with(2, codes, STRIDE)
    return set_up(*by_turn(first, second, side), SIZE)


def kalah_position(seeds: list[int], side: int) -> Position:
    north, south = seeds[: SHAPE[1]], seeds[SHAPE[1] :]
    if north[-1] or south[0] or sum(seeds) != SEEDS:
        raise ValueError(f"the {SEEDS} seeds must be in pits and stores, with North's store first")
    return from_cells([north, south], side, side)
