"""Fitting to games from a file, or to a data set, in place of self-play."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from evolve.fit.data_set import DataSet
from evolve.fit.labels import label_on
from evolve.fit.learner import Learner
from evolve.fit.regression import MOST_POSITIONS, ROUNDS, regress
from evolve.fit.samples import PAIRS_PER_ROUND, Games, Samples, replay
from evolve.play.arena import Arena
from evolve.play.selfplay import MARKED_PLIES
from evolve.seeds import stream
from evolve.weight_space import WeightSpace
from features.weights import Weights
from games.records import read_games
from plytune_base.errors import InputError
from search.engine import Engine


def read_records(engine: Engine, path: Path, notes: list[str]) -> Games | DataSet:
    if not path.is_dir():
        return read_decided_games(engine, path, notes)
    if not len(data := DataSet(engine, path)):
        raise InputError(f"{path} holds no positions. `fit --data {path}` adds some.")
    return data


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


def fit_to_records(
    arena: Arena,
    features: Sequence[str],
    phases: int,
    records: Games | DataSet,
    seed: int,
    notes: list[str],
) -> Weights:
    engine, random = arena.engine, stream(seed, "records")
    if not engine.library.patterns_among(features):
        space = WeightSpace(engine, features, phases)
        parts = [
            samples.thinned(round(ROUNDS * MOST_POSITIONS * share), random)
            for samples, share in _samples(engine, records)
        ]
        return space.weights(regress(space, Samples.joined(parts)))
    learner = Learner(engine, features, phases, arena.jobs)
    if isinstance(records, DataSet):
        learner.fit(records)
    else:
        learner.fit(label_on(arena.jobs, engine, records))
    if learner.loss.positions:
        notes.append(f"The held-out loss is {learner.loss.mean:.5f}.")
    return learner.weights()


def _samples(engine: Engine, records: Games | DataSet) -> Iterator[tuple[Samples, float]]:
    """The positions with their games' results, a part at a time, each with its share of them."""
    if isinstance(records, DataSet):
        for block in map(records.read, records.blocks):
            known = block.chosen(~np.isnan(block.results))
            results = (np.sign(known.results.astype(float) - 0.5) + 1) / 2
            yield Samples(known.rows, results), len(block.rows) / len(records)
        return
    count = len(records.starts)
    for share in np.array_split(np.arange(count), count // (2 * PAIRS_PER_ROUND) + 1):
        yield replay(engine, records.chosen(share)), len(share) / count
