"""Which move to try next. A queue holds each untried move as its priority above its index."""

from games.rules import MAX_MOVES, IntBuffer, Move, Position, urgency
from search.kernels.structs import (
    MOST_BLAMED,
    MOVE_KEY_MASK,
    MOVE_MERITS,
    REPLY_MASK,
    SELECTIVE,
    ThreadData,
)

URGENCY_SHIFT = 46  # above any reading of `thread.clock`
TOP_PRIORITY = 2**63 // MAX_MOVES - 1
MERIT_BITS = 14  # a merit stays within so many, since it fades as it grows
CREDIT, MOST_CREDIT = 16, 2000  # for a best move, times the square of the depth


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


def merit_places(thread: ThreadData, position: Position, ply: int, move: Move) -> tuple[int, int]:
    """Where a move's merit is kept, and its merit as a reply to the move before."""
    key, before = move & MOVE_KEY_MASK, int(thread.line[ply] & MOVE_KEY_MASK)
    return 2 * key + position.side, MOVE_MERITS + (40503 * before + 17 * key & REPLY_MASK)


def merit(thread: ThreadData, position: Position, ply: int, move: Move) -> int:
    """The game's own guess, together with how often the move has proved best and not failed."""
    alone, as_reply = merit_places(thread, position, ply, move)
    learnt = int(thread.merits[alone]) + int(thread.merits[as_reply])
    return (urgency(position, move) << MERIT_BITS) + learnt


def note_tried(thread: ThreadData, ply: int, number: int, move: Move) -> None:
    thread.line[ply + 1] = thread.tried[ply, min(number, MOST_BLAMED) - 1] = move


def share_credit(thread: ThreadData, position: Position, depth: int, ply: int, best: Move) -> None:
    """Raise the best move's merits, and lower those of the moves that were tried before it."""
    credit = min(CREDIT * depth * depth, MOST_CREDIT)
    for number in range(MOST_BLAMED):
        move = int(thread.tried[ply, number])
        for place in merit_places(thread, position, ply, move):
            old = int(thread.merits[place])
            change = credit if move == best else -credit
            thread.merits[place] = old + change - (old * credit >> MERIT_BITS)
        if move == best:
            break


def forget_game(thread: ThreadData) -> None:
    """Drop all that earlier searches have learnt, so that no game depends on the one before."""
    thread.last_best[:] = 0
    thread.killers[:] = 0
    if SELECTIVE:
        thread.merits[:] = 0
    thread.oldest_stamp = thread.stamp + 1
