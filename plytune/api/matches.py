"""A match between two players."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from evolve.play.arena import Arena, Played
from evolve.play.match import MatchResult, play_match
from evolve.play.opening_book import read_openings
from evolve.play.openings import Openings, Pool, match_openings
from evolve.play.referee.arena import RefereedArena
from evolve.play.referee.game_pool import games_at_once
from evolve.play.transcripts import MOST_SAVED_GAMES, Transcriber
from evolve.players.external import Conditions, ExternalPlayer, check_memory
from evolve.players.host.scaffold import MEMORY_MB
from evolve.players.resolver import read_clock
from evolve.stats.sprt import Sprt
from experiments.matches.job import MatchRun, book_setting, kept_match, note_saved, was_saved_by
from experiments.runs.run import Context
from experiments.runs.workspace import Workspace
from plytune.api.common.arguments import read_numbers
from plytune.api.common.context import book_file, open_context
from plytune.api.common.players import resolver_for
from plytune.api.common.refereeing import refereed_by, refereeing_settings
from plytune.api.common.signatures import takes
from plytune.options.playing import SPRT_GAMES, MatchOptions
from plytune.options.shared import MATCH_GAMES
from plytune_base.errors import InputError
from plytune_base.output_files import check_writable
from search.engine import Engine, IntArray
from search.player import Limit, Player
from search.solve.tablebase import check_tablebase

PLAIN_SETTINGS = ("depth", "nodes", "time", "exact", "threads", "epsilon", "memory", "adjudicate")


@takes(MatchOptions)
def match(options: MatchOptions) -> MatchRun:
    """Play colour-swapped pairs of games, and rate `a` against `b`.

    `time` is in seconds a move, and `clock` is a game clock such as "10+0.1".
    `sprt`, two Elo bounds, stops the match once it can tell which is nearer the truth.
    `epsilon` is the chance that a move is random; such games begin at the starting position.
    `save` names a file for the games, which replaces an existing one only with `force`.
    With a `name` the match is a run, and the same call goes on with it.
    """
    test = None if options.sprt is None else read_sprt(options.sprt)
    games = options.games or (SPRT_GAMES if test else MATCH_GAMES)
    _check(options, games)
    limit = Limit(
        options.depth,
        options.nodes,
        options.time,
        options.exact,
        options.threads,
        read_clock(options.clock),
    )
    memory = options.memory
    conditions = refereed_by(
        options, Conditions(memory_mb=memory or MEMORY_MB, caps_engines_alike=bool(memory))
    )
    resolver = resolver_for(options)
    with ExitStack() as stack:
        game = resolver.game_for(options.a, options.b)
        context = stack.enter_context(open_context(options, game))
        engine, notes = context.engine, resolver.notes
        games = options.games or (games if test else engine.scaled(games))
        is_unlimited = not (limit.depth or limit.nodes or limit.seconds)
        if is_unlimited and engine.game.default_depth < limit.max_depth:
            limit = replace(limit, depth=engine.game.default_depth)
        players = [
            resolver.resolve(spec, engine).with_default(limit) for spec in (options.a, options.b)
        ]
        book = _book_for(engine, options, games, notes)
        arena = _arena_for(context, players, options, conditions)
        saver = _Saver(engine, players, book, options, notes)
        kept = None
        if options.name is not None:
            settings = _settings(options, test)
            kept = stack.enter_context(kept_match(context, options.name, players, settings, games))
        result = play_match(
            arena,
            players[0],
            players[1],
            book,
            games,
            seed=options.seed,
            sprt=test,
            epsilon=options.epsilon,
            adjudicates=options.adjudicate,
            progress=context.progress,
            watch=saver.watch if options.save is not None else None,
            if_stopped=saver.report_stop,
            until=kept.log if kept else None,
            scorebook=kept.scorebook if kept else None,
        )
        saver.finish(result)
        if isinstance(arena, RefereedArena):
            notes += arena.notes
        result = replace(result, notes=[*notes, *result.notes])
        return kept.conclude(result) if kept else MatchRun(**vars(result))


def _check(options: MatchOptions, games: int) -> None:
    if options.save is not None:
        _check_save(Path(options.save), options)
    if options.save is not None and options.adjudicate:
        raise InputError("--save writes whole games. Drop --adjudicate.")
    if options.memory is not None:
        check_memory(options.memory)
    if options.clock is not None and options.time is not None:
        raise InputError("--clock is for a game and --time for a move. Give one of them.")
    for option in ("save", "name"):
        if getattr(options, option) is not None and games > MOST_SAVED_GAMES:
            raise InputError(f"--{option} holds {MOST_SAVED_GAMES:,} games at most. Lower --games.")


def _check_save(path: Path, options: MatchOptions) -> None:
    is_own = partial(was_saved_by, Workspace(options.workspace), options.name)
    check_writable(path, options.force, is_own)


def _settings(options: MatchOptions, test: Sprt | None) -> dict[str, object]:
    return {
        **{name: getattr(options, name) or None for name in PLAIN_SETTINGS},
        **refereeing_settings(options),
        "sprt": test and f"{test.elo0:g},{test.elo1:g}",
        "openings": book_setting(file) if (file := book_file(options)) else None,
        "seed": options.seed,
    }


def _book_for(engine: Engine, options: MatchOptions, games: int, notes: list[str]) -> Openings:
    if file := book_file(options):
        return read_openings(engine, file, notes, most=(games + 1) // 2)
    if options.epsilon:
        return Openings(engine.pack([engine.game.start()]))
    return match_openings(engine, Pool.EVIDENCE, options.seed)


def _arena_for(
    context: Context, players: Sequence[Player], options: MatchOptions, conditions: Conditions
) -> Arena:
    if options.adjudicate:
        check_tablebase(context.engine.game)
    is_timed = any(each.limit and each.limit.seconds for each in players)
    needs = {
        "Course files, outside engines and searches on several threads": any(
            isinstance(each, ExternalPlayer) or each.threads > 1 for each in players
        ),
        "Games on a clock": any(each.clock for each in players),
        "Games with --resign or --draw": bool(conditions.adjudication),
    }
    refereed = next((words for words, is_needed in needs.items() if is_needed), None)
    saves_times = is_timed and options.save is not None and not options.cluster  # it has them
    if not (refereed or saves_times):
        return context.arena
    if options.cluster:
        raise InputError(f"{refereed} play on this machine. Drop --cluster.")
    if options.adjudicate:
        raise InputError(f"{refereed} are not ended by the tablebase. Drop --adjudicate.")
    arena = RefereedArena(context.engine, games_at_once(context.arena.jobs, players), conditions)
    arena.check_players(players)
    return arena


class _Saver:
    """What `--save` writes, however the match ends."""

    def __init__(
        self,
        engine: Engine,
        players: Sequence[Player],
        book: Openings,
        options: MatchOptions,
        notes: list[str],
    ) -> None:
        self._players, self._options, self._notes = players, options, notes
        self._path = None if options.save is None else Path(options.save)
        self._transcriber = Transcriber(engine, book, self._path) if self._path else None

    def watch(self, openings: IntArray, played: Played) -> None:
        assert self._transcriber
        self._transcriber.add_batch(self._players, openings, played)

    def finish(self, result: MatchResult) -> None:
        try:
            self._save(result)
        except (InputError, OSError) as error:
            error.add_note(f"The match ended at {result}, over {result.games:,} games.")
            raise

    def report_stop(self, result: MatchResult, interruption: KeyboardInterrupt) -> None:
        score = (
            f"After {result.games:,} games, {result.player} had won {result.wins}, drawn "
            f"{result.draws} and lost {result.losses}: {result}."
        )
        interruption.add_note(score)  # the last note is shown, even if saving is cut short
        if self._path:
            try:
                self._save(result)
                saved = f"The games are in {self._path}."
                interruption.add_note(" ".join([score, saved, *self._notes]))
            except (InputError, OSError) as error:
                interruption.add_note(f"{score} The games are not saved: {error}")

    def _save(self, result: MatchResult) -> None:
        if self._path and self._transcriber:
            _check_save(self._path, self._options)  # a file may have appeared meanwhile
            self._transcriber.save(result.games, self._notes)
            if name := self._options.name:
                note_saved(Workspace(self._options.workspace), name, self._path)


def read_sprt(bounds: str | Sequence[float]) -> Sprt:
    elos = read_numbers("--sprt", bounds, float, "0,20")
    if len(elos) != 2:
        raise InputError(f"--sprt takes two Elo bounds such as 0,20, not {bounds!r}.")
    return Sprt(*elos)
