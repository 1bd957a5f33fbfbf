"""Which move to try next. A queue holds each untried move as its priority above its index."""

from games.rules import MAX_MOVES, IntBuffer, Move, Position, urgency
from search.kernels.structs import MOVE_KEY_MASK, ThreadData

URGENCY_SHIFT = 46  # above any reading of `thread.clock`
TOP_PRIORITY = 2**63 // MAX_MOVES - 1


def queued(priority: int, index: int) -> int:
    return priority * MAX_MOVES + index


def as_priority(score: int) -> int:
    return max(1 - TOP_PRIORITY, min(score, TOP_PRIORITY - 1))


def pop_best(queue: IntBuffer, length: int) -> int:
    """Remove the entry of highest priority, and return its move's index."""
    best = queue[length - 1]
    for place in range(length - 1):
        queue[place], best = min(queue[place], best), max(queue[place], best)
    return best & MAX_MOVES - 1


def reputation(thread: ThreadData, position: Position, move: Move) -> int:
    """The game's own guess, and among equals, how lately the move proved best anywhere."""
    last_best = thread.last_best[position.side, move & MOVE_KEY_MASK]
    return int((urgency(position, move) << URGENCY_SHIFT) + last_best)


def note_best(thread: ThreadData, position: Position, ply: int, move: Move) -> None:
    thread.clock += 1
    thread.last_best[position.side, move & MOVE_KEY_MASK] = thread.clock
    thread.killers[ply] = move


def forget_game(thread: ThreadData) -> None:
    """Drop all that earlier searches have learnt, so that no game depends on the one before."""
    thread.last_best[:] = 0
    thread.killers[:] = 0
    thread.oldest_stamp = thread.stamp + 1
