"""Learning pattern tables, and the scalar weights beside them, by self-play.

The evaluator plays a batch of games, learns from their positions, and plays the next with what it
has learnt. The positions join a data set, to the whole of which it is fitted in the end.
"""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evolve.fit.budget import Budget
from evolve.fit.checkpoint import Checkpoint
from evolve.fit.data_set import DataSet
from evolve.fit.learner import SETTLING, Learner
from evolve.fit.regression import ROUNDS
from evolve.fit.self_teaching import Training
from evolve.fit.sparse_regression import Prior
from evolve.play.arena import Arena
from evolve.seeds import stream
from features.weights import Weights

NOVICE_SHARE, MOST_NOVICE_GAMES = 0.15, 50_000  # whose labels are not worth keeping
GROWTH = 0.12  # the share of the games so far that one evaluator plays
FEWEST_PAIRS, MOST_PAIRS = 100, 2500  # in a batch
FEWEST_BATCHES = 24  # a small budget has fewer pairs in each, so as to have so many
SOLVED_GAMES = 30_000  # a shorter training would not repay compiling the solver
PACE_FROM_A_START = 0.3  # a full one would shake good tables apart


def learn_by_self_play(
    arena: Arena,
    features: Sequence[str],
    phases: int,
    budget: Budget,
    depth: int,
    seed: int,
    checkpoints: Path | None = None,
    data: DataSet | None = None,
    prior: Prior | None = None,
    **conditions: Any,
) -> Iterator[tuple[int, Weights]]:
    """Yield each of ROUNDS rounds' number and weights. `conditions` are those of a Training.

    It goes on from what the folder `checkpoints` holds. Positions are added to `data` or, without
    that, kept only while it lasts.
    """
    engine, training = arena.engine, Training(depth, **conditions)
    random = stream(seed, "learning", data.games if data else 0)  # or it would add nothing new
    learner = Learner(engine, features, phases, arena.jobs, prior)
    if training.start:
        learner.start_from(training.start)
    with ExitStack() as stack:
        folder = checkpoints or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        checkpoint = Checkpoint(folder, engine, budget, learner, random)
        if (behind := checkpoint.load()) is None:
            shutil.rmtree(checkpoint.positions, ignore_errors=True)
        data = DataSet(engine, checkpoint.positions) if data is None else data
        if behind is None:
            if len(data) and not training.start:
                learner.fit(data)
            checkpoint.earlier_games = data.games
            checkpoint.save(0)
        elif behind:
            yield behind, checkpoint.migrated or learner.weights()
        rounds = Rounds(arena, training, learner, data, budget, random, checkpoint.earlier_games)
        for number in range((behind or 0) + 1, ROUNDS + 1):
            rounds.play(number)
            checkpoint.save(number)
            yield number, learner.weights()


@dataclass(frozen=True)
class Rounds:
    arena: Arena
    training: Training
    learner: Learner
    data: DataSet
    budget: Budget
    random: np.random.Generator
    earlier_games: int  # that the data set held at first

    def play(self, number: int) -> None:
        arena, training, learner, budget = self.arena, self.training, self.learner, self.budget
        is_blank = not (training.start or training.teacher or self.earlier_games)
        novice_games = min(NOVICE_SHARE * budget.games, MOST_NOVICE_GAMES) * is_blank
        fewest = min(arena.engine.scaled(FEWEST_PAIRS), budget.games // (2 * FEWEST_BATCHES) + 1)
        pace, is_last = PACE_FROM_A_START if training.start else 1, number == ROUNDS
        weights, due = None, int(is_blank)  # writing weights out is too slow to do for each batch
        while left := budget.pairs_until(number / ROUNDS, (len(SETTLING) - 1) * is_last):
            turn = max(int(GROWTH * budget.played / 2), fewest)
            if budget.played >= due and not training.teacher:
                weights, due = learner.weights(), budget.played + 2 * turn
            pairs, is_novice = min(turn, left, MOST_PAIRS), budget.played < novice_games
            solves = budget.games >= SOLVED_GAMES and not is_novice
            found = training.positions(arena, weights, pairs, self.random, is_novice, solves)
            budget.spend(pairs)
            with budget.learning(pairs):
                learner.learn(found, 2 * pairs / (self.earlier_games + budget.played), pace)
            if not is_novice:
                self.data.add(found, 2 * pairs)
        if is_last:
            learner.settle(self.data, pace)
