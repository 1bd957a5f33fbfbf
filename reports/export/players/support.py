"""What every exported player needs besides the kernels."""

from typing import Any

# Python has had a fast way to count an integer's bits since 3.10.
bit_count = getattr(int, "bit_count", lambda board: bin(board).count("1"))

# Slots, which `reports.export.evaluator` fills for the weights at hand.
FEATURES: Any = None
PATTERNS: Any = None
PHASE_STARTS: Any = None
POINTS: Any = None
TIME_LIMIT: Any = None
PLAYS_BY_THE_CLOCK: Any = None
DEPTH: Any = None

# Slots for the `values` of a form. `reports.export.module.form` fills them for the game at hand.
BOARD_FIELD: Any = None
CODES: Any = None
FORMAT_MOVE: Any = None
GAME: Any = None
KINDS: Any = None
NO_ROWS: Any = None
PIECE_FIELDS: Any = None
SHAPE: Any = None
SIDES: Any = None
SIZE: Any = None
START: Any = None


def count(board: Any) -> Any:
    """How many squares a board holds."""
    return bit_count(board) if isinstance(board, int) else board.count()


def in_points(weight: float, point: float) -> float:
    """Tuned weights are whole numbers of points, so scores are exact. Yours need not be."""
    points = weight / point
    return round(points) if abs(points - round(points)) < 0.001 else points
