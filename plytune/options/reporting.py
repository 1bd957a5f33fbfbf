"""The options of `report` and `pipeline`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from plytune.options import Flag
from plytune.options.shared import (
    TUNE_DEPTH,
    FeatureSet,
    InWorkspace,
    OutFolder,
    Phases,
    RunOptions,
    Signed,
    WithPlugins,
)


@dataclass(frozen=True)
class ReportOptions(Signed, WithPlugins, InWorkspace):
    """Write up a run as evalDescription.txt, report.md and report.html."""

    name: Annotated[str, Flag("A run's name.")]
    _: KW_ONLY
    out: OutFolder


@dataclass(frozen=True, kw_only=True)
class PipelineOptions(Signed, RunOptions):
    """Do the whole job: a course kit with a tuned player, and its write-up."""

    out: OutFolder
    features: Annotated[FeatureSet, Flag("The candidates: names, core or all.")] = "all"
    phases: Phases = 3
    depth: Annotated[int, Flag("The tune's search depth.")] = TUNE_DEPTH
    games: Annotated[
        int | None,
        Flag("The tune's budget, which scales the other stages'; by default the game's own."),
    ] = None
