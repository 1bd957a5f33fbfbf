"""The same batches, played by a Dask cluster's workers through joblib."""

import warnings
from collections.abc import Iterator, Sequence
from typing import Any

import joblib

from evolve.play.arena import Arena, Batch, Played
from evolve.play.processes import play_batch
from plytune_base.errors import InputError
from search.engine import Engine

CONNECT_SECONDS = 10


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
        self.jobs = sum(self._client.nthreads().values())

    def close(self) -> None:
        self._client.close()

    def warm_up(self, batches: Sequence[Batch] = ()) -> None:
        """The workers compile for themselves, when their first batch arrives."""

    def _dispatch(self, batches: list[Batch]) -> Iterator[tuple[int, Played]]:
        with joblib.parallel_config("dask", client=self._client):
            # One job would mean playing here, even though the cluster has a worker.
            parallel = joblib.Parallel(max(self.jobs, 2), return_as="generator")
            results = parallel(joblib.delayed(play_batch)(self.engine, batch) for batch in batches)
        with warnings.catch_warnings(action="ignore"):  # of batches unplayed after an early stop
            yield from results
