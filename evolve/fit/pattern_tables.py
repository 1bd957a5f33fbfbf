"""Learning pattern tables, and the scalar weights beside them, from games.

Games are played on every core with the tables fixed, and then learnt from in order on one. So the
result does not depend on the number of jobs, and memory does not grow with the number of games.
"""

import math
import time
from collections.abc import Iterator, Sequence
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
EXPLORATION_FROM_A_START = 0.05
SURE = 20.0  # log-odds
FEWEST_BATCHES = 5  # in a round, if the next line allows
FEWEST_BATCH_PAIRS, MOST_BATCH_PAIRS = 100, 2000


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
    elif games < SHORT_TRAINING and arena.engine.library.adapts_steps:
        learner.make_haste()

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
