"""What `tune --program` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from evolve.play.match import MatchResult
from evolve.tune.space import Point
from experiments.programs.program import Program
from experiments.runs.result import RunResult, as_html


@dataclass(frozen=True)
class ProgramResult(RunResult):
    """After `list_only`, nothing was played: there is no run, path or validation."""

    name: str
    run_id: str
    games: int  # played by the generations; races and confirmation are extra
    parameters: pd.DataFrame  # `name`, `start`, `value`, `candidate`, `low`, `high`, and more
    path: Path | None  # the first of `paths`
    validation: MatchResult | None  # the candidate against the program as it came
    is_better: bool  # whether games support the candidate. If not, each `value` is its `start`
    notes: list[str]
    paths: list[Path] = field(default_factory=list)  # the tuned files, or an engine's values
    fitted_to: str = ""  # in words, if there was a fit

    @property
    def values(self) -> dict[str, Any]:
        """Each parameter's value, by name."""
        return dict(zip(self.parameters["name"], self.parameters["value"], strict=True))

    def _repr_html_(self) -> str:
        title = f"{self.name}: {self.validation}" if self.validation else "What would be tuned"
        return as_html(title, [self.parameters], notes=self.notes)


def listing(program: Program) -> ProgramResult:
    rows = table_of(program, program.start, program.start, {})
    return ProgramResult("", "", 0, rows, None, None, False, program.notes)


def table_of(
    program: Program,
    values: Point,
    candidate: Point,
    intervals: Mapping[str, tuple[float, float]],
) -> pd.DataFrame:
    """An interval is the fit's, widened if need be to the value that games preferred."""
    rows = []
    for row in program.rows():
        name, start, low, high = str(row["name"]), row["start"], None, None
        if name in intervals:
            ends = [*(float(f"{end:.4g}") for end in intervals[name]), float(candidate[name])]
            low, high = min(ends), max(ends)
        tuned = {"value": values.get(name, start), "candidate": candidate.get(name, start)}
        rows.append({"name": name, "start": start, **tuned, "low": low, "high": high, **row})
    return pd.DataFrame(rows, dtype=object)  # so that an int stays one
