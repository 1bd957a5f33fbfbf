"""Tables for a person to read."""

import math
import shutil
import sys
from collections.abc import Mapping, Sequence
from typing import Any

FILES_LISTED = 20
TABLE_WIDTH, COLUMN_GAP = 100, 2
LONGEST_WHOLE_LIST = 40  # characters; a longer list of names may be broken at its commas


def print_table(headings: Sequence[object], rows: Sequence[Sequence[object]]) -> None:
    """Cells wrap between words. Columns that still do not fit follow, beside the first again."""
    columns = [[*map(_breakable, cells)] for cells in zip(headings, *rows, strict=True)]
    room = min(TABLE_WIDTH, shutil.get_terminal_size()[0]) if sys.stdout.isatty() else TABLE_WIDTH
    part = columns[:2]
    for column in columns[2:]:
        if _span(_widths([*part, column], room)) > room:
            _print_columns(part, room)
            print()
            part = columns[:1]
        part.append(column)
    _print_columns(part, room)


def print_endings(endings: Mapping[str, int]) -> None:
    """Unless there was only the usual one."""
    if endings.keys() - {"played to the end"}:
        print(f"Endings: {'; '.join(f'{how} ({n:,})' for how, n in endings.items())}")


def _breakable(cell: object) -> str:
    words = str(cell).split(" ")
    return " ".join(w.replace(",", ", ") if len(w) > LONGEST_WHOLE_LIST else w for w in words)


def _widths(columns: list[list[str]], room: int) -> list[int]:
    """The widest columns give way first, and none is narrower than its longest word."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in columns]
    least = [max(map(cell_len, " ".join(column).split(" "))) for column in columns]
    while _span(widths) > room and (loose := [i for i, n in enumerate(least) if widths[i] > n]):
        widths[max(loose, key=widths.__getitem__)] -= 1
    return widths


def _span(widths: list[int]) -> int:
    return sum(widths) + COLUMN_GAP * (len(widths) - 1)


def _print_columns(columns: list[list[str]], room: int) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    widths = _widths(columns, room)
    headings, *rows = zip(*columns, strict=True)
    shaped = (Column(text, max_width=width) for text, width in zip(headings, widths, strict=True))
    table = Table(*shaped, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, highlight=False, emoji=False, width=_span(widths) + 1).print(table)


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
