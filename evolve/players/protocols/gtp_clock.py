"""A game clock as the Go Text Protocol has it: main time, then periods of so many moves."""

from dataclasses import dataclass

from search.clock import MAX_SECONDS, MIN_SECONDS
from search.player import Limit

RESERVE_SECONDS = 0.6  # clients round the time left to whole seconds


@dataclass
class GameClock:
    seconds: float = 0  # left of the main time, or else of this period
    period: int = 0  # seconds
    period_moves: int = 0
    moves: int = 0  # left in this period, and 0 during the main time

    def __post_init__(self) -> None:
        self.is_running = bool(self.period_moves if self.period else self.seconds)
        self.spend(0, 0)

    def limit(self, moves_to_come: int) -> Limit:
        """For the next move: an even share of the time that is left."""
        if not self.is_running:
            return Limit()
        share = (self.seconds - RESERVE_SECONDS) / (self.moves or moves_to_come)
        if self.period and not self.moves:  # overrunning the main time loses nothing
            share = max(share, (self.period - RESERVE_SECONDS) / self.period_moves)
        return Limit(seconds=min(max(share, MIN_SECONDS), MAX_SECONDS))

    def spend(self, seconds: float, moves: int = 1) -> None:
        """Keep count, since a client need not say how much is left."""
        self.seconds -= seconds
        if self.moves:
            self.moves -= moves
            if not self.moves:
                self.seconds, self.moves = self.period, self.period_moves
        elif self.period and self.seconds <= 0:
            self.seconds, self.moves = self.seconds + self.period, self.period_moves
