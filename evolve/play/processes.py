"""Work in other processes, where Python's lock would stall threads: slow games, and compiling."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator

import joblib
import psutil

from evolve.play.arena import Arena, Batch, Played
from evolve.play.openings import Pool, RandomOpenings
from features.plugin_code import blaming
from search.engine import Engine

WATCH_SECONDS = 0.2


class ProcessArena(Arena):
    def _dispatch(self, batches: list[Batch]) -> Iterator[tuple[int, Played]]:
        if self.jobs == 1:
            yield from super()._dispatch(batches)
            return
        parallel = _processes(self.jobs)
        with warnings.catch_warnings(action="ignore"):  # of batches unplayed after an early stop
            yield from parallel(joblib.delayed(play_batch)(self.engine, each) for each in batches)


def play_batch(engine: Engine, batch: Batch) -> tuple[int, Played]:
    with blaming(engine.library.plugins):  # here, since the traceback does not travel
        for player in batch.tested, batch.opponent:
            engine.bound(player[0])
        return batch.play(engine)


def compile_aside(arena: Arena) -> Callable[[], object]:
    """Have another core put the search in the cache. Returns what waits for it."""
    if arena.jobs == 1 or arena.engine.runs_as_python or not arena.must_compile():
        return lambda: None
    compiling = _processes(2)([joblib.delayed(_compile)(arena.engine)])  # one job would run here
    return lambda: list(compiling)


def compile_together(arena: Arena) -> None:
    """Compile the search on another core, and meanwhile the small kernels on this one."""
    wait_for_compiler, engine = compile_aside(arena), arena.engine
    rows = engine.pack([engine.game.start()])
    engine.measure(rows)
    engine.evaluate(rows, engine.built_in("baseline"))
    wait_for_compiler()


def _compile(engine: Engine) -> None:
    Arena(engine, 1).warm_up()
    RandomOpenings(engine, Pool.TUNING, 0).between(0, 1)


def _processes(jobs: int) -> joblib.Parallel:
    # A command exits without Python's teardown, so loky's own process tidies up, and would say so.
    if (tidying := "ignore:resource_tracker") not in sys.warnoptions:
        sys.warnoptions.append(tidying)
    with joblib.parallel_config("loky", initializer=_end_with, initargs=(os.getpid(),)):
        return joblib.Parallel(jobs, return_as="generator", max_nbytes=None)


def _end_with(owner: int) -> None:
    """A worker leaves Ctrl-C to its owner, and must not outlive one that is killed."""

    def watch() -> None:
        while psutil.pid_exists(owner) and os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
        os._exit(0)

    parent = os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
