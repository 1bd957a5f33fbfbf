"""A refereed round robin."""

import os
from collections.abc import Sequence

from classroom.courses import MEMORY_MB, MOVE_SECONDS, OTHELLO
from experiments.players import PlayerSpec
from experiments.referee.entrants import course_of, game_for, resolve_field
from experiments.tournament.round_robin import TournamentResult, TournamentSettings, play_tournament
from plytune.api.arguments import PathLike, Plugins
from plytune.api.numbers import checks_numbers
from plytune.api.setup import open_context
from plytune_base.errors import InputError

__all__ = ["TournamentResult", "tournament"]


@checks_numbers
def tournament(
    game: str,
    players: PathLike | Sequence[PlayerSpec],
    *,
    depth: int | None = None,
    time: float = MOVE_SECONDS,
    memory: int = MEMORY_MB,
    rounds: int = 1,
    heuristics_only: bool = False,
    name: str | None = None,
    size: int | None = None,
    seed: int = 0,
    plugin: Plugins = None,
    jobs: int | None = None,
    workspace: PathLike | None = None,
    progress: bool = False,
) -> TournamentResult:
    """Have every two of `players`, which may be folders of files, meet with both colours.

    A move may take `time` seconds, and a file `memory` MB. Without `depth` only the time counts.
    The first round begins at the starting position, and each further one at a seeded opening.
    The same call goes on with an interrupted event.
    """
    specs = [players] if isinstance(players, str | os.PathLike) else list(players)
    settings = TournamentSettings(depth, float(time), memory, rounds, heuristics_only, seed)
    notes: list[str] = []
    game = game_for(game, specs, notes)
    with open_context(game, size, plugin, jobs, None, workspace, progress) as context:
        if heuristics_only and course_of(context.engine.game.name) is not OTHELLO:
            raise InputError("--heuristics-only is for othello, whose files have a `heuristic`.")
        field = resolve_field(specs, context.engine, context.workspace, notes)
        return play_tournament(context, field, settings, name, notes)
