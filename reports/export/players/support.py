"""What every exported player needs besides the kernels."""

from functools import lru_cache

from games.rules import Position

__all__ = ["count", "evaluate", "in_points", "lru_cache"]

# How many squares a board holds. Python has had a fast way since 3.10.
count = getattr(int, "bit_count", lambda board: bin(board).count("1"))


def in_points(weight: float, point: float) -> float:
    """Tuned weights are whole numbers of points, so scores are exact. Yours need not be."""
    points = weight / point
    return round(points) if abs(points - round(points)) < 0.001 else points


def evaluate(position: Position, size: int = 8) -> int:
    """Slot: the tuned evaluator, which `reports.export.evaluator` writes."""
    raise NotImplementedError
