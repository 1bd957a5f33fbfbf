"""Feature extractors, their libraries, and the linear evaluator with its file."""

from features import checkers, chess, connect_four, gomoku, kalah, konane, othello
from features.library import Library

LIBRARIES: dict[str, Library] = {
    "konane": konane.library,
    "othello": othello.library,
    "checkers": checkers.library,
    "checkers-classroom": checkers.library,
    "connect-four": connect_four.library,
    "gomoku": gomoku.library,
    "kalah": kalah.library,
    "chess": chess.library,
}
