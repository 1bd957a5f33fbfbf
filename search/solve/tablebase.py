"""Perfect play with few pieces left, worked out backwards from the ends of games.

Each position has one byte. It is 0 for a draw, and otherwise above 0 if the mover wins and below if
it loses. Its size, less one, is the distance: the plies that best play takes to reach the end or a
move that cannot be undone. That is what the draw rule counts, so a win that would be too slow for
the rule is known as a draw.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from features.evaluator import MAX_EVALUATION
from games.game import Game
from games.rules import (
    MAX_MOVES,
    NO_ENDING,
    IntBuffer,
    Position,
    ending_at,
    ending_index,
    ending_stage,
    generate_idle_moves,
    generate_moves,
    idle_limit,
    idle_plies,
    is_over,
    play,
    swap_sides,
)
from plytune_base.cache import cache_folder, keep_in_cache
from plytune_base.errors import InputError
from plytune_base.writing import read_sealed
from search.compile.linker import out_of_line
from search.compile.primitives import byte_at
from search.kernels.structs import MAX_PLY, ThreadData

Values = NDArray[np.int8]

LAYOUT_VERSION = 1  # changes with the bytes' meaning or order
DRAW = 0
LONGEST = 127  # that a byte holds


def is_covered(thread: ThreadData, position: Position) -> bool:
    return bool(thread.tablebase) and ending_index(position) != NO_ENDING


@out_of_line
def ending_score(thread: ThreadData, position: Position, ply: int) -> int:
    """Of a covered position. The winner's rises with every best move, so it cannot circle."""
    value = byte_at(thread.tablebase + ending_index(position))
    distance = abs(value) - 1
    if value == DRAW or idle_plies(position) + distance > idle_limit(position):
        return 0
    score = MAX_EVALUATION - MAX_PLY - (LONGEST + 1) * ending_stage(position) - distance - ply
    return score if value > 0 else -score


def check_tablebase(game: Game) -> None:
    if not game.endings:
        raise InputError(f"{game.name} has no tablebase to --adjudicate by. Only checkers has.")


def load_tablebase(game: Game, call: Callable[..., Any]) -> Values:
    """From the cache, or built if it is missing or damaged there. `call` runs a kernel."""
    path = cache_folder() / f"{game.name}-{game.rules_version}-endings-{LAYOUT_VERSION}.bin"
    if saved := read_sealed(path):
        return np.frombuffer(saved, np.int8)
    values = build_tablebase(call, game.endings)
    keep_in_cache(path, values.tobytes())
    return values


def build_tablebase(call: Callable[..., Any], size: int) -> Values:
    """Stage by stage from the lowest, since no move leads to a higher one."""
    values, stages = np.zeros(size, np.int8), np.zeros(size, np.int8)
    scratch = np.zeros((2, MAX_MOVES), np.int64)
    call(_find_stages, stages)
    for stage in range(stages.max() + 1):
        indices = np.flatnonzero(stages == stage)
        call(_solve_stage, values, indices, np.empty_like(indices), *scratch)
    return values


def _find_stages(stages: Values) -> None:
    for index in range(len(stages)):
        stages[index] = ending_stage(ending_at(index))


@out_of_line
def _backed_up(values: Values, position: Position, moves: IntBuffer) -> int:
    """A position's value by those after it, where any that is not known yet passes for a draw."""
    soonest_win, latest_loss, can_draw = LONGEST, 0, False
    for index in range(generate_moves(position, moves)):
        child = play(position, moves[index])
        value = values[ending_index(child)]
        distance = abs(value) if idle_plies(child) else 1
        can_draw |= value == DRAW
        soonest_win = min(soonest_win, distance) if value < 0 else soonest_win
        latest_loss = max(latest_loss, distance)
    if soonest_win < LONGEST:
        return 1 + soonest_win
    return DRAW if can_draw else -1 - latest_loss


def _settles_at(distance: int, values: Values, position: Position, moves: IntBuffer) -> bool:
    """Enter a position's value, if it has none and its distance turns out to be this one."""
    index = ending_index(position)
    if values[index] != DRAW:
        return False
    value = _backed_up(values, position, moves)
    values[index] = value if abs(value) == 1 + distance else DRAW
    return bool(values[index])


def _solve_stage(
    values: Values, indices: Any, queue: IntBuffer, moves: IntBuffer, undoings: IntBuffer
) -> None:
    """Breadth first, so that each distance is the true one when it is found."""
    length = done = 0
    for index in indices:
        if is_over(ending_at(index)):
            values[index], queue[length] = -1, index
            length += 1
    for index in indices:
        if _settles_at(1, values, ending_at(index), moves):
            queue[length] = index
            length += 1
    while done < length:
        distance, waiting = abs(values[queue[done]]), swap_sides(ending_at(queue[done]))
        done += 1
        if distance <= idle_limit(waiting):
            for number in range(generate_idle_moves(waiting, undoings)):
                before = swap_sides(play(waiting, undoings[number]))
                if _settles_at(distance, values, before, moves):
                    queue[length] = ending_index(before)
                    length += 1
