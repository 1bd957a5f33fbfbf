"""Tables as CSV."""

from typing import Any

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(frame: pd.DataFrame) -> str:
    """The table without its index. Text that a spreadsheet would run gets a leading apostrophe."""
    inert = frame.map(_as_cell).rename(columns=_as_cell)
    return str(inert.to_csv(index=False, lineterminator="\n"))


def _as_cell(value: Any) -> Any:
    if isinstance(value, list | tuple):
        value = ",".join(map(str, value))
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value
