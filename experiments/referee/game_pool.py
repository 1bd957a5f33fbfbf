"""Refereed games in parallel: one board to a core, and no process left when it stops."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from typing import Self, TypeVar

import joblib

from experiments.referee.adapters import Conditions, take_seat
from experiments.referee.game import Outcome, Seat, Stopped, referee_game
from games.rules import Position
from search.engine import Engine
from search.player import Player

Result = TypeVar("Result")
Pair = list[Outcome]  # an opening's two games, by the side that the first-named player had


class Hall:
    """Leaving its `with` block abandons the games under way and ends their processes."""

    def __init__(self, engine: Engine, jobs: int, conditions: Conditions) -> None:
        self.engine, self.conditions = engine, conditions
        self.boards: int = min(jobs, joblib.cpu_count())  # so no one thinks on a shared core
        self._threads = ThreadPoolExecutor(self.boards)
        self._stopped = threading.Event()
        self._seats: set[Seat] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for seat in self._seats.copy():
            seat.interrupt()
        self._threads.shutdown()

    def warm_up(self, players: Iterable[Player]) -> None:
        if any(player.weights for player in players):
            self.engine.compile_search()

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        """Run a task when a board is free."""
        return self._threads.submit(task, *arguments)

    @contextmanager
    def seated(self, player: Player) -> Iterator[Seat]:
        with closing(take_seat(self.engine, player, self.conditions)) as seat:
            self._seats.add(seat)
            try:
                self._check_running()
                yield seat
                self._check_running()  # or an interruption could pass for the player's fault
            finally:
                self._seats.remove(seat)

    def play_pairs(
        self,
        players: Sequence[Player],
        openings: Sequence[Position],
        seeds: Sequence[Sequence[int]],
        epsilon: float = 0.0,
    ) -> list[Pair]:
        """Play each opening with both colours, stopping short after a pair in which one hung.

        The players are loaded afresh, so results do not depend on what else a board has seen.
        """
        game, pairs = self.engine.game, []
        with ExitStack() as stack:
            seats = [stack.enter_context(self.seated(player)) for player in players]
            for start, pair_seeds in zip(openings, seeds, strict=True):
                pair = [
                    referee_game(game, by_side, start, seed, epsilon, self._stopped)
                    for by_side, seed in zip((seats, seats[::-1]), pair_seeds, strict=True)
                ]
                pairs.append(pair)
                if any(outcome.has_hung for outcome in pair):
                    break
        return pairs

    def _check_running(self) -> None:
        if self._stopped.is_set():
            raise Stopped
