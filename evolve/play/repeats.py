"""Noticing games that repeat each other, since a copy is no new evidence."""

import numpy as np

from evolve.play.arena import Played
from evolve.play.selfplay import PLIES
from search.engine import IntArray

COMPARED_PLIES = 256
MOST_REMEMBERED = 10**6  # games; one that is played often has turned up by then


class Repeats:
    def __init__(self, reuses_openings: bool) -> None:
        self._reuses_openings = reuses_openings
        self._counts: dict[int, int] = {}
        self._games = self.copies = self._alike = 0  # the last counts ordered couples of copies
        self._pairs_agree, self._both_moved = True, False

    def add(self, openings: IntArray, played: Played) -> None:
        moves, plies = played.transcripts[:, :, :COMPARED_PLIES], played.outcomes[:, :, PLIES]
        self._games += plies.size
        self._both_moved |= bool(plies.max() > 1)
        self._pairs_agree &= all(np.array_equal(each[:, 0], each[:, 1]) for each in (moves, plies))
        for pair, side in np.ndindex(plies.shape) if self._reuses_openings else ():
            key = hash((openings[pair].tobytes(), side, moves[pair, side].tobytes()))
            earlier = self._counts.get(key, 0)
            self.copies += earlier > 0
            self._alike += 2 * earlier
            if earlier or len(self._counts) < MOST_REMEMBERED:
                self._counts[key] = earlier + 1

    @property
    def worth(self) -> float:
        """The effective sample size (Kish) over the number of games: 1 if no game repeats."""
        return self._games / (self._games + self._alike)

    @property
    def pairs_agree(self) -> bool:
        """Whether both games of every pair had the same moves, by both players."""
        return self._pairs_agree and self._both_moved
