"""From the arguments that most jobs share to the objects that they work with."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from evolve.play.arena import Arena
from evolve.play.cluster import ClusterArena
from evolve.plugin_check import check_plugins
from evolve.progress import SILENT
from experiments.runs.run import Context
from experiments.runs.workspace import Workspace
from features.library import Plugin
from features.plugins import read_plugin
from games import load_game
from plytune.api.arguments import PathLike, Plugins
from plytune.progress import TerminalProgress
from search.engine import Engine


def read_plugins(plugin: Plugins) -> tuple[Plugin, ...]:
    paths = [plugin] if isinstance(plugin, str | os.PathLike) else plugin or []
    return tuple(dict.fromkeys(read_plugin(Path(path)) for path in paths))


def open_engine(game: str, size: int | None, plugin: Plugins) -> Engine:
    engine = Engine(load_game(game, size), read_plugins(plugin))
    check_plugins(engine)
    return engine


@contextmanager
def open_context(
    game: str,
    size: int | None,
    plugin: Plugins,
    jobs: int | None,
    cluster: str | None,
    workspace: PathLike | None,
    progress: bool,
) -> Iterator[Context]:
    engine, folder = open_engine(game, size, plugin), Workspace(workspace)
    with closing(ClusterArena(engine, cluster) if cluster else Arena(engine, jobs)) as arena:
        yield Context(arena, folder, TerminalProgress() if progress else SILENT)
