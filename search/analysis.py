"""Every move of a position ranked, and the best line: by a limited search, or by the solver."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from features.evaluator import MAX_EVALUATION
from games import rules
from games.rules import HISTORY_SIZE, Move, Position
from search.clock import MIN_SECONDS
from search.engine import Engine
from search.kernels.structs import MAX_PLY, ThreadData
from search.player import Limit, Player
from search.solve.solver import Solver

RANKING_SHARE = 0.75  # of a time limit; the rest is for following the best line
SPARE_NODES = 10_000_000  # for solving the lesser moves, beyond as many as the best one took


@dataclass(frozen=True)
class RankedMove:
    move: Move
    score: int  # the final margin if the ranking is exact, and otherwise the search's score
    is_ceiling: bool = False  # the true score may be lower


@dataclass(frozen=True)
class Ranking:
    moves: list[RankedMove]  # best first
    line: list[Move]
    score: int
    exact: bool
    depth: int
    nodes: int


def forced_end(score: int) -> tuple[int, int]:
    """The margin and plies that `alphabeta.final_score` packed. The margin is 0 if it did not."""
    margin, sooner = divmod(max(abs(score) - MAX_EVALUATION, 0), MAX_PLY)
    return margin if score > 0 else -margin, MAX_PLY - 1 - sooner


def rank_by_search(engine: Engine, position: Position, player: Player) -> Ranking:
    limit = player.limit or Limit()
    spare_seconds = limit.seconds and (1 - RANKING_SHARE) * limit.seconds
    if limit.seconds:
        limit = replace(limit, seconds=max(RANKING_SHARE * limit.seconds, MIN_SECONDS))
    threads = engine.threads_for(player) if player.search_options else []
    found = engine.search(
        position, replace(player, limit=limit), scores_every_move=True, threads=threads
    )
    scores = [found.score, *found.move_scores]
    score, *scores = [forced_end(each)[0] for each in scores] if found.exact else scores
    pairs = zip(engine.game.legal_moves(position), scores, found.move_scores, strict=True)
    moves = [RankedMove(move, shown) for move, shown, _ in sorted(pairs, key=lambda p: -p[2])]
    line = []
    if found.move is not None:
        line = _follow(
            engine, position, found.move, player, found.depth, spare_seconds, threads[:1]
        )
    return Ranking(moves, line, score, found.exact, found.depth, found.nodes)


def _follow(
    engine: Engine,
    root: Position,
    first: Move,
    player: Player,
    depth: int,
    seconds: float | None,
    threads: Sequence[ThreadData],
) -> list[Move]:
    """The best line, each move found by a search one ply shallower, for as long as time allows."""
    is_drawn, history = engine.game.rule(rules.is_drawn), [0] * HISTORY_SIZE
    is_drawn(root, history, 0)
    line, earlier, started = [first], [root], time.perf_counter()
    for remaining in range(depth - 1, 0, -1):
        position = engine.game.play(earlier[-1], line[-1])
        left = None if seconds is None else seconds - (time.perf_counter() - started)
        if is_drawn(position, history, len(line)) or (left is not None and left < MIN_SECONDS):
            break
        limit = Limit(remaining, seconds=left)
        if left and player.search_options:  # which never stops at a depth
            limit = Limit(seconds=max(left / remaining, MIN_SECONDS))
        found = engine.search(position, replace(player, limit=limit), earlier, threads=threads)
        if found.move is None or (found.depth < (limit.depth or 0) and not found.exact):
            break
        line.append(found.move)
        earlier.append(position)
    return line


def rank_by_solving(solver: Solver, position: Position) -> Ranking:
    """The best move's margin is exact. Those of the others are, as far as a budget goes."""
    game = solver.engine.game
    best = step = solver.solve(position)
    line, reached = [], position
    while step.move is not None:
        line.append(step.move)
        reached = game.play(reached, step.move)
        step = solver.solve(reached)

    moves: list[RankedMove] = []
    node_limit = 2 * solver.nodes + SPARE_NODES
    for move in game.legal_moves(position):
        if move == best.move:
            moves.insert(0, RankedMove(move, best.low))
        else:
            reply = solver.solve(game.play(position, move), -best.low, node_limit)
            moves.append(RankedMove(move, -reply.low, reply.low < reply.high))
    moves.sort(key=lambda ranked: (ranked.is_ceiling, -ranked.score))
    return Ranking(moves, line, best.low, True, len(line), solver.nodes)
