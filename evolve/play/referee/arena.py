"""The arena for a match in which a player runs outside plytune."""

import time
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from typing import Self

import numpy as np

from evolve.play.arena import Arena, Pairing, Played, RefereedGames
from evolve.play.referee.game import CannotPlay, Outcome
from evolve.play.referee.game_pool import GamePool, Pair
from evolve.play.referee.rehearsal import rehearse
from evolve.play.selfplay import HALF_POINTS, MARKED_PLIES, NODES, OPPONENT_NODES, PLIES, UNSEARCHED
from evolve.players.external import Conditions
from evolve.players.host.scaffold import MEMORY_MB
from evolve.players.worker.limits import unenforced_limits
from evolve.seeds import kernel_seeds, stream
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Player

LEAST_BATCHES, MOST_PAIRS_PER_BATCH = 32, 8  # a batch pays for loading its players
REASONS_QUOTED = 3
HUNG_EARLIER = "not played: it hung in an earlier game"


class RefereedArena(Arena):
    """It keeps count of faults, for `notes`.

    Once a player hangs, the arena plays no more games. With `plays_on`, that player instead loses
    the rest of that pairing unplayed, and the other pairings go on.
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
        size = min(max(pairs // LEAST_BATCHES, 1), MOST_PAIRS_PER_BATCH)
        started = time.perf_counter()
        try:
            with GamePool(self.engine, self.jobs, self._conditions) as pool:
                pool.warm_up(player for each in pairings for player in (each.tested, each.opponent))
                # All are queued at once, so that no core waits for the end of a pairing.
                queued = [self._submit(pool, pairing, size) for pairing in pairings]
                for index, (pairing, batches) in enumerate(zip(pairings, queued, strict=True)):
                    for played in self._collect(pairing, batches):
                        yield index, _as_played(played, pairing.recorded_plies)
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

    def _submit(self, pool: GamePool, pairing: Pairing, size: int) -> list[Future[list[Pair]]]:
        players, openings = (pairing.tested, pairing.opponent), self.engine.unpack(pairing.openings)
        seeds = kernel_seeds(stream(pairing.seed, "games"), len(openings), 2).tolist()
        hung_at: list[int] = []

        def play(start: int) -> list[Pair]:
            if any(earlier < start for earlier in hung_at):
                return []  # `_collect` stops before it comes to these
            share = slice(start, start + size)
            pairs = pool.play_pairs(players, openings[share], seeds[share], pairing.epsilon)
            if _who_hung(pairs[-1]) is not None:
                hung_at.append(start)
            return pairs

        return [pool.submit(play, start) for start in range(0, len(openings), size)]

    def _collect(self, pairing: Pairing, batches: list[Future[list[Pair]]]) -> Iterator[list[Pair]]:
        """A pairing's games in order, up to the first hang, whatever was played beyond it."""
        players, unplayed = (pairing.tested, pairing.opponent), len(pairing.openings)
        for batch in batches:
            pairs = batch.result()
            unplayed -= len(pairs)
            if (culprit := _who_hung(pairs[-1])) is not None:
                if self._plays_on:
                    lost = [Outcome().forfeit(side ^ culprit, HUNG_EARLIER) for side in (0, 1)]
                    pairs += [lost] * unplayed
                else:
                    self._hung = players[culprit].name
            self._count_faults(players, pairs)
            yield pairs
            if culprit is not None:
                return

    def _count_faults(self, players: Sequence[Player], pairs: list[Pair]) -> None:
        for pair in pairs:
            for by_side, outcome in zip((players, players[::-1]), pair, strict=True):
                for side, player in enumerate(by_side):
                    self._late_moves[player.name] += len(outcome.late[side])
                    if outcome.forfeited_by == side:
                        self._forfeits.setdefault(player.name, Counter())[outcome.reason] += 1


def _who_hung(pair: Pair) -> int | None:
    """0 for the tested player, 1 for its opponent, or None."""
    for tested_side, outcome in enumerate(pair):
        if outcome.has_hung:
            return int(outcome.forfeited_by != tested_side)
    return None


def _as_played(pairs: list[Pair], recorded_plies: int) -> RefereedGames:
    blank = Played.blank(len(pairs), recorded_plies)
    forfeits, late_moves = np.zeros((2, len(pairs), 2, 2), np.int64)
    played = RefereedGames(**vars(blank), forfeits=forfeits, late_moves=late_moves)
    for number, pair in enumerate(pairs):
        for side, outcome in enumerate(pair):
            row, moves = played.outcomes[number, side], outcome.moves[:recorded_plies]
            row[HALF_POINTS], row[PLIES] = outcome.half_points_of(side), len(outcome.moves)
            row[NODES], row[OPPONENT_NODES] = outcome.nodes[side], outcome.nodes[1 - side]
            marks = np.isin(range(MARKED_PLIES), outcome.unsearched)
            row[UNSEARCHED:] = np.packbits(marks, bitorder="little").view("<i8")
            played.transcripts[number, side, : len(moves)] = moves
            for player, its_side in enumerate((side, 1 - side)):
                forfeits[number, side, player] = outcome.forfeited_by == its_side
                late_moves[number, side, player] = len(outcome.late[its_side])
    return played
