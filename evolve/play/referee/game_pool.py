"""Refereed games in parallel: one game to a core, and no process left when it stops."""

import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Self, TypeVar

import joblib

from evolve.play.referee.game import Adapter, Pair, Stopped, referee_game
from evolve.players.external import Conditions, ExternalPlayer, connect
from games.rules import Position
from search.engine import Engine
from search.player import Player

Result = TypeVar("Result")


def games_at_once(jobs: int, players: Iterable[Player]) -> int:
    """As many as leave a core for each thread of a search."""
    return max(jobs // max((player.threads for player in players), default=1), 1)


class GamePool:
    """Leaving its `with` block abandons the games under way and ends their processes."""

    def __init__(self, engine: Engine, jobs: int, conditions: Conditions) -> None:
        self.engine, self.conditions = engine, conditions
        self.concurrency: int = min(jobs, joblib.cpu_count())  # so no one thinks on a shared core
        self._threads = ThreadPoolExecutor(self.concurrency)
        self._stopped = threading.Event()
        self._adapters: set[Adapter] = set()
        self._idle: list[tuple[Hashable, Adapter]] = []  # by reuse key, the last used last
        self._idle_lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopped.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for adapter in self._adapters.copy():
            adapter.interrupt()
        self._threads.shutdown()
        for _key, adapter in self._idle:
            adapter.close()

    def warm_up(self, players: Iterable[Player]) -> None:
        for player in players:
            if player.weights:
                self.engine.compile_search(player)

    def submit(self, task: Callable[..., Result], *arguments: object) -> Future[Result]:
        """Run a task when a core is free."""
        return self._threads.submit(task, *arguments)

    @contextmanager
    def connected(self, player: Player) -> Iterator[Adapter]:
        key = player.reuse_key() if isinstance(player, ExternalPlayer) else None
        adapter = self._take_idle(key, player) or connect(self.engine, player, self.conditions)
        self._adapters.add(adapter)
        is_reusable = False
        try:
            self._check_running()
            yield adapter
            self._check_running()  # or an interruption could pass for the player's fault
            is_reusable = key is not None
        finally:
            self._adapters.remove(adapter)
            if spare := self._keep_idle(key, adapter) if is_reusable else adapter:
                spare.close()

    def play_pairs(
        self,
        players: Sequence[Player],
        openings: Sequence[Position],
        seeds: Sequence[Sequence[int]],
        epsilon: float = 0.0,
    ) -> list[Pair]:
        """Play each opening with both colours, stopping short after a pair in which one hung.

        Results do not depend on what else a core has played: a player is loaded afresh, unless
        its protocol has it forget earlier games.
        """
        game, adjudication, pairs = self.engine.game, self.conditions.adjudication, []
        with ExitStack() as stack:
            adapters = [stack.enter_context(self.connected(player)) for player in players]
            for start, pair_seeds in zip(openings, seeds, strict=True):
                pair = [
                    referee_game(game, by_side, start, seed, epsilon, self._stopped, adjudication)
                    for by_side, seed in zip((adapters, adapters[::-1]), pair_seeds, strict=True)
                ]
                pairs.append(pair)
                if any(outcome.has_hung for outcome in pair):
                    break
        return pairs

    def _take_idle(self, key: Hashable, player: Player) -> Adapter | None:
        with self._idle_lock:
            for index, (its_key, adapter) in enumerate(self._idle):
                if its_key == key:
                    del self._idle[index]
                    adapter.reuse_for(player)
                    return adapter
        return None

    def _keep_idle(self, key: Hashable, adapter: Adapter) -> Adapter | None:
        """Keep up to two for each core, and return the one that there is no more room for."""
        with self._idle_lock:
            self._idle.append((key, adapter))
            is_full = len(self._idle) > 2 * self.concurrency
            return self._idle.pop(0)[1] if is_full else None

    def _check_running(self) -> None:
        if self._stopped.is_set():
            raise Stopped
