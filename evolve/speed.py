"""What a node of the search costs with an evaluator, and how much depth that cost takes away."""

import math
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from evolve.play.openings import random_positions
from evolve.play.selfplay import search_each
from evolve.seeds import stream
from features.weights import Weights
from games.game import Game
from search.engine import Engine, IntArray, new_thread_data
from search.player import Limit, Player


class Reach(NamedTuple):
    nodes: int
    depth: int
    saw_the_end: bool


Search = Callable[[], Reach]  # of one position, afresh


class Searches(Protocol):
    """One for each of a fixed set of positions. By default they are of a good length to time."""

    def __call__(self, engine: Engine, weights: Weights, nodes: int = ...) -> list[Search]: ...


POSITIONS = 24
TIMED_SHARE = 0.7  # of a game; later searches mostly see its end, and evaluate little
TIMED_NODES = 5000  # under a millisecond
PYTHON_SLOWING = 100  # roughly
TIMINGS = 5
FEW_NODES, DOUBLINGS = 300, 5

# Processor time leaves out other programs' turns, but on Windows it ticks only every 16 ms.
_clock = time.perf_counter_ns if sys.platform == "win32" else time.thread_time_ns


def timed_plies(game: Game) -> IntArray:
    return np.linspace(0, TIMED_SHARE * game.usual_plies, POSITIONS).astype(np.int64)


def timed_positions(engine: Engine) -> IntArray:
    """The same every time, spread over the game."""
    rows = random_positions(engine, timed_plies(engine.game), stream(0, "timed"))
    return rows[~engine.are_over(rows)]


def compiled_searches(engine: Engine, weights: Weights, nodes: int = TIMED_NODES) -> list[Search]:
    limit = Limit(nodes=max(nodes // PYTHON_SLOWING, 1) if engine.runs_as_python else nodes)
    packed = engine.pack_player(Player("timed", weights, limit=limit))
    thread, score = new_thread_data(), np.zeros(1, np.int64)

    def search(row: IntArray) -> Reach:
        engine.call(search_each, thread, packed, row, score)
        return Reach(int(thread["nodes"]), int(thread["depth_reached"]), bool(thread["exact"]))

    return [partial(search, row[None]) for row in timed_positions(engine)]


def node_nanoseconds(*evaluators: Sequence[Search]) -> list[float]:
    """The time of a node, for each evaluator's searches.

    The evaluators take turns at each position, and only the fastest try counts, so that a busy
    machine disturbs their ratios little.
    """
    fastest = np.full((len(evaluators), len(evaluators[0])), math.inf)
    nodes = np.zeros_like(fastest)
    for _ in range(TIMINGS):
        for position, searches in enumerate(zip(*evaluators, strict=True)):
            for evaluator, search in enumerate(searches):
                place, started = (evaluator, position), _clock()
                nodes[place] = search().nodes
                taken = _clock() - started
                fastest[place] = min(fastest[place], taken / nodes[place])
    return list(map(float, np.average(fastest, axis=1, weights=nodes)))


def plies_per_doubling(engine: Engine, weights: Weights, searches: Searches) -> float:
    """How much deeper the search gets with twice the nodes, where it cannot yet see the end."""
    short, long = (
        [search() for search in searches(engine, weights, nodes)]
        for nodes in (FEW_NODES, FEW_NODES << DOUBLINGS)
    )
    gains = [b.depth - a.depth for a, b in zip(short, long, strict=True) if not b.saw_the_end]
    return float(np.mean(gains or [0])) / DOUBLINGS


def plies_lost(slowing: float, per_doubling: float) -> float:
    """The depth that a search on a clock gives up if its nodes take so many times as long."""
    return per_doubling * math.log2(slowing)
