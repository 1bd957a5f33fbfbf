"""The options that several jobs take: a base class for each that has one default everywhere."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, Union

from plytune.options import Flag

if TYPE_CHECKING:
    from optuna.samplers import BaseSampler

    from features.weights import Weights

PathLike: TypeAlias = str | os.PathLike[str]
# Any stands for results, dicts and functions, which are converted before a job sees them.
PlayerSpec: TypeAlias = Union[PathLike, "Weights", Any]
FeatureSet: TypeAlias = str | Sequence[Any] | Any
SamplerSpec: TypeAlias = Union[str, "BaseSampler"]
Plugins: TypeAlias = PathLike | Callable[..., int] | Sequence[Any] | None
Authors: TypeAlias = str | Sequence[str] | None

EVALUATOR_HELP = "A weights file, a run's name, or a built-in such as baseline or champion."
MATCH_GAMES = 1000
TUNE_DEPTH = 3

Position = Annotated[str | None, Flag("A position; by default the starting one.")]
Features = Annotated[FeatureSet, Flag("Names, core, all or patterns, joined by commas.")]
Phases = Annotated[int, Flag("Stages of the game, each with its own weights.")]
Depth = Annotated[int, Flag("Search depth, in plies.")]
OutFolder = Annotated[PathLike, Flag("The folder to write to.", "DIR")]


@dataclass(frozen=True)
class OnBoard:
    game: Annotated[str, Flag("konane, othello, checkers, checkers-classroom or a plugin's.")]
    size: Annotated[int | None, Flag("Konane's board size, from 4 to 8 (the default).")] = field(
        default=None, kw_only=True
    )


@dataclass(frozen=True, kw_only=True)
class WithPlugins:
    plugin: Annotated[
        Plugins, Flag("A file with your own features or game. Repeatable.", "FILE", repeats=True)
    ] = None


@dataclass(frozen=True, kw_only=True)
class InWorkspace:
    workspace: Annotated[
        PathLike | None,
        Flag("Where runs are kept; by default $PLYTUNE_WORKSPACE or plytune-runs.", "DIR"),
    ] = None


@dataclass(frozen=True, kw_only=True)
class WithPlayers(OnBoard, WithPlugins, InWorkspace):
    """All that it takes to find the player that a name stands for."""


@dataclass(frozen=True, kw_only=True)
class Seeded:
    seed: Annotated[int, Flag("The same seed gives the same games.")] = 0


@dataclass(frozen=True, kw_only=True)
class WithProgress:
    progress: bool = False  # shown on stderr, as a command always does


@dataclass(frozen=True, kw_only=True)
class OnCores(WithProgress):
    jobs: Annotated[int | None, Flag("Cores to use; by default all.")] = None


@dataclass(frozen=True, kw_only=True)
class Playing(InWorkspace, OnCores):
    """Where a job plays its games, and where it keeps them."""


@dataclass(frozen=True, kw_only=True)
class OnCluster(Playing):
    cluster: Annotated[str | None, Flag("Play on the Dask scheduler at this address.")] = None


@dataclass(frozen=True, kw_only=True)
class Named:
    name: Annotated[str | None, Flag("The run's name. The same name goes on with that run.")] = None


@dataclass(frozen=True, kw_only=True)
class GamesOptions(Seeded, WithPlayers, Playing):
    """Those of a job that plays many games."""


@dataclass(frozen=True, kw_only=True)
class RunOptions(Named, GamesOptions, OnCluster):
    """Those of one that also keeps a record, and may use a cluster."""


@dataclass(frozen=True, kw_only=True)
class Sampled:
    sampler: Annotated[SamplerSpec, Flag("cmaes, spsa, tpe or random.")] = "cmaes"


@dataclass(frozen=True, kw_only=True)
class Exact:
    exact: Annotated[bool, Flag("Search every move in full, whatever a player's options.")] = False


@dataclass(frozen=True, kw_only=True)
class WithSearch(Exact):
    threads: Annotated[int | None, Flag("Threads for each search; it needs --time.")] = None


@dataclass(frozen=True, kw_only=True)
class Adjudicated:
    adjudicate: Annotated[
        bool, Flag("End a checkers game once the tablebase knows its result.")
    ] = False


@dataclass(frozen=True, kw_only=True)
class Writing:
    force: Annotated[bool, Flag("Overwrite files that plytune did not write.")] = False


@dataclass(frozen=True, kw_only=True)
class Signed(Writing):
    author: Annotated[
        Authors, Flag("A name to put on the files. Repeatable.", "NAME", repeats=True)
    ] = None
