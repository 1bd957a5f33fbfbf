"""Konane's features on the course's board: a list of rows of "B", "W" and "."."""

from evolve.discovery.writing.dialect import Dialect, size_words

Board = list[list[str]]
Square = tuple[int, int]

FORM = '''def evaluate(board, player):
    """How good a board is for Black, with `player` to move. A win outweighs everything else.

    In staticEval, write: return evaluate(node.state, node.player)
    """
    own, enemy, sign = player, other(player), 1 if player == "B" else -1
    if not jumps(board, own) and progress(board) > 1:
        return -sign * {win}
{phase}    return sign * (
{terms}    )
'''

DIALECT = Dialect(
    size_words("len(board)", "len(board)")
    | {"RISING": '"B"', "FALLING": '"W"'}
    | {"holds": "board[$r][$c] == $side", "is_empty": 'board[$r][$c] == "."'}
)


def other(side: str) -> str:
    return "W" if side == "B" else "B"


def at(board: Board, r: int, c: int) -> str | None:
    return board[r][c] if 0 <= r < len(board) and 0 <= c < len(board) else None


def stones(board: Board, side: str) -> list[Square]:
    numbers = range(len(board))
    return [(r, c) for r in numbers for c in numbers if board[r][c] == side]


def progress(board: Board) -> int:
    return len(stones(board, "."))


def jumps(board: Board, side: str) -> list[tuple[Square, Square, list[Square]]]:
    """Each as (start, end, the stones taken)."""
    found = []
    for start in stones(board, side):
        for dr, dc in (-1, 0), (0, 1), (1, 0), (0, -1):
            r, c = start
            taken: list[Square] = []
            while at(board, r + dr, c + dc) == other(side):
                taken, r, c = [*taken, (r + dr, c + dc)], r + 2 * dr, c + 2 * dc
                if at(board, r, c) != ".":
                    break
                found.append((start, (r, c), taken))
    return found


def inside(board: Board, margin: int) -> set[Square]:
    numbers = range(margin, len(board) - margin)
    return {(r, c) for r in numbers for c in numbers}


def touching_edges(board: Board, edges: int) -> set[Square]:
    rim = 0, len(board) - 1
    return {(r, c) for r, c in inside(board, 0) if (r in rim) + (c in rim) == edges}


def movable(board: Board, side: str) -> set[Square]:
    return {start for start, _, _ in jumps(board, side)}


def landable(board: Board, side: str) -> set[Square]:
    return {end for _, end, _ in jumps(board, side)}


def capturable(board: Board, side: str) -> set[Square]:
    return {stone for _, _, taken in jumps(board, other(side)) for stone in taken}


def mobility(board: Board, side: str) -> int:
    return len(jumps(board, side))


def corners(board: Board, side: str) -> int:
    return len(touching_edges(board, 2).intersection(stones(board, side)))


def piece_count(board: Board, side: str) -> int:
    return len(stones(board, side))


def stability(board: Board, side: str) -> int:
    total = 0
    for r, c in stones(board, side):
        in_row = at(board, r, c - 1), at(board, r, c + 1)
        in_column = at(board, r - 1, c), at(board, r + 1, c)
        total += all(None in pair or "." not in pair for pair in (in_row, in_column))
    return total


def edge_control(board: Board, side: str) -> int:
    return len(touching_edges(board, 1).intersection(stones(board, side)))


def movable_stones(board: Board, side: str) -> int:
    return len(movable(board, side))


def own_mobility(board: Board, side: str) -> int:
    return len(jumps(board, side))


def enemy_mobility(board: Board, side: str) -> int:
    return len(jumps(board, other(side)))


def mobility_ratio(board: Board, side: str) -> int:
    ours, theirs = len(jumps(board, side)), len(jumps(board, other(side)))
    return 1000 * ours // (ours + theirs) - 500 if ours + theirs else 0


def landing_squares(board: Board, side: str) -> int:
    return len(landable(board, side))


def multi_jumps(board: Board, side: str) -> int:
    return sum(len(taken) > 1 for _, _, taken in jumps(board, side))


def threatened_stones(board: Board, side: str) -> int:
    return len(capturable(board, side))


def safe_moves(board: Board, side: str) -> int:
    at_risk = capturable(board, side) | movable(board, other(side))
    return sum(at_risk.isdisjoint([start, *taken]) for start, _, taken in jumps(board, side))


def isolated_stones(board: Board, side: str) -> int:
    steps = (-1, 0), (0, 1), (1, 0), (0, -1)
    return sum(
        all(at(board, r + dr, c + dc) != other(side) for dr, dc in steps)
        for r, c in stones(board, side)
    )


def centre(board: Board, side: str) -> int:
    return len(inside(board, 2).intersection(stones(board, side)))


def parity(board: Board, side: str) -> int:
    return 1 if (movable_stones(board, "B") + movable_stones(board, "W")) % 2 else -1
