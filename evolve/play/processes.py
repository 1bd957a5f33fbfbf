"""The same batches in several processes, for games in which Python's lock would stall threads."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Iterator

import joblib
import psutil

from evolve.play.arena import Arena, Batch, Played
from features.plugin_code import blaming
from search.engine import Engine, new_thread_data

WATCH_SECONDS = 0.2


class ProcessArena(Arena):
    def _dispatch(self, batches: list[Batch]) -> Iterator[tuple[int, Played]]:
        if self.jobs == 1:
            yield from super()._dispatch(batches)
            return
        with joblib.parallel_config("loky", initializer=_end_with, initargs=(os.getpid(),)):
            parallel = joblib.Parallel(self.jobs, return_as="generator", max_nbytes=None)
        with warnings.catch_warnings(action="ignore"):  # of batches unplayed after an early stop
            yield from parallel(joblib.delayed(play_batch)(self.engine, each) for each in batches)


def play_batch(engine: Engine, batch: Batch) -> tuple[int, Played]:
    with blaming(engine.library.plugins):  # here, since the traceback does not travel
        return batch.play(engine, new_thread_data())


def _end_with(owner: int) -> None:
    """A worker leaves Ctrl-C to its owner, and must not outlive one that is killed."""

    def watch() -> None:
        while psutil.pid_exists(owner) and os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
        os._exit(0)

    parent = os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
