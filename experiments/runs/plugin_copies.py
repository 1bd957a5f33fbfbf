"""A run's copies of its plugins, and making sure that its weights play with the same code."""

import hashlib
import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from experiments.runs.migration import forms_of
from experiments.runs.workspace import RunRecord, Workspace
from features.library import Library
from features.plugin_code import Plugin, read_plugin
from features.plugin_identity import DIGESTS_KEY, feature_digest
from features.plugins import feature_names
from features.weights import Weights
from plytune_base.cache import cache_folder
from plytune_base.errors import InputError
from plytune_base.platforms import join_command
from plytune_base.reading import read_bytes
from plytune_base.writing import write_bytes

FOLDER = "plugins"


class DataList(BaseModel):
    """Stands beside the copy of a plugin that reads files."""

    folder: str  # the original's, from which the plugin may work out their paths
    copies: dict[str, str]  # by the path that the plugin asks for


def data_copies(plugin: Plugin) -> dict[str, bytes]:
    """The files for a run's folder that `with_copied_data` needs."""
    copies = {
        path: f"{plugin.file_name}.data/{number}-{Path(path).name}"
        for number, (path, _) in enumerate(plugin.data, 1)
    }
    files = {f"{FOLDER}/{copies[path]}": content for path, content in plugin.data}
    listing = DataList(folder=plugin.folder, copies=copies).model_dump_json(indent=2)
    return files and files | {f"{FOLDER}/{plugin.file_name}.data.json": listing.encode()}


def with_copied_data(plugin: Plugin, path: Path) -> Plugin:
    """Any plugin that was read from there. A run's copy gets the run's copies of its data."""
    listing = path.with_name(f"{path.name}.data.json")
    if not listing.exists():
        return plugin
    try:
        kept = DataList.model_validate_json(read_bytes(listing))
    except ValidationError:
        raise InputError(f"{listing} is damaged. Restore it, or move it away.") from None
    data = ((asked, read_bytes(path.parent / copy)) for asked, copy in kept.copies.items())
    return replace(plugin, data=tuple(data), folder=kept.folder)


def trust(plugins: Iterable[Plugin]) -> None:
    """Note that this user has run them. A workspace may be a stranger's, and so may its copies."""
    for plugin in plugins:
        with suppress(OSError):
            write_bytes(_mark_of(plugin), b"")


def as_tuned(weights: Weights, given: Sequence[Plugin], workspace: Workspace) -> list[Plugin]:
    """The plugins, with the run's copy in place of any that no longer has the weights' features."""
    plugins = list(given)
    for path, copy in _copies(weights, workspace).items():
        if not _mark_of(copy).exists():
            continue
        now = {name: plugin for plugin in plugins for name in feature_names(plugin)}
        then = feature_names(copy)
        if any(
            name not in now or feature_digest(now[name], name) != feature_digest(copy, name)
            for name in weights.weights.keys() & then
        ):
            stale = [now[name] for name in then if name in now]
            plugins = [p for p in plugins if p not in stale and p.file_name != copy.file_name]
            plugins.append(copy)
            logging.getLogger(__name__).warning(
                "Note: --plugin no longer has the features that %s was tuned with, so the run's "
                "own copy is used: %s",
                weights.provenance["run"],
                path,
            )
    return plugins


def check_same_features(weights: Weights, library: Library, workspace: Workspace) -> None:
    """Refuse to play weights with a plugin's feature that has changed since they were tuned."""
    record, copies = _origin(weights, workspace), _copies(weights, workspace)
    recorded = weights.provenance.get(DIGESTS_KEY)
    for name in weights.weights:
        if name not in library.names and copies:
            files = weights.provenance["plugins"]
            raise InputError(f"Add --plugin for {files}, which has {name}. {_offer(copies)}")
        if not (plugin := library.features[name].plugin if name in library.features else None):
            continue
        forms = forms_of(plugin, record)
        if record and any(each.code_name in record.settings["plugins"] for each in forms):
            continue
        then = {feature_digest(copy, name) for copy in copies.values()}
        if isinstance(recorded, dict) and name in recorded:
            then.add(str(recorded[name]))
        is_known = then or (record and record.settings["plugins"])
        if is_known and not then & {feature_digest(each, name) for each in forms}:
            raise InputError(
                f"{name} in {plugin.file_name}, or something that it loads, has changed since "
                f"these weights were tuned. {_offer(copies) or 'Restore it.'} "
                "To go on with the new code, tune again with these weights as --start."
            )


def _offer(copies: Iterable[Path]) -> str:
    words = [word for path in copies for word in ("--plugin", path)]
    return f"The run kept the code that it measured: give {join_command(words)}." if words else ""


def _origin(weights: Weights, workspace: Workspace) -> RunRecord | None:
    facts = weights.provenance
    record = workspace.find(str(facts.get("run"))) if "plugins" in facts else None
    ids = (None, record.run_id, *record.former_run_ids) if record else ()
    return record if facts.get("run_id") in ids else None


def _copies(weights: Weights, workspace: Workspace) -> dict[Path, Plugin]:
    """Those that are intact. `discover` keeps the plugin that it makes among its results."""
    if not (record := _origin(weights, workspace)):
        return {}
    folder, used, copies = workspace.run_folder(record.name), record.settings["plugins"], {}
    for path in (folder / FOLDER / each.rpartition(":")[0] for each in used):
        with suppress(InputError):
            if (copy := with_copied_data(read_plugin(path), path)).code_name in used:
                copies[path] = copy
    made = folder.glob("found*.py") if record.kind == "discover" else ()
    return copies | {path: read_plugin(path) for path in made}


def _mark_of(plugin: Plugin) -> Path:
    """By a whole hash of its content, whatever its own file is called."""
    modules = [(each.file_name, each.source) for each in plugin.modules]
    content = repr([plugin.source, modules, plugin.data])
    return cache_folder() / FOLDER / hashlib.sha256(content.encode()).hexdigest()
