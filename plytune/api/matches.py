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
from experiments.players import PlayerSpec
from experiments.referee.adapters import Conditions, ExternalPlayer
from experiments.referee.arena import RefereedArena
from experiments.referee.entrants import game_for, resolve_entrant
from experiments.runs.run import Context
from games.records import write_games
from plytune import defaults
from plytune.api.arguments import PathLike, Plugins, check_writable, read_numbers
from plytune.api.numbers import checks_numbers
from plytune.api.setup import open_context
from plytune_base.errors import InputError
from search.player import Limit, Player


@checks_numbers
def match(
    game: str,
    a: PlayerSpec,
    b: PlayerSpec,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    time: float | None = None,
    games: int | None = None,
    sprt: str | Sequence[float] | None = None,
    openings: PathLike | None = None,
    epsilon: float = 0.0,
    save: PathLike | None = None,
    force: bool = False,
    size: int | None = None,
    seed: int = 0,
    plugin: Plugins = None,
    jobs: int | None = None,
    cluster: str | None = None,
    workspace: PathLike | None = None,
    progress: bool = False,
) -> MatchResult:
    """Play colour-swapped pairs of games, and rate `a` against `b`.

    `time` is in seconds a move.
    `sprt`, two Elo bounds, stops the match once it can tell which is nearer the truth.
    `epsilon` is the chance that a move is random; such games begin at the starting position.
    `save` names a file for the games, which replaces an existing one only with `force`.
    """
    if save is not None:
        _check_save(Path(save), force)
    limit, test = Limit(depth, nodes, time), None if sprt is None else read_sprt(sprt)
    if games is None:
        games = defaults.SPRT_GAMES if test else defaults.MATCH_GAMES
    notes: list[str] = []
    game = game_for(game, (a, b), notes)
    with open_context(game, size, plugin, jobs, cluster, workspace, progress) as context:
        engine = context.engine
        first, second = (
            resolve_entrant(spec, engine, context.workspace, notes).with_default(limit)
            for spec in (a, b)
        )
        if openings is not None:
            book = read_openings(engine, Path(openings), notes)
        elif epsilon:
            book = Openings(engine.pack([engine.game.start()]))
        else:
            book = RandomOpenings(engine, Pool.EVIDENCE, seed)
        arena = _arena_for(context, (first, second), cluster)
        transcriber = Transcriber(engine, first.name, second.name)
        result = play_match(
            arena,
            first,
            second,
            book,
            games,
            seed=seed,
            sprt=test,
            epsilon=epsilon,
            progress=context.progress,
            watch=None if save is None else transcriber.watch,
        )
    if save is not None:
        try:
            _check_save(Path(save), force)  # again, since a file may have appeared meanwhile
            notes += write_games(engine.game, Path(save), transcriber.records)
        except (InputError, OSError) as error:
            error.add_note(f"The match ended at {result}, over {result.games:,} games.")
            raise
    if isinstance(arena, RefereedArena):
        notes += arena.notes
    return replace(result, notes=[*notes, *result.notes])


def _check_save(path: Path, force: bool) -> None:
    check_writable(path, is_ours=lambda path: False, force=force)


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
