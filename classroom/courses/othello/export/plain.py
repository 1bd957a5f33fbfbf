"""Othello's features on the course's OthelloBoard. White is 1, Black -1, and squares run 1 to 8."""

from typing import Any

from evolve.discovery.writing.dialect import Dialect, size_words

Square = tuple[int, int]

FORM = '''def heuristic(board):
    """How good the position is for White. A win outweighs everything else."""
    own, enemy = 1, -1
    if not board._legalMoves(own) and not board._legalMoves(enemy):
        return {win} * sum(map(sum, board.array))
{phase}    return (
{terms}    )
'''

STRAIGHT = ((-1, 0), (0, 1), (1, 0), (0, -1))
DIAGONAL = ((-1, -1), (-1, 1), (1, -1), (1, 1))
CORNERS = {(1, 1), (1, 8), (8, 1), (8, 8)}

DIALECT = Dialect(
    size_words(8, 8, first=1)
    | {"get_opponent": "-$side", "get_moves": "board._legalMoves($side)"}
    | {"holds": "board.array[$r][$c] == $side", "is_empty": "board.array[$r][$c] == 0"}
)


def discs(board: Any, color: int) -> set[Square]:
    """Colour 0 gives the empty squares."""
    return {(r, c) for r in range(1, 9) for c in range(1, 9) if board.array[r][c] == color}


def progress(board: Any) -> int:
    return 60 - len(discs(board, 0))


def next_to(squares: set[Square], steps: tuple[Square, ...]) -> set[Square]:
    return {(r + dr, c + dc) for r, c in squares for dr, dc in steps}


def discs_like(board: Any, color: int, row: int, column: int) -> int:
    """Discs on a square and on its reflections."""
    return sum({min(r, 9 - r), min(c, 9 - c)} == {row, column} for r, c in discs(board, color))


def stable_discs(board: Any, color: int) -> set[Square]:
    empty = discs(board, 0)
    stable: set[Square] = set()

    def is_safe(r: int, c: int, dr: int, dc: int) -> bool:
        sides = (r + dr, c + dc), (r - dr, c - dc)
        is_held = any(side in stable or 0 in side or 9 in side for side in sides)
        return is_held or empty.isdisjoint((r + n * dr, c + n * dc) for n in range(-7, 8))

    while True:
        lines = (0, 1), (1, 0), (1, 1), (1, -1)
        grown = {d for d in discs(board, color) if all(is_safe(*d, *line) for line in lines)}
        if grown == stable:
            return stable
        stable = grown


def mobility(board: Any, color: int) -> int:
    return len(board._legalMoves(color))


def corners(board: Any, color: int) -> int:
    return len(discs(board, color) & CORNERS)


def piece_count(board: Any, color: int) -> int:
    return len(discs(board, color))


def stability(board: Any, color: int) -> int:
    return len(stable_discs(board, color))


def edge_control(board: Any, color: int) -> int:
    return sum((r in (1, 8)) != (c in (1, 8)) for r, c in discs(board, color))


def mobility_ratio(board: Any, color: int) -> int:
    ours, theirs = len(board._legalMoves(color)), len(board._legalMoves(-color))
    return 1000 * ours // (ours + theirs) if ours else 0


def potential_mobility(board: Any, color: int) -> int:
    return len(discs(board, 0) & next_to(discs(board, -color), STRAIGHT + DIAGONAL))


def frontier(board: Any, color: int) -> int:
    return len(discs(board, color) & next_to(discs(board, 0), STRAIGHT + DIAGONAL))


def x_squares(board: Any, color: int) -> int:
    return len(discs(board, color) & next_to(discs(board, 0) & CORNERS, DIAGONAL))


def c_squares(board: Any, color: int) -> int:
    return len(discs(board, color) & next_to(discs(board, 0) & CORNERS, STRAIGHT))


def corner_access(board: Any, color: int) -> int:
    return len(CORNERS.intersection(board._legalMoves(color)))


def edge_stability(board: Any, color: int) -> int:
    return sum(1 in disc or 8 in disc for disc in stable_discs(board, color))


def scarcity(board: Any, color: int) -> int:
    return max(8 - len(discs(board, color)), 0) ** 2


def wipeout(board: Any, color: int) -> int:
    if len(discs(board, -color)) > 8 or (progress(board) % 2 == 1) != (color == 1):
        return 0
    after = (board.makeMove(r, c, color) for r, c in board._legalMoves(color))
    return int(any(not discs(each, -color) for each in after))


def square_a1(board: Any, color: int) -> int:
    return discs_like(board, color, 1, 1)


def square_b1(board: Any, color: int) -> int:
    return discs_like(board, color, 1, 2)


def square_c1(board: Any, color: int) -> int:
    return discs_like(board, color, 1, 3)


def square_d1(board: Any, color: int) -> int:
    return discs_like(board, color, 1, 4)


def square_b2(board: Any, color: int) -> int:
    return discs_like(board, color, 2, 2)


def square_c2(board: Any, color: int) -> int:
    return discs_like(board, color, 2, 3)


def square_d2(board: Any, color: int) -> int:
    return discs_like(board, color, 2, 4)


def square_c3(board: Any, color: int) -> int:
    return discs_like(board, color, 3, 3)


def square_d3(board: Any, color: int) -> int:
    return discs_like(board, color, 3, 4)


def square_d4(board: Any, color: int) -> int:
    return discs_like(board, color, 4, 4)
