"""Whose run is it? A class or a lab may share one tracking store.

The owner is a workspace, not a login: everyone in a container or a lab may have the same login.
"""

import getpass
import hashlib
import os
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from experiments.runs.workspace import RunRecord, Workspace

if TYPE_CHECKING:
    from mlflow.entities import Run

RUN_TAG, TOKEN_TAG = "plytune.run", "plytune.token"  # of the workspace's record
WORKSPACE_TAG, USER_TAG = "plytune.workspace", "mlflow.user"
ATTEMPTS_TAG = "plytune.attempts"


def remote_uri() -> str | None:
    """The tracking store, if it is not the workspace's own."""
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def owner_tags(workspace: Workspace, record: RunRecord) -> dict[str, str]:
    return {
        RUN_TAG: record.name,
        TOKEN_TAG: record.token,
        WORKSPACE_TAG: place_of(workspace),
        USER_TAG: user_name(),
        "mlflow.source.name": "plytune",
    }


def place_of(workspace: Workspace) -> str:
    """What tells a workspace from its copies."""
    place = os.fsencode(f"{socket.gethostname()} {workspace.folder}")
    return hashlib.sha256(place).hexdigest()[:16]


def is_overtaken(record: RunRecord, run: "Run") -> bool:
    """Whether another copy of the run's folder has logged to its MLflow run since this one did."""
    return int(run.data.tags.get(ATTEMPTS_TAG, 0)) > record.attempts


@contextmanager
def if_idle(workspace: Workspace, run: "Run") -> Iterator[str | None]:
    """If the run is the workspace's and no process works on it, its job's name, under its lock."""
    record, lock = workspace.find(run.data.tags.get(RUN_TAG, "")), None
    if record and record.token == run.data.tags.get(TOKEN_TAG):
        with suppress(OSError):  # the disk is full or read-only
            lock = workspace.try_lock(record.name)
    try:
        yield record.name if record and lock else None
    finally:
        if lock:
            lock.release()


def own_runs(workspace: Workspace, runs: "Iterable[Run]") -> "list[Run]":
    """The workspace's. One without any, as on a second machine, stands for its user's."""
    if not remote_uri():
        return list(runs)
    tokens, user = _tokens(workspace), user_name()  # a run may have no user's tag
    has_shared_none = all(record.is_private for record in workspace.records())
    return [
        run
        for run in runs
        if run.data.tags.get(TOKEN_TAG) in tokens
        or (has_shared_none and run.data.tags.get(USER_TAG, user) == user)
    ]


def runs_beside(workspace: Workspace, tags: dict[str, str], runs: "Iterable[Run]") -> "list[Run]":
    """Those that have the same owner as the run with these tags, who may be someone else."""
    if not remote_uri() or tags.get(TOKEN_TAG) in _tokens(workspace):
        return own_runs(workspace, runs)
    key = WORKSPACE_TAG if WORKSPACE_TAG in tags else TOKEN_TAG
    return [run for run in runs if run.data.tags.get(key) == tags.get(key)]


def _tokens(workspace: Workspace) -> set[str]:
    return {record.token for record in workspace.records()}


def user_name() -> str:
    try:
        return os.environ.get("MLFLOW_TRACKING_USERNAME") or getpass.getuser()
    except (KeyError, OSError, ImportError):  # a container's user may have no name
        return "unknown"
