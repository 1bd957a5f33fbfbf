"""Counting move sequences, the standard check of a move generator. Draw rules do not apply."""

from games.rules import IntBuffer, Position, generate_moves, play
from search.compile.primitives import load_position
from search.kernels.structs import ThreadData


def count_leaves(thread: ThreadData, position: Position, depth: int, finished_game: int) -> int:
    moves = thread.moves[depth]
    total = generate_moves(position, moves)
    if total == 0 or thread.cancelled:
        return finished_game
    if depth == 1:
        return total
    leaves = 0
    for index in range(total):
        leaves += count_leaves(thread, play(position, moves[index]), depth - 1, finished_game)
    return leaves


def perft(thread: ThreadData, row: IntBuffer, depth: int, finished_game: int) -> int:
    """The sequences of `depth` moves. A game that ends sooner counts as `finished_game`."""
    return count_leaves(thread, load_position(row), depth, finished_game) if depth else 1
