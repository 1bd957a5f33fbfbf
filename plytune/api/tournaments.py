"""A refereed round robin."""

import os

from classroom.entries import course_of, has_course, resolve_field
from classroom.tournament.roster import earlier_names
from classroom.tournament.round_robin import (
    TournamentResult,
    TournamentSettings,
    play_tournament,
)
from plytune.api.common.context import open_context
from plytune.api.common.players import resolver_for
from plytune.api.common.signatures import takes
from plytune.options.tournaments import TournamentOptions
from plytune_base.errors import InputError


@takes(TournamentOptions)
def tournament(options: TournamentOptions) -> TournamentResult:
    """Have every two of `players`, which may be folders of files, meet with both colours.

    A move may take `time` seconds, and a program `memory` MB. Without `depth` only the time counts.
    The first round begins at the starting position, and each further one at a seeded opening.
    The same call goes on with an interrupted event, and a player added to a named one plays only
    its own games.
    """
    players = options.players
    specs = [players] if isinstance(players, str | os.PathLike) else list(players)
    settings = TournamentSettings(
        options.depth,
        options.time,
        options.memory,
        options.rounds,
        options.heuristics_only,
        options.seed,
        options.exact,
    )
    resolver = resolver_for(options)
    with open_context(options, resolver.game_for(*specs)) as context:
        game = context.engine.game.name
        if options.heuristics_only and not (has_course(game) and course_of(game).has_heuristic):
            raise InputError("--heuristics-only is for othello, whose files have a `heuristic`.")
        known = earlier_names(context.workspace, options.name)
        field = resolve_field(specs, resolver, context.engine, known)
        return play_tournament(context, field, settings, options.name, resolver.notes)
