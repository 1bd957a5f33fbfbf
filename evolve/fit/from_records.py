"""Fitting to games from a file, in place of self-play."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from evolve.fit.learner import Learner
from evolve.fit.regression import MOST_POSITIONS, ROUNDS, regress
from evolve.fit.samples import PAIRS_PER_ROUND, Games, Samples, replay
from evolve.play.selfplay import MARKED_PLIES
from evolve.seeds import stream
from evolve.weight_space import WeightSpace
from features.weights import Weights
from games.records import read_games
from plytune_base.errors import InputError
from search.engine import Engine

SHARES = 5  # of each pass, each learnt with a smaller step than the last


def read_decided_games(engine: Engine, path: Path, notes: list[str]) -> Games:
    """A file's games that have moves and a result. What was left out goes to `notes`."""
    records, skipped = read_games(engine.game, path)
    decided = [each for each in records if each.moves and each.result is not None]
    if not decided:
        raise InputError(f"{path} holds no game with both moves and a result to learn from.")
    notes += skipped
    if unusable := len(records) - len(decided):
        notes.append(f"{path}: left out {unusable:,} of {len(records):,}, for no moves or result.")
    lengths = np.minimum([len(each.moves) for each in decided], MARKED_PLIES)
    moves = np.zeros((len(decided), lengths.max()), np.int64)
    for row, record, length in zip(moves, decided, lengths, strict=True):
        row[:length] = record.moves[:length]
    starts = engine.pack(each.start for each in decided)
    results = np.array([each.result for each in decided], float)
    return Games(starts, moves, np.zeros(moves.shape, np.uint8), lengths, results)


def fit_to_games(
    engine: Engine, features: Sequence[str], phases: int, games: Games, seed: int
) -> Iterator[Weights]:
    """Yield one regression or, with patterns, the weights after each of ROUNDS shuffled passes."""
    random, count = stream(seed, "records"), len(games.starts)
    if not engine.library.patterns_among(features):
        space, parts = WeightSpace(engine, features, phases), []
        for share in np.array_split(np.arange(count), count // (2 * PAIRS_PER_ROUND) + 1):
            most = ROUNDS * MOST_POSITIONS * len(share) // count
            parts.append(replay(engine, games.chosen(share)).thinned(most, random))
        yield space.weights(regress(space, Samples.joined(parts)))
        return
    learner = Learner(engine, features, phases)
    for round_number in range(ROUNDS):
        for number, share in enumerate(np.array_split(random.permutation(count), SHARES)):
            learner.learn(games.chosen(share), (round_number + number / SHARES) / ROUNDS)
        yield learner.weights()
