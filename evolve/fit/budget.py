"""How much of a training is spent, by its games or by the clock."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

from evolve.fit.regression import ROUNDS, pairs_per_round
from evolve.progress import Advance

FIRST_SHARE = 1 / 32  # of the games expected, which show the pace


class Budget:
    """`done` gives the share that is spent after so many games. With it, `games` is a guess."""

    def __init__(
        self,
        games: int,
        done: Callable[[int], float] | None = None,
        advance: Advance = lambda games: None,
    ) -> None:
        self.games, self.played = games, 0
        self._total, self._done, self._advance = 2 * ROUNDS * pairs_per_round(games), done, advance
        self._earlier = 0.0  # spent before an interruption
        self._pass_cost = 0.0  # of one pass over a game's positions

    @classmethod
    def of(cls, games: int, seconds: float | None, advance: Advance) -> Self:
        if seconds is None:
            return cls(games, None, advance)
        began, length = time.monotonic(), max(seconds, 1e-3)
        return cls(games, lambda _: (time.monotonic() - began) / length, advance)

    def resume(self, share: float, played: int) -> None:
        self._earlier = share
        self.spend(played // 2)

    def spend(self, pairs: int) -> None:
        self.played += 2 * pairs
        self._advance(2 * pairs)

    def pairs_until(self, share: float, passes: int = 0) -> int:
        """Those that can be played before a share is spent, and leave time for so many passes."""
        if not self._done:
            return max(round(share * self._total) - self.played, 0) // 2
        if not self.played:
            return int(FIRST_SHARE * self.games / 2) + 1
        done, fit_cost = self._earlier + self._done(self.played), passes * self._pass_cost
        left = share - done - fit_cost * self.played
        return max(int(left / (max(done, 1e-9) / self.played + fit_cost) / 2), 0)

    @contextmanager
    def learning(self, pairs: int) -> Iterator[None]:
        """Times a pass over the positions of so many pairs."""
        before = self._done(self.played) if self._done else 0
        yield
        if self._done:
            self._pass_cost = (self._done(self.played) - before) / (2 * pairs)
