"""Runs of squares along a line, sorted by how many of one side's stones they hold.

A run is named by its first square, and `step` leads from each of its squares to the next. The
board needs a spare column, so that no run can pass from the end of one row into the next.
"""

Runs = tuple[int, int, int, int, int, int]  # those with no stone, with one, and so on up to five


def runs_of(length: int, stones: int, empty: int, step: int) -> Runs:
    """The runs in which every square is either empty or one of `stones`."""
    none, one = empty, stones
    two = three = four = five = stones ^ stones  # nothing, in a set as wide as the board
    for distance in range(1, length):
        stone, gap = stones >> distance * step, empty >> distance * step
        five = five & gap | four & stone
        four = four & gap | three & stone
        three = three & gap | two & stone
        two = two & gap | one & stone
        one = one & gap | none & stone
        none = none & gap
    return none, one, two, three, four, five


def covered_by(runs: int, length: int, step: int) -> int:
    """All the squares of these runs."""
    squares = runs
    for distance in range(1, length):
        squares |= runs << distance * step
    return squares
