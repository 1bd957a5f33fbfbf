"""Tables as CSV."""

import csv
from collections.abc import Callable, Iterable, Sequence
from io import StringIO
from itertools import islice
from typing import Any

import pandas as pd

from plytune_base.errors import InputError

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
TITLE_LINES = 10  # the most that may stand above a header


def to_csv(frame: pd.DataFrame) -> str:
    """The table without its index. Text that a spreadsheet would run gets a leading apostrophe."""
    inert = frame.map(as_cell).rename(columns=as_cell)
    return str(inert.to_csv(index=False, lineterminator="\n"))


def as_cell(value: Any) -> Any:
    if isinstance(value, list | tuple):
        value = ",".join(map(str, value))
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def join_rows(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    """The cells exactly as they are."""
    text = StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def heading(cell: str) -> str:
    """A column's name as it is looked up."""
    return " ".join(cell.replace("_", " ").lower().split())


class Sheet:
    """A table that a person or a spreadsheet has saved. Every row is as long as the header."""

    def __init__(self, text: str, is_header: Callable[[set[str]], bool], wanted: str) -> None:
        lines = text.split("\n")
        try:
            start, self.delimiter = next(
                (number, delimiter)
                for number, line in enumerate(islice(lines, TITLE_LINES))
                for delimiter in ",;\t"
                if is_header({heading(each).strip('" ') for each in line.split(delimiter)})
            )
        except StopIteration:
            raise InputError(f"It has no header that names {wanted}.") from None
        self.title = lines[:start]
        reader = csv.reader(
            (f"{line}\n" for line in lines[start:]), delimiter=self.delimiter, strict=True
        )
        self.rows: dict[int, list[str]] = {}  # by the number of the line
        try:
            self.header = next(reader)
            for cells in reader:
                if "".join(cells[len(self.header) :]).strip():
                    raise csv.Error(
                        f"it has more cells than the header. Put quotes round text that holds "
                        f"{self.delimiter!r}"
                    )
                if "".join(cells).strip():
                    padded = cells + [""] * len(self.header)
                    self.rows[start + reader.line_num] = padded[: len(self.header)]
        except csv.Error as error:
            raise InputError(f"line {start + reader.line_num}: {error}.") from None
