"""A class that logs to one real MLflow server with logins, on loopback."""

import os
import secrets
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support import PLANTED, ROOT, wait_for

import plytune
from experiments.runs.system_errors import explain
from experiments.runs.tracking import ENVIRONMENT, Tracker
from experiments.runs.workspace import Workspace
from experiments.ui import dashboard

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("small_budgets")]

HOST, PASSWORD = dashboard.HOST, secrets.token_hex()
BOARD = {"size": 6, "depth": 1, "jobs": 1}
TUNE = {**BOARD, "games": 40, "confirm_games": 2}
# The cache spares the server a slow hash of the password at every request.
LOGINS = """[mlflow]
default_permission = READ
database_uri = sqlite:///logins.db
admin_username = admin
auth_cache_ttl_seconds = 600
"""
# What `mlflow server --app-name basic-auth` serves, without its second process.
SERVE = """import sys, uvicorn
from mlflow.server.auth import create_app
uvicorn.run(create_app(), host=sys.argv[1], port=int(sys.argv[2]), log_level="warning")
"""


@pytest.fixture
def server(tmp_path, workspace, empty_database, monkeypatch):
    """Its folder. Ann and Bob have logins."""
    from mlflow.server import constants

    (folder := tmp_path / "server").mkdir()
    (folder / "mlflow.db").write_bytes(empty_database)
    (folder / "logins.ini").write_text(LOGINS)
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    settings = {
        constants.BACKEND_STORE_URI_ENV_VAR: "sqlite:///mlflow.db",
        constants.ARTIFACT_ROOT_ENV_VAR: "mlflow-artifacts:/",
        constants.ARTIFACTS_DESTINATION_ENV_VAR: str(folder / "artifacts"),
        constants.SERVE_ARTIFACTS_ENV_VAR: "true",
        "_MLFLOW_SGI_NAME": "uvicorn",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
        "MLFLOW_FLASK_SERVER_SECRET_KEY": secrets.token_hex(),
        "MLFLOW_AUTH_CONFIG_PATH": "logins.ini",
        "MLFLOW_AUTH_ADMIN_PASSWORD": PASSWORD,
    }

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    command = [sys.executable, "-c", SERVE, HOST, str(port)]
    with subprocess.Popen(command, cwd=folder, env=os.environ | ENVIRONMENT | settings) as process:
        try:
            import requests

            wait_for(is_listening, process)
            for user in ("ann", "bob"):
                requests.post(
                    f"http://{HOST}:{port}/api/2.0/mlflow/users/create",
                    json={"username": user, "password": PASSWORD},
                    auth=("admin", PASSWORD),
                ).raise_for_status()
            monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://{HOST}:{port}")
            monkeypatch.setenv("MLFLOW_TRACKING_PASSWORD", PASSWORD)
            yield folder
        finally:
            process.kill()


def test_two_logins_both_log_and_read_each_other(server, monkeypatch):
    tunes = {}
    for user in ("ann", "bob"):
        monkeypatch.setenv("MLFLOW_TRACKING_USERNAME", user)
        tunes[user] = plytune.tune("konane", name="mine", workspace=user, start="baseline", **TUNE)
    rows = plytune.runs(workspace="bob").rows
    assert list(rows["run_id"]) == [each.run_id for each in tunes.values()]
    assert list(rows["status"]) == ["finished"] * 2
    for each in tunes.values():
        stored = Tracker(Workspace("bob")).find(each.run_id).read_text("weights.json")
        assert stored == each.weights.read_text()

    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "lab 4")
    for user in ("bob", "ann"):
        monkeypatch.setenv("MLFLOW_TRACKING_USERNAME", user)
        tracker = Tracker(Workspace(user))
        tracker.start("konane", "second", "tune", {})
    names = {each.name for each in tracker.client.search_experiments()}
    assert names >= {"konane", "konane-bob", "lab 4", "lab 4-ann"}
    assert "/#/experiments/" in plytune.ui(workspace="a third").url

    monkeypatch.setenv("MLFLOW_TRACKING_PASSWORD", "mistyped")
    with pytest.raises(Exception, match="401") as raised:
        plytune.runs()
    assert "MLFLOW_TRACKING_PASSWORD" in explain(raised.value)


def test_marks_names_and_programs_stay_in_the_workspace(workspace, empty_database, monkeypatch):
    (shared := Path("class.db")).write_bytes(empty_database)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{shared}")
    program = Path("zelda_quist.py")
    program.write_text((ROOT / "examples/programs/konane_player.py").read_text())
    plytune.grade("konane", program, check="loads", name="marks", jobs=1)
    plytune.tournament("konane", [program, "first"], name="cup", **BOARD)
    plytune.ablate("konane", program=program, name="terms", games=2, **BOARD)
    plytune.report("terms", out="terms")
    common = plytune.tune("konane", name="common", start="baseline", plugin=PLANTED, **TUNE)
    assert not list(workspace.glob(f"artifacts/*/{common.run_id}/**/*.py"))

    with closing(sqlite3.connect(shared)) as database:
        assert database.execute("SELECT run_uuid FROM runs").fetchall() == [(common.run_id,)]
    assert b"zelda" not in shared.read_bytes().lower()
    assert list(plytune.runs().rows["name"]) == ["marks", "cup", "terms", "common"]
    assert plytune.runs("marks").rows["kind"].item() == "grade"

    monkeypatch.setattr(dashboard, "_free_port", lambda port: 1 / 0)  # it would serve them itself
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "unsupported://class")  # nor is the store opened
    with pytest.raises(ZeroDivisionError):
        plytune.ui("cup")
    assert "zelda" in plytune.report("cup", out="cup").paths[0].read_text()
