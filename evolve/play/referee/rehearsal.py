"""Trying a player out before its games, on each kind of move that they will ask of it."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass

from evolve.play.referee.game import Penalty
from evolve.play.referee.game_pool import GamePool
from evolve.players.external import Conditions
from evolve.players.host.outcomes import LoadError
from evolve.players.hosted_program import HostedProgram
from games.game import Game
from games.rules import Move, Position
from search.player import Player

SAMPLE_PLIES = 100  # the longest that the sample game runs
PROBE_SECONDS = 2.0


@dataclass(frozen=True)
class Rehearsal:
    notes: Sequence[str]
    seconds_per_pair: float = 0.0  # its share of an opening's two games, judged by one move


def rehearse(pool: GamePool, player: Player, is_timed: bool) -> Rehearsal:
    """Raises CannotPlay if it does not load. With `is_timed`, it also plays a typical move."""
    game = pool.engine.game
    positions, moves = _sample_game(game)
    removals = range(
        player.scaffold(game).opening_plies if isinstance(player, HostedProgram) else 0
    )
    notes, seconds = [], 0.0
    with pool.connected(player) as adapter:
        started = time.perf_counter()
        adapter.begin(positions[0], 0, 0)
        loading = time.perf_counter() - started
        for ply in [*removals, *[len(moves) // 3] * is_timed]:
            adapter.start_game(positions[0], positions[ply].side, 0)
            started = time.perf_counter()
            answer = adapter.choose(positions[: ply + 1], moves[:ply])
            seconds = loading + (time.perf_counter() - started) * len(moves)
            if answer.penalty is Penalty.FORFEIT and ply in removals:
                side = game.side_names[ply]
                notes.append(f"it forfeits on {side}'s opening removal: {answer.reason}")
            elif answer.penalty:
                break
        notes[:0] = adapter.notes
    if isinstance(player, HostedProgram) and _searches_deeper(game, player, pool.conditions):
        notes.append(
            "it searches deeper than it is asked to: at depth 1 it looks past its own move"
        )
    return Rehearsal(notes, seconds)


def _searches_deeper(game: Game, file: HostedProgram, conditions: Conditions) -> bool:
    """Whether most boards that it scores at depth 1 are more than one move away."""
    if not (file.has_own_search and file.limit and file.limit.depth) or conditions.heuristics_only:
        return False
    positions, _ = _sample_game(game)
    root = max(positions[: len(positions) // 2], key=lambda each: len(game.legal_moves(each)))
    rows = game.rows(root)
    near = [rows, *(game.rows(game.play(root, move)) for move in game.legal_moves(root))]
    host = file.host(game, depth=1, seconds=PROBE_SECONDS)
    try:
        with host:
            place = host.probe(root.side, "find", boards=[rows]).get("place")
            seen = (
                host.probe(root.side, "leaves", place=place, root=rows, boards=[]) if place else {}
            )
    except LoadError:
        return False
    scored = [board for board, _ in seen.get("scored", ())]
    return 2 * sum(board not in near for board in scored) > len(scored)


def _sample_game(game: Game) -> tuple[list[Position], list[Move]]:
    chance, positions = random.Random(0), [game.start()]
    moves: list[Move] = []
    while len(moves) < SAMPLE_PLIES and (legal := game.legal_moves(positions[-1])):
        moves.append(chance.choice(legal))
        positions.append(game.play(positions[-1], moves[-1]))
    return positions, moves
