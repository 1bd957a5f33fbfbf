"""A run's copies of the files that it was given, such as its starting weights."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from experiments.runs.workspace import RunRecord, Workspace
from plytune_base.output_files import is_in_ledger, write_files
from plytune_base.reading import read_bytes

OPTIONS = ("start", "records", "openings")


def files_among(options: Mapping[str, Any]) -> dict[str, Path]:
    given = {key: options.get(key) for key in OPTIONS}
    paths = {key: each for key, each in given.items() if isinstance(each, str | os.PathLike)}
    return {key: Path(each) for key, each in paths.items() if os.path.isfile(each)}  # noqa: PTH113


def keep_inputs(workspace: Workspace, record: RunRecord, files: Mapping[str, Path]) -> None:
    for option in files.keys() - record.inputs.keys():
        record.inputs[option] = files[option].as_posix()
        copy = {_copy_name(record, option): read_bytes(files[option])}
        write_files(workspace.run_folder(record.name), copy)
        workspace.save(record)


def kept_inputs(workspace: Workspace, name: str, options: Mapping[str, Any]) -> dict[str, Path]:
    """The copies that stand in for files which are gone, or which plytune itself has replaced.

    A file that its user has changed is left to be refused as another setting.
    """
    if not (record := workspace.find(name)):
        return {}
    copies = {}
    for option, path in ((option, Path(text)) for option, text in record.inputs.items()):
        copy = workspace.run_folder(name) / _copy_name(record, option)
        if Path(str(options.get(option))) != path or not copy.exists():
            continue
        if not path.is_file() or (is_in_ledger(path) and read_bytes(path) != read_bytes(copy)):
            copies[option] = copy
            logging.getLogger(__name__).warning(
                "Note: %s goes on with its own copy of %s, as it was when the run began.",
                name,
                path,
            )
    return copies


def _copy_name(record: RunRecord, option: str) -> str:
    return f"inputs/{option}/{Path(record.inputs[option]).name}"
