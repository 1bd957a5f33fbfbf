"""A refereed round robin."""

import os
from dataclasses import replace
from pathlib import Path

from classroom.entries import course_of, has_course, resolve_field
from classroom.tournament.roster import earlier_names
from classroom.tournament.round_robin import (
    Arrangements,
    TournamentResult,
    TournamentSettings,
    play_tournament,
)
from evolve.play.opening_book import read_openings
from evolve.players.external import Conditions
from evolve.players.resolver import read_clock
from experiments.matches.job import book_setting
from plytune.api.common.context import book_file, open_context
from plytune.api.common.players import resolver_for
from plytune.api.common.refereeing import refereed_by, refereeing_settings
from plytune.api.common.signatures import takes
from plytune.options.tournaments import TournamentOptions
from plytune_base.errors import InputError
from plytune_base.output_files import check_writable


@takes(TournamentOptions)
def tournament(options: TournamentOptions) -> TournamentResult:
    """Have every two of `players`, which may be folders of files, meet with both colours.

    A move may take `time` seconds, and a program `memory` MB. Without `depth` only the time counts.
    The first round begins at the starting position, and each further one at a seeded opening,
    unless there is a file of `openings`. In a `gauntlet`, only the first player meets the others.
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
    conditions = Conditions(
        options.time, options.memory, options.heuristics_only, caps_engines_alike=True
    )
    save = None if options.save is None else Path(options.save)
    arrangements = Arrangements(
        refereed_by(options, conditions),
        read_clock(options.clock),
        refereeing_settings(options),
        options.gauntlet,
        save,
    )
    if save:
        check_writable(save, options.force)
    resolver = resolver_for(options)
    with open_context(options, resolver.game_for(*specs)) as context:
        game = context.engine.game.name
        if options.heuristics_only and not (has_course(game) and course_of(game).has_heuristic):
            raise InputError("--heuristics-only is for othello, whose files have a `heuristic`.")
        known = earlier_names(context.workspace, options.name)
        field = resolve_field(specs, resolver, context.engine, known)
        if path := book_file(options):
            book = read_openings(context.engine, path, resolver.notes, most=options.rounds)
            recorded = {**arrangements.recorded, "openings": book_setting(path)}
            arrangements = replace(arrangements, book=book, recorded=recorded)
        return play_tournament(context, field, settings, arrangements, options.name, resolver.notes)
