"""The options of `tune` and `fit`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from plytune.options import Flag
from plytune.options.shared import (
    TUNE_DEPTH,
    Adjudicated,
    Depth,
    Features,
    FeatureSet,
    PathLike,
    Phases,
    PlayerSpec,
    RunOptions,
    SamplerSpec,
    Writing,
)

REGRESSION = "fit"  # as a start
FIT_GAMES, TUNE_GAMES, CONFIRM_GAMES = 20_000, 40_000, 2000
PROGRAM_DEPTH, PROGRAM_MINUTES = 2, 4.0
SEARCH_NODES, SEARCH_GAMES, SEARCH_CONFIRM_GAMES = 10_000, 4000, 400

Program = Annotated[
    PathLike | None, Flag("Your own program: a course file, engine:COMMAND or gtp:COMMAND.")
]


@dataclass(frozen=True, kw_only=True)
class TrainingOptions(Writing, RunOptions):
    phases: Phases = 1
    out: Annotated[PathLike | None, Flag("Write the result to this file too.", "FILE")] = None


@dataclass(frozen=True, kw_only=True)
class TuneOptions(TrainingOptions):
    """Tune weights, or your own program's numbers, by self-play, and then confirm them."""

    features: Annotated[
        FeatureSet | None,
        Flag("Names, core, all or patterns, joined by commas; by default the start's, or core."),
    ] = None
    start: Annotated[PlayerSpec, Flag("A player to start from, or fit.")] = REGRESSION
    search: Annotated[
        bool, Flag("Tune the options of the start's selective search, and keep its weights.")
    ] = False
    nodes: Annotated[
        int | None, Flag(f"With --search, nodes a move; by default {SEARCH_NODES:,}.")
    ] = None
    time: Annotated[float | None, Flag("With --search, seconds a move instead.")] = None
    program: Program = None
    param: Annotated[
        str | Sequence[str] | None,
        Flag("A parameter of the program to tune. Repeatable.", "NAME[=LOW..HIGH]", repeats=True),
    ] = None
    list_only: Annotated[
        bool, Flag("Only show what would be tuned in the program.", name="--list")
    ] = False
    depth: Annotated[
        int | None,
        Flag(f"Search depth, in plies; by default {TUNE_DEPTH}, or {PROGRAM_DEPTH} for a program."),
    ] = None
    games: Annotated[
        int | None, Flag(f"The budget in games: {TUNE_GAMES:,}, or {SEARCH_GAMES:,} for --search.")
    ] = None
    minutes: Annotated[
        float | None, Flag(f"The budget in minutes; by default {PROGRAM_MINUTES:g} for a program.")
    ] = None
    confirm_games: Annotated[
        int | None,
        Flag(f"Games in each confirmation match; by default {CONFIRM_GAMES:,}, or what fits."),
    ] = None
    sampler: Annotated[
        SamplerSpec | None,
        Flag("cmaes, spsa, tpe or random; by default cmaes, or spsa for a program or --search."),
    ] = None


@dataclass(frozen=True, kw_only=True)
class FitOptions(Adjudicated, TrainingOptions):
    """Fit weights or pattern tables to games, then confirm them."""

    features: Features = "core"
    confirm_games: Annotated[
        int | None, Flag(f"Games in each confirmation match; by default {CONFIRM_GAMES:,}.")
    ] = None
    depth: Depth = 2
    games: Annotated[
        int | None, Flag(f"Self-play games to learn from; by default {FIT_GAMES:,}.")
    ] = None
    records: Annotated[PathLike | None, Flag("Games to learn from instead.", "FILE")] = None
    epsilon: Annotated[
        float | None, Flag("Learn for games in which a move is random with this chance.")
    ] = None
    sparring: Annotated[
        PlayerSpec | None, Flag("A player to meet in a fifth of the games that teach tables.")
    ] = None
    start: Annotated[
        PlayerSpec | None, Flag("An earlier fit or a champion, whose tables to go on learning.")
    ] = None
