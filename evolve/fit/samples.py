"""Positions from finished games, each labelled with how its game ended."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from evolve.play.arena import Arena, Pairing, Played
from evolve.play.selfplay import PLIES, UNSEARCHED
from evolve.stats.elo import FloatArray
from games.rules import IntBuffer, is_unsettled, play
from search.compile.primitives import load_position, store_position
from search.engine import Engine, IntArray
from search.player import Player

RECORDED_PLIES = 90  # a longer game is kings shuffling
PAIRS_PER_ROUND = 1000  # played and thinned at a time, which bounds the memory


@dataclass(frozen=True)
class Samples:
    rows: IntArray
    scores: FloatArray  # that the side to move went on to make: 0, ½ or 1

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        rows = np.concatenate([part.rows for part in parts])
        return cls(rows, np.concatenate([part.scores for part in parts]))

    def thinned(self, most: int, random: np.random.Generator) -> Self:
        kept = np.sort(random.permutation(len(self.rows))[:most])
        return type(self)(self.rows[kept], self.scores[kept])


@dataclass(frozen=True)
class Games:
    """Games as arrays with a row each."""

    starts: IntArray
    moves: IntArray
    unsearched: NDArray[np.uint8]  # whether each move was random or forced
    lengths: IntArray  # of what `moves` holds
    first_scores: FloatArray  # the first player's results

    @classmethod
    def of(cls, openings: IntArray, played: Played) -> Self:
        outcomes, moves = np.concatenate(played.outcomes), np.concatenate(played.transcripts)
        marks = outcomes[:, UNSEARCHED:].astype("<i8").view(np.uint8)
        return cls(
            openings.repeat(2, axis=0),
            moves,
            np.unpackbits(marks, axis=1, bitorder="little"),
            np.minimum(outcomes[:, PLIES], moves.shape[1]),
            np.abs(played.half_points - [0, 2]).ravel() / 2,
        )

    @property
    def searched(self) -> FloatArray:
        """At each ply, the mover's log-odds by its search, or NaN if they are not known."""
        return np.full(self.moves.shape, np.nan)

    @property
    def games(self) -> int:
        return len(self.starts)

    @property
    def digest(self) -> str:
        data = b"".join(array.tobytes() for array in vars(self).values())
        return hashlib.sha256(data).hexdigest()[:12]

    def by_results(self) -> Self:
        """The same, for labels that carry a game's end back even across random moves."""
        return replace(self, unsearched=np.zeros_like(self.unsearched))

    def chosen(self, numbers: IntArray) -> Self:
        return type(self)(*(array[numbers] for array in vars(self).values()))


@dataclass(frozen=True)
class SearchedGames(Games):
    log_odds: FloatArray

    @property
    def searched(self) -> FloatArray:
        return self.log_odds


def replay(engine: Engine, played: Games) -> Samples:
    """The positions that a search could evaluate. If searches scored them, those are the labels."""
    starts, moves, lengths = played.starts, played.moves, played.lengths
    rows = np.empty((lengths.sum(), starts.shape[1]), np.int64)
    places, sides = np.empty((2, len(rows)), np.int64)
    total = engine.call(_replay, starts, moves, lengths, rows, places, sides)
    rows, (games, plies) = rows[:total], np.divmod(places[:total], moves.shape[1])
    if isinstance(played, SearchedGames):
        log_odds = played.log_odds[games, plies]
        return Samples(rows[~np.isnan(log_odds)], expit(log_odds[~np.isnan(log_odds)]))
    scores = played.first_scores[games]
    return Samples(rows, np.where(sides[:total] == 0, scores, 1 - scores))


def self_play_samples(
    arena: Arena,
    player: Player,
    openings: IntArray,
    epsilon: float,
    most: int,
    random: np.random.Generator,
) -> Samples:
    """About `most` positions at the most, from two games on each opening."""
    parts = []
    for first in range(0, len(openings), PAIRS_PER_ROUND):
        share = openings[first : first + PAIRS_PER_ROUND]
        pairing = Pairing(
            player, player, share, int(random.integers(2**32)), epsilon, RECORDED_PLIES
        )
        [played] = arena.play([pairing])
        samples = replay(arena.engine, Games.of(share, played))
        parts.append(samples.thinned(most * len(share) // len(openings), random))
    return Samples.joined(parts)


def _replay(
    starts: IntArray,
    moves: IntArray,
    lengths: IntBuffer,
    rows: IntArray,
    places: IntBuffer,
    sides: IntBuffer,
) -> int:
    total = 0
    for game in range(len(starts)):
        position = load_position(starts[game])
        for ply in range(lengths[game]):
            if not is_unsettled(position):
                store_position(position, rows[total])
                places[total] = game * moves.shape[1] + ply
                sides[total] = position.side
                total += 1
            position = play(position, moves[game, ply])
    return total
