"""Tables for a person to read."""

import math
import sys
from collections.abc import Sequence
from typing import Any

FILES_LISTED = 20


def print_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    width = None if sys.stdout.isatty() else 160
    Console(markup=False, highlight=False, emoji=False, width=width).print(table)


def elo_cell(row: Any, column: str = "elo") -> str:
    """A table row's Elo with its interval and any `caveat`, or nothing if it has none."""
    from evolve.stats.elo import format_elo
    from evolve.stats.faults import with_caveat

    elo, low, high = (getattr(row, column + suffix) for suffix in ("", "_low", "_high"))
    if elo is None or math.isnan(elo):
        return ""
    return with_caveat(format_elo(elo, low, high), getattr(row, "caveat", ""))


def figure_cell(value: float | None, form: str, scale: float = 1) -> str:
    return "-" if value is None or math.isnan(value) else format(value * scale, form)


def print_passed_over(files: Any) -> None:
    """The files of a download that were not used, each with the reason."""
    for row in files.head(FILES_LISTED).itertuples():
        print(f"Passed over {row.file}: {row.reason}")
    if len(files) > FILES_LISTED:
        print(f"Passed over {len(files) - FILES_LISTED} more files, which --json lists.")
