"""The arena for a match in which a player runs outside plytune."""

import time
from collections import Counter
from collections.abc import Generator, Sequence

import numpy as np

from classroom import unenforced_limits
from evolve.play.arena import Arena, Pairing, Played
from evolve.play.selfplay import HALF_POINTS, NODES, OPPONENT_NODES, OUTCOME_COLUMNS, PLIES
from evolve.seeds import kernel_seeds, stream
from experiments.referee.adapters import Conditions
from experiments.referee.game import CannotPlay
from experiments.referee.game_pool import GamePool, Pair
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Player

LEAST_BATCHES, MOST_PAIRS_PER_BATCH = 32, 8  # a batch pays for loading its players
REASONS_QUOTED = 3


class RefereedArena(Arena):
    """It keeps count of faults, for `notes`. Once a player hangs, it plays no more games."""

    def __init__(self, engine: Engine, jobs: int | None, conditions: Conditions) -> None:
        super().__init__(engine, jobs)
        self._conditions = conditions
        self._remarks: list[str] = []
        self._late_moves: Counter[str] = Counter()
        self._forfeits: dict[str, Counter[str]] = {}
        self._hung: str | None = None

    def check_players(self, players: Sequence[Player]) -> None:
        """Raise InputError unless every player loads."""
        with GamePool(self.engine, self.jobs, self._conditions) as pool:
            pool.warm_up(players)
            for player in players:
                with pool.connected(player) as adapter:
                    try:
                        adapter.begin(self.engine.game.start(), 0, 0)
                    except CannotPlay as error:
                        raise InputError(f"{player.name} cannot play. {error}") from None
                    self._remarks += [f"{player.name}: {note}" for note in adapter.notes]
        self._remarks += unenforced_limits()

    def play_in_order(self, pairings: Sequence[Pairing]) -> Generator[tuple[int, Played]]:
        started = time.perf_counter()
        try:
            for index, pairing in enumerate(pairings):
                if not self._hung:
                    yield from self._play(index, pairing)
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

    def _play(self, index: int, pairing: Pairing) -> Generator[tuple[int, Played]]:
        players, openings = (pairing.tested, pairing.opponent), self.engine.unpack(pairing.openings)
        seeds = kernel_seeds(stream(pairing.seed, "games"), len(openings), 2).tolist()
        size = min(max(len(openings) // LEAST_BATCHES, 1), MOST_PAIRS_PER_BATCH)
        shares = [slice(start, start + size) for start in range(0, len(openings), size)]
        with GamePool(self.engine, self.jobs, self._conditions) as pool:
            batches = [
                pool.submit(pool.play_pairs, players, openings[each], seeds[each], pairing.epsilon)
                for each in shares
            ]
            for batch in batches:
                pairs = batch.result()
                self._count_faults(players, pairs)
                yield index, _as_played(pairs, pairing.recorded_plies)
                if self._hung:
                    return

    def _count_faults(self, players: Sequence[Player], pairs: list[Pair]) -> None:
        for pair in pairs:
            for by_side, outcome in zip((players, players[::-1]), pair, strict=True):
                for side, player in enumerate(by_side):
                    self._late_moves[player.name] += len(outcome.late[side])
                    if outcome.forfeited_by == side:
                        self._forfeits.setdefault(player.name, Counter())[outcome.reason] += 1
                        self._hung = player.name if outcome.has_hung else self._hung


def _as_played(pairs: list[Pair], recorded_plies: int) -> Played:
    outcomes = np.zeros((len(pairs), 2, OUTCOME_COLUMNS), np.int64)
    transcripts = np.zeros((len(pairs), 2, recorded_plies), np.int64)
    for number, pair in enumerate(pairs):
        for side, outcome in enumerate(pair):
            row, moves = outcomes[number, side], outcome.moves[:recorded_plies]
            row[HALF_POINTS], row[PLIES] = outcome.half_points_of(side), len(outcome.moves)
            row[NODES], row[OPPONENT_NODES] = outcome.nodes[side], outcome.nodes[1 - side]
            transcripts[number, side, : len(moves)] = moves
    return Played(outcomes, transcripts)
