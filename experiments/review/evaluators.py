"""A player's evaluator as a review looks into it, whether it is weights or the user's own code."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from evolve.players.hosted_program import HostedProgram
from evolve.stats.elo import FloatArray
from experiments.programs.program_code import ProgramCode
from experiments.programs.python_program import terms_of, without
from features.evaluator import Evaluator
from games import rules
from games.rules import Move, Position
from search.engine import Engine
from search.player import Limit, Player

LONGEST_EXTENSION = 20  # plies


@dataclass(frozen=True)
class TermName:
    name: str
    line: int | None = None
    file: str = ""

    def __str__(self) -> str:
        return f"`{self.name}`" + (f" ({self.file}:{self.line})" if self.line else "")


class Inspected(ABC):
    """Scores are for the side to move, in the player's own units, and NaN where it fails."""

    @abstractmethod
    def scores(self, positions: Sequence[Position]) -> FloatArray: ...

    @abstractmethod
    def points(self, positions: Sequence[Position]) -> dict[TermName, FloatArray]:
        """What each term adds to those scores."""

    @abstractmethod
    def leaves(self, root: Position, moves: Sequence[Move]) -> list[Position]:
        """For each move, the position that its search expects to reach, and scores it by."""


class InspectedWeights(Inspected):
    def __init__(self, engine: Engine, player: Player) -> None:
        assert player.weights
        self._engine, self._player, self._names = engine, player, list(player.weights.weights)
        self._evaluator = Evaluator.of(player.weights, engine.game, engine.library)

    def scores(self, positions: Sequence[Position]) -> FloatArray:
        return np.array([self._evaluator.score(each) * self._evaluator.unit for each in positions])

    def points(self, positions: Sequence[Position]) -> dict[TermName, FloatArray]:
        terms, unit = [*map(self._evaluator.terms, positions)], self._evaluator.unit
        return {TermName(n): np.array([each[n] * unit for each in terms]) for n in self._names}

    def leaves(self, root: Position, moves: Sequence[Move]) -> list[Position]:
        depth = self._engine.search(root, self._player).depth
        return [self._leaf(self._engine.game.play(root, move), depth - 1) for move in moves]

    def _leaf(self, position: Position, depth: int) -> Position:
        game = self._engine.game
        for left in range(depth, -LONGEST_EXTENSION, -1):
            if left <= 0 and not game.rule(rules.is_unsettled)(position):
                break
            searcher = replace(self._player, limit=Limit(max(left, 1)))
            if (move := self._engine.search(position, searcher).move) is None:
                break
            position = game.play(position, move)
        return position


class InspectedCode(Inspected):
    def __init__(self, code: ProgramCode) -> None:
        self._code, self._known = code, dict[Position, float]()

    def scores(self, positions: Sequence[Position]) -> FloatArray:
        if new := [each for each in dict.fromkeys(positions) if each not in self._known]:
            self._known.update(zip(new, self._code.scores(new), strict=True))
        return np.array([self._known[each] for each in positions])

    def points(self, positions: Sequence[Position]) -> dict[TermName, FloatArray]:
        """A term's points are what the score loses without it."""
        whole = self.scores(positions)
        with np.errstate(invalid="ignore"):
            return {
                name: whole - self._code.scores(positions, rest)
                for name, rest in self._without_each.items()
            }

    def leaves(self, root: Position, moves: Sequence[Move]) -> list[Position]:
        lines = self._code.lines(root)
        return [reduce(self._code.game.play, lines[move][1], root) for move in moves]

    @cached_property
    def _without_each(self) -> dict[TermName, HostedProgram]:
        return {
            TermName(term.name, term.line, term.file): without(self._code, term)
            for term in terms_of(self._code)
        }
