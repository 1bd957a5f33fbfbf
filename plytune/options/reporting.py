"""The options of `report` and `pipeline`."""

from dataclasses import KW_ONLY
from typing import Annotated

from plytune.options.shared import (
    TUNE_DEPTH,
    FeatureSet,
    InWorkspace,
    OutFolder,
    RunOptions,
    Signed,
    WithPlugins,
)

PIPELINE_MINUTES, SEARCHING_MINUTES = 3.0, 4.0


class ReportOptions(Signed, WithPlugins, InWorkspace, kw_only=False):
    """Write up a run as evalDescription.txt, report.md and report.html."""

    name: Annotated[str, "A run's name."]
    _: KW_ONLY
    out: OutFolder


class PipelineOptions(Signed, RunOptions):
    """Do the whole job: a course kit with a tuned player, and its write-up."""

    out: OutFolder
    minutes: Annotated[
        float | None,
        f"For the whole job: {PIPELINE_MINUTES:g}, or {SEARCHING_MINUTES:g} with --simple.",
    ] = None
    simple: Annotated[bool, "Make a short, readable evaluator, with no tables."] = False
    features: Annotated[
        FeatureSet | None, "By default all,patterns. With no pattern, there are no tables."
    ] = None
    phases: Annotated[int | None, "By default 6, or 3 with --simple."] = None
    depth: Annotated[int, "It is the tune's."] = TUNE_DEPTH
    games: Annotated[
        int | None, "In place of --minutes: the tune's games, which scale the other stages'."
    ] = None
