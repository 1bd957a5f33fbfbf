"""Failures are no evidence: what a figure says of those that it rests on, and when it is void.

A player is at fault in a game that it forfeits, or in which a random move replaces a late one.
Nobody knows how such a game would have ended, so a verdict stands only if it would be the same
had any one player won all the games in which it was at fault.
"""

from collections.abc import Iterable

NO_VERDICT = "no verdict"
WHY_NO_VERDICT = "forfeits or late moves may have decided it"


def caveat(forfeits: int, late_moves: int) -> str:
    """What stands beside a figure whose games had these faults. It is empty if they had none."""
    counts = ((forfeits, "forfeit", ""), (late_moves, "late move", " played at random"))
    parts = [f"{n:,} {noun}{'s' * (n > 1)}{rest}" for n, noun, rest in counts if n]
    return f"rests on {' and '.join(parts)}" if parts else ""


def with_caveat(figure: str, caveat: str | None) -> str:
    return f"{figure} [{caveat}]" if caveat else figure


def standing_verdict(as_played: str, if_forgiven: Iterable[str]) -> str:
    """`if_forgiven` has the verdict with each player in turn given its faulty games as wins."""
    return as_played if all(each == as_played for each in if_forgiven) else NO_VERDICT


def is_swamped(score: float, if_forgiven: Iterable[float]) -> bool:
    """Whether faults cost a player half of all the points, which voids even `inconclusive`."""
    return any(abs(each - score) >= 0.5 for each in if_forgiven)
