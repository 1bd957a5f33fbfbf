"""Feature extractors, their libraries, and the linear evaluator with its file."""

from features import checkers, konane, othello
from features.library import Library

LIBRARIES: dict[str, Library] = {
    "konane": konane.library,
    "othello": othello.library,
    "checkers": checkers.library,
    "checkers-classroom": checkers.library,
}
