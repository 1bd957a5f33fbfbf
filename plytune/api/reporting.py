"""Write-ups, and the one job that does everything."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evolve.play.match import MatchResult
from experiments.pipeline import run_pipeline
from experiments.referee.entrants import course_of
from experiments.runs.system_errors import tolerating_system_errors
from experiments.runs.workspace import Workspace
from plytune import defaults
from plytune.api.arguments import Authors, PathLike, Plugins, read_authors
from plytune.api.exports import FilesResult, kit, unedited_kits
from plytune.api.folders import OutputFolder
from plytune.api.numbers import checks_numbers
from plytune.api.setup import open_context, read_plugins
from plytune_base.reading import read_text
from reports import write_up
from reports.export import is_unedited_export


@dataclass(frozen=True)
class PipelineResult:
    name: str
    run_id: str
    paths: list[Path]
    features: list[str]  # those that the selection kept
    validation: MatchResult  # against `baseline` at depth 4
    notes: list[str]


def report(
    name: str,
    *,
    out: PathLike,
    author: Authors = None,
    force: bool = False,
    plugin: Plugins = None,
    workspace: PathLike | None = None,
) -> FilesResult:
    """Write up a run from what MLflow holds, in the folder `out` and as the run's artifacts.

    A plugin's code runs only if it is given here. The heat map and the example position need it.
    """
    authors, plugins = read_authors(author), read_plugins(plugin)
    run = write_up.find_subject(Workspace(workspace), name)
    document = write_up.compose(run, authors, plugins)
    files = write_up.files_of(document)
    folder = OutputFolder(out, force)
    folder.check(files, lambda path: path.read_bytes() == files[path.name])
    paths = folder.write(files)
    notes = [section.note for section in document.sections if section.note]
    with tolerating_system_errors(
        lambda fault: notes.append(f"MLflow has no copy of this report. {fault}")
    ):
        write_up.attach(run, files)
    return FilesResult(paths, notes)


@checks_numbers
def pipeline(
    game: str,
    *,
    out: PathLike,
    author: Authors = None,
    features: str | Sequence[str] = "all",
    phases: int = 3,
    depth: int = defaults.TUNE_DEPTH,
    games: int | None = None,
    name: str | None = None,
    force: bool = False,
    size: int | None = None,
    seed: int = 0,
    plugin: Plugins = None,
    jobs: int | None = None,
    cluster: str | None = None,
    workspace: PathLike | None = None,
    progress: bool = False,
) -> PipelineResult:
    """Select, tune, ablate and study depth, then put the course's kit and the write-up in `out`.

    `games` is the tune's budget, and scales the other stages'. The same call goes on with an
    interrupted run.
    """
    authors, folder = read_authors(author), OutputFolder(out, force)
    with open_context(game, size, plugin, jobs, cluster, workspace, progress) as context:
        _check_hand_in(folder, context.engine.game.name, authors)
        candidates = context.engine.library.select(features)
        with run_pipeline(
            context, candidates, phases=phases, depth=depth, games=games, seed=seed, name=name
        ) as (run, tuned):
            context.progress.say("Writing the kit and the report")
            run.tracked.flush()
            logged = write_up.find_subject(context.workspace, run.name)
            document = write_up.compose(logged, authors, context.engine.library.plugins)
            pages = write_up.files_of(document)
            write_up.attach(logged, pages)
            with tempfile.TemporaryDirectory() as draft:
                made = kit(
                    game, draft, player=tuned.weights, author=authors, size=size, plugin=plugin
                )
                project = {p.relative_to(draft).as_posix(): p.read_bytes() for p in made.paths}
            _check_hand_in(folder, context.engine.game.name, authors)  # minutes have passed
            paths = folder.write(project | pages)
    kept = list(logged.weights.weights)
    notes = [*tuned.notes, *(note.removeprefix(f"{tuned.weights}: ") for note in made.notes)]
    return PipelineResult(run.name, logged.run_id, paths, kept, tuned.validation, notes)


def _check_hand_in(folder: OutputFolder, game: str, authors: list[str]) -> None:
    """What `kit` or `export` wrote may be replaced too, as long as nobody has edited it."""
    kits = unedited_kits(course_of(game), authors)

    def is_untouched(path: Path) -> bool:
        text = read_text(path)
        return is_unedited_export(text) or any(text in each.values() for each in kits)

    figures = [f"{name}.png" for name in write_up.EVALUATOR_FIGURES]
    folder.check(
        [*kits[0], write_up.TEXT, write_up.MARKDOWN, write_up.HTML, *figures], is_untouched
    )
