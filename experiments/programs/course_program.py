"""A course file as a program to tune: its constants, and the same file with other numbers."""

import ast
import hashlib
import re
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from classroom import find_course
from classroom.protocol import EVALUATOR_NAME
from evolve.tune.space import Number, Point
from experiments.programs.constants.selection import MARK, Constant, select_constants
from experiments.programs.constants.source import Function, Source
from experiments.programs.constants.weights import searches_in
from experiments.programs.evaluator import Evaluator, probing, shallow
from experiments.programs.program import Program, Row
from experiments.programs.survey import Effect, Survey
from experiments.programs.wanted import Request
from experiments.referee.adapters import CourseFile
from games.game import Game
from plytune_base.errors import InputError
from plytune_base.reading import read_bytes

SIGNIFICANT_DIGITS = 3
LEAST_ROUNDED = 10  # a weight that was written as an int stays one from here up
HOW_TO_ADD = (
    "Give a term of the evaluator a number, as in `return mine - 1.5 * theirs` for "
    "`return mine - theirs`, or put the comment `# tune` after a number that should change."
)


class NothingToTune(InputError):
    """A file has no constant that matters."""


class CourseCode:
    """A player's evaluator, and the file that holds it: the player's own, or a module beside it."""

    def __init__(self, game: Game, player: CourseFile) -> None:
        self.game, self.player = game, player
        self.depth = player.limit.max_depth if player.limit else 2
        with probing(game, player, shallow(self.depth)) as probe:
            self.evaluator = probe.find_evaluator()
            self.notes = [f"{player.name}: {note}" for note in probe.host.notes]
        self.source = self._read(player.path.resolve())
        home = self.evaluator.path if self.evaluator else self.source.path
        is_marked = any(map(MARK.search, self.source.comments().values()))
        kit = find_course(game.name).kit_folder.resolve()
        if home != self.source.path and not is_marked and not home.is_relative_to(kit):
            self.source = self._read(home)
            self.notes.append(f"The evaluator is in {home}, so the constants are that file's.")

    @property
    def functions(self) -> list[Function]:
        """The evaluator or, if it could not be told by watching, whatever may be it."""
        defined = [node for node in self.source.nodes if isinstance(node, ast.FunctionDef)]
        if self.evaluator:
            return [each for each in defined if _is_defined_by(self.evaluator, each, self.source)]
        named: list[Function] = [each for each in defined if re.search(EVALUATOR_NAME, each.name)]
        return named or searches_in(self.source)

    def edited(self, values: Mapping[ast.expr, float]) -> CourseFile:
        edits = dict(self.player.edits) | {self.source.path: self.source.edited(values)}
        return replace(self.player, edits=tuple(edits.items()))

    def _read(self, path: Path) -> Source:
        return Source(path, dict(self.player.edits).get(path) or read_bytes(path))


class CourseProgram(Program):
    """Its parameters are the constants that were seen to matter."""

    player: CourseFile

    def __init__(self, code: CourseCode, requests: Sequence[Request], jobs: int) -> None:
        self.code = code
        found = select_constants(code.source, code.functions, requests)
        survey = Survey(code.game, code.evaluator, code.depth, partial(_edited, code), jobs)
        self.effects = {
            constant: effect
            for constant, effect in survey.effects(found).items()
            if effect is not Effect.WIN_SCORE
        }
        self.constants = [c for c, effect in self.effects.items() if effect is Effect.SOME]
        idle = [
            f"{constant.name} (line {constant.line}) {effect.value}."
            for constant, effect in self.effects.items()
            if effect is not Effect.SOME
        ]
        if not self.constants:
            raise NothingToTune(
                " ".join([f"{code.player.name} has nothing to tune.", *idle, HOW_TO_ADD])
            )
        usual = statistics.median([abs(c.start) for c in self.constants if c.start] or [1])
        super().__init__(
            code.player, requests, [_parameter(each, usual) for each in self.constants]
        )
        self.notes = [*code.notes, *idle]

    def at(self, point: Point, name: str) -> CourseFile:
        values = self.written(point)
        return replace(_edited(self.code, {c: values[c.name] for c in self.constants}), name=name)

    def written(self, point: Point) -> dict[str, float]:
        return {each.name: _written(each, float(point[each.name])) for each in self.constants}

    def text(self, point: Point) -> bytes:
        return dict(self.at(point, "").edits)[self.code.source.path]

    def digest(self, point: Point) -> str:
        """It lets a write-up find the runs that are about one text."""
        return hashlib.sha256(self.text(point)).hexdigest()[:16]

    def rows(self) -> list[Row]:
        ranges = {row["name"]: row["range"] for row in super().rows()}
        return [
            {
                "name": constant.name,
                "start": constant.start,
                "range": ranges.get(constant.name, ""),
                "line": constant.line,
                "places": len(constant.literals),
                "has_effect": effect is Effect.SOME,
                "code": self.code.source.line(constant.line),
            }
            for constant, effect in self.effects.items()
        ]


def _edited(code: CourseCode, values: Mapping[Constant, float]) -> CourseFile:
    spread = (constant.spread_over_literals(value) for constant, value in values.items())
    return code.edited({literal: value for each in spread for literal, value in each.items()})


def _parameter(constant: Constant, usual_size: float) -> Number:
    name, start, low, high = constant.name, constant.start, constant.low, constant.high
    if constant.has_range:
        return Number.between(name, start, low, high, constant.is_whole)
    return Number(name, start, 2 * (abs(start) or usual_size), is_whole=constant.is_whole)


def _written(constant: Constant, value: float) -> float:
    if value == constant.start:
        return constant.start
    was_int = isinstance(constant.start, int)
    if constant.is_whole or (was_int and abs(value) >= LEAST_ROUNDED and not constant.has_range):
        return round(value)
    value = min(max(float(f"{value:.{SIGNIFICANT_DIGITS}g}"), constant.low), constant.high)
    return int(value) if was_int and value == int(value) else float(value)


def _is_defined_by(evaluator: Evaluator, function: ast.FunctionDef, source: Source) -> bool:
    first_line = min([function.lineno, *(each.lineno for each in function.decorator_list)])
    return (evaluator.path, evaluator.line) == (source.path, first_line)
