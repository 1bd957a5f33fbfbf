"""The commands `tune` and `fit`."""

from collections.abc import Sequence
from itertools import groupby
from statistics import median
from typing import Any

import plytune
from plytune.cli.app import command
from plytune.cli.call import Words
from plytune.cli.output import print_table
from plytune.options.tuning import SEARCH_NODES, FitOptions, TuneOptions

MATCH_HEADINGS = ("Games", "Score", "Elo (95% interval)", "Verdict")
MOST_LISTED_CELLS = 12

Row = dict[Any, Any]


@command
def tune(options: TuneOptions, result: "plytune.TuneResult | plytune.ProgramResult") -> Words:
    if isinstance(result, plytune.ProgramResult):
        _describe_program(result)
        if result.validation:
            return "report", result.name, "--out", "write-up"
        params = (word for param in options.param or () for word in ("--param", param))
        return "tune", options.game, "--program", options.program, *params
    if options.search:
        _describe_search(result)
        nodes = () if options.time else ("--nodes", options.nodes or SEARCH_NODES)
        return "match", options.game, result.name, options.start, *nodes
    _describe(result)
    return "ui", result.name


@command
def fit(options: FitOptions, result: "plytune.TuneResult") -> Words:
    _describe(result)
    return "tune", options.game, "--start", result.name


def _describe(result: "plytune.TuneResult") -> None:
    weights = plytune.Weights.load(result.weights)
    phases = [weights.in_phase(phase) for phase in range(len(weights.starts))]
    headings = [f"From {start:.0f}%" for start in weights.starts] if phases[1:] else ["Weight"]
    print(f"{result.name}: {result.games:,} games\n")
    if result.parameters:
        in_file = weights.by_label()
        print_table(
            ["Feature", "Start", "Tuned, in the start's scale", "In the file"],
            [
                [row.name, f"{row.start:g}", f"{row.value:g}", f"{in_file[row.name]:7.2f}"]
                for row in result.parameters
            ],
        )
    else:
        print_table(
            ["Feature", *headings],
            [[name, *(f"{phase[name]:7.2f}" for phase in phases)] for name in weights.weights],
        )
    if result.start:
        print(f"\nThe start was {result.start}, the best of {len(result.starts)}.")
    print_stages(result.stages)
    shown = [each for each in result.confirmations if not each.is_against_itself]
    print()
    print_table(
        ["Against", "Depth", *MATCH_HEADINGS],
        [[each.against, each.depth, *_match_cells(each.match)] for each in shown],
    )
    print(f"\nWeights: {result.weights}")


def print_stages(stages: "Sequence[plytune.Stage]") -> None:
    if stages:
        print()
        print_table(
            ["Stage", "Added, on fresh games", "To"],
            [[each.name, each.gain or "nothing, so not used", each.against] for each in stages],
        )


def _describe_search(result: "plytune.TuneResult") -> None:
    print(f"{result.name}: {result.games:,} games at {result.limit}\n")
    print_table(
        ["Option", "Start", "Tuned"],
        [[row.name, f"{row.start:g}", f"{row.value:g}"] for row in result.parameters],
    )
    print()
    print_table(
        ["Against", *MATCH_HEADINGS],
        [[each.against, *_match_cells(each.match)] for each in result.confirmations],
    )
    print(f"\nWeights: {result.weights}")


def _match_cells(match: "plytune.MatchResult") -> list[object]:
    return [match.games, f"{match.score:.1%}", match, match.verdict]


def _describe_program(result: "plytune.ProgramResult") -> None:
    match, rows = result.validation, _folded(result.parameters.to_dict("records"))
    shown = {"name": "Name", "file": "File", "line": "Line", "start": "Start", "range": "Range"}
    if len({row.get("file") for row in rows}) == 1:
        del shown["file"]
    if match:
        shown |= {"candidate": "Tuned" if result.is_better else "Tried", "interval": "95% interval"}
        fitted = [f"fitted to {result.fitted_to}"] if result.fitted_to else []
        played = [f"{result.games:,} games"] if result.games or not fitted else []
        print(f"{result.name}: {', then '.join(fitted + played)}\n")
    else:
        shown |= {"places": "Places", "code": "Code"}
    columns = [key for key in shown if any(row.get(key, "") != "" for row in rows)]
    print_table([shown[key] for key in columns], [[row[key] for key in columns] for row in rows])
    if match:
        print(f"\nAgainst the program as it came: {match} over {match.games:,} fresh games.")
        print(f"{'Tuned' if result.is_better else 'Unchanged'}:", *result.paths)


def _folded(rows: Sequence[Row]) -> list[Row]:
    """A big table has one row for all of its cells, which `--json` lists."""
    folded: list[Row] = []
    for table, group in groupby(rows, lambda row: row.get("table")):
        cells = [row | {"interval": _span(row["low"], row["high"])} for row in group]
        folded += [_table_row(str(table), cells)] if table and cells[MOST_LISTED_CELLS:] else cells
    return folded


def _table_row(name: str, cells: Sequence[Row]) -> Row:
    starts, tuned = ([cell[key] for cell in cells] for key in ("start", "candidate"))
    margins = [(cell["high"] - cell["low"]) / 2 for cell in cells if cell["interval"]]
    moved = sum(old != new for old, new in zip(starts, tuned, strict=True))
    return cells[0] | {
        "name": f"{name} ({len(cells)} numbers)",
        "start": _span(min(starts), max(starts)),
        "candidate": f"{_span(min(tuned), max(tuned))}; {moved} moved",
        "interval": f"each about ±{float(f'{median(margins):.2g}'):g}" if margins else "",
        "places": sum(cell["places"] for cell in cells),
    }


def _span(low: float | None, high: float | None) -> str:
    return "" if low is None else f"{low:g} to {high:g}"
