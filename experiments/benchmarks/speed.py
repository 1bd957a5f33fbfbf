"""Speed with the core features: self-play, time to depth and solving; and the node signature."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from evolve.play.selfplay import NODES, OPPONENT_NODES
from evolve.progress import Progress
from experiments.benchmarks.openspiel import peer_games
from features.library import CORE
from features.weights import Weights
from games import rules
from games.game import Game
from games.rules import Position
from search.engine import Engine
from search.player import Limit, Player
from search.solve.solver import Solver

DEPTH = 4
PAIRS = 48
ROUNDS = 12  # the fastest counts: other work on the machine can only slow a round down
DEEP = 8  # the depth to which single searches are timed
POSITIONS = 6  # for those, and for the solver
ENDGAME_MOVES = {"othello": 16}  # left to play in the positions that are solved

# Tuned weights, rounded, so that the games are like those of a real run.
CORE_WEIGHTS = {
    "konane": (10, 11, -5, 12, 5),
    "othello": (10, 70, -7, 22, -4),
    "checkers": (20, 35, 100, 15, 12),
    "checkers-classroom": (20, 35, 100, 15, 12),
}


def measure_speed(game: Game, jobs: int | None, progress: Progress) -> dict[str, Any]:
    """One game's figures. Rounds on one core, on all cores and by the peer take turns."""
    engine = Engine(game)
    pairing = self_play(engine)
    one_core, all_cores = Arena(engine, 1), Arena(engine, jobs)
    longer = Pairing(
        pairing.tested, pairing.opponent, np.tile(pairing.openings, (all_cores.jobs, 1))
    )
    nodes = count_nodes(one_core, pairing)
    contestants: dict[str, Callable[[], int]] = {
        "one": lambda: one_core.play([pairing])[0].half_points.size,
        "all": lambda: all_cores.play([longer])[0].half_points.size,
    }
    deep_depth = DEEP * engine.usual_depth // DEPTH
    deep = replace(pairing.tested, limit=Limit(deep_depth))
    openings = engine.unpack(pairing.openings[:POSITIONS])
    contestants["deep"] = lambda: len([engine.search(each, deep) for each in openings])
    if game.name in ENDGAME_MOVES:
        endgames = [play_to_endgame(engine, pairing.tested, each) for each in openings]
        contestants["solver"] = lambda: sum(nodes_to_solve(engine, each) for each in endgames)
    if peer := peer_games(game.name, DEPTH):
        contestants["peer"] = peer
    best = dict.fromkeys(contestants, 0.0)
    with progress.task(f"Timing {game}", ROUNDS) as advance:
        for _ in range(ROUNDS):
            for name, play in contestants.items():
                started = time.perf_counter()
                best[name] = max(best[name], play() / (time.perf_counter() - started))
            advance(1)
    return {
        "game": game.name,
        "games_per_second": best["one"],
        "nodes_per_second": best["one"] * nodes / (2 * PAIRS),
        "deep_depth": deep_depth,
        "seconds_to_depth": 1 / best["deep"],
        "solver_nodes_per_second": best.get("solver"),
        "jobs": all_cores.jobs,
        "speedup": best["all"] / best["one"],
        "peer_games_per_second": best.get("peer"),
        "times_peer": best["one"] / best["peer"] if peer else None,
        "nodes": nodes,
    }


def self_play(engine: Engine) -> Pairing:
    player = engine.built_in("baseline").with_default(Limit(engine.usual_depth))
    if row := CORE_WEIGHTS.get(engine.game.name):
        player = Player("core", Weights.from_rows(engine.game, CORE, [row]), limit=Limit(DEPTH))
    return Pairing(player, player, RandomOpenings(engine, Pool.EVIDENCE, 0).between(0, PAIRS))


def count_nodes(arena: Arena, pairing: Pairing) -> int:
    return int(arena.play([pairing])[0].outcomes[:, :, [NODES, OPPONENT_NODES]].sum())


def play_to_endgame(engine: Engine, player: Player, position: Position) -> Position:
    game = engine.game
    while game.rule(rules.moves_left)(position) > ENDGAME_MOVES[game.name]:
        if (move := engine.search(position, player).move) is None:
            break
        position = game.play(position, move)
    return position


def nodes_to_solve(engine: Engine, position: Position) -> int:
    solver = Solver(engine, position)
    solver.solve(position)
    return solver.nodes
