"""From the options that most jobs share to the objects that they work with."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from evolve.conformance import check_game
from evolve.play.arena import Arena
from evolve.play.cluster import ClusterArena
from evolve.play.processes import ProcessArena
from evolve.plugin_check import check_plugins
from evolve.progress import SILENT, Progress
from experiments.runs.edition import StoredEdition
from experiments.runs.inputs import files_among
from experiments.runs.run import Context
from experiments.runs.workspace import Workspace
from features.edition import LEVEL, RANDOM, Edition
from games import load_game
from plytune.api.common.plugins import read_plugins
from plytune.options.shared import (
    Dealt,
    FromBook,
    GamesOptions,
    Named,
    OnCluster,
    Playing,
    Plugins,
    WithProgress,
)
from plytune.progress import NotebookProgress, TerminalProgress, stderr
from plytune_base.errors import InputError
from search.engine import Engine

QUICK_CHECK_GAMES = 4  # of a user's game, before each job


def open_engine(game: str, size: int | None, plugin: Plugins) -> Engine:
    plugins = read_plugins(plugin)
    played = load_game(game, size)
    if played.is_built_in:
        check_plugins(Engine(played, plugins))
    elif not (last := check_game(played, plugins, QUICK_CHECK_GAMES)[-1]).passed:
        raise InputError(f"{played} fails the check {last.name}. {last.detail}")
    return Engine(played, plugins)


def progress_for(options: WithProgress) -> Progress:
    if not options.progress:
        return SILENT
    return NotebookProgress() if stderr.is_jupyter else TerminalProgress()


def open_context(options: GamesOptions, game: str | None = None) -> AbstractContextManager[Context]:
    """`game` stands in for the one that was asked for, if the players need other rules."""
    return context_for(open_engine(game or options.game, options.size, options.plugin), options)


@contextmanager
def context_for(engine: Engine, options: Playing) -> Iterator[Context]:
    workspace = Workspace(options.workspace)
    name = options.name if isinstance(options, Named) else None
    engine.edition = Edition(_kind_of_openings(options))
    if name and (begun := workspace.find(name)):
        engine.edition = StoredEdition(workspace, begun, engine.edition)
    cluster = options.cluster if isinstance(options, OnCluster) else None
    local = ProcessArena if engine.runs_as_python else Arena
    with closing(
        ClusterArena(engine, cluster) if cluster else local(engine, options.jobs)
    ) as arena:
        inputs, force = files_among(vars(options)), getattr(options, "force", False)
        yield Context(arena, workspace, progress_for(options), inputs, force)


def book_file(options: FromBook) -> Path | None:
    """The file that `--openings` names, unless it names a kind of opening."""
    given = options.openings
    if given is None or (given in (LEVEL, RANDOM) and not Path(given).is_file()):
        return None
    return Path(given)


def _kind_of_openings(options: Playing) -> str | None:
    if isinstance(options, FromBook):
        return None if options.openings is None or book_file(options) else str(options.openings)
    kind = options.openings if isinstance(options, Dealt) else None
    if kind not in (None, LEVEL, RANDOM):
        raise InputError(
            f"--openings is {LEVEL} or {RANDOM} here, not {kind!r}. Only a match or a tournament "
            "takes a file."
        )
    return kind
