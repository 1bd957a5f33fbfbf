"""Finding moves that reach an Othello position, for whatever knows only whole games."""

from functools import lru_cache, reduce
from itertools import product
from operator import or_

from games import grid
from games.bitboard import has, squares_of
from games.othello import START, Othello
from games.othello.rules import PASS
from games.rules import Move, Position

MOST_POSITIONS = 50_000  # that one search tries


@lru_cache(maxsize=4096)
def line_to(goal: Position) -> tuple[Move, ...] | None:
    """Moves from the starting position, or None if a bounded search finds none."""
    game, filled, goal_black = Othello(), goal.own | goal.enemy, grid.by_colour(goal)[0]
    flippable = {square: _flippable_from(square, filled) for square in squares_of(filled)}
    tried: set[Position] = set()

    def miscoloured(position: Position) -> int:
        return int((grid.by_colour(position)[0] ^ goal_black) & (position.own | position.enemy))

    def search(position: Position) -> tuple[Move, ...] | None:
        if position == goal:
            return ()
        if position in tried or len(tried) >= MOST_POSITIONS:
            return None
        tried.add(position)
        to_fill = filled & ~(position.own | position.enemy)
        if miscoloured(position) & ~reduce(or_, map(flippable.__getitem__, squares_of(to_fill)), 0):
            return None
        moves = (m for m in game.legal_moves(position) if m == PASS or has(to_fill, m))
        after = {move: game.play(position, move) for move in moves}
        for move in sorted(after, key=lambda move: miscoloured(after[move]).bit_count()):
            if (rest := search(after[move])) is not None:
                return (move, *rest)
        return None

    return search(START)


def _flippable_from(square: int, filled: int) -> int:
    """The discs that a move there could flip, on a board with no more than `filled`."""
    discs = 0
    for down, right in set(product((-1, 0, 1), repeat=2)) - {(0, 0)}:
        run = []
        row, column = (square >> 3) + down, (square & 7) + right
        while 0 <= row < 8 and 0 <= column < 8 and has(filled, 8 * row + column):
            run.append(1 << 8 * row + column)
            row, column = row + down, column + right
        discs |= sum(run[:-1])
    return discs
