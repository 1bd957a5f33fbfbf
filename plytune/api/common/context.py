"""From the options that most jobs share to the objects that they work with."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from evolve.play.arena import Arena
from evolve.play.cluster import ClusterArena
from evolve.plugin_check import check_plugins
from evolve.progress import SILENT, Progress
from experiments.runs.run import Context
from experiments.runs.workspace import Workspace
from features.library import Plugin
from features.plugins import read_plugin
from games import load_game
from plytune.options.shared import GamesOptions, OnCluster, Playing, Plugins, WithProgress
from plytune.progress import TerminalProgress
from search.engine import Engine


def read_plugins(plugin: Plugins) -> tuple[Plugin, ...]:
    paths = [plugin] if isinstance(plugin, str | os.PathLike) else plugin or []
    return tuple(dict.fromkeys(read_plugin(Path(path)) for path in paths))


def open_engine(game: str, size: int | None, plugin: Plugins) -> Engine:
    engine = Engine(load_game(game, size), read_plugins(plugin))
    check_plugins(engine)
    return engine


def progress_for(options: WithProgress) -> Progress:
    return TerminalProgress() if options.progress else SILENT


def open_context(options: GamesOptions, game: str | None = None) -> AbstractContextManager[Context]:
    """`game` stands in for the one that was asked for, if the players need other rules."""
    return context_for(open_engine(game or options.game, options.size, options.plugin), options)


@contextmanager
def context_for(engine: Engine, options: Playing) -> Iterator[Context]:
    workspace = Workspace(options.workspace)
    cluster = options.cluster if isinstance(options, OnCluster) else None
    with closing(
        ClusterArena(engine, cluster) if cluster else Arena(engine, options.jobs)
    ) as arena:
        yield Context(arena, workspace, progress_for(options))
