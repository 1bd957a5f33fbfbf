"""Learning pattern tables, and the scalar weights beside them, from games.

Games are played on every core with the tables fixed, and then learnt from in order on one. So the
result does not depend on the number of jobs, and memory does not grow with the number of games.
"""

import io
import json
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from evolve.fit.regression import ROUNDS, chance_of_random_move, pairs_per_round
from evolve.fit.samples import Games, SearchedGames
from evolve.fit.td_lambda import learn_from_games
from evolve.play.arena import Arena, Pairing, Played, RefereedGames
from evolve.play.openings import random_positions, sample_positions
from evolve.play.selfplay import MARKED_PLIES
from evolve.progress import Advance
from evolve.seeds import stream
from evolve.weight_space import as_written
from features.evaluator import Evaluator
from features.patterns.pattern import MAX_ENTRY
from features.weights import MAX_PHASES, Weights
from games.rules import MAX_MOVES, MAX_PROGRESS
from plytune_base.writing import read_sealed, write_sealed
from search.engine import Engine
from search.player import Limit, Player

POINTS = 256  # in a written table, for each unit of log-odds
FIRST_RATE, LAST_RATE = 1.0, 0.01  # shared among a position's lookups
LONG_TRAINING = 600_000  # games; beyond it, steps shrink with the square root of the budget
SCALAR_RATE = 0.1  # beside a table entry's: a scalar weight is nudged by every position
SPARRING_ONE_IN = 5  # games
STRIDE_FROM_A_START = 0.3  # of the usual step, which would shake good tables apart
EXPLORATION_FROM_A_START = 0.05
SURE = 20.0  # log-odds
FEWEST_BATCHES = 5  # in a round, if the next line allows
FEWEST_BATCH_PAIRS, MOST_BATCH_PAIRS = 100, 2000
FEWEST_LOOKUPS, MOST_LOOKUPS = 32, 256  # to share the rate among, and to have room for


def model_layout(columns: int) -> np.dtype[np.void]:
    """All that is learnt but the tables, and room to work. A last row is shared by the phases."""
    return np.dtype(
        [
            ("weights", np.float64, (MAX_PHASES + 1, columns)),
            ("rates", np.float64, (columns,)),  # 0 for a feature that is not in use
            ("tempo", np.float64, (MAX_PROGRESS + 1,)),  # the worth of having the move
            ("tempo_rate", np.float64),
            ("values", np.int64, (columns,)),
            ("found", np.int64, (MOST_LOOKUPS,)),
            ("moves", np.int64, (MAX_MOVES,)),
        ],
        align=True,
    )


class Learner:
    """An evaluator in the making. It starts from nothing, unless it is given a start."""

    def __init__(self, engine: Engine, features: Sequence[str], phases: int) -> None:
        self._engine, self._features, self._phases = engine, features, phases
        self._patterns = engine.library.patterns_among(features)
        ends = np.cumsum([1, *(each.length for each in self._patterns)])
        self._spans = dict(zip(self._patterns, map(slice, ends, ends[1:]), strict=True))
        self._entries = np.zeros((ends[-1], phases + 1), np.float32)
        numbers = [
            np.pad(np.array(each.numbers) + np.sign(each.numbers) * (span.start - 1), (1, 0))
            for each, span in self._spans.items()
        ]
        self._numbers = np.concatenate(numbers).astype(np.int32)

        self._model = np.zeros(1, model_layout(len(engine.columns)))[0]
        self._reader = engine.pack_player(Player("reader", self.weights()))
        scalars = [engine.columns[name] for name in features if name in engine.columns]
        squares = (engine.measure(sample_positions(engine))[0][:, scalars] ** 2.0).mean(axis=0)
        self._model["rates"][scalars] = SCALAR_RATE / np.maximum(squares, 1)
        # Tables that cannot tell whose turn it is need that allowed for; others learn it.
        self._model["tempo_rate"] = engine.library.ignores_turn
        self._lookups = max(int(self._reader["lookups"]), FEWEST_LOOKUPS)

    def start_from(self, start: Weights) -> None:
        """Take over those of its tables and weights that are for the learner's features."""
        middles = (100 * (phase + 0.5) / self._phases for phase in range(self._phases))
        for phase, source in enumerate(start.phases_at(middles)):
            for name, weight in start.in_phase(source).items():
                if name in self._features and name in self._engine.columns:
                    self._model["weights"][phase, self._engine.columns[name]] = weight / POINTS
            for pattern, span in self._spans.items():
                if tables := start.tables.get(pattern.name):
                    weight = start.in_phase(source)[pattern.name]
                    self._entries[span, phase] = np.array(tables[source]) * weight / POINTS

    def learn(self, games: Games, done: float, stride: float = 1.0, depth: int = 0) -> None:
        """The steps shrink as `done`, the share of the training that is behind, goes to 1."""
        rate = stride * (FIRST_RATE + done * (LAST_RATE - FIRST_RATE)) / self._lookups
        state = (self._model, self._reader, self._numbers, self._entries, rate)
        line = np.empty((games.moves.shape[1], games.starts.shape[1]), np.int64)
        played = (games.starts, games.moves, games.unsearched, games.lengths, games.first_scores)
        self._engine.call(learn_from_games, *state, *played, games.searched, depth, line)

    def weights(self) -> Weights:
        engine, scalars = self._engine, self._model["weights"]
        by_phase = POINTS * (scalars[: self._phases] + scalars[-1])
        rows = [
            [
                as_written(row[engine.columns[name]]) if name in engine.columns else 1.0
                for name in self._features
            ]
            for row in by_phase
        ]
        points = POINTS * (self._entries[:, :-1] + self._entries[:, -1:]).T
        entries = points.round().clip(-MAX_ENTRY, MAX_ENTRY).astype(int)
        tables = {each.name: entries[:, span].tolist() for each, span in self._spans.items()}
        return Weights.from_rows(engine.game, self._features, rows).with_tables(tables)

    def save(self, path: Path, random: np.random.Generator) -> None:
        """Keep all that the rest of the training depends on."""
        archive, state = io.BytesIO(), json.dumps(random.bit_generator.state)
        learnt = {field: self._model[field] for field in ("weights", "tempo")}
        np.savez(archive, entries=self._entries, random=state, **learnt)
        write_sealed(path, archive.getvalue())

    def load(self, path: Path, random: np.random.Generator) -> bool:
        """Go on from what `save` kept, unless that is missing or damaged."""
        if not (archive := read_sealed(path)):
            return False
        saved = np.load(io.BytesIO(archive))
        self._entries[:] = saved["entries"]
        self._model["weights"], self._model["tempo"] = saved["weights"], saved["tempo"]
        random.bit_generator.state = json.loads(saved["random"].item())
        return True


@dataclass(frozen=True)
class Training:
    """How the games that teach are played. No player but `sparring` takes part.

    With `epsilon`, random moves of that chance are part of the game that is being learnt. Without
    it they only explore. With `start`, the learner is good enough to trust its searches' scores.
    """

    depth: int
    epsilon: float | None = None
    sparring: Player | None = None
    start: Weights | None = None
    adjudicates: bool = False
    referee: Arena | None = None  # for the games of a `sparring` that runs outside plytune


def learn_by_self_play(
    arena: Arena,
    features: Sequence[str],
    phases: int,
    games: int,
    depth: int,
    seed: int,
    advance: Advance = lambda games: None,
    checkpoints: Path | None = None,
    **conditions: Any,
) -> Iterator[Weights]:
    """Yield the weights after each of ROUNDS rounds. `conditions` are those of a Training.

    A round that is kept in the folder `checkpoints` is not played again.
    """
    random, pairs = stream(seed, "learning"), pairs_per_round(games)
    learner, training = Learner(arena.engine, features, phases), Training(depth, **conditions)
    batch = min(max(pairs // FEWEST_BATCHES, FEWEST_BATCH_PAIRS), MOST_BATCH_PAIRS)
    stride = min(math.sqrt(LONG_TRAINING / games), 1.0)
    if training.start:
        learner.start_from(training.start)
        stride *= STRIDE_FROM_A_START

    for round_number in range(ROUNDS):
        checkpoint = checkpoints and checkpoints / f"{games}-{round_number + 1}.bin"
        if checkpoint and learner.load(checkpoint, random):
            advance(2 * pairs)
        else:
            for first in range(0, pairs, batch):
                count = min(batch, pairs - first)
                played = _play(arena, learner, count, training, random)
                learner.learn(played, (round_number + first / pairs) / ROUNDS, stride, depth)
                advance(len(played.starts))
            if checkpoint:
                learner.save(checkpoint, random)
        yield learner.weights()


def seconds_to_learn(arena: Arena, features: Sequence[str], phases: int, depth: int) -> float:
    """For each game of a long training, judged by one batch."""
    learner, random = Learner(arena.engine, features, phases), stream(0, "timing")
    for pairs in (FEWEST_BATCH_PAIRS, MOST_BATCH_PAIRS // 2):  # the first may have to compile
        started = time.perf_counter()
        played = _play(arena, learner, arena.engine.scaled(pairs), Training(depth), random)
        learner.learn(played, 0)
    return (time.perf_counter() - started) / len(played.starts)


def _play(
    arena: Arena, learner: Learner, pairs: int, training: Training, random: np.random.Generator
) -> Games:
    engine, limit = arena.engine, Limit(training.depth)
    starts = random_positions(
        engine, random.integers(0, engine.game.opening_plies + 1, pairs), random
    )
    weights = learner.weights()
    player, epsilon = Player("learner", weights, limit=limit), training.epsilon
    chance = (
        EXPLORATION_FROM_A_START
        if training.start and epsilon is None
        else chance_of_random_move(epsilon)
    )
    conditions = (int(random.integers(2**32)), chance, MARKED_PLIES, training.adjudicates)
    bouts = pairs // SPARRING_ONE_IN if training.sparring else 0
    parts = arena.play([Pairing(player, player, starts[bouts:], *conditions)])
    is_whole = np.ones(2 * pairs, bool)
    if training.sparring and bouts:
        partner = training.sparring.with_default(limit)
        sparring = Pairing(
            replace(player, limit=partner.limit), partner, starts[:bouts], *conditions
        )
        [bout] = (training.referee or arena).play([sparring])
        parts.insert(0, Played(bout.outcomes, bout.transcripts, bout.scores))
        if isinstance(bout, RefereedGames):  # a forfeit says nothing of its positions
            is_whole[: 2 * bouts] = ~bout.forfeits.any(axis=2).ravel()
    results = Played.joined(parts)
    played = Games.of(starts, results)
    if training.start:
        points = (
            np.concatenate(results.scores) * Evaluator.of(weights, engine.game, engine.library).unit
        )
        searched = np.where(played.unsearched, np.nan, np.clip(points / POINTS, -SURE, SURE))
        searched[: 2 * bouts] = np.nan
        played = SearchedGames(**vars(played), log_odds=searched)
    if bouts:
        order = random.permutation(2 * pairs)
        played = played.chosen(order[is_whole[order]])
    if epsilon is None:
        return played
    return replace(played, unsearched=np.zeros_like(played.unsearched))
