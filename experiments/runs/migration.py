"""What runs from before `RunRecord.attempts` need in order to open and to go on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from experiments.runs.tracking import TrackedRun
from experiments.runs.workspace import RunRecord
from features.plugin_code import Plugin
from plytune_base.output_files import enter_in_ledger
from plytune_base.writing import write_text

RESULT_SUFFIXES = (".json", ".csv", ".py")
OLD_RACE_BAR = 0.1  # the likelihood of superiority below which a tune kept its start


def forms_of(plugin: Plugin, record: RunRecord | None) -> list[Plugin]:
    """What the run may know the plugin as. An old one knows of no packages and no data."""
    if not record or record.attempts:
        return [plugin]
    beside = tuple(each for each in plugin.modules if "/" not in each.file_name)
    return [plugin, replace(plugin, modules=beside, data=())]


def adopt_plugins(record: RunRecord, plugins: Sequence[Plugin]) -> None:
    """Have the run know all that they load. MLflow cannot change a param, so it logs anew."""
    old, new = ([forms_of(each, record)[form].code_name for each in plugins] for form in (-1, 0))
    if record.settings.get("plugins") == old != new:
        record.settings["plugins"] = new
        record.detach()


def adopt_results(record: RunRecord, folder: Path, tracked: TrackedRun | None) -> None:
    """An old run has no ledger, but MLflow's copies show what it wrote."""
    if tracked and not record.attempts:
        names = (path.name for path in folder.iterdir() if path.suffix in RESULT_SUFFIXES)
        texts = {name: tracked.read_text(name) for name in names}
        enter_in_ledger(folder, {name: text.encode() for name, text in texts.items() if text})


def adopt_race_bar(record: RunRecord, folder: Path) -> None:
    """An old tune of weights chooses between its result and its start as it would have then."""
    is_of_weights = record.kind == "tune" and not {"program", "search"} & record.settings.keys()
    if is_of_weights and not record.attempts and (folder / "run.json").exists():
        write_text(folder / "steps" / "race-bar.json", str(OLD_RACE_BAR))
