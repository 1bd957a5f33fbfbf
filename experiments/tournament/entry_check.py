"""Before a tournament: who can play, and how long their games will take."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass

from experiments.referee.adapters import CourseFile
from experiments.referee.game import CannotPlay
from experiments.referee.game_pool import GamePool
from games.game import Game
from games.rules import Move, Position
from search.player import Player

SAMPLE_PLIES = 100  # the longest that the sample game runs


@dataclass(frozen=True)
class Entrant:
    player: Player
    notes: Sequence[str]
    seconds_per_pair: float  # its share of an opening's two games, judged by one move


def check_entries(pool: GamePool, field: Sequence[Player]) -> tuple[list[Entrant], dict[str, str]]:
    """Those who load, and by name the reason why each of the others does not."""
    pool.warm_up(field)
    positions, moves = _sample_game(pool.engine.game)
    ply = len(moves) // 3

    def rehearse(player: Player) -> Entrant:
        with pool.connected(player) as adapter:
            started = time.perf_counter()
            adapter.begin(positions[0], positions[ply].side, 0)
            ready = time.perf_counter()
            adapter.choose(positions[: ply + 1], moves[:ply])
            thinking = time.perf_counter() - ready
            return Entrant(player, adapter.notes, ready - started + thinking * len(moves))

    entrants, excluded = [], {}
    for player, trial in [(player, pool.submit(rehearse, player)) for player in field]:
        try:
            entrants.append(trial.result())
        except CannotPlay as error:
            if not (error.is_absent and isinstance(player, CourseFile) and player.may_be_absent):
                excluded[player.name] = str(error)
    return entrants, excluded


def _sample_game(game: Game) -> tuple[list[Position], list[Move]]:
    chance, positions = random.Random(0), [game.start()]
    moves: list[Move] = []
    while len(moves) < SAMPLE_PLIES and (legal := game.legal_moves(positions[-1])):
        moves.append(chance.choice(legal))
        positions.append(game.play(positions[-1], moves[-1]))
    return positions, moves
