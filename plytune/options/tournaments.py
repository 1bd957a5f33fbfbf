"""The options of the jobs for a class: `tournament` and `grade`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Annotated

from evolve.players.host.scaffold import MEMORY_MB, MOVE_SECONDS
from experiments.options import Flag
from plytune.options.playing import SAVE_HELP
from plytune.options.shared import (
    Exact,
    FromBook,
    GamesOptions,
    Named,
    Names,
    OnBoard,
    PathLike,
    Players,
    Playing,
    Refereed,
    Seeded,
    Writing,
)

PLAYERS_HELP = "Course files, folders or zips of them, weights files, runs, built-ins or engines."


class TournamentOptions(FromBook, Refereed, Exact, Named, GamesOptions, kw_only=False):
    """Referee a round robin, in which every two players meet with both colours."""

    players: Annotated[Players, Flag(PLAYERS_HELP, repeats=True)]
    _: KW_ONLY
    depth: Annotated[int | None, "Without it only time counts."] = None
    time: float = MOVE_SECONDS
    memory: int = MEMORY_MB
    rounds: Annotated[
        int, "Each has an opening: the start and then seeded ones, or --openings'."
    ] = 1
    gauntlet: Annotated[bool, "Only the first player meets each of the others."] = False
    heuristics_only: Annotated[bool, "Play Othello files' heuristics under one search."] = False
    save: Annotated[PathLike | None, Flag(SAVE_HELP, "FILE")] = None
    force: Annotated[bool, "Let --save replace a file."] = False


class GradeOptions(Writing, Named, Seeded, OnBoard, Playing, kw_only=False):
    """Check students' files against the assignment, and give marks and feedback."""

    paths: Annotated[
        PathLike | Sequence[PathLike], Flag("Files, folders or zips, as downloaded.", repeats=True)
    ]
    _: KW_ONLY
    out: Annotated[PathLike | None, Flag("A folder for the pages and the CSV.", "DIR")] = None
    rubric: Annotated[PathLike | None, Flag("Points for each check, in TOML.", "FILE")] = None
    overrides: Annotated[PathLike | None, Flag("Your decisions and comments, in CSV.", "FILE")] = (
        None
    )
    roster: Annotated[
        PathLike | None, Flag("Canvas's gradebook or Moodle's worksheet, to fill in.", "FILE")
    ] = None
    assignment: Annotated[str | None, Flag("The column of a Canvas roster.", "NAME")] = None
    check: Annotated[Names, Flag("Run only this check. Repeatable.", "NAME", repeats=True)] = None
    student: Annotated[
        str | None, Flag("Mark only this student, and keep the other rows.", "NAME")
    ] = None
    time: float = MOVE_SECONDS
    memory: int = MEMORY_MB
    games: Annotated[int, "Games that rank each evaluator."] = 40
    unranked: Annotated[bool, "Do not rank the evaluators."] = False
