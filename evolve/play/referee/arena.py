"""The arena for a match in which a player runs outside plytune."""

import time
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from typing import Self

from evolve.play.arena import Arena, Pairing, Played, RefereedGames
from evolve.play.referee.batches import as_played
from evolve.play.referee.game import CannotPlay, Outcome, Pair
from evolve.play.referee.game_pool import GamePool
from evolve.play.referee.rehearsal import rehearse
from evolve.players.external import Conditions, ExternalPlayer
from evolve.players.host.scaffold import MEMORY_MB
from evolve.players.worker.limits import unenforced_limits
from evolve.seeds import kernel_seeds, stream
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Player

LEAST_BATCHES, MOST_PAIRS_PER_BATCH = 32, 8  # a batch pays for loading its players
REASONS_QUOTED = 3
RECENT_PAIRS = 8
HUNG_EARLIER = "not played: it hung in an earlier game"


class RefereedArena(Arena):
    """It keeps count of faults, for `notes`.

    A hang takes long to tell, so after two within RECENT_PAIRS the arena plays no more games. With
    `plays_on`, a player that hangs once loses the rest of that pairing unplayed, and the other
    pairings go on.
    """

    def __init__(
        self, engine: Engine, jobs: int | None, conditions: Conditions, *, plays_on: bool = False
    ) -> None:
        super().__init__(engine, jobs)
        self._conditions, self._plays_on = conditions, plays_on
        self._remarks: list[str] = []
        self._late_moves: Counter[str] = Counter()
        self._forfeits: dict[str, Counter[str]] = {}
        self._hung: str | None = None

    @classmethod
    def beside(cls, arena: Arena, patience: float | None = None) -> Self:
        """For a job's games with a user's program. One that hangs does not end the job."""
        conditions = Conditions(memory_mb=MEMORY_MB, patience=patience)
        return cls(arena.engine, arena.jobs, conditions, plays_on=True)

    def check_players(self, players: Sequence[Player]) -> None:
        """Raise InputError unless every player loads."""
        with GamePool(self.engine, self.jobs, self._conditions) as pool:
            pool.warm_up(players)
            for player in players:
                try:
                    rehearsal = rehearse(pool, player, is_timed=False)
                except CannotPlay as error:
                    raise InputError(f"{player.name} cannot play. {error}") from None
                self._remarks += [f"{player.name}: {note}" for note in rehearsal.notes]
        self._remarks += unenforced_limits()

    def play_in_order(self, pairings: Sequence[Pairing]) -> Generator[tuple[int, Played]]:
        if self._hung:
            return
        pairs = sum(len(pairing.openings) for pairing in pairings)
        players = [player for each in pairings for player in each.players]
        is_slow = any(each.limit and each.limit.seconds for each in players)
        size = 1 if is_slow else min(max(pairs // LEAST_BATCHES, 1), MOST_PAIRS_PER_BATCH)
        started = time.perf_counter()
        try:
            with GamePool(self.engine, self.jobs, self._conditions) as pool:
                pool.warm_up(players)
                # All are queued at once, so that no core waits for the end of a pairing.
                queued = [self._submit(pool, pairing, size) for pairing in pairings]
                for index, (pairing, batches) in enumerate(zip(pairings, queued, strict=True)):
                    for batch in self._collect(pairing, batches):
                        played = as_played(batch, pairing.recorded_plies)
                        self.count_faults(pairing.players, played)
                        self._keep_remarks(pairing.players)
                        yield index, played
                    if self._hung:
                        return
        finally:
            self.seconds_playing += time.perf_counter() - started

    @property
    def notes(self) -> list[str]:
        notes = list(self._remarks)
        for name, count in self._late_moves.items():
            if count:
                notes.append(f"{name} was late with {count} of its moves, which became random.")
        for name, reasons in self._forfeits.items():
            quoted = (f"{why} ({count})" for why, count in reasons.most_common(REASONS_QUOTED))
            notes.append(f"{name} forfeited {reasons.total()} of its games: {'; '.join(quoted)}")
        if self._hung:
            notes.append(f"The match stopped because {self._hung} hung. @60s gives it more time.")
        return notes

    def count_faults(self, players: Sequence[Player], played: Played) -> None:
        for pair in played.games if isinstance(played, RefereedGames) else ():
            for by_side, outcome in zip((players, players[::-1]), pair, strict=True):
                for side, player in enumerate(by_side):
                    self._late_moves[player.name] += len(outcome.late[side])
                    if outcome.forfeited_by == side:
                        self._forfeits.setdefault(player.name, Counter())[outcome.reason] += 1

    def _keep_remarks(self, players: Sequence[Player]) -> None:
        for player in players:
            if isinstance(player, ExternalPlayer):
                self._remarks += [each for each in player.remarks if each not in self._remarks]

    def _submit(self, pool: GamePool, pairing: Pairing, size: int) -> list[Future[list[Pair]]]:
        players, openings = pairing.players, self.engine.unpack(pairing.openings)
        seeds = kernel_seeds(stream(pairing.seed, "games"), len(openings), 2).tolist()
        given_up_at: list[int] = []

        def play(start: int) -> list[Pair]:
            pairs: list[Pair] = []
            stop = min(start + size, len(openings))
            # `_collect` stops before it comes to any that are left out.
            while start + len(pairs) < stop and all(start < each for each in given_up_at):
                share = slice(start + len(pairs), stop)
                pairs += pool.play_pairs(players, openings[share], seeds[share], pairing.epsilon)
                if self._is_given_up(pairs):
                    given_up_at.append(start)
            return pairs

        return [pool.submit(play, start) for start in range(pairing.first, len(openings), size)]

    def _collect(self, pairing: Pairing, batches: list[Future[list[Pair]]]) -> Iterator[list[Pair]]:
        """A pairing's games in order, until a player is given up, whatever was played beyond."""
        so_far: list[Pair] = []
        for batch in batches:
            start = len(so_far)
            for pair in batch.result():
                so_far.append(pair)
                if not self._is_given_up(so_far):
                    continue
                culprit = _who_hung(pair)
                if self._plays_on:
                    lost = [Outcome().forfeit(side ^ culprit, HUNG_EARLIER) for side in (0, 1)]
                    so_far += [lost] * (len(pairing.openings) - pairing.first - len(so_far))
                else:
                    self._hung = pairing.players[culprit].name
                yield so_far[start:]
                return
            yield so_far[start:]

    def _is_given_up(self, pairs: Sequence[Pair]) -> bool:
        """Whether the last of these pairs has one hang too many."""
        hangs = [sum(outcome.has_hung for outcome in pair) for pair in pairs[-RECENT_PAIRS:]]
        return hangs[-1] > 0 and (self._plays_on or sum(hangs) > 1)


def _who_hung(pair: Pair) -> int:
    """0 for the tested player, or 1 for its opponent."""
    return next(int(each.forfeited_by != side) for side, each in enumerate(pair) if each.has_hung)
