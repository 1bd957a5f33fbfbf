"""Asking a program's own rules which way round its board is, where its scores cannot tell."""

import copy
import numbers
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from types import FunctionType
from typing import Any

import numpy as np

from evolve.players.evaluators.calling import Scorer
from evolve.players.evaluators.detection.gravity import BOTTOM, TOP, Gravity
from evolve.players.evaluators.detection.kept_state import KeptState
from evolve.players.evaluators.detection.plan import Plan
from evolve.players.evaluators.detection.positions import Sample
from evolve.players.evaluators.detection.program import Program, last_part
from evolve.players.evaluators.detection.specimens import Form, dimensions
from evolve.players.evaluators.detection.wiring import MOVE, Wiring
from evolve.players.evaluators.facts import value_of
from evolve.players.evaluators.pieces import cells_in, is_object
from evolve.players.evaluators.reading import START
from games.connect_four import ConnectFour
from games.game import Game
from games.kalah import Kalah
from games.rules import Position
from plytune_base.loading.top_level import GameStarted, stopping_games

MOST_RULES = 32
MIDDLE = 3  # the column of Connect Four that is the same in a mirror
REPLAYED = (3, 3, 2, 4, 4, 2, 5, 3, 0)
_RULE = re.compile(
    r"(?i)drop|move|play|valid|legal|open|free|avail|insert|place|add|put|child|succ|full|row|sow"
    r"|action|result|step|possible"
)
_NO_RULE = re.compile(
    r"(?i)best|choose|select|pick|random|(^|_)ai|human|comput|input|print|draw|display|show|save"
    r"|game|(get|next)_?(move|action)$|undo|remove|win|player|search|mini?_?max|alpha|nega|simul"
    r"|train|test"
)
_FAILURES = (Exception, SystemExit, GameStarted)


class Witnesses:
    def __init__(
        self, program: Program, evaluator: FunctionType, game: Game, samples: Sequence[Sample]
    ) -> None:
        self._program, self._evaluator, self._game = program, evaluator, game
        self._ordinary = [each.position for each in samples if each.leader is None]

    def support(self, form: Form) -> int:
        """How many of its functions do what our rules do, when the board is given in that form."""
        return sum(rule.agrees(form, self._ordinary) for rule in self._rules)

    def hints(self, form: Form) -> int:
        """How often its source drops a stone, or tests for a full column, as in that form."""
        reading = form.reading
        if not isinstance(self._game, ConnectFour) or not reading.cells:
            return 0
        empty = value_of(reading.cells[0], self._program.module)
        votes = Gravity(self._program, empty, reading.by == "columns").votes(self._evaluator)
        return votes.count(TOP if reading.origin.startswith("top") else BOTTOM)

    def replayed(self, kind: str) -> list[tuple[Position, Any]]:
        """Connect Four positions, each with the instance that its class's own moves make of it."""
        rules = [each for each in self._rules if each.wiring.name.rpartition(".")[0] == kind]
        lines = (each.replayed() for each in rules if isinstance(self._game, ConnectFour))
        return next(filter(None, lines), [])

    @cached_property
    def _rules(self) -> list["_Rule"]:
        program, rules = self._program, []
        for name, function in program.functions.items():
            is_named = _RULE.search(last_part(name)) and not _NO_RULE.search(last_part(name))
            if is_named and self._evaluator not in program.reached(function):  # or it searches
                wiring = Wiring(program, name, self._game, is_rule=True)
                plans = (p for p in wiring.plans()[:2] if [f for _, f in p.feeds].count(MOVE) < 2)
                rules += [_Rule(program, wiring, plan, self._game) for plan in plans]
        return rules[:MOST_RULES]


class _Rule:
    """A function that may list the moves, make one, or say where a stone would land."""

    def __init__(self, program: Program, wiring: Wiring, plan: Plan, game: Game) -> None:
        self.wiring, self._program, self._plan, self._game = wiring, program, plan, game
        self._kept = KeptState(program, wiring, plan, game)

    def agrees(self, form: Form, positions: list[Position]) -> int:
        game = self._game
        with suppress(*_FAILURES):
            if not self._plan.has(MOVE):
                # Upside down, a column of five stones looks full.
                positions = [self._column(5)] if isinstance(game, ConnectFour) else positions
                lists = ((self._ask(form, each)[1], game.legal_moves(each)) for each in positions)
                return sum(len(a) == len(b) for a, b in lists) > len(positions) * 2 / 3
            if isinstance(game, ConnectFour):
                return self._knows_gravity(form)
            if isinstance(game, Kalah):
                return sum(self._makes_move(form, p, m) for p in positions[:4] for m in range(1, 6))
        return False

    def replayed(self) -> list[tuple[Position, Any]]:
        """Nothing, unless each call puts one more stone in the object's board."""
        position, line = self._game.start(), []
        with suppress(*_FAILURES), stopping_games():
            made = copy.deepcopy(dict(self._plan.holders)["self"])
            for column in REPLAYED:
                before = [cells_in(each) for each in _boards_within([made])]
                answer = getattr(made, last_part(self.wiring.name))(column)
                made = answer if type(answer) is type(made) else made
                if before == [cells_in(each) for each in _boards_within([made])]:
                    return []
                position = self._dropped(position, column)
                line.append((position, copy.deepcopy(made)))
            return line
        return []

    def _ask(self, form: Form, position: Position, move: int = 0) -> tuple[Scorer, Any, Any]:
        """How it was called, what it returned, and its arguments as it left them."""
        feeds = [(p, f"value/{move}" if fact == MOVE else fact) for p, fact in self._plan.feeds]
        feeds += [each for each in form.reading.feeds if each[0].startswith(START)]
        feeds += self._kept.feeds(form)
        reading = replace(form.reading, name=self.wiring.name, feeds=tuple(feeds))
        scorer = Scorer(self._program.module, reading, self._game)
        with stopping_games():
            return scorer, *scorer.call(position, position.side)

    def _knows_gravity(self, form: Form) -> bool:
        if self._makes_move(form, position := self._column(1), MIDDLE):
            return True
        scorer, answer, _ = self._ask(form, position, MIDDLE)
        name = last_part(self.wiring.name).lower()
        if isinstance(answer, bool | np.bool_):
            return bool(self._ask(form, self._column(5), MIDDLE)[1]) != ("full" in name)
        layout, landing = scorer.facts.layout, self._game.geometry.square(4, MIDDLE)
        row = layout.places[layout.squares.index(landing)][form.reading.by == "columns"]
        return "row" in name and isinstance(answer, numbers.Integral) and answer == row

    def _makes_move(self, form: Form, position: Position, move: int) -> bool:
        """Whether it returns, or leaves behind, the board after one of our moves."""
        game = self._game
        with suppress(Exception):
            scorer, answer, arguments = self._ask(form, position, move)
            empty = cells_in(scorer.facts.board(game.start()))[0]

            def outline(board: Any) -> list[Any]:
                return [cell if game.geometry.counts else cell != empty for cell in cells_in(board)]

            later = (game.play(position, each) for each in game.legal_moves(position))
            outlines = [outline(scorer.facts.board(each)) for each in later]
            found = [*_boards_within([answer]), *_boards_within(arguments)]
            return any(outline(each) in outlines for each in found)
        return False

    def _column(self, stones: int) -> Position:
        return self._dropped(self._column(stones - 1), MIDDLE) if stones else self._game.start()

    def _dropped(self, position: Position, column: int) -> Position:
        return self._game.play(position, self._game.parse_move(position, str(column + 1)))


def _boards_within(values: Sequence[Any], depth: int = 2) -> Iterator[Any]:
    if len(sides := [each for each in values if dimensions(each) in ((6,), (7,))]) == 2:
        yield sides  # each side's pits
    for value in values:
        size = dimensions(list(value.values()) if isinstance(value, dict) else value)
        if len(size) == 2 or sum(size) >= 12:
            yield value
        elif depth and (is_object(value) or isinstance(value, tuple)):
            inner = list(vars(value).values()) if is_object(value) else value
            yield from _boards_within(inner, depth - 1)
