"""What an experiment found. The terminal, MLflow and write-ups all read its rows through this.

MLflow shows two sentences for it and for each row. They are Markdown, with names in code spans.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from evolve.stats.elo import format_elo
from evolve.stats.faults import NO_VERDICT, WHY_NO_VERDICT, with_caveat
from experiments.options import COMPILED

Row = dict[str, Any]

INCONCLUSIVE, SUGGESTIVE, STAND_IN = "no measurable effect", "suggestive", "has a stand-in"
MOST_NAMED = 3
# MLflow lists tags in lower case last, which leaves the first screen to the verdict and the gap.
AGAINST_BASELINE, VERDICT = "against baseline", "Verdict"


@dataclass(frozen=True)
class RowFinding:
    row: Row
    sentences: str
    tags: dict[str, str]


Findings = tuple[str, list[RowFinding]]


def reading(row: Mapping[str, Any]) -> str:
    """A feature's verdict for people, who would be misled to read "no effect" beside +1 to +86."""
    if is_needed_group(row):
        return f"one of these {'two ' * (len(row['left_out']) == 2)}is needed"
    if row["verdict"] != INCONCLUSIVE:
        return str(row["verdict"])
    if row["elo_low"] > 0 or row["elo_high"] < 0:
        return SUGGESTIVE
    return STAND_IN if row.get("stand_ins") else INCONCLUSIVE


def is_group(row: Mapping[str, Any]) -> bool:
    """Whether an ablation's row leaves out several features at once."""
    return len(row.get("left_out", ())) > 1


def is_needed_group(row: Mapping[str, Any]) -> bool:
    return is_group(row) and row["verdict"] == "helps"


def either(features: Sequence[str]) -> str:
    """The name of the row that leaves them out."""
    return " or ".join(filter(None, [", ".join(features[:-1]), features[-1]]))


def needed_groups(rows: Sequence[Row]) -> list[str]:
    """A sentence for each group of features that cannot all be spared."""
    return [
        f"{reading(row).capitalize()}: {row['name']}. Together they add {_elo(row)}."
        for row in filter(is_needed_group, rows)
    ]


def terms_in_words(depth: int, seconds: float | None, speed: str = COMPILED) -> str:
    """What follows "at", to say how a study's games were limited."""
    return f"{seconds:g} s a move for the {speed} player" if seconds else f"depth {depth}"


@dataclass(frozen=True)
class Choice:
    """What became of a selection's candidates."""

    kept: list[str]
    dropped: list[str]
    needed: list[str]  # dropping one of these left a set that proved weaker than the full one
    unresolved: list[str]  # kept, though not shown to be needed

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        kept, dropped = rows[-1]["features"], rows[-1]["dropped"]
        missed = [row["dropped"] for row in rows if row["verdict"] == "weaker"]
        needed = [name for name in kept if [name] in missed]
        unresolved = [name for name in kept if name not in needed] if kept[1:] else []
        return cls(kept, dropped, needed, unresolved)


def leader_of(comparison: Sequence[Row]) -> Row:
    return next(row for row in comparison if row["verdict"] == "leads")


def _compare(rows: list[Row]) -> Findings:
    leader = leader_of(rows)
    level, first = _judged(rows, "not separated"), _names([leader])
    meanings = {
        "leads": "It came first.",
        "weaker": f"It is weaker than {first}, at {{}}.",
        "not separated": f"It is not separated from {first}, at {{}}: among {len(rows)} sets, "
        "luck could give that gap.",
    }
    found = [
        RowFinding(
            row,
            f"{_names([row])} stands at {_elo(row)} against baseline. "
            + meanings[row["verdict"]].format(_elo(row, "gap")),
            {
                VERDICT: row["verdict"],
                "Gap to the leader": "none" if row is leader else _elo(row, "gap"),
                AGAINST_BASELINE: _elo(row),
            },
        )
        for row in rows
    ]
    rest = f"Not separated from it: {_names(level)}." if level else "Every other set is weaker."
    return f"{first} leads, at {_elo(leader)} against baseline. {rest}", found


def _ablate(rows: list[Row]) -> Findings:
    found = [
        RowFinding(
            row,
            f"{_names([row])} adds {_elo(row)} to the rest. The verdict: {reading(row)}.",
            {VERDICT: reading(row), "Adds": _elo(row)},
        )
        for row in rows
    ]
    if not (judged := [row for row in rows if row["verdict"] != NO_VERDICT]):
        return f"There is {NO_VERDICT}: {WHY_NO_VERDICT}.", found
    singles = [row for row in judged if not is_group(row)]
    best = max(singles, key=lambda row: row["elo"])
    helping, hurting = _judged(singles, "helps"), _judged(rows, "hurts")
    harm = f"; shown to hurt: {_names(hurting)}" if hurting else ""
    shown = f"Shown to help: {_names(helping) or 'none'}{harm}."
    if groups := [row for row in _judged(rows, "helps") if is_group(row)]:
        members = _listed(groups[0]["left_out"], 2 * MOST_NAMED)
        needed = f"{reading(groups[0]).capitalize()}, at {_elo(groups[0])} together: {members}."
        return f"{needed} {shown.replace('help', 'help by itself', 1)}", found
    return f"{_names([best])} adds the most, at {_elo(best)}. {shown}", found


def _select(rows: list[Row]) -> Findings:
    found = [
        RowFinding(
            row,
            f"This set stands at {_elo(row)} against the full set. The verdict: {row['verdict']}.",
            {VERDICT: row["verdict"], "Gap to full set": _elo(row)},
        )
        if row["games"]
        else RowFinding(row, "This is the full set.", {VERDICT: row["verdict"]})
        for row in rows
    ]
    chosen = rows[-1]
    kept, dropped = len(chosen["features"]), len(chosen["dropped"])
    if not dropped:
        return "No smaller set was shown to be as good. Every feature is kept.", found
    return (
        f"Chosen, {kept} of {kept + dropped}: {_listed(chosen['features'], 2 * MOST_NAMED)}. "
        f"That set stands at {_elo(chosen)} against the full one."
    ), found


def _depths(rows: list[Row]) -> Findings:
    found = [
        RowFinding(
            row,
            f"At {row['name']} it stands at {_elo(row)} against baseline at {rows[0]['name']}. "
            f"A move takes {row['nodes']:,.0f} nodes.",
            {
                AGAINST_BASELINE: _elo(row),
                "Gain on the last": "none" if row["gain"] is None else _elo(row, "gain"),
                "Nodes a move": f"{row['nodes']:,.0f}",
                "Time a move": f"{1000 * row['seconds']:,.3f} ms",
            },
        )
        for row in rows
    ]
    if not rows[1:]:
        return found[0].sentences, found
    before, last = rows[-2:]
    return (
        f"{last['name'].capitalize()} stands at {_elo(last)} against baseline at "
        f"{rows[0]['name']}. It gains {_elo(last, 'gain')} on {before['name']}, for "
        f"{last['nodes'] / before['nodes']:.1f} times the nodes."
    ), found


def _sweep(rows: list[Row]) -> Findings:
    if not (rated := [row for row in rows if row["elo"] is not None]):
        return "Every cell failed. The errors are in table.csv.", []
    best = max(rated, key=lambda row: row["elo"])
    close = [row for row in rated if row is not best and row["elo_high"] >= best["elo_low"]]

    def standing(row: Row) -> str:
        if "trial" in row:  # of a search, which chose before these games
            return "chosen" if row is rows[0] else "raced"
        return "highest" if row is best else "overlaps the highest" if row in close else "lower"

    found = [
        RowFinding(
            row,
            f"It stands at {_elo(row)} against baseline. It was tuned once, so the "
            "interval leaves out the luck of tuning.",
            {VERDICT: standing(row), AGAINST_BASELINE: _elo(row)},
        )
        for row in rated
    ]
    return (
        f"{_names([best])} is highest, at {_elo(best)} against baseline. "
        f"Its interval overlaps {len(close)} of the other {len(rated) - 1}."
    ), found


FINDINGS: dict[str, Callable[[list[Row]], Findings]] = {
    "compare": _compare,
    "ablate": _ablate,
    "discover": _ablate,
    "select": _select,
    "depths": _depths,
    "sweep": _sweep,
}


def _elo(row: Row, column: str = "elo") -> str:
    figure = format_elo(row[column], row[f"{column}_low"], row[f"{column}_high"])
    return with_caveat(figure, row.get("caveat"))


def _judged(rows: list[Row], verdict: str) -> list[Row]:
    return sorted((row for row in rows if row["verdict"] == verdict), key=lambda row: -row["elo"])


def _names(rows: list[Row]) -> str:
    return _listed([row["name"] for row in rows], MOST_NAMED)


def _listed(names: Sequence[str], most: int) -> str:
    spans = ", ".join(f"`{' '.join(name.replace('`', ' ').split())}`" for name in names[:most])
    return f"{spans} and {len(names) - most} more" if names[most:] else spans
