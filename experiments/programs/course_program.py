"""A course file as a program to tune: its constants, and the same file with other numbers."""

import ast
import hashlib
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from evolve.players.constants.selection import Constant, select_constants
from evolve.players.constants.source import number_of
from evolve.players.constants.terms import Term, find_terms
from evolve.players.copies import is_copy, original_of
from evolve.players.host.program_files import ProgramFiles
from evolve.players.hosted_program import HostedProgram
from evolve.players.python2.conversion import from_python_2, parse
from evolve.players.wanted import Request
from evolve.tune.space import Number, Point
from experiments.programs.course_code import CourseCode
from experiments.programs.program import Program, Row
from experiments.programs.survey import Effect, Survey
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


class CourseProgram(Program):
    """Its parameters are the constants that were seen to matter."""

    player: HostedProgram

    def __init__(self, code: CourseCode, requests: Sequence[Request], jobs: int) -> None:
        self.code = code
        self.inputs = [original_of(each) for each in ProgramFiles.of(code.player.path).files]
        self._original = original_of(code.source.path)
        self._converted_from = read_bytes(self._original) if is_copy(code.source.path) else None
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
        other_values = {each.name: each.start + 1 for each in self.constants}
        if self._converted_from and not self._in_original(other_values):
            self.notes.append(
                f"The numbers cannot be written into {self._original.name}, so the tuned file is "
                "the Python 3 that it runs as."
            )

    def at(self, point: Point, name: str) -> HostedProgram:
        values = self.written(point)
        return replace(_edited(self.code, {c: values[c.name] for c in self.constants}), name=name)

    def with_values(self, values: Sequence[float]) -> HostedProgram:
        """The program with just these, unrounded, in the order of `constants`."""
        return _edited(self.code, dict(zip(self.constants, values, strict=True)))

    @property
    def file_names(self) -> list[str]:
        return list(self.tuned_files(self.start))

    def tuned_files(self, point: Point) -> dict[str, bytes]:
        return dict([self.tuned_file(point)])

    def written(self, point: Point) -> dict[str, float]:
        return {each.name: _written(each, float(point[each.name])) for each in self.constants}

    def text(self, point: Point) -> bytes:
        return dict(self.at(point, "").edits)[self.code.source.path]

    def tuned_file(self, point: Point) -> tuple[str, bytes]:
        """Its name and text: the user's own, even in Python 2, but for the numbers."""
        if text := self._in_original(self.written(point)):
            return self._original.name, text
        return self.code.source.path.name, self.text(point)

    def digest(self, point: Point) -> str:
        """It lets a write-up find the runs that are about one program."""
        files = ProgramFiles.of(self.code.player.path.resolve()).files
        others = (read_bytes(each) for each in files if each != self.code.source.path)
        return hashlib.sha256(b"".join([self.text(point), *others])).hexdigest()[:16]

    def terms(self) -> list[Term]:
        return find_terms(self.code.source, self.constants, self.code.functions)

    def without(self, term: Term) -> HostedProgram:
        player = self.code.with_text(self.code.source.without(term.removal))
        return replace(player, name=f"without {term.name}")

    def _in_original(self, values: Mapping[str, float]) -> bytes | None:
        """What it was converted from, with these values, if that converts to the same program."""
        if self._converted_from is None:
            return None
        source, literals = self.code.source, _spread({c: values[c.name] for c in self.constants})
        try:
            edited = source.edited_in(self._converted_from, literals)
        except IndexError:
            return None
        text = edited.decode("utf-8-sig", errors="replace")
        is_same = _numbers_in(from_python_2(text) or text) == _numbers_in(source.edited(literals))
        return edited if is_same else None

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


def _edited(code: CourseCode, values: Mapping[Constant, float]) -> HostedProgram:
    return code.with_text(code.source.edited(_spread(values)))


def _spread(values: Mapping[Constant, float]) -> dict[ast.expr, float]:
    spread = (constant.spread_over_literals(value) for constant, value in values.items())
    return {literal: value for each in spread for literal, value in each.items()}


def _numbers_in(text: str | bytes) -> list[float | None]:
    return [number_of(node) for node in ast.walk(parse(text) or ast.Pass())]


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
