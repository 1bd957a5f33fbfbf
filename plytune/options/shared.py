"""The options that several jobs take: a base class for each that has one default everywhere."""

import os
from collections.abc import Callable, Sequence
from dataclasses import field
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, Union

from experiments.options import Flag
from plytune.options import Options

if TYPE_CHECKING:
    from optuna.samplers import BaseSampler

    from features.weights import Weights

PathLike: TypeAlias = str | os.PathLike[str]
# Any stands for results, dicts and functions. An argument is converted by its option's type.
PlayerSpec: TypeAlias = Union[PathLike, "Weights", Any]
Players: TypeAlias = PathLike | Sequence[PlayerSpec]
FeatureSet: TypeAlias = str | Sequence[Any] | Any
SamplerSpec: TypeAlias = Union[str, "BaseSampler"]
Plugins: TypeAlias = PathLike | Callable[..., int] | Sequence[Any] | None
Names: TypeAlias = str | Sequence[str] | None

EVALUATOR_HELP = "A weights file, a run's name, or a built-in such as baseline or champion."
MATCH_GAMES = 1000
TUNE_DEPTH = 3

OutFolder = Annotated[PathLike, Flag("The folder to write to.", "DIR")]


class OnBoard(Options, kw_only=False):
    game: Annotated[
        str,
        "konane, othello, checkers, checkers-classroom, connect-four, gomoku, kalah, spiel:NAME, "
        "a plugin's, or FILE.py[:Class] in the style of aima-python, easyAI or Isolation.",
    ]
    size: int | None = field(default=None, kw_only=True)


class WithPlugins(Options):
    plugin: Plugins = None


class InWorkspace(Options):
    workspace: PathLike | None = None


class WithPlayers(OnBoard, WithPlugins, InWorkspace):
    """All that it takes to find the player that a name stands for."""


class Seeded(Options):
    seed: int = 0


class WithProgress(Options):
    progress: bool = False  # shown on stderr, as a command always does


class OnCores(WithProgress):
    jobs: Annotated[int | None, "Cores to use; by default all."] = None


class Playing(InWorkspace, OnCores):
    """Where a job plays its games, and where it keeps them."""


class OnCluster(Playing):
    cluster: Annotated[str | None, "Play on the Dask scheduler at this address."] = None


class Named(Options):
    name: Annotated[str | None, "The run's name. The same name goes on with that run."] = None


class Dealt(Options):
    # A flag of its own, so that a suggested command is never given a match's file.
    openings: Annotated[
        str | None, Flag("level (the default), or random for lopsided ones too.", "KIND")
    ] = None


class FromBook(Options):
    openings: PathLike | None = None


class GamesOptions(Seeded, WithPlayers, Playing):
    """Those of a job that plays many games."""


class RunOptions(Dealt, Named, GamesOptions, OnCluster):
    """Those of one that also keeps a record, and may use a cluster."""


class Exact(Options):
    exact: bool = False


class WithSearch(Exact):
    threads: int | None = None


class Adjudicated(Options):
    adjudicate: bool = False


class Refereed(Options):
    """How games are timed, and when they are ended early."""

    clock: str | None = None
    time_margin: float = 0.1
    resign: str | None = None
    draw: str | None = None


class Writing(Options):
    force: Annotated[bool, "Overwrite files that plytune did not write."] = False


class Signed(Writing):
    author: Annotated[
        Names, Flag("A name to put on the files. Repeatable.", "NAME", repeats=True)
    ] = None
