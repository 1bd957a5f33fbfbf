"""Plays colour-swapped pairs of games in compiled batches, spread over cores by joblib."""

import copy
import threading
import time
import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Self

import joblib
import numpy as np
from numpy.typing import NDArray

from evolve.play.selfplay import HALF_POINTS, OUTCOME_COLUMNS, Variety, play_pairs
from evolve.seeds import kernel_seeds, stream
from plytune_base.errors import InputError
from search.compile.flexible_array import Block, whole
from search.engine import Engine, IntArray, new_thread_data
from search.kernels.structs import ThreadData
from search.player import Limit, Player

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
    adjudicates: bool = False  # a game ends as soon as the tablebase knows its result
    first: int = 0  # the openings before this one have been played already
    random_plies: int = 0  # this and the next are as in a Variety
    last_ply: int = -1

    @property
    def players(self) -> tuple[Player, Player]:
        return self.tested, self.opponent


@dataclass(frozen=True)
class Played:
    """Games, indexed by pair and by the side that the tested player had."""

    outcomes: IntArray  # the last axis has the columns in `evolve.play.selfplay`
    transcripts: IntArray  # the last axis has the moves
    scores: IntArray  # and here the mover's score, for each move that a compiled search chose

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    @classmethod
    def blank(cls, pairs: int, plies: int) -> Self:
        widths = (OUTCOME_COLUMNS, plies, plies)
        return cls(*(np.zeros((pairs, 2, width), np.int64) for width in widths))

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
class RefereedGames(Played):
    """Games in which a player can fail. The last axes have the tested player, then its opponent."""

    forfeits: IntArray
    late_moves: IntArray
    games: NDArray[Any]  # each one's `Outcome`, with no further axis

    @property
    def forgiven_pentanomials(self) -> IntArray:
        """The pairs had the tested player won the games of its faults, and had its opponent."""
        at_fault = (self.forfeits + self.late_moves) > 0
        best = np.where(at_fault[:, :, 0], 2, self.half_points)
        worst = np.where(at_fault[:, :, 1], 0, self.half_points)
        return np.array([np.bincount(each.sum(axis=1), minlength=5) for each in (best, worst)])


@dataclass(frozen=True)
class Batch:
    pairing_index: int
    tested: Block  # of a packed player
    opponent: Block
    openings: IntArray
    seeds: IntArray
    variety: Variety
    recorded_plies: int
    adjudicates: bool = False

    def has(self, field: str) -> bool:
        """Whether either player has this field set."""
        return bool(self.tested[0][field] or self.opponent[0][field])

    @property
    def thread_count(self) -> int:
        return 2 if self.has("is_selective") else 1

    def play(self, engine: Engine, thread: ThreadData | None = None) -> tuple[int, Played]:
        """`thread` is the first of a block of `thread_count`."""
        thread = new_thread_data(self.thread_count) if thread is None else thread
        if self.adjudicates or self.has("tablebase"):
            whole(thread)["tablebase"] = engine.tablebase_address
        thread["adjudicates"] = self.adjudicates
        played, arguments = self.prepare(thread)
        (engine.selective if self.has("is_selective") else engine).call(play_pairs, *arguments)
        return self.pairing_index, played

    def prepare(self, thread: ThreadData) -> tuple[Played, tuple[object, ...]]:
        """Room for the results, and the kernel's arguments."""
        played = Played.blank(len(self.openings), self.recorded_plies)
        threads = (thread, whole(thread)[1] if self.thread_count > 1 else thread)
        conditions = (self.tested[0], self.opponent[0], self.openings, self.seeds, self.variety)
        return played, (*threads, *conditions, *vars(played).values())

    def without_games(self) -> Self:
        return replace(self, openings=self.openings[:0], seeds=self.seeds[:0])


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
        return [type(batches[0]).joined(batches) for batches in parts]

    def play_in_order(self, pairings: Sequence[Pairing]) -> Generator[tuple[int, Played]]:
        """Yield each batch with its pairing's index. Closing the generator stops the games."""
        batches = [*self._batches(pairings)]
        self.warm_up(batches)
        started = time.perf_counter()
        try:
            yield from self._dispatch(batches)
        finally:
            self.seconds_playing += time.perf_counter() - started

    def count_faults(self, players: Sequence[Player], played: Played) -> None:
        """Take note of who failed in some games, as only refereed players can."""

    def with_engine(self, engine: Engine) -> Self:
        """The same cores or cluster, for an engine with other features."""
        other = copy.copy(self)
        other.engine = engine
        return other

    def close(self) -> None:
        """Release whatever the arena holds."""

    def warm_up(self, batches: Sequence[Batch] = ()) -> None:
        """Compile now, and build any tablebase, off the clock and where Ctrl-C can reach."""
        for batch in {each.pairing_index: each for each in batches or [self._no_games()]}.values():
            batch.without_games().play(self.engine)

    def must_compile(self) -> bool:
        _, arguments = self._no_games().prepare(new_thread_data())
        return self.engine.must_compile(play_pairs, *arguments)

    def _no_games(self) -> Batch:
        anyone = whole(self.engine.pack_player(Player("anyone")))
        return Batch(
            0, anyone, anyone, self.engine.pack([]), np.zeros((0, 2), np.int64), Variety(), 0
        )

    def _batches(self, pairings: Sequence[Pairing]) -> Iterator[Batch]:
        # One for each player, however often it plays: packed with tables, it takes megabytes.
        everyone = {id(each): each for pair in pairings for each in pair.players}
        packed = {key: whole(self.engine.packed(each)) for key, each in everyone.items()}
        for index, pairing in enumerate(pairings):
            players = pairing.players
            tested, opponent = (packed[id(each)] for each in players)
            seeds = kernel_seeds(stream(pairing.seed, "games"), len(pairing.openings), 2)
            depth = max((player.limit or Limit()).max_depth for player in players)
            variety = Variety(float(pairing.epsilon), pairing.random_plies, pairing.last_ply)
            size = self.engine.scaled(PAIRS_PER_BATCH.get(depth, 1))
            for start in range(pairing.first, len(seeds), size):
                share = (pairing.openings[start : start + size], seeds[start : start + size])
                options = (variety, pairing.recorded_plies, pairing.adjudicates)
                yield Batch(index, tested, opponent, share[0], share[1], *options)

    def _dispatch(self, batches: list[Batch]) -> Iterator[tuple[int, Played]]:
        threads: dict[int, ThreadData] = {}
        block = max((batch.thread_count for batch in batches), default=1)
        stopped = threading.Event()

        def play_here(batch: Batch) -> tuple[int, Played]:
            if threading.get_ident() not in threads:
                threads[threading.get_ident()] = new_thread_data(block)
            thread = threads[threading.get_ident()]
            if stopped.is_set():
                whole(thread)["cancelled"] = True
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
                whole(thread)["cancelled"] = True
            with warnings.catch_warnings(action="ignore"):  # of the batches that go unplayed
                results.close()
