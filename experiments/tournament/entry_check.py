"""Before a tournament: who can play, and how long their games will take."""

import random
import time
from collections.abc import Sequence
from dataclasses import dataclass

from experiments.referee.adapters import CourseFile
from experiments.referee.game import CannotPlay
from experiments.referee.game_pool import Hall
from games.game import Game
from games.rules import Move, Position
from search.player import Player

SAMPLE_PLIES = 100  # the longest that the sample game runs


@dataclass(frozen=True)
class Admitted:
    player: Player
    notes: Sequence[str]
    seconds_per_pair: float  # its share of an opening's two games, judged by one move


def admit(hall: Hall, field: Sequence[Player]) -> tuple[list[Admitted], dict[str, str]]:
    """Those who load, and by name the reason why each of the others does not."""
    hall.warm_up(field)
    positions, moves = _sample_game(hall.engine.game)
    ply = len(moves) // 3

    def try_out(player: Player) -> Admitted:
        with hall.seated(player) as seat:
            started = time.perf_counter()
            seat.begin(positions[0], positions[ply].side, 0)
            ready = time.perf_counter()
            seat.choose(positions[: ply + 1], moves[:ply])
            thinking = time.perf_counter() - ready
            return Admitted(player, seat.notes, ready - started + thinking * len(moves))

    admitted, excluded = [], {}
    for player, trial in [(player, hall.submit(try_out, player)) for player in field]:
        try:
            admitted.append(trial.result())
        except CannotPlay as error:
            if not (error.is_absent and isinstance(player, CourseFile) and player.may_be_absent):
                excluded[player.name] = str(error)
    return admitted, excluded


def _sample_game(game: Game) -> tuple[list[Position], list[Move]]:
    chance, positions = random.Random(0), [game.start()]
    moves: list[Move] = []
    while len(moves) < SAMPLE_PLIES and (legal := game.legal_moves(positions[-1])):
        moves.append(chance.choice(legal))
        positions.append(game.play(positions[-1], moves[-1]))
    return positions, moves
