"""Write-ups, and the one job that does everything."""

import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from classroom import kit_files
from evolve.play.match import MatchResult
from evolve.tune.config import TuneConfig
from experiments.pipeline import run_pipeline, usual_budget
from experiments.referee.entrants import course_of
from experiments.runs.system_errors import tolerating_system_errors
from experiments.runs.workspace import Workspace
from plytune.api.common.arguments import read_authors
from plytune.api.common.context import open_context, read_plugins
from plytune.api.common.overwriting import is_unedited
from plytune.api.common.signatures import takes
from plytune.api.exports import FilesResult, kit
from plytune.options.reporting import PipelineOptions, ReportOptions
from plytune_base.output_files import check_writable, write_files
from reports import write_up


@dataclass(frozen=True)
class PipelineResult:
    name: str
    run_id: str
    paths: list[Path]
    features: list[str]  # those that the selection kept
    validation: MatchResult  # against `baseline` at depth 4
    notes: list[str]


@takes(ReportOptions)
def report(options: ReportOptions) -> FilesResult:
    """Write up a run from what MLflow holds, in the folder `out` and as the run's artifacts.

    A plugin's code runs only if it is given here. The heat map and the example position need it.
    """
    authors, plugins = read_authors(options.author), read_plugins(options.plugin)
    run = write_up.find_subject(Workspace(options.workspace), options.name)
    document = write_up.compose(run, authors, plugins)
    files = write_up.files_of(document)
    folder = Path(options.out)
    for name, content in files.items():
        if not ((folder / name).is_file() and (folder / name).read_bytes() == content):
            check_writable(folder / name, options.force, is_unedited)
    paths = write_files(folder, files)
    notes = [section.note for section in document.sections if section.note]
    with tolerating_system_errors(
        lambda fault: notes.append(f"MLflow has no copy of this report. {fault}")
    ):
        write_up.attach(run, files)
    return FilesResult(paths, notes)


@takes(PipelineOptions)
def pipeline(options: PipelineOptions) -> PipelineResult:
    """Select, tune, ablate and study depth, then put the course's kit and the write-up in `out`.

    `games` is the tune's budget, and scales the other stages'. The same call goes on with an
    interrupted run.
    """
    authors = read_authors(options.author)
    with open_context(options) as context:
        _check_hand_in(context.engine.game.name, options)
        candidates = context.engine.library.select(options.features)
        games = options.games or usual_budget(context.engine.game.name).tune_games
        config = TuneConfig(candidates, options.phases, options.depth, games, seed=options.seed)
        with run_pipeline(context, config, options.name) as (run, tuned):
            context.progress.say("Writing the kit and the report")
            run.tracked.flush()
            logged = write_up.find_subject(context.workspace, run.name)
            document = write_up.compose(logged, authors, context.engine.library.plugins)
            pages = write_up.files_of(document)
            write_up.attach(logged, pages)
            with tempfile.TemporaryDirectory() as draft:
                made = kit(
                    options.game,
                    draft,
                    player=tuned.weights,
                    author=authors,
                    size=options.size,
                    plugin=options.plugin,
                )
                project = {p.relative_to(draft).as_posix(): p.read_bytes() for p in made.paths}
            _check_hand_in(context.engine.game.name, options)  # minutes have passed
            paths = write_files(Path(options.out), project | pages)
    kept = list(logged.weights.weights)
    notes = [*tuned.notes, *(note.removeprefix(f"{tuned.weights}: ") for note in made.notes)]
    return PipelineResult(run.name, logged.run_id, paths, kept, tuned.validation, notes)


def _check_hand_in(game: str, options: PipelineOptions) -> None:
    may_replace = partial(is_unedited, authors=read_authors(options.author))
    pages = [write_up.TEXT, write_up.MARKDOWN, write_up.HTML]
    figures = [f"{name}.png" for name in write_up.EVALUATOR_FIGURES]
    for name in [*kit_files(course_of(game).name), *pages, *figures]:
        check_writable(Path(options.out, name), options.force, may_replace)
