"""The options of `export`, `kit`, `report` and `pipeline`."""

from dataclasses import KW_ONLY
from typing import Annotated

from experiments.options import Flag
from plytune.options.shared import (
    EVALUATOR_HELP,
    FeatureSet,
    InWorkspace,
    OutFolder,
    PathLike,
    PlayerSpec,
    RunOptions,
    Signed,
    WithPlayers,
    WithPlugins,
)

PIPELINE_MINUTES, SEARCHING_MINUTES, IMPROVING_MINUTES = 3.0, 4.0, 5.0


class PlayerFileOptions(Signed, WithPlayers):
    time: Annotated[float | None, "By default 5 in Konane, and no clock in the others."] = None
    triple: Annotated[bool, "Othello: return (row, column, calls), as one scaffold needs."] = False


class ExportOptions(PlayerFileOptions, kw_only=False):
    """Write a player as one file, for its course's scaffold or else as a module."""

    player: Annotated[PlayerSpec, EVALUATOR_HELP]
    _: KW_ONLY
    out: Annotated[PathLike, Flag("The Python file to write.", "FILE")]
    evaluator_only: Annotated[
        bool, "Write only the evaluator, as one function on the course's board."
    ] = False


class KitOptions(PlayerFileOptions, kw_only=False):
    """Write a course's project, ready to run without plytune."""

    folder: OutFolder
    _: KW_ONLY
    player: Annotated[PlayerSpec | None, f"{EVALUATOR_HELP} It becomes the player."] = None
    starter: Annotated[bool, "Leave the students' parts blank."] = False


class ReportOptions(Signed, WithPlugins, InWorkspace, kw_only=False):
    """Write up a run as evalDescription.txt, report.md and report.html."""

    name: Annotated[str, "A run's name."]
    _: KW_ONLY
    out: OutFolder


class PipelineOptions(Signed, RunOptions):
    """Do the whole job: a strong player in one file, or your own made stronger, and a write-up."""

    out: Annotated[
        PathLike | None, Flag("The folder to write to. With --program, FILE-improved.", "DIR")
    ] = None
    program: Annotated[
        PathLike | None, "Improve a copy of this course file, or of FILE.py:FUNCTION."
    ] = None
    minutes: Annotated[
        float | None,
        f"For the whole job: {PIPELINE_MINUTES:g}, {SEARCHING_MINUTES:g} with --simple, or "
        f"{IMPROVING_MINUTES:g} with --program.",
    ] = None
    simple: Annotated[bool, "Make a short, readable evaluator, with no tables."] = False
    features: Annotated[
        FeatureSet | None, "By default all,patterns. With no pattern, there are no tables."
    ] = None
    phases: Annotated[int | None, "By default up to 6, or 3 with --simple."] = None
    depth: Annotated[
        int | None, "At which features are chosen and tuned: by default 4, or 2 for a program."
    ] = None
    games: Annotated[
        int | None,
        "In place of --minutes: it scales every stage, and 20,000 is usual, or 200 for a program.",
    ] = None
