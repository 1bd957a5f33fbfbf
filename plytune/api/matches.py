"""A match between two players."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from classroom.courses import MEMORY_MB
from evolve.play.arena import Arena
from evolve.play.match import MatchResult, play_match
from evolve.play.opening_book import read_openings
from evolve.play.openings import Openings, Pool, RandomOpenings
from evolve.play.transcripts import Transcriber
from evolve.stats.sprt import Sprt
from experiments.referee.adapters import Conditions, ExternalPlayer
from experiments.referee.arena import RefereedArena
from experiments.referee.entrants import game_for, resolve_entrant
from experiments.runs.run import Context
from games.records import write_games
from plytune.api.common.arguments import read_numbers
from plytune.api.common.context import open_context
from plytune.api.common.signatures import takes
from plytune.options.matches import SPRT_GAMES, MatchOptions
from plytune.options.shared import MATCH_GAMES
from plytune_base.errors import InputError
from plytune_base.output_files import check_writable
from search.player import Limit, Player


@takes(MatchOptions)
def match(options: MatchOptions) -> MatchResult:
    """Play colour-swapped pairs of games, and rate `a` against `b`.

    `time` is in seconds a move.
    `sprt`, two Elo bounds, stops the match once it can tell which is nearer the truth.
    `epsilon` is the chance that a move is random; such games begin at the starting position.
    `save` names a file for the games, which replaces an existing one only with `force`.
    """
    if options.save is not None:
        check_writable(Path(options.save), options.force)
    limit = Limit(options.depth, options.nodes, options.time)
    test = None if options.sprt is None else read_sprt(options.sprt)
    games = options.games or (SPRT_GAMES if test else MATCH_GAMES)
    notes: list[str] = []
    with open_context(options, game_for(options.game, (options.a, options.b), notes)) as context:
        engine = context.engine
        first, second = (
            resolve_entrant(spec, engine, context.workspace, notes).with_default(limit)
            for spec in (options.a, options.b)
        )
        if options.openings is not None:
            book = read_openings(engine, Path(options.openings), notes)
        elif options.epsilon:
            book = Openings(engine.pack([engine.game.start()]))
        else:
            book = RandomOpenings(engine, Pool.EVIDENCE, options.seed)
        arena = _arena_for(context, (first, second), options.cluster)
        transcriber = Transcriber(engine, first.name, second.name)
        result = play_match(
            arena,
            first,
            second,
            book,
            games,
            seed=options.seed,
            sprt=test,
            epsilon=options.epsilon,
            progress=context.progress,
            watch=None if options.save is None else transcriber.watch,
        )
    if options.save is not None:
        try:
            check_writable(Path(options.save), options.force)  # a file may have appeared meanwhile
            notes += write_games(engine.game, Path(options.save), transcriber.records)
        except (InputError, OSError) as error:
            error.add_note(f"The match ended at {result}, over {result.games:,} games.")
            raise
    if isinstance(arena, RefereedArena):
        notes += arena.notes
    return replace(result, notes=[*notes, *result.notes])


def _arena_for(context: Context, players: Sequence[Player], cluster: str | None) -> Arena:
    if not any(isinstance(player, ExternalPlayer) for player in players):
        return context.arena
    if cluster:
        raise InputError("Course files and outside engines play on this machine. Drop --cluster.")
    arena = RefereedArena(context.engine, context.arena.jobs, Conditions(memory_mb=MEMORY_MB))
    arena.check_players(players)
    return arena


def read_sprt(bounds: str | Sequence[float]) -> Sprt:
    elos = read_numbers("--sprt", bounds, float, "0,20")
    if len(elos) != 2:
        raise InputError(f"--sprt takes two Elo bounds such as 0,20, not {bounds!r}.")
    return Sprt(*elos)
