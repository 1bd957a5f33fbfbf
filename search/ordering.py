"""Which move to try next. A queue holds each untried move as its priority above its index."""

from games.rules import MAX_MOVES, IntBuffer, Move, Position, urgency
from search.structs import MOVE_KEY_MASK, Scratch

URGENCY_SHIFT = 48  # above any reading of `scratch.clock`
TOP_PRIORITY = 2**63 // MAX_MOVES - 1


def queued(priority: int, index: int) -> int:
    return priority * MAX_MOVES + index


def pop_best(queue: IntBuffer, length: int) -> int:
    """Remove the entry of highest priority, and return its move's index."""
    best = queue[length - 1]
    for place in range(length - 1):
        queue[place], best = min(queue[place], best), max(queue[place], best)
    return best & MAX_MOVES - 1


def reputation(scratch: Scratch, position: Position, move: Move) -> int:
    """The game's own guess, and among equals, how lately the move proved best anywhere."""
    last_best = scratch.last_best[position.side, move & MOVE_KEY_MASK]
    return int((urgency(position, move) << URGENCY_SHIFT) + last_best)


def note_best(scratch: Scratch, position: Position, ply: int, move: Move) -> None:
    scratch.clock += 1
    scratch.last_best[position.side, move & MOVE_KEY_MASK] = scratch.clock
    scratch.killers[ply] = move


def forget_game(scratch: Scratch) -> None:
    """Drop all that earlier searches have learnt, so that no game depends on the one before."""
    scratch.last_best[:] = 0
    scratch.killers[:] = 0
    scratch.oldest_stamp = scratch.stamp + 1
