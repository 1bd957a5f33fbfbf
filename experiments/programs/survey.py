"""What each constant does, learnt by changing it: nothing, or something only as a whole number."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from enum import Enum
from functools import cached_property
from random import Random
from typing import TypeVar

import numpy as np
from scipy.stats import rankdata

from evolve.players.constants.selection import Constant
from evolve.players.hosted_program import HostedProgram
from evolve.stats.elo import FloatArray
from experiments.programs.evaluator import Evaluator, probing, random_games, shallow
from games.game import Game
from games.rules import Position
from plytune_base.errors import InputError

GAMES, POSITIONS, FIRST_LOOK = 40, 800, 80
MOVES = 80  # compared, where there is no evaluator to call
FAR = 3  # times a constant's size

Item = TypeVar("Item")
Result = TypeVar("Result")


class Effect(Enum):
    SOME = "matters"
    NONE = "has no effect: no score that was tried changed with it. It is left alone"
    SAME_ORDER = "has no effect on play: it shifts or scales all scores alike. It is left alone"
    SAME_MOVES = "has no effect: no move that was tried changed with it. It is left alone"
    WIN_SCORE = "scores only finished games"


def in_parallel(task: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> list[Result]:
    threads = ThreadPoolExecutor(jobs)
    try:
        return list(threads.map(task, items))
    finally:
        threads.shutdown(cancel_futures=True)


class Survey:
    def __init__(
        self,
        game: Game,
        evaluator: Evaluator | None,
        depth: int,
        edited: Callable[[Mapping[Constant, float]], HostedProgram],
        jobs: int,
    ) -> None:
        self._game, self._depth, self._edited, self._jobs = game, depth, edited, jobs
        self._evaluator = evaluator if evaluator and evaluator.is_callable else None
        games = random_games(game, GAMES)
        self._finished = [line[-1] for line in games if not game.legal_moves(line[-1])]
        unfinished = [position for line in games for position in line[2:-1]]
        self._positions = Random(0).sample(unfinished, min(POSITIONS, len(unfinished)))
        self._choices = [each for each in self._positions if len(game.legal_moves(each)) > 1][
            :MOVES
        ]

    def effects(self, constants: Sequence[Constant]) -> dict[Constant, Effect]:
        """By constant, which is now marked as whole if the file fails on a fraction."""
        doubtful = [each for each in constants if isinstance(each.start, int) and not each.is_whole]
        if doubtful and not self._takes_fractions(doubtful) and self._takes_fractions([]):
            whole = [each for each in doubtful if not self._takes_fractions([each])]
            constants = [replace(c, is_whole=True) if c in whole else c for c in constants]
        return dict(zip(constants, in_parallel(self._effect, constants, self._jobs), strict=True))

    def _takes_fractions(self, constants: Sequence[Constant]) -> bool:
        values = {each: each.start + 0.5 for each in constants}
        if self._evaluator:
            scores = self._scores(values, self._positions[: 2 * FIRST_LOOK])
            if np.isnan(scores).sum() > np.isnan(self._usual_scores[: len(scores)]).sum():
                return False
        return None not in self._moves(values, self._choices[:2], shallow(self._depth))

    def _effect(self, constant: Constant) -> Effect:
        changes = [{constant: value} for value in _far_values(constant)]
        effect = self._effect_on_scores(changes) if self._evaluator else Effect.SAME_MOVES
        if effect is Effect.SOME or (self._evaluator and not constant.is_chosen):
            return effect
        if effect is Effect.WIN_SCORE:  # but the user asked for it
            return Effect.SOME
        for value in _far_values(constant, keeps_sign=True):  # it may steer the search
            moves = self._moves({constant: value}, self._choices, self._depth)
            if any(move != usual for move, usual in zip(moves, self._usual_moves, strict=True)):
                return Effect.SOME
        return effect

    def _effect_on_scores(self, changes: Sequence[Mapping[Constant, float]]) -> Effect:
        everything, effect = [*self._positions, *self._finished], Effect.NONE
        sides = np.array([position.side for position in self._positions])
        for count in (FIRST_LOOK, len(everything)):
            for values in changes:
                scores = self._scores(values, everything[:count])
                usual = self._usual_scores[:count]
                for side in (0, 1):
                    own = np.flatnonzero(sides[:count] == side)
                    if not _has_same_order(scores[own], usual[own]):
                        return Effect.SOME
                differs = ~np.isclose(scores, usual, rtol=1e-12, atol=0, equal_nan=True)
                if differs[: len(sides)].any():
                    effect = Effect.SAME_ORDER
                elif differs.any() and effect is Effect.NONE:
                    effect = Effect.WIN_SCORE
        return effect

    @cached_property
    def _usual_scores(self) -> FloatArray:
        return self._scores({}, [*self._positions, *self._finished])

    @cached_property
    def _usual_moves(self) -> list[int | None]:
        return list(self._moves({}, self._choices, self._depth))

    def _scores(self, values: Mapping[Constant, float], leaves: Sequence[Position]) -> FloatArray:
        assert self._evaluator
        return scores_of(self._game, self._edited(values), self._depth, self._evaluator, leaves)

    def _moves(
        self, values: Mapping[Constant, float], positions: Sequence[Position], depth: int
    ) -> Iterator[int | None]:
        try:
            with probing(self._game, self._edited(values), depth) as probe:
                yield from map(probe.choose, positions)
        except InputError:  # it no longer loads
            yield from [None] * len(positions)


def scores_of(
    game: Game, file: HostedProgram, depth: int, evaluator: Evaluator, leaves: Sequence[Position]
) -> FloatArray:
    """An edited file's scores, which are all NaN if it no longer loads."""
    try:
        with probing(game, file, shallow(depth)) as probe:
            return probe.scores(evaluator, leaves)
    except InputError:
        return np.full(len(leaves), np.nan)


def _far_values(constant: Constant, keeps_sign: bool = False) -> list[float]:
    """Moves cannot tell a mere scale from a weight, if its sign changes."""
    if constant.has_range:
        return [end for end in (constant.high, constant.low) if end != constant.start]
    step = FAR * (abs(constant.start) or 1)
    if keeps_sign and constant.start:
        smaller = constant.start // (1 + FAR) if constant.is_whole else constant.start / (1 + FAR)
        return [constant.start * (1 + FAR), smaller]
    return [constant.start + step, constant.start - step]


def _has_same_order(scores: FloatArray, usual: FloatArray) -> bool:
    """Or the reverse order, which a negative scale gives. Single precision hides rounding."""
    with np.errstate(over="ignore"):
        new, old = (rankdata(np.nan_to_num(each).astype(np.float32)) for each in (scores, usual))
    return bool((new == old).all() or (new == len(old) + 1 - old).all())
