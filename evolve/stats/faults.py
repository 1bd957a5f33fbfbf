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


def standing_verdict(
    as_played: str, if_forgiven: Iterable[str], costs: Iterable[float] = ()
) -> str:
    """`if_forgiven` has the verdict with each player in turn given its faulty games as wins.

    `costs` has how far that moves each one's score. Half of all the points voids any verdict,
    even `inconclusive`.
    """
    is_swamped = any(abs(cost) >= 0.5 for cost in costs)
    is_firm = all(each == as_played for each in if_forgiven)
    return as_played if is_firm and not is_swamped else NO_VERDICT
