"""One tracking store that several workspaces share."""

import os
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from support import wait_for

import plytune
from evolve.tune import config
from experiments.runs.database import anchored
from experiments.runs.tracking import Tracker
from experiments.runs.workspace import Workspace
from experiments.ui.dashboard import HOST, SERVER_SCRIPT, serves
from plytune_base.errors import InputError
from reports.evidence import gather
from reports.write_up import find_subject

SMALL = {"size": 6, "depth": 1, "games": 20, "jobs": 1, "features": "mobility,corners"}


@pytest.mark.thorough
def test_workspaces_that_share_a_database_keep_their_own_artifacts_and_evidence(
    workspace, monkeypatch
):
    monkeypatch.setattr(config, "FIT_GAMES", 200)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///workspace/mlflow.db")
    tunes = check_two_owners()
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    client = Tracker(Workspace()).client  # whose database it is, and which takes nobody's files
    for owner, tune in tunes.items():
        assert client.get_run(tune.run_id).info.artifact_uri.startswith(
            Path(owner).absolute().as_uri()
        )
        assert list(Path(owner).glob(f"artifacts/konane/{tune.run_id}/artifacts/weights.json"))


@pytest.mark.thorough
def test_two_users_of_a_server_each_get_their_own_evidence(workspace, monkeypatch):
    monkeypatch.setattr(config, "FIT_GAMES", 200)
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    store = Tracker(Workspace())
    command = [sys.executable, "-P", SERVER_SCRIPT, str(os.getpid()), HOST, str(port)]
    with subprocess.Popen(command, env={**os.environ, "MLFLOW_TRACKING_URI": store.uri}) as server:
        try:
            wait_for(lambda: serves(store, port), server)
            monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://{HOST}:{port}")
            check_two_owners()
        finally:
            server.kill()


def check_two_owners():
    tunes = {
        owner: plytune.tune("konane", name="mine", workspace=owner, confirm_games=2, **SMALL)
        for owner in ("ann", "bob")
    }
    ablation = plytune.ablate("konane", name="worth", workspace="ann", **SMALL)
    for owner, cited in (("ann", ablation.run_id), ("bob", None)):
        evidence = gather(find_subject(Workspace(owner), "mine"))
        assert evidence.subject.run_id == tunes[owner].run_id
        assert (evidence.ablation and evidence.ablation.run_id) == cited
    with pytest.raises(InputError, match="belongs to another workspace"):
        plytune.runs("worth", workspace="bob")
    assert gather(find_subject(Workspace("bob"), tunes["ann"].run_id)).ablation.name == "worth"
    return tunes


def test_a_named_experiment_is_used_and_found_on_any_page(workspace, monkeypatch):
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "/CS 63/lab 4")
    tracker = Tracker(Workspace())
    info = tracker.client.get_run(tracker.start("konane", "a", "tune", {}).run_id).info
    assert tracker.client.get_experiment(info.experiment_id).name == "/CS 63/lab 4"
    assert info.artifact_uri.startswith((workspace / "artifacts").as_uri())
    tracker.client.create_experiment("a later one")
    one_a_page = partial(tracker.client.search_experiments, max_results=1)
    monkeypatch.setattr(tracker.client, "search_experiments", one_a_page)
    assert [run.info.run_id for run in tracker.jobs()] == [info.run_id]


def test_a_relative_store_is_the_same_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert anchored("sqlite:///a.db?timeout=9") == f"sqlite:///{tmp_path.as_posix()}/a.db?timeout=9"
    assert anchored("file:mlruns") == anchored("./mlruns") == (tmp_path / "mlruns").as_uri()
    for uri in ("sqlite:////lab/a.db", "file:///lab/runs", "postgresql://lab/a", "databricks"):
        assert anchored(uri) == uri
