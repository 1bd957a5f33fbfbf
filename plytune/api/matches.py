"""A match between two players."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evolve.play.arena import Arena
from evolve.play.match import MatchResult, play_match
from evolve.play.opening_book import read_openings
from evolve.play.openings import Openings, Pool, RandomOpenings
from evolve.play.referee.arena import RefereedArena
from evolve.play.referee.game_pool import games_at_once
from evolve.play.transcripts import MOST_SAVED_GAMES, Transcriber
from evolve.players.external import Conditions, ExternalPlayer, check_memory
from evolve.players.host.scaffold import MEMORY_MB
from evolve.stats.sprt import Sprt
from experiments.runs.run import Context
from plytune.api.common.arguments import read_numbers
from plytune.api.common.context import open_context
from plytune.api.common.players import resolver_for
from plytune.api.common.signatures import takes
from plytune.options.playing import SPRT_GAMES, MatchOptions
from plytune.options.shared import MATCH_GAMES
from plytune_base.errors import InputError
from plytune_base.output_files import check_writable
from search.player import Limit, Player
from search.solve.tablebase import check_tablebase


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
    if options.save is not None and options.adjudicate:
        raise InputError("--save writes whole games. Drop --adjudicate.")
    if options.memory is not None:
        check_memory(options.memory)
    limit = Limit(options.depth, options.nodes, options.time, options.exact, options.threads)
    test = None if options.sprt is None else read_sprt(options.sprt)
    games = options.games or (SPRT_GAMES if test else MATCH_GAMES)
    if options.save is not None and games > MOST_SAVED_GAMES:
        raise InputError(f"--save holds {MOST_SAVED_GAMES:,} games at most. Lower --games.")
    resolver = resolver_for(options)
    with open_context(options, resolver.game_for(options.a, options.b)) as context:
        engine, notes = context.engine, resolver.notes
        games = options.games or (games if test else engine.scaled(games))
        is_unlimited = not (limit.depth or limit.nodes or limit.seconds)
        if is_unlimited and engine.game.default_depth < limit.max_depth:
            limit = replace(limit, depth=engine.game.default_depth)
        first, second = (
            resolver.resolve(spec, engine).with_default(limit) for spec in (options.a, options.b)
        )
        book: Openings
        if options.openings is not None:
            book = read_openings(engine, Path(options.openings), notes)
        elif options.epsilon:
            book = Openings(engine.pack([engine.game.start()]))
        else:
            book = RandomOpenings(engine, Pool.EVIDENCE, options.seed)
        arena = _arena_for(context, (first, second), options)
        path = None if options.save is None else Path(options.save)
        transcriber = Transcriber(engine, first.name, second.name, book, path) if path else None

        def save(result: MatchResult) -> None:
            if path and transcriber:
                check_writable(path, options.force)  # a file may have appeared meanwhile
                transcriber.save(result.games, notes)

        def keep(result: MatchResult, interruption: KeyboardInterrupt) -> None:
            score = (
                f"After {result.games:,} games, {result.player} had won {result.wins}, drawn "
                f"{result.draws} and lost {result.losses}: {result}."
            )
            interruption.add_note(score)  # the last note is shown, even if saving is cut short
            if path:
                try:
                    save(result)
                    interruption.add_note(" ".join([score, f"The games are in {path}.", *notes]))
                except (InputError, OSError) as error:
                    interruption.add_note(f"{score} The games are not saved: {error}")

        result = play_match(
            arena,
            first,
            second,
            book,
            games,
            seed=options.seed,
            sprt=test,
            epsilon=options.epsilon,
            adjudicates=options.adjudicate,
            progress=context.progress,
            watch=transcriber.watch if transcriber else None,
            if_stopped=keep,
        )
    try:
        save(result)
    except (InputError, OSError) as error:
        error.add_note(f"The match ended at {result}, over {result.games:,} games.")
        raise
    if isinstance(arena, RefereedArena):
        notes += arena.notes
    return replace(result, notes=[*notes, *result.notes])


def _arena_for(context: Context, players: Sequence[Player], options: MatchOptions) -> Arena:
    if options.adjudicate:
        check_tablebase(context.engine.game)
    if not any(isinstance(player, ExternalPlayer) or player.threads > 1 for player in players):
        return context.arena
    refereed = "Course files, outside engines and searches on several threads"
    if options.cluster:
        raise InputError(f"{refereed} play on this machine. Drop --cluster.")
    if options.adjudicate:
        raise InputError(f"{refereed} play their games out. Drop --adjudicate.")
    jobs = games_at_once(context.arena.jobs, players)
    memory = options.memory
    conditions = Conditions(memory_mb=memory or MEMORY_MB, caps_engines_alike=bool(memory))
    arena = RefereedArena(context.engine, jobs, conditions)
    arena.check_players(players)
    return arena


def read_sprt(bounds: str | Sequence[float]) -> Sprt:
    elos = read_numbers("--sprt", bounds, float, "0,20")
    if len(elos) != 2:
        raise InputError(f"--sprt takes two Elo bounds such as 0,20, not {bounds!r}.")
    return Sprt(*elos)
