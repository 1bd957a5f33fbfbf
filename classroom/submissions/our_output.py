"""plytune's own workspaces and marks, where they lie among the hand-ins."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from classroom.submissions.files import File, is_code

_MARKS = ("mlflow.db", "gradebook.csv")  # of the folder that holds one
_WORKSPACE = "plytune-runs"
_WITH_PROGRAMS = ("runs", "artifacts", "mlartifacts", "mlruns")  # where a workspace keeps copies


def without_our_output(files: Sequence[File]) -> list[File]:
    """The files, with one unused entry for each folder that plytune wrote.

    A student's folder is not one, though it may hold one or serve as a workspace itself.
    """
    marked = {file.shown.parent for file in files if file.shown.name in _MARKS}
    marked |= {
        folder for file in files for folder in file.shown.parents if folder.name == _WORKSPACE
    }
    ours = {folder / name for folder in marked for name in _WITH_PROGRAMS}
    code = (f.shown for f in files if is_code(f.shown.name) and ours.isdisjoint(f.shown.parents))
    ours |= marked - {PurePosixPath(), *(folder for each in code for folder in each.parents)}
    kept: dict[PurePosixPath, File] = {}
    for file in files:
        if folder := next((each for each in reversed(file.shown.parents) if each in ours), None):
            file = File(folder, file.path, "plytune wrote it")
        kept[file.shown] = file
    return list(kept.values())
