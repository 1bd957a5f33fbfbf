"""Learning pattern tables, and the scalar weights beside them, from games.

Games are played on every core with the tables fixed, and then learnt from in order on one. So the
result does not depend on the number of jobs, and memory does not grow with the number of games.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from evolve.fit.learner import POINTS, Learner
from evolve.fit.regression import ROUNDS, chance_of_random_move, pairs_per_round
from evolve.fit.samples import Games, SearchedGames
from evolve.play.arena import Arena, Pairing, Played, RefereedGames
from evolve.play.openings import random_positions
from evolve.play.selfplay import MARKED_PLIES
from evolve.progress import Advance
from evolve.seeds import stream
from features.evaluator import Evaluator
from features.weights import Weights
from search.player import Limit, Player

SHORT_TRAINING = 10_000  # games
LONG_TRAINING = 600_000  # games; beyond it, steps shrink with the square root of the budget
SPARRING_ONE_IN = 5  # games
STRIDE_FROM_A_START = 0.3  # of the usual step, which would shake good tables apart
STRIDE_WITH_A_TEACHER = 2.0  # whose scores are far steadier than results
EXPLORATION_FROM_A_START = 0.05
SURE = 20.0  # log-odds
FEWEST_BATCHES = 5  # in a round, if the next line allows
FEWEST_BATCH_PAIRS, MOST_BATCH_PAIRS = 100, 2000


@dataclass(frozen=True)
class Training:
    """How the games that teach are played. No player but `sparring` or `teacher` takes part.

    With `epsilon`, random moves of that chance are part of the game that is being learnt. Without
    it they only explore. With `start`, the learner is good enough to trust its searches' scores.
    """

    depth: int
    epsilon: float | None = None
    sparring: Player | None = None
    start: Weights | None = None
    adjudicates: bool = False
    referee: Arena | None = None  # for the games of a `sparring` that runs outside plytune
    teacher: Callable[[int, np.random.Generator], Games] | None = None  # plays so many pairs itself


def learn_by_self_play(
    arena: Arena,
    features: Sequence[str],
    phases: int,
    games: int,
    depth: int,
    seed: int,
    advance: Advance = lambda games: None,
    checkpoints: Path | None = None,
    seconds: float | None = None,
    **conditions: Any,
) -> Iterator[Weights]:
    """Yield the weights after each of ROUNDS rounds. `conditions` are those of a Training.

    A round that is kept in the folder `checkpoints` is not played again. With `seconds` the
    rounds end by the clock, and `games` is only what is expected of them.
    """
    random, pairs = stream(seed, "learning"), pairs_per_round(games)
    learner, training = Learner(arena.engine, features, phases), Training(depth, **conditions)
    fewest = FEWEST_BATCH_PAIRS if seconds is None else arena.engine.scaled(FEWEST_BATCH_PAIRS)
    batch = min(max(pairs // FEWEST_BATCHES, fewest), MOST_BATCH_PAIRS)
    stride = min(math.sqrt(LONG_TRAINING / games), 1.0)
    if training.start:
        learner.start_from(training.start)
        stride *= STRIDE_FROM_A_START
    elif training.teacher:
        stride *= STRIDE_WITH_A_TEACHER
    elif games < SHORT_TRAINING and arena.engine.library.adapts_steps:
        learner.make_haste()

    end = time.monotonic()
    for round_number in range(ROUNDS):
        checkpoint = checkpoints and checkpoints / f"{games}-{round_number + 1}.bin"
        if checkpoint and learner.load(checkpoint, random):
            advance(2 * pairs)
        else:
            end += (seconds or 0) / ROUNDS
            batches = _batches(pairs, batch) if seconds is None else _batches_until(end, batch)
            for count, done in batches:
                played = _play(arena, learner, count, training, random)
                learner.learn(played, (round_number + done) / ROUNDS, stride, depth)
                advance(len(played.starts))
            if checkpoint:
                learner.save(checkpoint, random)
        yield learner.weights()


def _batches(pairs: int, batch: int) -> Iterator[tuple[int, float]]:
    """The pairs of each batch in a round, and the share of the round that is done before it."""
    for first in range(0, pairs, batch):
        yield min(batch, pairs - first), first / pairs


def _batches_until(end: float, batch: int) -> Iterator[tuple[int, float]]:
    """Likewise, for a round that ends at a time. It has one batch at least."""
    began = time.monotonic()
    yield batch, 0
    while (now := time.monotonic()) < end:
        yield batch, (now - began) / (end - began)


def _play(
    arena: Arena, learner: Learner, pairs: int, training: Training, random: np.random.Generator
) -> Games:
    if training.teacher:
        return training.teacher(pairs, random)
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
