"""The positions of finished games, each labelled with what it is worth to its mover.

A game is labelled from its end. The solver scores its last positions exactly. Before those, a label
blends the position's own search with the label of the next one, as the target of TD(λ) does.
"""

import hashlib
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import joblib
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from evolve.fit.samples import Games
from features.evaluator import MAX_EVALUATION
from games.bitboard import lowest_square, without_lowest
from games.geometry import Geometry
from games.rules import (
    MAX_MOVES,
    IntBuffer,
    final_margin,
    generate_moves,
    is_over,
    is_unsettled,
    largest_margin,
    pieces,
    play,
    progress,
)
from games.wide import words_of
from search.compile.primitives import load_position, store_position
from search.engine import Engine, IntArray, new_thread_data
from search.kernels.limits import set_limits
from search.kernels.scores import KNOWN_WIN
from search.kernels.structs import MAX_PLY, UNLIMITED, PackedPlayer, ThreadData
from search.kernels.transposition import table_mask
from search.player import Player
from search.solve.endgame import prove

SURE = 20.0  # log-odds
HELD_OUT_ONE_IN = 32  # games
GAMES_A_TASK = 1000
UNKNOWN = 2**40  # in place of a margin
CHANCE = np.float16
WORD, LARGEST_KEY = 2**64 - 1, 2**63 - 1

STAGE, SIDE, HAS_CHOICE, IS_UNSETTLED, KEY = FACTS = range(5)

Chances = NDArray[Any]  # or their log-odds


class Positions(NamedTuple):
    """Arrays with a row each. Chances are the mover's, and NaN where they are not known."""

    rows: IntArray
    keys: IntArray  # alike for boards that look alike to their movers, turned or reflected
    stages: NDArray[np.uint8]
    scores: Chances  # by the search or the solver
    results: Chances
    labels: Chances
    is_held_out: NDArray[np.bool_]

    def chosen(self, numbers: NDArray[Any] | slice) -> "Positions":
        return Positions._make(array[numbers] for array in self)

    def distinct(self) -> "Positions":
        """In the order of their keys, which shuffles them."""
        return self.chosen(np.unique(self.keys, return_index=True)[1])

    @staticmethod
    def joined(parts: Iterable["Positions"]) -> "Positions":
        return Positions(*map(np.concatenate, zip(*parts, strict=True)))


def margin_log_odds(engine: Engine, margins: IntArray) -> Chances:
    """A win is a sure thing, unless the game's evaluators are fitted to its margin."""
    unit = engine.library.margin_unit
    return margins / unit if unit else SURE * np.sign(margins)


def score_log_odds(engine: Engine, scores: IntArray, log_odds_a_point: float) -> Chances:
    """Of a search's scores, among which are those of finished games."""
    margins = np.sign(scores) * np.maximum((abs(scores) - MAX_EVALUATION) // MAX_PLY, 1)
    evaluations = (scores * log_odds_a_point).clip(-SURE, SURE)
    return np.where(abs(scores) < KNOWN_WIN, evaluations, margin_log_odds(engine, margins))


def label_on(jobs: int, engine: Engine, games: Games, *settings: Any) -> Positions:
    """As `label`, on so many cores, and with no position twice."""
    count, work = len(games.starts), joblib.delayed(label)
    shares = np.array_split(np.arange(count), count // GAMES_A_TASK + 1)
    parallel = joblib.Parallel(1 if engine.runs_as_python else min(jobs, len(shares)), "threading")
    parts = parallel(work(engine, games.chosen(each), *settings) for each in shares)
    return Positions.joined(parts).distinct()


def label(engine: Engine, games: Games, carried: float = 0, solver_nodes: int = 0) -> Positions:
    """Those that a search could evaluate. `carried` is λ, the next label's share."""
    count, plies = len(games.starts), max(games.lengths.max(initial=0), 1)
    rows = np.zeros((count, plies, games.starts.shape[1]), np.int64)
    facts, margins = np.zeros((count, plies, len(FACTS)), np.int64), np.full(count, UNKNOWN)
    played = (games.starts, games.moves, games.lengths)
    zobrist = _zobrist(engine.game.geometry, len(engine.game.pieces(engine.game.start())))
    engine.call(_retrace, *played, zobrist, np.empty(MAX_MOVES, np.int64), rows, facts, margins)
    stages, sides, has_choice, is_unsettled, keys = facts.transpose(2, 0, 1)

    exact = np.full((count, plies), UNKNOWN)
    if solver_nodes:
        thread, guide = new_thread_data(), engine.pack_player(Player("nobody"))
        thread["stamp"] = thread["oldest_stamp"] = 1
        thread["table_mask"] = table_mask(4 * solver_nodes)
        engine.call(_solve_backwards, thread, guide, rows, games.lengths, solver_nodes, exact)
    is_played = np.arange(plies) < games.lengths[:, None]
    searched = np.where(is_played, games.searched[:, :plies], np.nan)
    scores = expit(np.where(exact == UNKNOWN, searched, margin_log_odds(engine, exact)))
    ends = np.where(margins == UNKNOWN, games.first_scores, expit(margin_log_odds(engine, margins)))

    def turned(chances: Chances) -> Chances:  # from the mover's to the first player's, or back
        return np.where(sides, 1 - chances, chances)

    is_random = (games.unsearched[:, :plies] & has_choice).astype(bool)
    labels = turned(_blended(turned(scores), ends, is_random | (exact != UNKNOWN), carried))
    # Whole games are held out, or their neighbours would give the answers away.
    numbers = np.arange(count).repeat(plies).reshape(count, plies)
    is_held_out = numbers % HELD_OUT_ONE_IN == HELD_OUT_ONE_IN // 2
    kept = is_played & (is_unsettled == 0) & ~np.isnan(labels)
    chances = (each[kept].astype(CHANCE) for each in (scores, turned(ends[:, None]), labels))
    found = (rows[kept], keys[kept], stages[kept].astype(np.uint8), *chances, is_held_out[kept])
    return Positions(*found)


def _blended(
    scores: Chances, ends: Chances, stands_alone: NDArray[np.bool_], carried: float
) -> Chances:
    """What follows a random move says nothing of the position before it, and is not blended in."""
    labels, later = np.empty_like(scores), ends
    for ply in reversed(range(scores.shape[1])):
        own = scores[:, ply]
        blend = np.where(np.isnan(own), later, carried * later + (1 - carried) * own)
        later = labels[:, ply] = np.where(stands_alone[:, ply] | np.isnan(later), own, blend)
    return labels


@cache
def _zobrist(geometry: Geometry, sets: int) -> IntArray:
    """A random number by side, symmetry, word of `words_of(pieces)` and bit.

    Data sets store the keys, so the numbers come from a hash, which no version of numpy changes.
    """
    noise = hashlib.shake_128(b"plytune").digest(8 * sets * len(geometry.identity))
    first = np.frombuffer(noise, "<i8").reshape(sets, -1) & LARGEST_KEY
    numbers = np.stack([first, first[:, geometry.second_view]])
    images = numbers[:, :, geometry.symmetries].reshape(2, sets, -1, geometry.words, 64)
    return images.transpose(0, 2, 3, 1, 4).reshape(2, len(geometry.symmetries), -1, 64).copy()


def _key(board: Any, zobrist: IntArray, side: int) -> int:
    """The least of the hashes of the board's images."""
    least = LARGEST_KEY
    for symmetry in range(zobrist.shape[1]):
        key = 0
        for word in range(len(board)):
            squares = board[word] & WORD
            while squares:
                key ^= zobrist[side, symmetry, word, lowest_square(squares)]
                squares = without_lowest(squares)
        least = min(least, key)
    return least


def _retrace(
    starts: IntArray,
    moves: IntArray,
    lengths: IntBuffer,
    zobrist: IntArray,
    legal_moves: IntBuffer,
    rows: IntArray,
    facts: IntArray,
    margins: IntBuffer,
) -> None:
    """A game that is over by the rules gets the first player's margin."""
    for game in range(len(starts)):
        position = load_position(starts[game])
        for ply in range(lengths[game]):
            store_position(position, rows[game, ply])
            facts[game, ply, STAGE], facts[game, ply, SIDE] = progress(position), position.side
            facts[game, ply, HAS_CHOICE] = generate_moves(position, legal_moves) > 1
            facts[game, ply, IS_UNSETTLED] = is_unsettled(position)
            facts[game, ply, KEY] = _key(words_of(pieces(position)), zobrist, position.side)
            position = play(position, moves[game, ply])
        if is_over(position):
            margins[game] = final_margin(position) * (1 - 2 * position.side)


def _solve_backwards(
    thread: ThreadData,
    guide: PackedPlayer,
    rows: IntArray,
    lengths: IntBuffer,
    node_limit: int,
    margins: IntArray,
) -> None:
    """Each game's positions from its last, until one takes too many nodes."""
    for game in range(len(rows)):
        margin = 0
        for ply in range(lengths[game] - 1, -1, -1):
            position = load_position(rows[game, ply])
            thread.nodes = 0
            set_limits(thread, node_limit, UNLIMITED)
            high = largest_margin(position)
            low, margin = -high, -margin  # the next position's is the best guess
            while low < high and not thread.exhausted:
                target = max(low + 1, min(margin, high))
                margin = prove(thread, guide, position, 0, target)
                low, high = (margin, high) if margin >= target else (low, margin)
            if thread.exhausted:
                break
            margins[game, ply] = margin = low
            if 3 * thread.nodes > node_limit:  # the one before would hardly fit
                break
