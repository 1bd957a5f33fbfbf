"""Write-ups, and the one job that does everything."""

import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from classroom.courses import Course
from classroom.entries import course_of, has_course
from classroom.kit import kit_files
from classroom.tournament import write_up as tournament_write_up
from evolve.play.match import MatchResult
from experiments.pipeline.job import run_pipeline
from experiments.pipeline.stages import Outcome, Request
from experiments.runs.system_errors import tolerating_system_errors
from experiments.runs.workspace import Workspace
from experiments.training.clock import check_budget
from experiments.training.confirmation import Stage
from features.weights import Weights
from games import load_game
from plytune.api.common.arguments import read_authors
from plytune.api.common.context import open_context
from plytune.api.common.plugins import read_plugins
from plytune.api.common.signatures import takes
from plytune.api.exports import FilesResult, export, kit
from plytune.api.improvement import improve
from plytune.options.exports import (
    PIPELINE_MINUTES,
    SEARCHING_MINUTES,
    PipelineOptions,
    ReportOptions,
)
from plytune.timing import job_began
from plytune_base.errors import InputError
from plytune_base.output_files import check_writable, is_in_ledger, write_files
from reports import write_up
from reports.export.file import player_source
from search.engine import Engine

HAND_IN = "hand-in"
PLAYER_FILE = "player.py"  # in a game that has no course

write_up.EVENTS["tournament"] = tournament_write_up


@dataclass(frozen=True)
class PipelineResult:
    name: str
    run_id: str
    paths: list[Path]
    features: list[str]  # the player's
    validation: MatchResult  # against `baseline` at the game's usual depth
    notes: list[str]
    player: Path | None = None  # the file to hand in
    weights: Path | None = None
    plugin: Path | None = None  # the features that `simple` found by search, which `weights` need
    stages: list[Stage] = field(default_factory=list)


@takes(ReportOptions)
def report(options: ReportOptions) -> FilesResult:
    """Write up a run from what MLflow holds, in the folder `out` and as the run's artifacts.

    A plugin's code runs only if it is given here. The heat map and the example position need it.
    """
    authors, plugins = read_authors(options.author), read_plugins(options.plugin)
    run = write_up.find_subject(Workspace(options.workspace), options.name)
    document = write_up.compose(run, authors, plugins, options.workspace)
    files = write_up.files_of(document)
    folder = Path(options.out)
    for name, content in files.items():
        if not ((folder / name).is_file() and (folder / name).read_bytes() == content):
            check_writable(folder / name, options.force, is_in_ledger)
    paths = write_files(folder, files)
    notes = list(document.advice)
    with tolerating_system_errors(
        lambda fault: notes.append(f"MLflow has no copy of this report. {fault}")
    ):
        write_up.attach(run, files)
    return FilesResult(paths, notes)


@takes(PipelineOptions)
def pipeline(options: PipelineOptions) -> PipelineResult | Any:  # Any, so as to need no isinstance
    """Make the strongest player that the time allows, and put it and its write-up in `out`.

    In a course's game the player comes in its kit. With `simple` it has a few features and no
    tables. In place of `minutes`, `games` scales every stage. The same call goes on with an
    interrupted run.
    With `program`, a copy of that is reviewed, tuned and given the terms that it lacks most, and
    the result is an ImprovementResult.
    """
    started, authors = job_began(), read_authors(options.author)
    check_budget(options.minutes, options.games)
    if options.program is not None:
        return improve(options, options.program, started)
    if options.out is None:
        raise InputError("Name a folder with --out, or your own program with --program.")
    out, game = Path(options.out), load_game(options.game, options.size).name
    course = course_of(game) if has_course(game) else None
    _check_out(course, out, options.force)
    with open_context(options) as context:
        if not course:
            _check_exportable(context.engine)
        library, usual = context.engine.library, "all" if options.simple else "all,patterns"
        candidates = library.select(usual if options.features is None else options.features)
        discovers = options.simple and candidates == library.groups["all"]
        request = Request(
            candidates,
            options.phases,
            options.depth,
            options.seed,
            options.simple or not library.patterns_among(candidates),
            options.games,
            options.minutes or (SEARCHING_MINUTES if discovers else PIPELINE_MINUTES),
            started,
            discovers,
        )
        with run_pipeline(context, request, options.name) as (run, outcome):
            context.progress.say("Writing the player and the report")
            run.tracked.flush()
            logged = write_up.find_subject(context.workspace, run.name)
            found = [outcome.found] if outcome.found else []
            plugins = (*library.plugins, *found)
            document = write_up.compose(logged, authors, plugins)
            pages = write_up.files_of(document)
            write_up.attach(logged, pages)
            made = outcome.made
            project, notes = _project(course, made.weights, replace(options, plugin=plugins))
            files = project | pages | {each.file_name: each.source.encode() for each in found}
            files |= {f"{HAND_IN}/{name}": files[name] for name in _to_hand_in(course)}
            _check_out(course, out, options.force, *(each.file_name for each in found))  # again
            paths = write_files(out, files)
    weights, player = Weights.load(made.weights), course.student_file if course else PLAYER_FILE
    return PipelineResult(
        run.name,
        logged.run_id,
        paths,
        list(weights.weights),
        made.validation,
        [*outcome.notes, *notes, *_trade_off(outcome, weights, len(project[player]))],
        Path(out, HAND_IN if course else "", player).absolute(),
        made.weights,
        Path(out, found[0].file_name).absolute() if found else None,
        outcome.stages,
    )


def _check_exportable(engine: Engine) -> None:
    """Now, and not when the minutes have been spent."""
    if not engine.game.has_cells:
        raise InputError(
            f"A pipeline needs to see the board of {engine.game}. Give its class a cells() method."
        )
    weights = engine.built_in("baseline").weights
    assert weights
    player_source(engine.game, engine.library, weights, name="baseline", notes=[])


def _project(
    course: Course | None, weights: Path, options: PipelineOptions
) -> tuple[dict[str, bytes], list[str]]:
    """The files of the course's kit, or else the player alone, and the notes on the player."""
    with tempfile.TemporaryDirectory() as draft:
        shared: Any = {"author": options.author, "size": options.size, "plugin": options.plugin}
        if course:
            notes = kit(options.game, draft, player=weights, **shared).notes
        else:
            notes = export(options.game, weights, out=Path(draft, PLAYER_FILE), **shared).notes
        names = kit_files(course.name) if course else [PLAYER_FILE]
        files = {name: Path(draft, name).read_bytes() for name in names}
    return files, [note.removeprefix(f"{weights}: ") for note in notes]


def _trade_off(outcome: Outcome, weights: Weights, file_bytes: int) -> list[str]:
    match = outcome.against_other_kind
    if weights.tables:
        entries = sum(len(table) for tables in weights.tables.values() for table in tables)
        short = match and f" It stands at {match} against {match.opponent}, a short evaluator."
        return [
            f"Tables cannot be read like a few weights: the player has {entries:,} learnt numbers, "
            f"in {file_bytes / 1000:,.0f} kB.{short or ''} --simple makes one without tables."
        ]
    if not match:
        return []
    return [
        f"This evaluator is short enough to read. It stands at {match} against champion, which "
        "has tables. With neither --simple nor --features, a pipeline learns such tables."
    ]


def _to_hand_in(course: Course | None) -> list[str]:
    return [course.student_file, *[write_up.TEXT] * course.wants_write_up] if course else []


def _check_out(course: Course | None, out: Path, force: bool, *others: str) -> None:
    pages = [write_up.TEXT, write_up.MARKDOWN, write_up.HTML]
    figures = [f"{name}.png" for name in write_up.EVALUATOR_FIGURES]
    handed_in = [f"{HAND_IN}/{name}" for name in _to_hand_in(course)]
    project = kit_files(course.name) if course else [PLAYER_FILE]
    for name in [*project, *pages, *figures, *handed_in, *others]:
        check_writable(out / name, force, is_in_ledger)
