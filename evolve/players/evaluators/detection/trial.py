"""Trying one Reading of a function on the sample positions."""

import math
import random
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from statistics import fmean
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from evolve.players.evaluators.calling import Scorer
from evolve.players.evaluators.detection.positions import Sample
from evolve.players.evaluators.layouts import SOWN
from evolve.players.evaluators.reading import DIFFERENCE, OWN, PIECE, Reading, is_name, literal
from games.game import Game
from plytune_base.loading.top_level import SKIPPED, GameStarted

FEW = 6  # positions, for the checks that need only one to show something
MOST_CODES = 5  # that are looked into: an empty square, two men and two kings
FITS, CLEARLY_FITS = 0.2, 0.6  # by how much more often the leader must score higher than lower
MOST_LINES = 3_000_000  # in a first call. On a board that it cannot read, it may never return.

Case = tuple[int, int]  # the index of a sample, and the side that the function is told


class Trial:
    def __init__(
        self, module: ModuleType, reading: Reading, game: Game, samples: Sequence[Sample]
    ) -> None:
        self.reading, self._module, self._game, self._samples = reading, module, game, samples
        self.takes_side = any(
            fact.partition("/")[0] in ("side", "other", "moves", "mine") or fact.endswith("/side")
            for _, fact in reading.feeds
        )
        self._sides = (0, 1) if self.takes_side else (0,)
        self.error: BaseException | None = None  # the first
        self._scores: dict[Case, float] = {}

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self._module, self.reading, self._game)

    def score(self, index: int, told: int) -> float:
        """As the function returns it, or NaN."""
        case = index, told * self.takes_side
        if case not in self._scores:
            self._scores[case] = self._call(self._samples[index].position, told)
        return self._scores[case]

    def _call(self, position: Any, told: int) -> float:
        random.seed(0)  # some add noise, to break ties
        np.random.seed(0)
        try:
            return float(self.scorer.raw(position, told))
        except (Exception, SystemExit, GameStarted) as error:
            self.error = self.error or error
            return math.nan

    def cases(self, count: int | None = None) -> list[Case]:
        return list(product(range(len(self._samples))[:count], self._sides))

    @cached_property
    def runs(self) -> bool:
        self._trace(self.cases(1)[:1])
        is_endless = isinstance(self.error, TimeoutError)
        return not is_endless and not all(math.isnan(self.score(*case)) for case in self.cases(2))

    @cached_property
    def varies(self) -> bool:
        """Whether its score depends on the position."""
        by_side = (
            [self.score(i, told) for i, t in self.cases(FEW) if t == told] for told in (0, 1)
        )
        return self.runs and any(
            len({s for s in each if not math.isnan(s)}) > 1 for each in by_side
        )

    @cached_property
    def side_is_a_piece(self) -> bool:
        """Whether it looks for its side's code among the cells, and so takes either code alike."""
        reading = self.reading
        if reading.sides or not reading.cells or PIECE in reading.cells or self.ignores_side:
            return False
        cells, end = [*reading.cells], len(self._game.geometry.symbols)
        cells[1:end:2], cells[2:end:2] = cells[2:end:2], cells[1:end:2]
        return not any(self._notices(replace(reading, cells=tuple(cells)), t) for t in self._sides)

    @property
    def ignores_side(self) -> bool:
        return all(_agree(self.score(index, 0), self.score(index, 1)) for index, _ in self.cases())

    @property
    def successes(self) -> int:
        return sum(not math.isnan(self.score(*case)) for case in self.cases())

    @cached_property
    def known_codes(self) -> int:
        """For each side that it is told, the codes that score unlike a strange one in their place.

        In Kalah it is the stores that count for something.
        """
        reading, sides = self.reading, self._sides
        if self._game.has_cells and self._game.geometry.counts and reading.board != OWN:
            return sum(self._notices_store(store, told) for store in (0, 1) for told in sides)
        return len(self._noticed)

    @property
    def known_pieces(self) -> int:
        """As `known_codes`, without the empty square."""
        return sum(index > 0 for index in self._noticed)

    @cached_property
    def _noticed(self) -> list[int]:
        reading = self.reading
        own_sides = reading.sides or reading.cells[1:3]
        others = {
            index: replace(reading, cells=_estranged(reading.cells, index), sides=own_sides)
            for index, code in enumerate(reading.cells[:MOST_CODES])
            if code != PIECE
        }
        return [
            i for i, each in others.items() for told in self._sides if self._notices(each, told)
        ]

    @property
    def knows_every_code(self) -> bool:
        return len(self.reading.cells) == 3 and self.known_codes == 3 * len(self._sides)

    @cached_property
    def known_sides(self) -> int:
        codes = self.reading.sides or self.reading.cells[1:3]
        return sum(
            self._notices(replace(self.reading, sides=_estranged(codes, told)), told)
            for told in (self._sides if codes and self.takes_side else ())
        )

    def _notices(self, reading: Reading, told: int) -> bool:
        other = self._as(reading)
        cases = (case for case in self.cases(FEW) if case[1] == told)
        return any(not _agree(other.score(*case), self.score(*case)) for case in cases)

    def _notices_store(self, side: int, told: int) -> bool:
        position = self._samples[0].position
        cells = [list(row) for row in self._game.cells(position)]
        row, column = self._game.geometry.place(SOWN[side][-1])
        cells[row][column] += 1
        return not _agree(
            self._call(self._game.with_cells(position, cells), told), self.score(0, told)
        )

    @cached_property
    def verdict(self) -> tuple[str, float]:
        """Whose score it is, if anyone's, and how clearly from 0 to 1."""
        leaning = {case: self._leaning(*case) for case in product((0, 1), repeat=2)}
        signs = {"first": (1, 1), "second": (-1, -1), "mover": (1, -1), "-mover": (-1, 1)}
        # Where the score is not for the side that it is told, it is told who moves.
        fits = {
            whose: min(sign[mover] * leaning[mover, mover] for mover in (0, 1))
            for whose, sign in signs.items()
        }
        if self.takes_side:
            for_side = [(1 - 2 * told) * each for (told, _), each in leaning.items()]
            if self.side_is_a_piece:  # it can only be for that side, or else against it
                return "side" if fmean(for_side) > -FITS else "-side", abs(fmean(for_side))
            fits["first"], fits["second"] = min(leaning.values()), -max(leaning.values())
            for whose, sign in (("side", 1), ("-side", -1)):
                fit = min(sign * each for each in for_side)
                if fit >= FITS:
                    return whose, fit
        whose = max(fits, key=fits.__getitem__)
        return (whose, fits[whose]) if fits[whose] >= FITS else ("", 0.0)

    def _leaning(self, told: int, mover: int) -> float:
        """1 if it always scores higher when the first side leads than when the second does."""
        first, second = (
            [
                self.score(i, told)
                for i, s in enumerate(self._samples)
                if (s.leader, s.mover) == (leader, mover)
            ]
            for leader in (0, 1)
        )
        signs = [1 if a > b else -1 for a, b in product(first, second) if a > b or a < b]
        return fmean(signs) if signs else 0.0

    def begins_like(self, other: "Trial") -> bool:
        """Whether it returns the same in half of the positions, which saves trying the rest."""
        cases = self.cases(len(self._samples) // 2 + 1)
        return all(_agree(self.score(*case), other.score(*case)) for case in cases)

    def plays_like(self, other: "Trial", whose: str, other_whose: str) -> bool:
        return all(map(_agree, self._for_sides(whose), other._for_sides(other_whose)))

    def _for_sides(self, whose: str) -> Iterable[float]:
        for (index, sample), side in product(enumerate(self._samples), (0, 1)):
            if whose.endswith(DIFFERENCE):
                yield self.score(index, side) - self.score(index, 1 - side)
                continue
            owners = {"side": side, "mover": sample.mover, "first": 0, "second": 1}
            score = self.score(index, side if whose.endswith("side") else sample.mover)
            yield score if (owners[whose.lstrip("-")] == side) != whose.startswith("-") else -score

    @property
    def forgets(self) -> bool:
        """Whether a score is the same whatever was scored before it."""
        fresh = self._as(self.reading)
        return all(_agree(fresh.score(*case), self.score(*case)) for case in self.cases(FEW)[::-1])

    def only_turns_with(self, place: str) -> bool:
        """Whether that is a flag which says whose score is given, so that it can stay as it is."""
        feeds = ((*self.reading.feeds, (place, f"value/{flag}")) for flag in (True, False))
        on, off = (self._as(replace(self.reading, feeds=each)) for each in feeds)
        is_a_flag = any(self.begins_like(each) for each in (on, off)) and self.varies
        return is_a_flag and all(on.score(*case) == -off.score(*case) for case in self.cases())

    def _as(self, reading: Reading) -> "Trial":
        return Trial(self._module, reading, self._game, self._samples)

    @cached_property
    def lines(self) -> set[tuple[CodeType, int]]:
        """Those of the program that are run."""
        return self._trace(self.cases(FEW))

    def _trace(self, cases: list[Case]) -> set[tuple[CodeType, int]]:
        lines, steps = set(), 0

        def on_line(frame: FrameType, event: str, arg: object) -> Any:
            nonlocal steps
            lines.add((frame.f_code, frame.f_lineno))
            if (steps := steps + 1) > MOST_LINES:
                raise TimeoutError("it does not return")
            return on_line

        previous = sys.gettrace()
        for case in cases:
            steps = 0
            sys.settrace(lambda frame, *_: on_line if SKIPPED in frame.f_globals else None)
            try:
                self._scores.setdefault(case, self._call(self._samples[case[0]].position, case[1]))
            finally:
                sys.settrace(previous)
        return lines


def _agree(score: float, other: float) -> bool:
    return math.isclose(score, other, abs_tol=1e-9) or (math.isnan(score) and math.isnan(other))


def _estranged(codes: tuple[str, ...], index: int) -> tuple[str, ...]:
    is_text = not is_name(codes[index]) and isinstance(literal(codes[index]), str)
    return (*codes[:index], "~" if is_text else "97", *codes[index + 1 :])
