"""A game clock, and how much of it a search should spend on one move."""

from dataclasses import dataclass
from typing import Self

from games import rules
from games.game import Game
from games.rules import Position
from plytune_base.errors import InputError

MIN_SECONDS, MAX_SECONDS = 0.001, 86_400
TIME_MARGIN = 0.1  # seconds by which a clock may be overrun
HORIZON = 25  # the most moves among which the time that is left is shared
INCREMENT_SHARE = 0.8  # is spent at once, so that a low clock recovers
MOST_SHARE = 0.5  # of the time that is left
OVERHEAD = 0.003  # seconds to be asked for a move, and to hand it back


@dataclass(frozen=True)
class TimeControl:
    """Seconds for the whole game, and an increment that each move adds."""

    seconds: float
    increment: float = 0.0

    def __post_init__(self) -> None:
        if not (MIN_SECONDS <= self.seconds <= MAX_SECONDS and 0 <= self.increment <= MAX_SECONDS):
            raise InputError(
                f"A clock has from {MIN_SECONDS} to {MAX_SECONDS:,} seconds, and an increment "
                f"from 0 up, as in 10+0.1; not {self}."
            )

    def share(self, moves_to_come: int = HORIZON) -> float:
        """The seconds to spend on the next move."""
        even = self.seconds / min(moves_to_come, HORIZON) + INCREMENT_SHARE * self.increment
        return max(min(even, MOST_SHARE * self.seconds) - OVERHEAD, MIN_SECONDS)

    def __str__(self) -> str:
        return f"{self.seconds:g}+{self.increment:g}"


class Clock:
    """One player's, as it runs. As in fastchess, an overrun within the margin leaves it at 0."""

    def __init__(self, game: Game, control: TimeControl, margin: float = TIME_MARGIN) -> None:
        self.control, self.margin, self.left = control, margin, control.seconds
        self.opponent: Self | None = None
        self._likely_moves_left = game.rule(rules.likely_moves_left)

    @property
    def deadline(self) -> float:
        """The seconds after which the move that is due loses on time."""
        return self.left + self.margin

    def share(self, position: Position) -> float:
        """The seconds to spend here, for a player that does not manage its own time."""
        now = TimeControl(min(max(self.left, MIN_SECONDS), MAX_SECONDS), self.control.increment)
        return now.share(self._likely_moves_left(position) // 2 + 1)

    def reset(self) -> None:
        self.left = self.control.seconds

    def spend(self, seconds: float) -> bool:
        """Charge it for a move, and return whether that came in time."""
        is_in_time = seconds <= self.deadline
        self.left = max(self.left - seconds, 0) + self.control.increment
        return is_in_time
