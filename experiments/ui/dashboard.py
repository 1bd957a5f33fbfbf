"""The MLflow UI: one lean server on loopback, and links that land on the runs."""

import socket
import subprocess
import sys
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from experiments.runs.history import find_run
from experiments.runs.tracking import Tracker, has_store
from experiments.runs.workspace import Workspace
from experiments.ui.views import runs_link
from plytune_base.errors import InputError

HOST = "127.0.0.1"
USUAL_PORT = 5000
START_SECONDS = 120


class Dashboard(AbstractContextManager["Dashboard"]):
    """A running MLflow UI at `url`. It stops with `stop`, a `with` block, or this process."""

    def __init__(self, url: str, server: "subprocess.Popen[bytes] | None") -> None:
        self.url, self._server = url, server

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def wait(self) -> None:
        """Block while the server runs."""
        if self._server and self._server.wait():
            raise OSError("The MLflow server stopped by itself. See ui.log in the workspace.")

    def stop(self) -> None:
        if self._server and self._server.stdin:
            self._server.stdin.close()  # its signal to end
            self._server.wait()


def open_dashboard(workspace: Workspace, name: str | None, port: int | None) -> Dashboard:
    if not has_store(workspace):
        raise InputError(
            f"{workspace.folder} holds no runs yet. Start with `plytune tune othello`."
        )
    tracker = Tracker(workspace)
    link = runs_link(tracker, None if name is None else find_run(tracker, name))
    if tracker.is_served:
        return Dashboard(tracker.uri.rstrip("/") + link, None)

    port = _free_port(port)
    options = ["--backend-store-uri", tracker.uri, "--host", HOST, "--port", str(port)]
    log = tracker.folder / "ui.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("dashboard_server.py"), *options],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            cwd=tracker.folder,
            start_new_session=True,
        )
    dashboard = Dashboard(f"http://{HOST}:{port}{link}", server)
    try:
        _await_server(server, port, log)
    except BaseException:
        dashboard.stop()
        raise
    return dashboard


def _free_port(wanted: int | None) -> int:
    if wanted is not None and not 0 <= wanted <= 65535:
        raise InputError(f"The port must be from 0 to 65535, not {wanted}.")
    for port in (USUAL_PORT, 0) if wanted is None else (wanted,):
        with suppress(OSError), socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    raise InputError(
        f"Port {wanted} is busy or reserved. Choose another with --port, or leave that out."
    )


def _await_server(server: "subprocess.Popen[bytes]", port: int, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((HOST, port), timeout=1):
            return
        time.sleep(0.2)
    raise OSError(f"The MLflow server did not start. See {log}.")
