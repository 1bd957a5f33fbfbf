"""Write-ups, and the one job that does everything."""

import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

from classroom.courses import Course
from classroom.entries import course_of
from classroom.kit import kit_files
from classroom.tournament import write_up as tournament_write_up
from evolve.play.match import MatchResult
from experiments.pipeline.stages import Outcome, Request, run_pipeline
from experiments.runs.system_errors import tolerating_system_errors
from experiments.runs.workspace import Workspace
from experiments.training.clock import check_budget
from features.weights import Weights
from games import load_game
from plytune.api.common.arguments import read_authors
from plytune.api.common.context import open_context
from plytune.api.common.plugins import read_plugins
from plytune.api.common.signatures import takes
from plytune.api.exports import FilesResult, kit
from plytune.options.exports import (
    PIPELINE_MINUTES,
    SEARCHING_MINUTES,
    PipelineOptions,
    ReportOptions,
)
from plytune_base.output_files import check_writable, is_in_ledger, write_files
from reports import write_up

HAND_IN = "hand-in"

write_up.EVENTS["tournament"] = tournament_write_up


@dataclass(frozen=True)
class PipelineResult:
    name: str
    run_id: str
    paths: list[Path]
    features: list[str]  # the player's
    validation: MatchResult  # against `baseline` at depth 4
    notes: list[str]
    player: Path | None = None  # the file to hand in
    weights: Path | None = None
    plugin: Path | None = None  # the features that `simple` found by search, which `weights` need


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
def pipeline(options: PipelineOptions) -> PipelineResult:
    """Make the strongest player that the time allows, and put its kit and write-up in `out`.

    With `simple` it has a few features and no tables. In place of `minutes`, `games` is the tune's
    budget, and scales the other stages'. The same call goes on with an interrupted run.
    """
    started, authors = time.monotonic(), read_authors(options.author)
    check_budget(options.minutes, options.games)
    course = course_of(load_game(options.game, options.size).name)
    _check_out(course, options)
    with open_context(options) as context:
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
            context.progress.say("Writing the kit and the report")
            run.tracked.flush()
            logged = write_up.find_subject(context.workspace, run.name)
            found = [outcome.found] if outcome.found else []
            plugins = (*library.plugins, *found)
            document = write_up.compose(logged, authors, plugins)
            pages = write_up.files_of(document)
            write_up.attach(logged, pages)
            project, kit_notes = _kit_with(outcome.tuned.weights, replace(options, plugin=plugins))
            files = project | pages | {each.file_name: each.source.encode() for each in found}
            files |= {f"{HAND_IN}/{name}": files[name] for name in _to_hand_in(course)}
            _check_out(course, options, *(each.file_name for each in found))  # minutes have passed
            paths = write_files(Path(options.out), files)
    weights = Weights.load(outcome.tuned.weights)
    trade_off = _trade_off(outcome, weights, len(project[course.student_file]))
    return PipelineResult(
        run.name,
        logged.run_id,
        paths,
        list(weights.weights),
        outcome.tuned.validation,
        [*outcome.tuned.notes, *kit_notes, trade_off],
        Path(options.out, HAND_IN, course.student_file).absolute(),
        outcome.tuned.weights,
        Path(options.out, found[0].file_name).absolute() if found else None,
    )


def _kit_with(weights: Path, options: PipelineOptions) -> tuple[dict[str, bytes], list[str]]:
    """The kit's files, and the notes on its player."""
    with tempfile.TemporaryDirectory() as draft:
        shared = {"author": options.author, "size": options.size, "plugin": options.plugin}
        made = kit(options.game, draft, player=weights, **shared)  # type: ignore[arg-type]
        files = {path.relative_to(draft).as_posix(): path.read_bytes() for path in made.paths}
    return files, [note.removeprefix(f"{weights}: ") for note in made.notes]


def _trade_off(outcome: Outcome, weights: Weights, file_bytes: int) -> str:
    match = outcome.against_other_kind
    if outcome.is_simple:
        return (
            f"This evaluator is short enough to read. It stands at {match} against champion, which "
            "has tables. With neither --simple nor --features, a pipeline learns such tables."
        )
    entries = sum(len(table) for tables in weights.tables.values() for table in tables)
    return (
        f"Tables cannot be read like a few weights: the player has {entries:,} learnt numbers, in "
        f"{file_bytes / 1000:,.0f} kB. It stands at {match} against {match.opponent}, a short "
        "evaluator such as --simple makes."
    )


def _to_hand_in(course: Course) -> list[str]:
    return [course.student_file, *[write_up.TEXT] * course.wants_write_up]


def _check_out(course: Course, options: PipelineOptions, *others: str) -> None:
    pages = [write_up.TEXT, write_up.MARKDOWN, write_up.HTML]
    figures = [f"{name}.png" for name in write_up.EVALUATOR_FIGURES]
    handed_in = [f"{HAND_IN}/{name}" for name in _to_hand_in(course)]
    for name in [*kit_files(course.name), *pages, *figures, *handed_in, *others]:
        check_writable(Path(options.out, name), options.force, is_in_ledger)
