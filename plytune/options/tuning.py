"""The options of `tune` and `fit`."""

from dataclasses import dataclass
from typing import Annotated

from plytune.options import Flag
from plytune.options.shared import (
    TUNE_DEPTH,
    Depth,
    Features,
    PathLike,
    Phases,
    PlayerSpec,
    RunOptions,
    Sampled,
    Writing,
)

REGRESSION = "fit"  # as a start
FIT_GAMES = 20_000


@dataclass(frozen=True, kw_only=True)
class TrainingOptions(Writing, RunOptions):
    features: Features = "core"
    phases: Phases = 1
    confirm_games: Annotated[int, Flag("Games in each confirmation match.")] = 2000
    out: Annotated[PathLike | None, Flag("Write the weights to this file too.", "FILE")] = None


@dataclass(frozen=True, kw_only=True)
class TuneOptions(Sampled, TrainingOptions):
    """Tune weights by self-play, then confirm them on fresh openings."""

    depth: Depth = TUNE_DEPTH
    games: Annotated[int, Flag("The tuning budget.")] = 40_000
    start: Annotated[PlayerSpec, Flag("A player to start from, or fit.")] = REGRESSION


@dataclass(frozen=True, kw_only=True)
class FitOptions(TrainingOptions):
    """Fit weights or pattern tables to games, then confirm them."""

    depth: Depth = 2
    games: Annotated[int, Flag("Self-play games to learn from.")] = FIT_GAMES
    records: Annotated[PathLike | None, Flag("Games to learn from instead.", "FILE")] = None
    epsilon: Annotated[
        float | None, Flag("Learn for games in which a move is random with this chance.")
    ] = None
    sparring: Annotated[
        PlayerSpec | None, Flag("A player to meet in a fifth of the games that teach tables.")
    ] = None
