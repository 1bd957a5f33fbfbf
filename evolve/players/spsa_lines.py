"""The lines in which OpenBench and fishtest are given a parameter to tune by SPSA."""

import math
from dataclasses import dataclass

from plytune_base.errors import InputError

FORMS = (
    "Write NAME, int|float, VALUE, MIN, MAX, C_END, R_END as for OpenBench, or "
    "NAME,VALUE,MIN,MAX,C_END,R_END as for fishtest."
)
NUMBERS = 5


@dataclass(frozen=True)
class SpsaLine:
    text: str
    name: str
    is_whole: bool  # as all of fishtest's are
    start: float
    low: float
    high: float
    c_end: float  # how far a trial steps
    r_end: float  # the share of that step by which each game's result moves the value

    def with_value(self, value: object) -> str:
        """The same line, from which another tune would go on."""
        fields = self.text.split(",")
        fields[-NUMBERS] = fields[-NUMBERS].replace(fields[-NUMBERS].strip(), str(value))
        return ",".join(fields)


def read_spsa_line(text: str) -> SpsaLine:
    name, *fields = (each.strip() for each in text.split(","))
    kind = fields.pop(0).lower() if len(fields) > NUMBERS else "int"
    try:
        start, low, high, c_end, r_end = map(float, fields)
    except ValueError:
        raise InputError(FORMS) from None
    if not name or kind not in ("int", "float"):
        raise InputError(FORMS)
    if not (-1e15 < low <= start <= high < 1e15 and low < high):
        raise InputError("The value must lie from MIN to MAX, and MIN must be below MAX.")
    if not (0 < c_end < math.inf and 0 < r_end < math.inf):
        raise InputError("C_END and R_END must be above 0.")
    return SpsaLine(text.strip(), name, kind == "int", start, low, high, c_end, r_end)
