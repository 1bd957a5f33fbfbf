"""From a logged run to the files of its write-up."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType

from experiments.pipeline.program_job import RECORD_FILE
from experiments.runs.history import find_run
from experiments.runs.workspace import Workspace, is_private
from features.plugin_code import Plugin
from plytune_base.errors import InputError
from reports import advice
from reports.commands import plugin_files, spell
from reports.document import Document, Section
from reports.evidence import MAKERS, Evidence, gather
from reports.logged import Logged
from reports.pages import as_html, as_markdown
from reports.plain_text import as_text
from reports.prose import (
    choice,
    cost,
    depth,
    discovery,
    evaluator,
    features,
    improvement,
    match,
    method,
    program,
    provenance,
    search,
    strength,
    sweep,
)
from reports.prose.example import evaluator_of, on_the_board
from reports.prose.summary import summary
from reports.prose.tables import tables
from reports.prose.wording import game_name, quoted

TEXT, MARKDOWN, HTML = "evalDescription.txt", "report.md", "report.html"
# All that the write-up of a pipeline can hold.
EVALUATOR_FIGURES = (
    "weights", "tables", "selection", "worth", "learning", "calibration", "depths", "squares",
    "example", "sets",
)  # fmt: skip
ARTIFACT_FOLDER = "report"
REPRODUCING = "Reproducing it"
# By kind of run, a module with `sections(run)` and `reproduction(run)`. Layers above add theirs.
EVENTS: dict[str, ModuleType] = {"sweep": sweep, "match": match}


def find_subject(workspace: Workspace, name: str) -> Logged:
    run = Logged(*find_run(workspace, name))
    if run.kind not in (*MAKERS, "pipeline", "discover", "depths", *EVENTS):
        raise InputError(f"A `{run.kind}` run has no write-up. `plytune runs` lists the others.")
    # A pipeline is written up while it is still open, once its stages have left their result.
    has_result = run.kind == "pipeline" and any(map(run.tracked.has, ("weights.json", RECORD_FILE)))
    if not (run.is_finished or has_result):
        raise InputError(f"The run {name!r} is unfinished. Repeat its command to finish it.")
    return run


def compose(
    run: Logged,
    authors: Sequence[str] = (),
    plugins: tuple[Plugin, ...] = (),
    workspace: object = None,
) -> Document:
    """`workspace` is the option that the commands in its advice need, if they need one."""
    sections: Sequence[Section | None]
    wanted, notes = advice.Advice(), []
    if prose := EVENTS.get(run.kind):
        title = f"The {run.kind} {quoted(run.name)}"
        sections = [*prose.sections(run), provenance.about(run)]
        commands = prose.reproduction(run)
    elif run.kind == "discover":
        title = f"Features found for {game_name(run.game)}"
        sections = [*discovery.sections(run), provenance.about(run)]
        commands = [*discovery.reproduction(run)]
    elif "search" in run.params:
        title = f"A selective search for {game_name(run.game)}"
        sections = [*search.sections(run), provenance.about(run)]
        commands = search.reproduction(run)
    elif "program" in run.params and run.kind == "pipeline":
        title = f"Improving {quoted(run.params['program'])} at {game_name(run.game)}"
        sections = [*improvement.sections(run), provenance.about(run)]
        commands = improvement.reproduction(run)
    elif "program" in run.params:
        runs = program.runs_behind(run)
        title = f"The program {quoted(run.params['program'])} for {game_name(run.game)}"
        sections = [*program.sections(runs), provenance.about(run, runs)]
        commands, wanted = program.reproduction(runs), advice.on_program(runs)
    else:
        evidence = gather(run)
        topic = "Search depth in" if run.kind == "depths" else "An evaluation function for"
        title = f"{topic} {game_name(run.game)}"
        runnable = evaluator_of(evidence, plugins)
        sections = [
            *(_on_depth(evidence) if run.kind == "depths" else _on_evaluator(evidence)),
            on_the_board(evidence, runnable) if runnable else None,
            *(discovery.pictures(evidence.discovery, evidence.found) if evidence.discovery else ()),
            provenance.about(run, evidence.runs),
        ]
        commands, wanted = provenance.commands_for(evidence), advice.on_evaluator(evidence)
        if not runnable:
            notes.append(
                "The heat map and the example position are left out. Add --plugin for them."
            )
    place = ["--workspace", workspace] if workspace else []
    copies = run.tracked.tracker.workspace.run_folder(run.name) / "plugins"
    files = [copies / name if (copies / name).exists() else name for name in plugin_files(run)]
    notes += [f"{lack}: {spell([*words, *place], files)}" for lack, words in wanted]
    closing = Section(REPRODUCING, *commands, in_text=False)
    return Document(title, authors, [*filter(None, sections), closing], notes)


def files_of(document: Document) -> dict[str, bytes]:
    texts = {TEXT: as_text(document), MARKDOWN: as_markdown(document), HTML: as_html(document)}
    return {
        **{name: text.encode() for name, text in texts.items()},
        **{figure.file_name: figure.png for figure in document.figures},
    }


def attach(run: Logged, files: Mapping[str, bytes]) -> None:
    if run.tracked.tracker.is_shared and is_private(run.kind, run.params):
        return  # an earlier release put the run there
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
            run.tracked.log_file(Path(folder, name), ARTIFACT_FOLDER)


def _on_evaluator(evidence: Evidence) -> list[Section | None]:
    if not (source := evidence.source):  # a player was ablated that no run here has made
        return [evaluator.computation(evidence), tables(evidence), features.worth(evidence)]
    return [
        evaluator.computation(evidence),
        summary(evidence, source),
        tables(evidence),
        choice.choice(evidence),
        features.worth(evidence),
        method.method(evidence, source),
        evaluator.end_states(evidence.game),
        cost.cost_and_prediction(evidence),
        strength.strength(evidence, source),
        depth.in_brief(evidence.depths) if evidence.depths else None,
    ]


def _on_depth(evidence: Evidence) -> list[Section | None]:
    return [
        *depth.discussion(evidence, evidence.subject),
        evaluator.computation(evidence),
        evaluator.end_states(evidence.game),
        cost.cost_and_prediction(evidence),
    ]
