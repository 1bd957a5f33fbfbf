"""What mattered in a sweep, as rows and sentences that the terminal, MLflow and reports show."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd

from evolve.stats.effects import Change, Effect, Levels, Observation, measure_effects
from evolve.stats.elo import ERROR_RATE, format_elo
from experiments.runs.result import as_html, with_intervals
from experiments.studies.findings import INCONCLUSIVE, Row
from experiments.studies.results import ExperimentResult
from experiments.studies.sweep_space import WITH

COLUMNS = (
    "name", "setting", "value", "against", "elo", "elo_low", "elo_high", "verdict",
    "about", "board",
)  # fmt: skip


def _table(rows: Sequence[Row] = ()) -> pd.DataFrame:
    values = pd.Series([row["value"] for row in rows], dtype=object)  # or 3 could become 3.0
    return pd.DataFrame(rows, columns=COLUMNS).assign(value=values)


@dataclass(frozen=True)
class SweepResult(ExperimentResult):
    effects: pd.DataFrame = field(default_factory=_table)
    interactions: pd.DataFrame = field(default_factory=_table)
    settings: dict[str, Any] = field(default_factory=dict)  # of a search's winner

    def _repr_html_(self) -> str:
        both = [*self.effects.to_dict("records"), *self.interactions.to_dict("records")]
        shown = with_intervals(pd.DataFrame(both, columns=COLUMNS))[["name", "elo", "verdict"]]
        return super()._repr_html_() + (as_html("What mattered", [shown]) if both else "")


@dataclass
class Answer:
    effects: list[Row] = field(default_factory=list)
    interactions: list[Row] = field(default_factory=list)

    @classmethod
    def of(cls, result: SweepResult) -> Self:
        tables: Any = (result.effects, result.interactions)
        return cls(*(table.to_dict("records") for table in tables))

    def measure(
        self, levels: Levels, observations: Sequence[Observation], board: str, boards: int = 1
    ) -> None:
        """Add the findings on one of so many boards, whose intervals all hold together."""
        place = f" in {board}" if boards > 1 else ""
        found = measure_effects(levels, observations, ERROR_RATE / boards)
        for rows, effects in zip((self.effects, self.interactions), found, strict=True):
            rows += [_row(each, levels, place) | {"board": board} for each in effects]

    def added_to(self, result: ExperimentResult, **settings: Any) -> SweepResult:
        tables = {name: _table(rows) for name, rows in vars(self).items()}
        return SweepResult(**vars(result), **tables, settings=settings)

    @property
    def mattered(self) -> list[Row]:
        """The clear effects, from the largest."""
        clear = [row for row in self.effects if row["verdict"] != INCONCLUSIVE]
        return sorted(clear, key=lambda row: -abs(row["elo"]))

    @property
    def idle(self) -> list[str]:
        """The settings and features that had no clear effect anywhere, alone or with another."""
        active = {name for row in (*self.mattered, *self.interactions) for name in row["about"]}
        return [*dict.fromkeys(n for row in self.effects for n in row["about"] if n not in active)]

    def sentences(self, most: int = 100, quote: Callable[[str], str] = str) -> list[str]:
        def listed(items: Iterable[str], separator: str = ", ") -> str:
            texts = list(items)
            rest = f" and {len(texts) - most} more" if texts[most:] else ""
            return separator.join(texts[:most]) + rest

        gains = (
            f"{quote(row['name'])}, {format_elo(row['elo'], row['elo_low'], row['elo_high'])}"
            for row in self.mattered
        )
        pairs = dict.fromkeys(" with ".join(map(quote, row["about"])) for row in self.interactions)
        lists = {
            "What mattered": listed(gains, "; "),
            "These interact": listed(pairs),
            "Made no measurable difference": listed(map(quote, self.idle)),
        }
        return [f"{label}: {text}." for label, text in lists.items() if text]

    def summary(self, headline: str) -> str:
        """For MLflow, in Markdown."""
        return " ".join([headline, *self.sentences(2, lambda name: f"`{name}`")])


def _row(effect: Effect, levels: Levels, place: str) -> Row:
    described = [_describe(change, levels) for change in effect.term]
    row = described[0]
    if described[1:]:
        row = {key: " and ".join(str(each[key]) for each in described) for key in row}
        row["name"] = ", together with ".join(each["name"].removeprefix(WITH) for each in described)
    verdict = ("helps" if effect.elo > 0 else "hurts") if effect.is_clear else INCONCLUSIVE
    return row | {
        "name": row["name"] + place,
        "about": [change.setting.removeprefix(WITH) for change in effect.term],
        **{key: getattr(effect, key) for key in ("elo", "elo_low", "elo_high")},
        "verdict": verdict,
    }


def _describe(change: Change, levels: Levels) -> Row:
    setting, value = change
    if setting.startswith(WITH):
        feature = setting.removeprefix(WITH)
        return {"name": setting, "setting": "features", "value": feature, "against": "without it"}
    first = levels[setting][0]
    new, old = (f"{each:g}" if isinstance(each, float) else each for each in (value, first))
    name = f"{new} phase{'s' * (new != 1)}" if setting == "phases" else f"{setting} {new}"
    return {"name": f"{name} against {old}", "setting": setting, "value": value, "against": first}
