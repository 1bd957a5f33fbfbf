"""A real Dask cluster, MLflow server and UI, all on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from distributed import Client
from forked import forked
from support import PLANTED, wait_for

import plytune
from experiments.runs.tracking import ENVIRONMENT, Tracker
from experiments.runs.workspace import Workspace
from features.weights import Weights
from plytune_base.errors import InputError

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("small_budgets")]

HOST = "127.0.0.1"
QUICK = {"size": 6, "depth": 1, "games": 2000, "confirm_games": 20, "start": "baseline"}


def free_port():
    with socket.create_server((HOST, 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@pytest.fixture
def launch(tmp_path):
    """Starts Python modules, and ends them and their children after the test."""

    def end(process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    def start(*words, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", *map(str, words)],
            cwd=tmp_path,
            env={**os.environ, **environment},
            start_new_session=True,
        )
        cleanup.enter_context(process)
        cleanup.callback(end, process)
        return process

    with ExitStack() as cleanup:
        yield start


@pytest.mark.thorough
def test_a_cluster_gives_the_same_weights_though_a_worker_dies(workspace, launch):
    port, local = (
        free_port(),
        ["--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0"],
    )
    address = f"tcp://{HOST}:{port}"
    launch("dask", "scheduler", "--port", port, *local)
    workers = [
        launch("dask", "worker", address, "--nthreads=1", "--no-nanny", *local) for _ in "ab"
    ]
    with Client(address, timeout=120) as client:
        client.wait_for_workers(2, timeout=120)
    options = {**QUICK, "depth": 2, "games": 8000, "features": "core,noise", "plugin": PLANTED}
    here = plytune.tune("konane", **options)

    def kill_midway():
        wait_for((workspace / "runs" / "remote" / "study.log").exists, workers[0])
        workers[0].kill()

    killer = threading.Thread(target=kill_midway)
    killer.start()
    remote = plytune.tune("konane", name="remote", cluster=address, **options)
    killer.join()
    assert workers[0].wait(10) == -signal.SIGKILL
    assert Weights.load(remote.weights).weights == Weights.load(here.weights).weights
    assert remote.validation.nodes == here.validation.nodes
    stopped = plytune.match("konane", "baseline", "random", depth=1, sprt="0,20", cluster=address)
    assert stopped.verdict == "H1"


@pytest.mark.thorough
def test_runs_go_to_the_server_that_the_environment_names(workspace, launch, monkeypatch):
    port, store = free_port(), workspace / "mlflow.db"
    options = [
        "--host",
        HOST,
        "--port",
        port,
        "--workers=1",
        f"--backend-store-uri=sqlite:///{store}",
    ]
    server = launch(
        "mlflow", "server", *options, **ENVIRONMENT, MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false"
    )
    wait_for(lambda: is_listening(port), server)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://{HOST}:{port}")
    result = plytune.tune("konane", workspace="client", **QUICK)
    assert not Workspace("client").database.exists()

    tracked = Tracker(Workspace("elsewhere")).find(result.run_id)
    assert tracked.read_text("weights.json") == result.weights.read_text()
    assert plytune.runs(workspace="elsewhere").rows["elo"].tolist() == [result.validation.elo]
    assert plytune.ui(workspace="elsewhere").url.startswith(f"http://{HOST}:{port}/#/experiments/")


@pytest.mark.thorough
def test_the_ui_serves_runs_made_while_it_is_open_and_stops_cleanly(workspace):
    first = plytune.tune("konane", **QUICK)
    with forked("ui", first.name, "--json", port=0) as process:
        wait_for(lambda: "}\n" in process.stdout, process)
        url = json.loads(process.stdout)["url"]
        server = urlsplit(url)
        assert (server.hostname, first.run_id in url) == (HOST, True)
        second = plytune.tune("konane", **QUICK)
        query = f"http://{server.netloc}/api/2.0/mlflow/runs/get?run_id={second.run_id}"
        with build_opener(ProxyHandler({})).open(query) as reply:
            assert json.load(reply)["run"]["info"]["status"] == "FINISHED"
        with pytest.raises(InputError, match="busy"):
            plytune.ui(port=server.port)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 0
    assert not is_listening(server.port)
