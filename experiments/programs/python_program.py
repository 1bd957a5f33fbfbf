"""A Python program to tune: its constants, and the same files with other weights."""

import hashlib
import math
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from evolve.players.constants.editing import edited, edited_without, texts_with
from evolve.players.constants.originals import UserFiles
from evolve.players.constants.scoring import Scoring
from evolve.players.constants.selection import Constant, constants_as_released, select_constants
from evolve.players.constants.terms import Term, find_terms
from evolve.players.copies import original_of
from evolve.players.host.program_files import ProgramFiles
from evolve.players.hosted_program import HostedProgram
from evolve.players.wanted import Range, Request
from evolve.tune.space import Number, Point
from experiments.programs.evaluator import random_games
from experiments.programs.program import Program, Row
from experiments.programs.program_code import ProgramCode
from experiments.programs.redundancy import Effect
from experiments.programs.survey import Survey, Values
from plytune_base.errors import InputError
from plytune_base.reading import read_bytes

SIGNIFICANT_DIGITS, UNWRITTEN_DIGITS = 3, 2
LEAST_ROUNDED = 10  # a weight that was written as an int stays one from here up
TABLE_STEPS = 5  # a table's last digit is at most its usual cell divided by this
HOW_TO_ADD = (
    "To have terms found and written in, run `plytune pipeline` with the same game and --program. "
    "Or add a term yourself, as in `return mine - theirs` for `return mine`, or put the comment "
    "`# tune` after a number that should change."
)


class NothingToTune(InputError):
    """A program has no constant that matters."""


class PythonProgram(Program):
    """Its parameters are the constants that were seen to matter, or those that a run `stored`."""

    player: HostedProgram

    def __init__(
        self,
        code: ProgramCode,
        requests: Sequence[Request],
        stored: Sequence[str] | None = None,
    ) -> None:
        self.code, self._scoring = code, Scoring(code.sources, code.functions)
        self.inputs = [original_of(each) for each in ProgramFiles.of(code.player.path).files]
        self._files = UserFiles(code.sources, code.player.path)
        self.effects = self._survey(requests, stored)
        self.constants = [c for c, effect in self.effects.items() if effect is Effect.SOME]
        idle = [
            f"{constant.table or constant.name} (line {constant.line}) {effect.value}."
            for constant, effect in self.effects.items()
            if effect is not Effect.SOME
        ]
        if not self.constants:
            raise NothingToTune(_why_nothing(code, idle))
        usual = statistics.median([abs(c.start) for c in self.constants if c.start] or [1])
        super().__init__(
            code.player, requests, [_parameter(each, usual) for each in self.constants]
        )
        self.notes = [*code.notes, *(f"{each} It is left alone." for each in idle)]
        holders = (self._scoring.modules.source_of(p) for c in self.constants for p in c.places)
        self._homes = self._files.names(list(dict.fromkeys(holders)))
        self.file_names = list(self.tuned_files({c.name: c.start + 1 for c in self.constants}))
        self.notes += [
            f"The numbers cannot be written into {name}, so the tuned file is the Python 3 that it "
            "runs as."
            for name in self._files.refused
        ]

    def at(self, point: Point, name: str) -> HostedProgram:
        return replace(self.code.edited(self.texts(point)), name=name)

    def with_values(self, values: Sequence[float]) -> HostedProgram:
        """In the order of `constants`, and not rounded."""
        return self._with(dict(zip(self.constants, values, strict=True)))

    def written(self, point: Point) -> dict[str, float]:
        cells = defaultdict[str, list[float]](list)
        for each in self.constants:
            cells[each.table].append(float(point[each.name]))
        decimals = {table: _decimals(values) for table, values in cells.items() if table}
        return {
            each.name: _written(each, float(point[each.name]), decimals.get(each.table))
            for each in self.constants
        }

    def texts(self, point: Point) -> dict[Path, bytes]:
        """The Python 3 that runs: of the evaluator's file, and of any other with a constant."""
        values = self.written(point)
        return self._texts({each: values[each.name] for each in self.constants})

    def tuned_files(self, point: Point) -> dict[str, bytes]:
        """By name: the user's own, even a notebook or Python 2, but for the weights."""
        texts = self.texts(point)
        return self.as_handed_in({each.path: texts[each.path] for each in self._homes})

    def python_text(self, point: Point) -> bytes:
        """The first file with a constant, as it runs: for a notebook, the module of its cells."""
        return self.texts(point)[next(iter(self._homes)).path]

    def as_handed_in(self, texts: Mapping[Path, bytes]) -> dict[str, bytes]:
        return self._files.written(texts)

    def digest(self, point: Point) -> str:
        """It lets a write-up find the runs that are about one program."""
        texts, first = self.texts(point), self.code.source.path
        files = ProgramFiles.of(self.code.player.path.resolve()).files
        others = (texts.get(each) or read_bytes(each) for each in files if each != first)
        return hashlib.sha256(b"".join([texts[first], *others])).hexdigest()[:16]

    def terms(self) -> list[Term]:
        return find_terms(self._scoring, self.constants)

    def without(self, term: Term) -> HostedProgram:
        return without(self.code, term)

    def summary(self) -> str:
        lines: dict[str, str] = {}
        for each in self.constants:
            limits = f", in {Range(each.low, each.high)}" if each.has_range else ""
            what = f"the table {each.table}" if each.table else f"{each.name} = {each.start}"
            lines.setdefault(what, f"  {what}{limits} (line {each.line})")
        return "\n".join([f"Tuning in {self.player.name}:", *lines.values()])

    def rows(self) -> list[Row]:
        ranges = {row["name"]: row["range"] for row in super().rows()}
        return [
            {
                "name": constant.name,
                "start": constant.start,
                "range": ranges.get(constant.name, ""),
                "file": self._homes.get(source, source.path.name),
                "line": constant.line,
                "table": constant.table,
                "places": len(constant.places),
                "has_effect": effect is Effect.SOME,
                "code": source.line(constant.line),
            }
            for constant, effect in self.effects.items()
            for source in [self._scoring.modules.source_of(constant.places[0])]
        ]

    def _survey(
        self, requests: Sequence[Request], stored: Sequence[str] | None
    ) -> dict[Constant, Effect]:
        """The constants that matter, and the idle ones that their author may wonder about."""
        survey = Survey(self.code, self._with)
        if stored is not None:
            found = constants_as_released(self._scoring, requests, stored)
            return dict.fromkeys(survey.marked_if_fractions_fail(found), Effect.SOME)
        for parts_sides in (False, True):
            effects = survey.effects(select_constants(self._scoring, requests, parts_sides))
            if Effect.SOME in effects.values():
                break
        known = {each.table for each, effect in effects.items() if effect is Effect.SOME}
        shown: dict[Constant, Effect] = {}
        for each, effect in effects.items():
            is_noise = (
                each.table in known if each.table else each.is_unwritten and not each.is_chosen
            )
            if effect is Effect.SOME or not (
                is_noise or effect is Effect.WIN_SCORE or not each.start
            ):
                shown[each] = effect
                known.add(each.table)  # one cell speaks for an idle table
        return shown

    def _with(self, values: Values) -> HostedProgram:
        return self.code.edited(self._texts(values))

    def _texts(self, values: Values) -> dict[Path, bytes]:
        spread = (constant.spread(value) for constant, value in values.items())
        places = {place: value for each in spread for place, value in each.items()}
        return texts_with(self.code.sources, places, edited)


def terms_of(code: ProgramCode) -> list[Term]:
    """By reading alone, so some may never count."""
    scoring = Scoring(code.sources, code.functions)
    return find_terms(scoring, select_constants(scoring))


def without(code: ProgramCode, term: Term) -> HostedProgram:
    player = code.edited(texts_with(code.sources, term.removal, edited_without))
    return replace(player, name=f"without {term.name}")


def _why_nothing(code: ProgramCode, idle: Sequence[str]) -> str:
    heading = f"{code.player.name} has nothing to tune."
    positions = [each for line in random_games(code.game, 8) for each in line[2:-1]]
    by_side = ([each for each in positions if each.side == side] for side in (0, 1))
    if code.can_score and all(len({*code.scores(each)}) == 1 for each in by_side):
        return (
            f"{heading} It gave every position that was tried the same score. Look for an early "
            "`return`, or an `except` that hides an error."
        )
    reasons = [f"    {each}" for each in idle or ["No number or term in its score is a weight."]]
    return "\n".join([heading, *reasons, HOW_TO_ADD])


def _parameter(constant: Constant, usual_size: float) -> Number:
    name, start, low, high = constant.name, constant.start, constant.low, constant.high
    if constant.has_range:
        return Number.between(name, start, low, high, constant.is_whole)
    return Number(name, start, 2 * (abs(start) or usual_size), is_whole=constant.is_whole)


def _decimals(cells: Sequence[float]) -> int:
    """All the cells of a table are rounded alike: to whole numbers, where that loses little."""
    usual = math.sqrt(statistics.fmean(cell**2 for cell in cells))
    return max(math.ceil(math.log10(TABLE_STEPS / usual)), 0) if usual else 0


def _written(constant: Constant, value: float, decimals: int | None) -> float:
    if value == constant.start:
        return constant.start
    was_int = isinstance(constant.start, int)
    if constant.is_whole or (was_int and abs(value) >= LEAST_ROUNDED and not constant.has_range):
        return round(value)
    digits = UNWRITTEN_DIGITS if constant.is_unwritten else SIGNIFICANT_DIGITS
    if decimals is None:
        value = float(f"{value:.{digits}g}")
    else:
        value = round(value, decimals if was_int else decimals + 1)
    value = min(max(value, constant.low), constant.high)
    return int(value) if was_int and value == int(value) else float(value)
