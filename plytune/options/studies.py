"""The options of `compare`, `ablate`, `select`, `discover` and `depths`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Annotated

from experiments.options import COMPILED, TIMED_GAMES, Flag
from plytune.options.shared import (
    EVALUATOR_HELP,
    MATCH_GAMES,
    FeatureSet,
    PathLike,
    PlayerSpec,
    RunOptions,
    SamplerSpec,
    Writing,
)

STUDY_GAMES, PLAYER_ABLATION_GAMES = 15_000, 2000
MOST_FOUND, DISCOVERY_GAMES, FILE_DISCOVERY_GAMES = 24, 2000, 400
FILE_ABLATION_GAMES, FILE_DEPTH_GAMES = 200, 40  # a course file plays about one a second


class StudyOptions(RunOptions):
    """How each feature set is tuned."""

    phases: int = 1
    depth: Annotated[int | None, "By default 2, or 1 for weights in chess."] = None
    games: Annotated[int | None, f"The budget of each tune; by default {STUDY_GAMES:,}."] = None
    sampler: SamplerSpec = "cmaes"


class JudgedStudyOptions(StudyOptions):
    """And how the sets are rated."""

    equal_time: float | None = None
    speed: str = COMPILED
    rating_games: Annotated[
        int | None, f"By default they grow with --games, up to {TIMED_GAMES:,} at equal time."
    ] = None


class RepeatedStudyOptions(JudgedStudyOptions):
    repeats: int = 3


class CompareOptions(RepeatedStudyOptions, kw_only=False):
    """Tune several feature sets, and rate them together."""

    sets: Annotated[
        Sequence[FeatureSet],
        Flag("Features joined by commas. Give two or more.", "SET", repeats=True, name="--set"),
    ]


class AblateOptions(RepeatedStudyOptions):
    """Measure what each feature is worth, by retuning without it."""

    features: FeatureSet = "core"
    player: Annotated[
        PlayerSpec | None,
        f"An evaluator, to play without each feature for about {PLAYER_ABLATION_GAMES:,} --games.",
    ] = None
    program: Annotated[
        PathLike | None,
        f"A course file plays without each of its terms for {FILE_ABLATION_GAMES} --games.",
    ] = None


class SelectOptions(JudgedStudyOptions):
    """Find the smallest feature set that is shown to be as good."""

    features: FeatureSet = "core"
    margin: float = 20.0


class DiscoverOptions(Writing, StudyOptions):
    """Search for new features that a person can read, and measure what they add."""

    features: Annotated[FeatureSet, "They are those to add to, and may be none."] = "core"
    program: Annotated[PathLike | None, "A course file, to add to in place of --features."] = None
    count: Annotated[int, f"Up to {MOST_FOUND}."] = 8
    out: Annotated[PathLike | None, Flag("Write them to this plugin.", "FILE.py")] = None
    phases: int = 3
    confirm_games: Annotated[
        int | None,
        f"By default {DISCOVERY_GAMES:,} at depth 4, or "
        f"{FILE_DISCOVERY_GAMES} at --depth for a program.",
    ] = None


class DepthsOptions(RunOptions, kw_only=False):
    """Measure a player's strength and cost at several depths."""

    player: Annotated[PlayerSpec, f"{EVALUATOR_HELP} Or a course file."]
    _: KW_ONLY
    depths: Annotated[
        str | Sequence[int] | None, "By default 2,3,4, or less in a game with many moves."
    ] = None
    games: Annotated[
        int | None,
        f"Games a depth; by default {MATCH_GAMES:,}, or {FILE_DEPTH_GAMES} for a course file.",
    ] = None
