"""What each constant does: nothing, only what another does, or something only as a whole number."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from math import copysign
from random import Random

import numpy as np

from evolve.players.constants.selection import Constant
from evolve.players.hosted_program import HostedProgram
from evolve.stats.elo import FloatArray
from experiments.programs.evaluator import random_games, shallow
from experiments.programs.program_code import ProgramCode
from experiments.programs.redundancy import FEW, Effect, Sample
from experiments.programs.slopes import slopes
from games.rules import Move, Position

GAMES, POSITIONS, FIRST_LOOK, FINISHED = 40, 800, 120, 12
POSITIONS_A_CONSTANT = 2  # more, if it must be told whether some only add up to another
USUAL_SQUARES = 64  # a larger board is slower to score, so it gets fewer positions
MOVES = 80  # compared, where there is no evaluator to call
FAR = 3  # times a constant's size

Values = Mapping[Constant, float]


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
        count = int(FIRST_LOOK * self._share)
        if any(each.is_unwritten for each in constants):
            count += POSITIONS_A_CONSTANT * len(constants)
        positions = self._positions[:count]
        scores, matrix = self._slopes(constants, [*positions, *self._finished])
        sample = Sample(positions, scores[: len(positions)], matrix[: len(positions)], constants)
        effects = sample.effects(lambda each: self._scores_from_afar(each, sample.positions))
        for each, at_the_end in zip(constants, matrix[len(positions) :].T, strict=True):
            is_idle = effects[each] is Effect.NONE and not (each.table or each.is_unwritten)
            if is_idle and (at_the_end.any() or self._rewards_the_winner(each)):
                effects[each] = Effect.WIN_SCORE
        # A cell that is never read is nearly always a 0. The others are on squares that are rare.
        live = {each.table for each in constants if effects[each] is Effect.SOME} - {""}
        effects |= {each: Effect.SOME for each in constants if each.table in live and each.start}
        unseen = [c for c in constants if effects[c] is Effect.NONE and not c.is_unwritten]
        others = self._positions[count : int(POSITIONS * self._share**2)]
        effects |= dict.fromkeys(self._rarely_acting(unseen, others, sample), Effect.SOME)
        ints = [c for c in constants if isinstance(c.start, int) and effects[c] is Effect.SOME]
        whole = {c for each in _families(ints) if self._cuts_fractions(each, sample) for c in each}
        return {replace(c, is_whole=True) if c in whole else c: effects[c] for c in constants}

    def _rewards_the_winner(self, constant: Constant) -> bool:
        """A search meets its own wins at one depth, and its losses at the next."""
        players = (None, self._edited({constant: _far_values(constant)[0]}))
        old, new = (self._code.scores(self._finished, p, self._code.depth + 1) for p in players)
        return not np.array_equal(old, new, equal_nan=True)

    def _rarely_acting(
        self, unseen: Sequence[Constant], others: Sequence[Position], sample: Sample
    ) -> Iterator[Constant]:
        """Those that count in other positions or, like a bound, only after a large change."""
        matrix = (
            self._slopes(unseen, others)[1] if unseen and others else np.zeros((0, len(unseen)))
        )
        positions, usual = sample.positions[: 4 * FEW], sample.scores[: 4 * FEW]
        for each, column in zip(unseen, matrix.T, strict=True):
            changed = () if each.table else self._scores_from_afar(each, positions)
            if column.any() or any((scores != usual).any() for scores in changed):
                yield each

    def _slopes(
        self, constants: Sequence[Constant], positions: Sequence[Position]
    ) -> tuple[FloatArray, FloatArray]:
        def edited(values: Sequence[float]) -> HostedProgram:
            return self._edited(dict(zip(constants, values, strict=True)))

        scores, matrix = slopes(self._code, edited, [each.start for each in constants], positions)
        return scores, np.where(np.isfinite(matrix), matrix, 0)

    def _scores_from_afar(
        self, constant: Constant, positions: Sequence[Position]
    ) -> Iterator[FloatArray]:
        for value in _far_values(constant):
            yield self._code.scores(positions, self._edited({constant: value}))

    def _cuts_fractions(self, family: Sequence[Constant], sample: Sample) -> bool:
        """As an array of integers does. The fractions differ, or they might cancel."""
        if family[0].is_whole or not (rows := sample.where_they_count(family)):
            return False
        random = Random(0)
        values = {c: c.start + copysign(random.uniform(0.2, 0.45), c.start) for c in family}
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
        choices = (each for each in self._positions if len(self._code.game.legal_moves(each)) > 1)
        return list(islice(choices, MOVES))

    @cached_property
    def _usual_moves(self) -> list[Move | None]:
        return list(self._code.moves(self._choices))

    @cached_property
    def _usual_failures(self) -> np.typing.NDArray[np.bool_]:
        return np.isnan(self._code.scores(self._positions[: int(FIRST_LOOK * self._share / 2)]))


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
