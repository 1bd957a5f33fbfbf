"""Kernels that play whole games, so that a batch never comes back to Python between moves."""

from games.rules import (
    IntBuffer,
    Position,
    final_margin,
    generate_moves,
    is_drawn,
    is_over,
    play,
)
from search.compile.primitives import load_position, store_position
from search.deepening import search
from search.engine import IntArray
from search.ordering import forget_game
from search.structs import FIRST, RANDOM, Mover, Scratch

RANDOM_RANGE = 2**31 - 1  # Park and Miller's generator; a seed is above 0 and below this

# The columns of a game's outcome. Points are in halves, and like nodes are the tested player's.
HALF_POINTS, PLIES, NODES, OPPONENT_NODES = range(4)
UNSEARCHED, MARKED_PLIES = 4, 128  # from here a bit a ply, set if its move was random or forced
OUTCOME_COLUMNS = UNSEARCHED + MARKED_PLIES // 64


def random_below(scratch: Scratch, bound: int) -> int:
    scratch.random_state = scratch.random_state * 48271 % RANDOM_RANGE
    return int(scratch.random_state * bound // RANDOM_RANGE)


def random_move(scratch: Scratch, position: Position) -> int:
    moves = scratch.moves[0]
    return int(moves[random_below(scratch, generate_moves(position, moves))])


def choose_move(scratch: Scratch, mover: Mover, position: Position, epsilon: float) -> int:
    if mover.policy == RANDOM or random_below(scratch, RANDOM_RANGE) < epsilon * RANDOM_RANGE:
        return random_move(scratch, position)
    if generate_moves(position, scratch.moves[0]) == 1 or mover.policy == FIRST:
        return int(scratch.moves[0, 0])
    search(scratch, mover, position)
    return int(scratch.best_move)


def play_game(
    scratch: Scratch,
    tested: Mover,
    opponent: Mover,
    position: Position,
    tested_side: int,
    epsilon: float,
    outcome: IntBuffer,
    transcript: IntArray,
) -> None:
    """Play to the end, and record as many of the moves as `transcript` has room for."""
    forget_game(scratch)
    ply = 0
    while not (is_over(position) or is_drawn(position, scratch.history, ply) or scratch.cancelled):
        scratch.game_ply, scratch.nodes = ply, 0
        tested_moves = position.side == tested_side
        move = choose_move(scratch, tested if tested_moves else opponent, position, epsilon)
        outcome[NODES if tested_moves else OPPONENT_NODES] += scratch.nodes
        if scratch.nodes == 0 and ply < MARKED_PLIES:
            outcome[UNSEARCHED + ply // 64] |= 1 << ply % 64
        if ply < len(transcript):
            transcript[ply] = move
        position = play(position, move)
        ply += 1
    margin = final_margin(position) if is_over(position) else 0
    tested_margin = margin if position.side == tested_side else -margin
    outcome[HALF_POINTS] = 1 + (tested_margin > 0) - (tested_margin < 0)
    outcome[PLIES] = ply


def play_pairs(
    scratch: Scratch,
    tested: Mover,
    opponent: Mover,
    openings: IntArray,
    seeds: IntArray,
    epsilon: float,
    outcomes: IntArray,
    transcripts: IntArray,
) -> None:
    """Play each opening twice, the tested player taking each side in turn."""
    for pair in range(len(openings)):
        for side in range(2):
            scratch.random_state = seeds[pair, side]
            position, outcome = load_position(openings[pair]), outcomes[pair, side]
            play_game(
                scratch, tested, opponent, position, side, epsilon, outcome, transcripts[pair, side]
            )


def play_randomly(scratch: Scratch, rows: IntArray, plies: IntBuffer, seeds: IntBuffer) -> None:
    """Advance each position by its number of random moves, or to the end of its game."""
    for index in range(len(rows)):
        scratch.random_state = seeds[index]
        position = load_position(rows[index])
        for _ in range(plies[index]):
            if not is_over(position):
                position = play(position, random_move(scratch, position))
        store_position(position, rows[index])


def screen_openings(
    scratch: Scratch, judge: Mover, rows: IntArray, margin: int, playable: IntBuffer
) -> None:
    """Mark the positions that are not over, and that a search scores within `margin` of level."""
    for index in range(len(rows)):
        position = load_position(rows[index])
        if not is_over(position):
            search(scratch, judge, position)
            playable[index] = abs(scratch.best_score) <= margin
