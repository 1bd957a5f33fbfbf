"""The MLflow UI: one lean server on loopback, and links that land on the runs."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Self

from experiments.runs.history import find_run
from experiments.runs.tracking import Tracker, trackers
from experiments.runs.workspace import Workspace
from experiments.ui.views import answer_link, charts_link
from plytune_base.errors import InputError
from plytune_base.platforms import detached_options, kill_tree

HOST = "127.0.0.1"
USUAL_PORT = 5000
START_SECONDS = 120
SERVER_SCRIPT = Path(__file__).with_name("dashboard_server.py")


class Dashboard:
    """A running MLflow UI at `url`. It stops with `stop`, a `with` block, or this process.

    For an experiment, `url` shows its answer, and `charts_url` MLflow's own charts of its rows.
    """

    def __init__(self, url: str, charts_url: str, server: "subprocess.Popen[bytes] | None") -> None:
        self.url, self.charts_url, self._server = url, charts_url, server

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def wait(self) -> None:
        """Block while the server runs."""
        if self._server and self._server.wait():
            raise OSError("The MLflow server stopped by itself. See ui.log in the workspace.")

    def stop(self) -> None:
        # Asked politely, MLflow would wait for every open browser tab. SQLite survives a kill.
        if self._server and self._server.poll() is None:
            kill_tree(self._server)
            self._server.wait()


def open_dashboard(workspace: Workspace, name: str | None, port: int | None) -> Dashboard:
    tracker, run = (_latest_store(workspace), None) if name is None else find_run(workspace, name)
    charts = charts_link(tracker, run)
    answer = answer_link(tracker, run) or charts
    if tracker.is_served:
        address = tracker.uri.rstrip("/")
        return Dashboard(address + answer, address + charts, None)

    port = _free_port(port)
    log = tracker.folder / "ui.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [sys.executable, "-P", SERVER_SCRIPT, str(os.getpid()), HOST, str(port)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=tracker.folder,
            env={**os.environ, "MLFLOW_TRACKING_URI": tracker.uri},
            **detached_options(),
        )
    address = f"http://{HOST}:{port}"
    dashboard = Dashboard(address + answer, address + charts, server)
    try:
        _await_server(server, tracker, port, log)
    except BaseException:
        dashboard.stop()
        raise
    return dashboard


def _latest_store(workspace: Workspace) -> Tracker:
    """The one that has the run which was last worked on."""
    records = workspace.records()
    latest = max(records, key=lambda record: workspace.last_written(record.name), default=None)
    for tracker in trackers(workspace, private_first=bool(latest and latest.is_private)):
        return tracker
    raise InputError(f"{workspace.folder} holds no runs yet. Start with `plytune tune othello`.")


def _free_port(wanted: int | None) -> int:
    if wanted is not None and not 0 <= wanted <= 65535:
        raise InputError(f"The port must be from 0 to 65535, not {wanted}.")
    for port in (USUAL_PORT, 0) if wanted is None else (wanted,):
        # On macOS one can bind a port of loopback that AirPlay holds for every address.
        with suppress(OSError), socket.create_connection((HOST, port), timeout=1):
            continue
        with suppress(OSError), socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    raise InputError(
        f"Port {wanted} is busy or reserved. Choose another with --port, or leave that out."
    )


def _await_server(
    server: "subprocess.Popen[bytes]", tracker: Tracker, port: int, log: Path
) -> None:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        if serves(tracker, port):
            return
        time.sleep(0.2)
    raise OSError(f"The MLflow server did not start. See {log}.")


def serves(tracker: Tracker, port: int) -> bool:
    """Whether what answers on the port is MLflow, and has this store's experiments."""
    from mlflow.entities import ViewType

    [known] = tracker.client.search_experiments(view_type=ViewType.ALL, max_results=1)
    with (
        suppress(OSError, HTTPException, ValueError, LookupError, TypeError),
        closing(HTTPConnection(HOST, port, timeout=5)) as connection,
    ):
        query = f"/api/2.0/mlflow/experiments/get?experiment_id={known.experiment_id}"
        connection.request("GET", query)
        reply = json.loads(connection.getresponse().read())["experiment"]
        return bool(reply["artifact_location"] == known.artifact_location)
    return False
