"""Plays colour-swapped pairs of games in compiled batches, spread over cores by joblib."""

import copy
import threading
import time
import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Self

import joblib
import numpy as np

from evolve.play.selfplay import HALF_POINTS, OUTCOME_COLUMNS, play_pairs
from evolve.seeds import kernel_seeds, stream
from plytune_base.errors import InputError
from search.compile.flexible_array import Block, whole
from search.engine import Engine, IntArray, new_thread_data
from search.player import Limit, Player
from search.structs import ThreadData

# Roughly 10 ms of play: long beside the cost of handing it over, short enough to share evenly.
PAIRS_PER_BATCH = {1: 200, 2: 64, 3: 16, 4: 4}
MAX_JOBS = 1024


@dataclass(frozen=True)
class Pairing:
    """Two players, and the openings that they are to play with each colour."""

    tested: Player
    opponent: Player
    openings: IntArray
    seed: int = 0
    epsilon: float = 0.0  # the chance that any one move is random
    recorded_plies: int = 0


@dataclass(frozen=True)
class Played:
    """Games, indexed by pair and by the side that the tested player had."""

    outcomes: IntArray  # the last axis has the columns in `evolve.play.selfplay`
    transcripts: IntArray  # the last axis has the moves

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        outcomes = np.concatenate([part.outcomes for part in parts])
        return cls(outcomes, np.concatenate([part.transcripts for part in parts]))

    @property
    def half_points(self) -> IntArray:
        return self.outcomes[:, :, HALF_POINTS]

    @property
    def score(self) -> float:
        return float(self.half_points.mean() / 2)

    @property
    def pentanomial(self) -> IntArray:
        return np.bincount(self.half_points.sum(axis=1), minlength=5)


@dataclass(frozen=True)
class Batch:
    pairing_index: int
    tested: Block  # of a packed player
    opponent: Block
    openings: IntArray
    seeds: IntArray
    epsilon: float
    recorded_plies: int

    def play(self, engine: Engine, thread: ThreadData) -> tuple[int, Played]:
        played, arguments = self.prepare()
        engine.call(play_pairs, thread, *arguments)
        return self.pairing_index, played

    def prepare(self) -> tuple[Played, tuple[object, ...]]:
        """Room for the results, and the kernel's arguments after its thread."""
        pairs = len(self.openings)
        outcomes = np.zeros((pairs, 2, OUTCOME_COLUMNS), np.int64)
        transcripts = np.zeros((pairs, 2, self.recorded_plies), np.int64)
        conditions = (self.tested[0], self.opponent[0], self.openings, self.seeds, self.epsilon)
        return Played(outcomes, transcripts), (*conditions, outcomes, transcripts)


class Arena:
    """Where games are played. Their results never depend on the number of jobs."""

    def __init__(self, engine: Engine, jobs: int | None = None) -> None:
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise InputError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs}.")
        self.engine = engine
        self.jobs: int = jobs or joblib.cpu_count()
        self.seconds_playing = 0.0  # wall time

    def play(self, pairings: Sequence[Pairing]) -> list[Played]:
        parts: list[list[Played]] = [[] for _ in pairings]
        with closing(self.play_in_order(pairings)) as batches:
            for index, played in batches:
                parts[index].append(played)
        return [Played.joined(batches) for batches in parts]

    def play_in_order(self, pairings: Sequence[Pairing]) -> Generator[tuple[int, Played]]:
        """Yield each batch with its pairing's index. Closing the generator stops the games."""
        batches = [*self._batches(pairings)]
        self.warm_up()
        started = time.perf_counter()
        try:
            yield from self._dispatch(batches)
        finally:
            self.seconds_playing += time.perf_counter() - started

    def with_engine(self, engine: Engine) -> Self:
        """The same cores or cluster, for an engine with other features."""
        other = copy.copy(self)
        other.engine = engine
        return other

    def close(self) -> None:
        """Release whatever the arena holds."""

    def warm_up(self) -> None:
        """Compile now, off the clock and where Ctrl-C can reach."""
        self._no_games().play(self.engine, new_thread_data())

    def must_compile(self) -> bool:
        _, arguments = self._no_games().prepare()
        return self.engine.must_compile(play_pairs, new_thread_data(), *arguments)

    def _no_games(self) -> Batch:
        anyone = whole(self.engine.pack_player(Player("anyone")))
        return Batch(0, anyone, anyone, self.engine.pack([]), np.zeros((0, 2), np.int64), 0.0, 0)

    def _batches(self, pairings: Sequence[Pairing]) -> Iterator[Batch]:
        # One for each player, however often it plays: packed with tables, it takes megabytes.
        everyone = {id(each): each for pair in pairings for each in (pair.tested, pair.opponent)}
        packed = {key: whole(self.engine.pack_player(each)) for key, each in everyone.items()}
        for index, pairing in enumerate(pairings):
            players = (pairing.tested, pairing.opponent)
            tested, opponent = (packed[id(each)] for each in players)
            seeds = kernel_seeds(stream(pairing.seed, "games"), len(pairing.openings), 2)
            depth = max((player.limit or Limit()).max_depth for player in players)
            size = self.engine.scaled(PAIRS_PER_BATCH.get(depth, 1))
            for start in range(0, len(seeds), size):
                share = (pairing.openings[start : start + size], seeds[start : start + size])
                options = (float(pairing.epsilon), pairing.recorded_plies)
                yield Batch(index, tested, opponent, *share, *options)

    def _dispatch(self, batches: list[Batch]) -> Iterator[tuple[int, Played]]:
        threads: dict[int, ThreadData] = {}
        stopped = threading.Event()

        def play_here(batch: Batch) -> tuple[int, Played]:
            if threading.get_ident() not in threads:
                threads[threading.get_ident()] = new_thread_data()
            thread = threads[threading.get_ident()]
            if stopped.is_set():
                thread["cancelled"] = True
            with turns:
                return batch.play(self.engine, thread)

        # With one job joblib would play on this thread, where Ctrl-C could not stop a long search.
        turns = threading.Semaphore(self.jobs)
        workers = max(self.jobs, 2)
        parallel = joblib.Parallel(workers, "threading", "generator", pre_dispatch="all")
        results = parallel(joblib.delayed(play_here)(batch) for batch in batches)
        try:
            for result in results:  # noqa: UP028  # `yield from` would close `results` too soon
                yield result
        finally:
            stopped.set()
            for thread in list(threads.values()):
                thread["cancelled"] = True
            with warnings.catch_warnings(action="ignore"):  # of the batches that go unplayed
                results.close()
