"""The discs that can never flip."""

from games.bitboard import (
    ALL_SQUARES,
    BORDER,
    BOTTOM_ROW,
    LEFT_COLUMN,
    RIGHT_COLUMN,
    TOP_ROW,
    down,
    left,
    right,
    up,
)
from games.othello.rules import Position, empty_squares

OUTER_ROWS = TOP_ROW | BOTTOM_ROW
OUTER_COLUMNS = LEFT_COLUMN | RIGHT_COLUMN


def open_lines(empty: int, step: int, forward_rim: int, backward_rim: int) -> int:
    """Every square whose line, in the direction of `step`, still has an empty square."""
    forward = backward = empty
    can_enter_forward, can_enter_backward = ALL_SQUARES ^ backward_rim, ALL_SQUARES ^ forward_rim
    for distance in (step, 2 * step, 4 * step):
        forward |= forward << distance & can_enter_forward
        backward |= backward >> distance & can_enter_backward
        can_enter_forward &= can_enter_forward << distance
        can_enter_backward &= can_enter_backward >> distance
    return forward | backward


def safe_on_straight_lines(empty: int) -> tuple[int, int]:
    """The squares where no disc can flip along its row, and along its column."""
    return (
        OUTER_COLUMNS | ~open_lines(empty, 1, RIGHT_COLUMN, LEFT_COLUMN),
        OUTER_ROWS | ~open_lines(empty, 8, BOTTOM_ROW, TOP_ROW),
    )


def anchored(discs: int, in_row: int, in_column: int, falling: int, rising: int) -> int:
    """The discs that are safe on all four lines, given those that are safe on each by itself.

    A disc is also safe on a line if its neighbour there is such a disc of its own colour.
    """
    stable = 0
    while True:
        westward, eastward = left(stable), right(stable)
        grown = (
            discs
            & (in_row | westward | eastward)
            & (in_column | up(stable) | down(stable))
            & (falling | up(westward) | down(eastward))
            & (rising | up(eastward) | down(westward))
        )
        if grown == stable:
            return stable
        stable = grown


def stable_discs(position: Position) -> int:
    """The mover's."""
    empty = empty_squares(position)
    in_row, in_column = safe_on_straight_lines(empty)
    if in_row & in_column & ~empty == 0:  # the same for both sides, so they share what follows
        return 0
    falling = BORDER | ~open_lines(empty, 9, BOTTOM_ROW | RIGHT_COLUMN, TOP_ROW | LEFT_COLUMN)
    rising = BORDER | ~open_lines(empty, 7, BOTTOM_ROW | LEFT_COLUMN, TOP_ROW | RIGHT_COLUMN)
    return anchored(position.own, in_row, in_column, falling, rising)
