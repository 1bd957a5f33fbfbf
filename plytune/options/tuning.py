"""The options of `tune` and `fit`."""

from typing import Annotated

from experiments.options import Flag
from plytune.options.shared import (
    Adjudicated,
    FeatureSet,
    Names,
    PathLike,
    PlayerSpec,
    RunOptions,
    SamplerSpec,
    Writing,
)

REGRESSION = "fit"  # as a start
FIT_GAMES, CONFIRM_GAMES = 20_000, 2000
TUNE_GAMES, LARGE_TUNE_GAMES = 8000, 20_000  # at most, for a few weights and for many
PROGRAM_DEPTH, PROGRAM_MINUTES = 2, 4.0
SEARCH_NODES, SEARCH_GAMES, SEARCH_CONFIRM_GAMES = 10_000, 4000, 400


class TrainingOptions(Writing, RunOptions):
    phases: int = 1
    out: Annotated[PathLike | None, Flag("Write the result to this file too.", "FILE")] = None


class TuneOptions(TrainingOptions):
    """Tune weights, or your own program's numbers, by self-play, and then confirm them."""

    out: Annotated[
        PathLike | None,
        Flag("Write the result to this file too, or a program's files to this folder.", "FILE"),
    ] = None
    features: Annotated[FeatureSet | None, "By default the start's, or core."] = None
    start: Annotated[PlayerSpec, "Or fit, for the best of a few quick fits."] = REGRESSION
    search: Annotated[
        bool, "Tune the options of the start's selective search, and keep its weights."
    ] = False
    # Flags of their own, so that a suggested tune of weights is given neither.
    nodes: Annotated[
        int | None,
        Flag(f"Nodes a move, for an engine or --search; by default {SEARCH_NODES:,} there."),
    ] = None
    time: Annotated[float | None, Flag("For an engine or --search, seconds a move instead.")] = None
    program: Annotated[
        PathLike | None, "A course file, FILE.py:FUNCTION, or an engine such as uci:COMMAND."
    ] = None
    param: Annotated[
        Names,
        Flag(
            "A parameter to tune, or a file of OpenBench's or fishtest's SPSA lines. Repeatable.",
            "NAME[=LOW..HIGH]",
            repeats=True,
        ),
    ] = None
    teacher: Annotated[
        PlayerSpec | None, "By default the champion, or else the program's own quick games."
    ] = None
    records: Annotated[
        PathLike | None, Flag("Games to whose results the program is fitted instead.", "FILE")
    ] = None
    list_only: Annotated[
        bool, Flag("Only show what would be tuned in the program.", name="--list")
    ] = False
    depth: Annotated[
        int | None, f"By default 4, less in a wide or slow game, or {PROGRAM_DEPTH} for a program."
    ] = None
    games: Annotated[
        int | None,
        f"The budget in games: by default as many as pay, or {SEARCH_GAMES:,} for --search.",
    ] = None
    minutes: Annotated[
        float | None, f"The budget in minutes; by default {PROGRAM_MINUTES:g} for a program."
    ] = None
    confirm_games: Annotated[int | None, f"By default {CONFIRM_GAMES:,}, or what fits."] = None
    sampler: Annotated[SamplerSpec | None, "By default spsa."] = None


class FitOptions(Adjudicated, TrainingOptions):
    """Fit weights or pattern tables to games, then confirm them."""

    features: FeatureSet = "core"
    confirm_games: Annotated[int | None, f"By default {CONFIRM_GAMES:,}."] = None
    depth: Annotated[int | None, "By default 2, or 1 in chess."] = None
    games: Annotated[int | None, f"Self-play games to learn from; by default {FIT_GAMES:,}."] = None
    records: Annotated[
        PathLike | None, Flag("Games, or a data set, to learn from instead.", "FILE")
    ] = None
    data: Annotated[
        PathLike | None, Flag("A data set to add the positions to, and learn tables from.", "DIR")
    ] = None
    epsilon: Annotated[float | None, "The weights are learnt for such games."] = None
    sparring: PlayerSpec | None = None
    start: Annotated[PlayerSpec | None, "A fit or a champion, whose tables go on learning."] = None
