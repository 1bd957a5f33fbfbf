"""Counts and lists of pieces that an object keeps, known by their names and first values."""

import ast
import re
from typing import Any

from evolve.players.evaluators.detection.program import Program, is_same, last_name, last_part
from evolve.players.evaluators.detection.specimens import Form
from evolve.players.evaluators.detection.vocabulary import (
    STORE_NAME,
    usual_side,
    words_for,
    words_in,
)
from evolve.players.evaluators.facts import value_of
from evolve.players.evaluators.layouts import Layout
from evolve.players.evaluators.pieces import is_object
from evolve.players.evaluators.reading import OWN
from games.connect_four import ConnectFour
from games.game import Game

_MEN = {"man", "men", "pawn", "pawns", "normal", "regular"}
_COLOURS = ("black", "white", "red", "yellow", "blue")
_KINGS = re.compile(r"(?i)king|queen|crown|promot|dame")
_EMPTIES = re.compile(r"(?i)empt|zero|vacant|free|blank")
_COUNTS = re.compile(r"(?i)(^|_)(n|num)_|piece|stone|dis[ck]|token|chip|^[a-z]+_?count$")
_HEIGHTS = re.compile(r"(?i)height|top|level|fill|row|next|free|open|avail|count|low|col")
_NUMBERED = ((1, 2), (2, 1), (1, -1), (-1, 1))


class Tallies:
    """`reads_board` is whether the evaluator looks at the squares too."""

    def __init__(self, program: Program, game: Game, form: Form, reads_board: bool) -> None:
        self._program, self._game, self._form = program, game, form
        self._reads_board = reads_board

    def feeds(self, place: str, value: Any) -> dict[str, str]:
        """For an attribute that changes, if it has the right value at the start."""
        name, geometry = last_part(place), self._game.geometry
        if self._form.reading.board == OWN or len(geometry.kinds) > 2:
            return {}
        side = self._side_named(name)
        if geometry.counts:
            is_store = STORE_NAME.search(name) and side is not None and is_same(value, 0)
            is_pair = STORE_NAME.search(name) and is_same(value, [0, 0])
            return {place: "stores" if is_pair else f"store/{side}"} if is_pair or is_store else {}
        if fact := self._heights(name, value) or self._fact(name, value, side):
            return {place: fact}
        if side is None and (indices := self._indices(value)):
            items = list(value.values() if isinstance(value, dict) else value)
            facts = {f"{place}.{i}": self._fact(name, items[i], s) for s, i in enumerate(indices)}
            return facts if all(facts.values()) else {}
        return {}

    def _fact(self, name: str, value: Any, side: int | None) -> str:
        if not (kinds := self._kinds_named(name, side)):
            return ""
        layout = Layout(self._form.reading, self._game, ())
        digits = layout.digits(self._game.start())
        places = [at for at, digit in zip(layout.places, digits, strict=True) if digit in kinds]
        if type(value) is int:  # a running score starts from 0 too
            is_count = value or _COUNTS.search(name) or _KINGS.search(name)
            return f"count/{kinds}" if is_count and value == len(places) else ""
        if not isinstance(value, list | set | dict) or len(value) != len(places):
            return ""
        is_dict = isinstance(value, dict)
        if value and all(map(is_object, value.values() if isinstance(value, dict) else value)):
            return f"roster{'-dict' * is_dict}/{kinds}"
        is_points = all(isinstance(each, tuple) and each in places for each in value)
        return f"squares/{kinds}" if is_points and not is_dict else ""

    def _heights(self, name: str, value: Any) -> str:
        """A number for each column, which goes up or down by one with each stone."""
        game = self._game
        if not (isinstance(game, ConnectFour) and _HEIGHTS.search(name)):
            return ""
        if not isinstance(value, list) or [*map(type, value)] != [int] * game.geometry.columns:
            return ""
        steps = [
            f"{'-' * isinstance(each.op, ast.Sub)}{ast.unparse(each.value)}"
            for each in self._program.nodes(ast.AugAssign)
            if isinstance(each.target, ast.Subscript) and last_name(each.target.value) == name
        ]
        step = "-1" if value[0] >= game.geometry.rows - 1 else "1"
        is_plain = step in steps and {*steps} <= {"1", "-1"}
        return "/".join(["heights", step, *map(str, value)]) if is_plain else ""

    def _indices(self, value: Any) -> list[int]:
        """Where each side's item lies in a short list or dictionary."""
        if not isinstance(value, list | dict) or len(value) not in (2, 3):
            return []
        for pair in self._pairs(self._form.reading.sides):
            if isinstance(value, dict):
                if all(each in list(value) for each in pair):
                    return [list(value).index(each) for each in pair]
            elif pair in ((0, 1), (1, 0)) or (len(value) == 3 and pair in _NUMBERED):
                return [each % len(value) for each in pair]
            elif pair in _NUMBERED[:2]:
                return [each - 1 for each in pair]
        # With nothing else to agree with, the scores tell whose they are.
        return [0, 1] if len(value) == 2 and not self._reads_board else []

    def _pairs(self, sides: tuple[str, ...] = ()) -> list[tuple[Any, ...]]:
        """The values by which the program tells the first side from the second."""
        own, pieces = (
            tuple(value_of(each, self._program.module) for each in codes)
            for codes in (sides, self._form.reading.cells[1:3])
        )
        return [each for each in (own, *(self._form.owners or [pieces])) if each]

    def _kinds_named(self, name: str, side: int | None) -> str:
        """The geometry's codes for what an attribute such as `red_kings` counts."""
        if _EMPTIES.search(name) or side is None:
            return "0" if _EMPTIES.search(name) else ""
        men, kings = "12"[side], "34"[side] * (len(self._game.geometry.kinds) - 1)
        return kings if _KINGS.search(name) else men + kings * _MEN.isdisjoint(words_in(name))

    def _side_named(self, name: str) -> int | None:
        """The side whose pieces have a name that is part of this one."""
        words = words_in(name)
        names = {*words, *(word[0] for word in words if word in _COLOURS)}
        for pair in self._pairs():
            sides = [i for i, each in enumerate(pair) if names & {*words_for(each, self._program)}]
            if len(sides) == 1:
                return sides[0]
        return usual_side([*words, *(word[-1] for word in words if word[-1] in "12")], self._game)
