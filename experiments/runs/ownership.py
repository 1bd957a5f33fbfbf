"""Whose run is it? A class or a lab may share one tracking store.

The owner is a workspace, not a login: everyone in a container or a lab may have the same login.
"""

import getpass
import hashlib
import os
import socket
from collections.abc import Iterable
from typing import TYPE_CHECKING

from experiments.runs.workspace import RunRecord, Workspace

if TYPE_CHECKING:
    from mlflow.entities import Run

RUN_TAG, TOKEN_TAG = "plytune.run", "plytune.token"  # of the workspace's record
WORKSPACE_TAG, USER_TAG = "plytune.workspace", "mlflow.user"


def remote_uri() -> str | None:
    """The tracking store, if it is not the workspace's own."""
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def owner_tags(workspace: Workspace, record: RunRecord) -> dict[str, str]:
    place = hashlib.sha256(os.fsencode(f"{socket.gethostname()} {workspace.folder}"))
    return {
        RUN_TAG: record.name,
        TOKEN_TAG: record.token,
        WORKSPACE_TAG: place.hexdigest()[:16],
        USER_TAG: _user(),
        "mlflow.source.name": "plytune",
    }


def own_runs(workspace: Workspace, runs: "Iterable[Run]") -> "list[Run]":
    """The workspace's. One without any, as on a second machine, stands for its user's."""
    if not remote_uri():
        return list(runs)
    if tokens := _tokens(workspace):
        return [run for run in runs if run.data.tags.get(TOKEN_TAG) in tokens]
    user = _user()  # which release 0.1.0 did not log
    return [run for run in runs if run.data.tags.get(USER_TAG, user) == user]


def runs_beside(workspace: Workspace, tags: dict[str, str], runs: "Iterable[Run]") -> "list[Run]":
    """Those that have the same owner as the run with these tags, who may be someone else."""
    if not remote_uri() or tags.get(TOKEN_TAG) in _tokens(workspace):
        return own_runs(workspace, runs)
    key = WORKSPACE_TAG if WORKSPACE_TAG in tags else TOKEN_TAG
    return [run for run in runs if run.data.tags.get(key) == tags.get(key)]


def _tokens(workspace: Workspace) -> set[str]:
    return {record.token for record in workspace.records()}


def _user() -> str:
    try:
        return os.environ.get("MLFLOW_TRACKING_USERNAME") or getpass.getuser()
    except (KeyError, OSError, ImportError):  # a container's user may have no name
        return "unknown"
