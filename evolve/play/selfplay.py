"""Kernels that play whole games, so that a batch never comes back to Python between moves."""

from typing import NamedTuple

import numpy as np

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
from search.engine import IntArray
from search.kernels.deepening import search
from search.kernels.ordering import forget_game
from search.kernels.scores import INFINITY
from search.kernels.structs import FIRST, RANDOM, SELECTIVE, PackedPlayer, ThreadData
from search.solve.tablebase import ending_score, is_covered

RANDOM_RANGE = 2**31 - 1  # Park and Miller's generator; a seed is above 0 and below this

# The columns of a game's outcome. Points are in halves, and like nodes are the tested player's.
HALF_POINTS, PLIES, NODES, OPPONENT_NODES = range(4)
UNSEARCHED, MARKED_PLIES = 4, 128  # from here a bit a ply, set if its move was random or forced
OUTCOME_COLUMNS = UNSEARCHED + MARKED_PLIES // 64


class Variety(NamedTuple):
    """How games depart from the players' best."""

    epsilon: float = 0.0  # the chance that any one move is random
    random_plies: int = 0  # that begin each game, so that the two of a pair differ
    last_ply: int = -1  # at which a game is given up as drawn, if any


def random_below(thread: ThreadData, bound: int) -> int:
    thread.random_state = thread.random_state * 48271 % RANDOM_RANGE
    return int(thread.random_state * bound // RANDOM_RANGE)


def random_move(thread: ThreadData, position: Position) -> int:
    moves = thread.moves[0]
    return int(moves[random_below(thread, generate_moves(position, moves))])


def choose_move(
    thread: ThreadData, player: PackedPlayer, position: Position, epsilon: float
) -> int:
    if player.policy == RANDOM or random_below(thread, RANDOM_RANGE) < epsilon * RANDOM_RANGE:
        return random_move(thread, position)
    if generate_moves(position, thread.moves[0]) == 1 or player.policy == FIRST:
        return int(thread.moves[0, 0])
    search(thread, player, position)
    return int(thread.best_move)


def play_game(
    thread: ThreadData,
    opponent_thread: ThreadData,
    tested: PackedPlayer,
    opponent: PackedPlayer,
    position: Position,
    tested_side: int,
    variety: Variety,
    outcome: IntBuffer,
    transcript: IntArray,
    scores: IntBuffer,
) -> None:
    """Play to the end, and record as many moves, with their scores, as `transcript` has room for.

    Exact players share one thread. A selective one keeps its table, so it needs its own.
    """
    forget_game(thread)
    if SELECTIVE:
        forget_game(opponent_thread)
    ply = margin = 0
    while not (is_over(position) or is_drawn(position, thread.history, ply) or thread.cancelled):
        if SELECTIVE:
            is_drawn(position, opponent_thread.history, ply)
        if thread.adjudicates and is_covered(thread, position):
            margin = ending_score(thread, position, 0)
            break
        if ply == variety.last_ply:
            break
        tested_moves = position.side == tested_side
        own = opponent_thread if SELECTIVE and not tested_moves else thread
        own.game_ply, own.nodes, own.random_state = ply, 0, thread.random_state
        chance = 1.0 if ply < variety.random_plies else variety.epsilon
        move = choose_move(own, tested if tested_moves else opponent, position, chance)
        thread.random_state = own.random_state
        outcome[NODES if tested_moves else OPPONENT_NODES] += own.nodes
        if own.nodes == 0 and ply < MARKED_PLIES:
            outcome[UNSEARCHED + ply // 64] |= int(np.int64(1) << ply % 64)
        if ply < len(transcript):
            transcript[ply], scores[ply] = move, own.best_score
        position = play(position, move)
        ply += 1
    margin = final_margin(position) if is_over(position) else margin
    tested_margin = margin if position.side == tested_side else -margin
    outcome[HALF_POINTS] = 1 + (tested_margin > 0) - (tested_margin < 0)
    outcome[PLIES] = ply


def play_pairs(
    thread: ThreadData,
    opponent_thread: ThreadData,
    tested: PackedPlayer,
    opponent: PackedPlayer,
    openings: IntArray,
    seeds: IntArray,
    variety: Variety,
    outcomes: IntArray,
    transcripts: IntArray,
    scores: IntArray,
) -> None:
    """Play each opening twice, the tested player taking each side in turn."""
    for pair in range(len(openings)):
        for side in range(2):
            thread.random_state = seeds[pair, side]
            play_game(
                thread,
                opponent_thread,
                tested,
                opponent,
                load_position(openings[pair]),
                side,
                variety,
                outcomes[pair, side],
                transcripts[pair, side],
                scores[pair, side],
            )


def play_randomly(thread: ThreadData, rows: IntArray, plies: IntBuffer, seeds: IntBuffer) -> None:
    """Advance each position by its number of random moves, or to the end of its game."""
    for index in range(len(rows)):
        thread.random_state = seeds[index]
        position = load_position(rows[index])
        for _ in range(plies[index]):
            if not is_over(position):
                position = play(position, random_move(thread, position))
        store_position(position, rows[index])


def search_each(
    thread: ThreadData, player: PackedPlayer, rows: IntArray, scores: IntBuffer
) -> None:
    """Score each position. One that is over scores as a loss, whoever won."""
    for index in range(len(rows)):
        position, scores[index] = load_position(rows[index]), -INFINITY
        if not (is_over(position) or thread.cancelled):
            search(thread, player, position)
            scores[index] = thread.best_score
