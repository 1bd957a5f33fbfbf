"""The same batches, played by a Dask cluster's workers.

joblib's Dask backend is not used: it waits for ever on a task that Dask itself fails, and plays
on this machine if the cluster has one thread.
"""

import pickle
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from evolve.play.arena import Arena, Batch, Played
from evolve.play.processes import play_batch
from plytune_base.errors import InputError
from search.engine import Engine

CONNECT_SECONDS = 10
RESTART_SECONDS = 20  # for a worker to come back, once there is none
TASKS_AHEAD = 4  # for each of the cluster's threads
MOST_BATCHES_PER_TASK = 16  # they share the cost of sending their players


class ClusterArena(Arena):
    """Workers need the same plytune release. Dask plays a lost worker's batches again."""

    def __init__(self, engine: Engine, address: str) -> None:
        super().__init__(engine)
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--cluster needs Dask. Install plytune's 'cluster' extra.") from None
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            self._client.wait_for_workers(1, timeout=6 * CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler with workers is at {address}: {error}") from None
        self.jobs, self._address = sum(self._client.nthreads().values()), address

    def close(self) -> None:
        self._client.close()

    def warm_up(self, batches: Sequence[Batch] = ()) -> None:
        """The workers compile for themselves, when their first batch arrives."""

    def _dispatch(self, batches: list[Batch]) -> Iterator[tuple[int, Played]]:
        ahead = TASKS_AHEAD * self.jobs
        size = min(max(len(batches) // ahead, 1), MOST_BATCHES_PER_TASK)
        tasks: deque[Any] = deque()  # Dask cancels those that are dropped by an early stop
        for start in range(0, len(batches), size):
            tasks.append(self._submit(batches[start : start + size]))
            if len(tasks) == ahead:
                yield from self._result(tasks.popleft())
        while tasks:
            yield from self._result(tasks.popleft())

    def _submit(self, batches: list[Batch]) -> Any:
        # A worker may die of an argument that it cannot unpickle. So the task does the unpickling,
        # and is a lambda, which travels whole and needs nothing of ours to start.
        sealed = pickle.dumps(partial(_play_batches, self.engine, batches))
        return self._client.submit(lambda job: pickle.loads(job)(), sealed, pure=False)

    def _result(self, task: Any) -> list[tuple[int, Played]]:
        try:
            while not task.done():
                with suppress(TimeoutError):
                    task.exception(timeout=1)
                if not task.done():
                    self._client.wait_for_workers(1, timeout=RESTART_SECONDS)
            return list(task.result())
        except InputError:
            raise
        except Exception as error:  # whatever Dask or a worker met
            raise InputError(
                f"The cluster at {self._address} could not play: {type(error).__name__}: {error}. "
                "Each worker needs this release of plytune, and whatever your plugins import."
            ) from error


def _play_batches(engine: Engine, batches: list[Batch]) -> list[tuple[int, Played]]:
    return [play_batch(engine, batch) for batch in batches]
