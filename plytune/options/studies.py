"""The options of `compare`, `ablate`, `select`, `discover`, `depths` and `sweep`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from plytune.options import Flag
from plytune.options.shared import (
    EVALUATOR_HELP,
    MATCH_GAMES,
    Depth,
    Features,
    FeatureSet,
    Named,
    OnCluster,
    PathLike,
    Phases,
    PlayerSpec,
    RunOptions,
    Sampled,
    WithPlugins,
    Writing,
)

STUDY_GAMES, PLAYER_ABLATION_GAMES = 15_000, 2000
MOST_FOUND, DISCOVERY_GAMES, FILE_DISCOVERY_GAMES = 24, 2000, 400
FILE_ABLATION_GAMES, FILE_DEPTH_GAMES = 200, 40  # a course file plays about one a second


@dataclass(frozen=True, kw_only=True)
class StudyOptions(Sampled, RunOptions):
    """How each feature set is tuned."""

    phases: Phases = 1
    depth: Depth = 2
    games: Annotated[int | None, Flag(f"The budget of each tune; by default {STUDY_GAMES:,}.")] = (
        None
    )


@dataclass(frozen=True, kw_only=True)
class RepeatedStudyOptions(StudyOptions):
    repeats: Annotated[int, Flag("Independent tunes of each set.")] = 3


@dataclass(frozen=True)
class CompareOptions(RepeatedStudyOptions):
    """Tune several feature sets, and rate them together."""

    sets: Annotated[
        Sequence[FeatureSet],
        Flag("Features joined by commas. Give two or more.", "SET", repeats=True, name="--set"),
    ]


@dataclass(frozen=True, kw_only=True)
class AblateOptions(RepeatedStudyOptions):
    """Measure what each feature is worth, by retuning without it."""

    features: Features = "core"
    player: Annotated[
        PlayerSpec | None,
        Flag(f"An evaluator, to play without each feature for {PLAYER_ABLATION_GAMES:,} --games."),
    ] = None
    program: Annotated[
        PathLike | None,
        Flag(
            f"A course file, to play without each of its terms for {FILE_ABLATION_GAMES} --games."
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class SelectOptions(StudyOptions):
    """Find the smallest feature set that is shown to be as good."""

    features: Features = "core"
    margin: Annotated[float, Flag("The most Elo that may be lost.")] = 20.0


@dataclass(frozen=True, kw_only=True)
class DiscoverOptions(Writing, StudyOptions):
    """Search for new features that a person can read, and measure what they add."""

    features: Annotated[FeatureSet, Flag("Those to add to: names, core, all or none.")] = "core"
    program: Annotated[
        PathLike | None, Flag("In place of --features: a course file, to add to its evaluator.")
    ] = None
    count: Annotated[int, Flag(f"The most features to find, up to {MOST_FOUND}.")] = 8
    out: Annotated[PathLike | None, Flag("Write them to this plugin.", "FILE.py")] = None
    phases: Phases = 3
    confirm_games: Annotated[
        int | None,
        Flag(
            f"Games against the start: by default {DISCOVERY_GAMES:,} at depth 4, or "
            f"{FILE_DISCOVERY_GAMES} at --depth for a program."
        ),
    ] = None


@dataclass(frozen=True)
class DepthsOptions(RunOptions):
    """Measure a player's strength and cost at several depths."""

    player: Annotated[PlayerSpec, Flag(f"{EVALUATOR_HELP} Or a course file.")]
    _: KW_ONLY
    depths: Annotated[str | Sequence[int], Flag("Depths, joined by commas.")] = "2,3,4"
    games: Annotated[
        int | None,
        Flag(
            f"Games a depth; by default {MATCH_GAMES:,}, or {FILE_DEPTH_GAMES} for a course file."
        ),
    ] = None


@dataclass(frozen=True)
class SweepOptions(Named, WithPlugins, OnCluster):
    """Tune every cell of a grid of settings."""

    file: Annotated[PathLike, Flag("A TOML grid.")]
    _: KW_ONLY
    games: Annotated[int | None, Flag("Each cell's budget, in place of the file's.")] = None
    dry_run: Annotated[bool, Flag("Only check it, and estimate.")] = False
