"""Before a tournament: who can play, and how long their games will take."""

from collections.abc import Sequence
from dataclasses import dataclass

from evolve.play.referee.game import CannotPlay
from evolve.play.referee.game_pool import GamePool
from evolve.play.referee.rehearsal import Rehearsal, rehearse
from search.player import Player


@dataclass(frozen=True)
class Entrant:
    player: Player
    rehearsal: Rehearsal


def check_entries(pool: GamePool, field: Sequence[Player]) -> tuple[list[Entrant], dict[str, str]]:
    """Those who load, and by name the reason why each of the others does not."""
    pool.warm_up(field)
    entrants, excluded = [], {}
    for player, trial in [(player, pool.submit(rehearse, pool, player, True)) for player in field]:
        try:
            entrants.append(Entrant(player, trial.result()))
        except CannotPlay as error:
            excluded[player.name] = str(error)
    return entrants, excluded
