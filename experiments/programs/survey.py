"""What each constant does: nothing, only what another does, or something only as a whole number."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from enum import Enum
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from scipy.linalg import orth
from scipy.stats import rankdata

from evolve.players.constants.selection import Constant
from evolve.players.hosted_program import HostedProgram
from evolve.stats.elo import FloatArray
from experiments.programs.evaluator import Evaluator, probing, random_games, shallow
from experiments.programs.program_code import ProgramCode
from experiments.programs.slopes import slopes
from games.game import Game
from games.rules import Move, Position

GAMES, POSITIONS, FIRST_LOOK, FINISHED = 40, 800, 120, 12
POSITIONS_A_CONSTANT = 2  # more, if it must be told whether some only add up to another
USUAL_SQUARES = 64  # a larger board is slower to score, so it gets fewer positions
MOVES = 80  # compared, where there is no evaluator to call
FAR = 3  # times a constant's size
FEW = 8  # positions
EXACT = 1e-6  # what rounding may leave of a column of slopes that others add up to

Values = Mapping[Constant, float]


class Effect(Enum):
    SOME = "matters"
    NONE = "has no effect: no score that was tried changed with it. It is left alone"
    SAME_ORDER = "has no effect on play: it shifts or scales all scores alike. It is left alone"
    SAME_MOVES = "has no effect: no move that was tried changed with it. It is left alone"
    DOUBLES = "does only what another number does. It is left alone"
    WIN_SCORE = "scores only finished games"


class Survey:
    def __init__(self, code: ProgramCode, edited: Callable[[Values], HostedProgram]) -> None:
        self._code, self._edited, game = code, edited, code.game
        games = random_games(game, GAMES)
        self._finished = [line[-1] for line in games if not game.legal_moves(line[-1])][:FINISHED]
        unfinished = [position for line in games for position in line[2:-1]]
        self._positions = Random(0).sample(unfinished, min(POSITIONS, len(unfinished)))
        self._share = min(USUAL_SQUARES / len("".join(game.rows(games[0][0]))), 1)

    def effects(self, constants: Sequence[Constant]) -> dict[Constant, Effect]:
        """By constant, which is now marked as whole if a fraction would fail or be cut off."""
        constants = self.marked_if_fractions_fail(constants)
        constants = [each for each in constants if not (each.is_unwritten and each.is_whole)]
        effects = dict.fromkeys(constants, Effect.SAME_MOVES)
        if constants and self._code.can_score:
            effects = self._effects_on_scores(constants)
        for family in _families([each for each in effects if effects[each] is not Effect.SOME]):
            is_chosen, is_win_score = family[0].is_chosen, effects[family[0]] is Effect.WIN_SCORE
            may_steer = is_chosen or not self._code.can_score
            if may_steer and (is_win_score or self._changes_moves(family)):
                effects |= dict.fromkeys(family, Effect.SOME)
        return effects

    def marked_if_fractions_fail(self, constants: Sequence[Constant]) -> list[Constant]:
        doubtful = [each for each in constants if isinstance(each.start, int) and not each.is_whole]
        if not doubtful or self._takes_fractions(doubtful) or not self._takes_fractions([]):
            return list(constants)
        whole = {c for each in _families(doubtful) if not self._takes_fractions(each) for c in each}
        return [replace(each, is_whole=True) if each in whole else each for each in constants]

    def _takes_fractions(self, constants: Sequence[Constant]) -> bool:
        player = self._edited({each: each.start + 0.5 for each in constants})
        if self._code.can_score:
            positions = self._positions[: len(self._usual_failures)]
            if (np.isnan(self._code.scores(positions, player)) > self._usual_failures).any():
                return False
            if not self._code.has_own_search:
                return True
        return None not in self._code.moves(self._choices[:2], player, shallow(self._code.depth))

    def _effects_on_scores(self, constants: Sequence[Constant]) -> dict[Constant, Effect]:
        has_unwritten = any(each.is_unwritten for each in constants)
        count = (
            int(FIRST_LOOK * self._share) + POSITIONS_A_CONSTANT * len(constants) * has_unwritten
        )
        positions = self._positions[:count]
        scores, matrix = self._slopes(constants, [*positions, *self._finished])
        sample = _Sample(positions, scores[: len(positions)], matrix[: len(positions)], constants)
        effects = sample.effects()
        for each, at_the_end in zip(constants, matrix[len(positions) :].T, strict=True):
            if effects[each] is Effect.NONE and at_the_end.any() and not each.table:
                effects[each] = Effect.WIN_SCORE
        rare = [
            each for each in constants if effects[each] is Effect.NONE and not each.is_unwritten
        ]
        if rare and (others := self._positions[count : int(POSITIONS * self._share**2)]):
            columns = self._slopes(rare, others)[1].T
            effects |= {
                c: Effect.SOME for c, column in zip(rare, columns, strict=True) if column.any()
            }
        for each in rare:  # a bound, say, that a nudge does not reach
            if (
                effects[each] is Effect.NONE
                and not each.table
                and self._acts_from_afar(each, sample)
            ):
                effects[each] = Effect.SOME
        doubtful = [c for c in constants if isinstance(c.start, int) and effects[c] is Effect.SOME]
        whole = {
            c for each in _families(doubtful) if self._cuts_fractions(each, sample) for c in each
        }
        return {replace(c, is_whole=True) if c in whole else c: effects[c] for c in constants}

    def _slopes(
        self, constants: Sequence[Constant], positions: Sequence[Position]
    ) -> tuple[FloatArray, FloatArray]:
        def edited(values: Sequence[float]) -> HostedProgram:
            return self._edited(dict(zip(constants, values, strict=True)))

        scores, matrix = slopes(self._code, edited, [each.start for each in constants], positions)
        return scores, np.where(np.isfinite(matrix), matrix, 0)

    def _acts_from_afar(self, constant: Constant, sample: "_Sample") -> bool:
        positions, usual = sample.positions[: 4 * FEW], sample.scores[: 4 * FEW]
        players = (self._edited({constant: value}) for value in _far_values(constant))
        return any((self._code.scores(positions, each) != usual).any() for each in players)

    def _cuts_fractions(self, family: Sequence[Constant], sample: "_Sample") -> bool:
        """As an array of integers does."""
        if family[0].is_whole or not (rows := sample.where_they_count(family)):
            return False
        random = Random(0)
        values = {
            c: c.start + random.uniform(0.2, 0.45) * (-1 if c.start < 0 else 1) for c in family
        }
        scores = self._code.scores([sample.positions[row] for row in rows], self._edited(values))
        return bool((scores == sample.scores[rows]).all())

    def _changes_moves(self, family: Sequence[Constant]) -> bool:
        for values in zip(*(_far_values(each, keeps_sign=True) for each in family), strict=False):
            player = self._edited(dict(zip(family, values, strict=True)))
            moves = self._code.moves(self._choices, player)
            if any(move != usual for move, usual in zip(moves, self._usual_moves, strict=True)):
                return True
        return False

    @cached_property
    def _choices(self) -> list[Position]:
        return [p for p in self._positions[: 4 * MOVES] if len(self._code.game.legal_moves(p)) > 1][
            :MOVES
        ]

    @cached_property
    def _usual_moves(self) -> list[Move | None]:
        return list(self._code.moves(self._choices))

    @cached_property
    def _usual_failures(self) -> np.typing.NDArray[np.bool_]:
        return np.isnan(self._code.scores(self._positions[: int(FIRST_LOOK * self._share / 2)]))


class _Sample:
    """Positions with their scores, and a column of slopes for each constant."""

    def __init__(
        self,
        positions: Sequence[Position],
        scores: FloatArray,
        matrix: FloatArray,
        constants: Sequence[Constant],
    ) -> None:
        # A score that is fixed and beyond all others is a verdict, which no weight scales.
        largest = np.abs(scores[matrix.any(axis=1) & np.isfinite(scores)]).max(initial=0)
        rows = np.flatnonzero(np.abs(scores) <= largest)
        self.positions, self.scores = [positions[row] for row in rows], scores[rows]
        self._columns = dict(zip(constants, matrix[rows].T, strict=True))
        self._sides = np.array([[each.side == side for each in self.positions] for side in (0, 1)])
        sizes = np.abs(matrix[rows] * [each.start or 1 for each in constants]).max(axis=1)
        self._sizes = np.where(
            sizes > 0, sizes, 1
        )  # so that a few huge scores do not drown the rest

    def where_they_count(self, constants: Sequence[Constant]) -> list[int]:
        sizes = np.abs([self._columns[each] for each in constants]).sum(axis=0)
        return sorted(np.flatnonzero(sizes).tolist(), key=lambda row: -sizes[row])[:FEW]

    def effects(self) -> dict[Constant, Effect]:
        effects = {c: Effect.SOME if s.any() else Effect.NONE for c, s in self._columns.items()}
        active = [each for each in effects if effects[each] is Effect.SOME]
        single = [each for each in active if not each.table]
        effects |= {each: Effect.SAME_ORDER for each in single if self._keeps_the_order(each)}
        guessed = [each for each in single if not each.is_chosen and effects[each] is Effect.SOME]
        effects |= dict.fromkeys(
            self._doubles(c for c in guessed if not c.is_unwritten), Effect.DOUBLES
        )
        if unwritten := [each for each in guessed if each.is_unwritten]:
            known = [self._columns[each] for each in active if not each.is_unwritten]
            if len(known) < 2:  # the scale is free, so that one could do this one's work too
                known.append(self.scores)
            basis = orth(np.array([self._unit(v) for v in (*known, *self._sides)]).T, EXACT)
            for each in unwritten:
                column = self._unit(self._columns[each])
                rest = column - basis @ (basis.T @ column)
                if (length := np.linalg.norm(rest)) > 10 * EXACT:
                    basis = np.column_stack([basis, rest / length])
                else:
                    effects[each] = Effect.DOUBLES
        return effects

    def _keeps_the_order(self, constant: Constant) -> bool:
        for own in self._sides:
            scores, column = self.scores[own], self._columns[constant][own]
            if len(column) and np.ptp(column) > EXACT * np.abs(column).max():
                change = column * (scores.std() or 1) / column.std() / 4
                if not all(_has_same_order(scores + sign * change, scores) for sign in (1, -1)):
                    return False
        return True

    def _doubles(self, constants: Iterable[Constant]) -> list[Constant]:
        """Of the factors of one product, the one that has a name is kept, or else the last."""
        kept: list[FloatArray] = []
        doubles = []
        for each in sorted(constants, key=lambda c: (c.is_named, c.line), reverse=True):
            column = self._unit(self._columns[each])
            is_parallel = any(abs(column @ other) > 1 - EXACT**2 * 100 for other in kept)
            if is_parallel and np.count_nonzero(column) >= FEW:
                doubles.append(each)
            else:
                kept.append(column)
        return doubles

    def _unit(self, column: FloatArray) -> FloatArray:
        scaled: FloatArray = column / self._sizes
        return scaled / (np.linalg.norm(scaled) or 1)


def _families(constants: Sequence[Constant]) -> list[list[Constant]]:
    """The cells of a table are tried together."""
    families = defaultdict[object, list[Constant]](list)
    for each in constants:
        families[each.table or each].append(each)
    return list(families.values())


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
    """Single precision hides rounding."""
    with np.errstate(over="ignore"):
        new, old = (rankdata(each.astype(np.float32)) for each in (scores, usual))
    return bool((new == old).all())


def in_parallel(task: Callable[[Any], Any], items: Iterable[Any], jobs: int) -> list[Any]:
    with ThreadPoolExecutor(jobs) as threads:
        return list(threads.map(task, items))


def scores_of(
    game: Game, file: HostedProgram, depth: int, evaluator: Evaluator, leaves: Sequence[Position]
) -> FloatArray:
    with probing(game, file, shallow(depth)) as probe:
        return probe.scores(evaluator, leaves)
