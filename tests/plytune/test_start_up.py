"""A command imports only what it uses."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest
from support import DATA, run_command

import plytune

FOR_TUNING = {"optuna", "mlflow", "matplotlib", "sklearn", "sqlalchemy", "pandas", "scipy.stats"}
FOR_PLAYING = {"numba", "scipy.optimize"}


def run_noting_imports(line):
    finished = run_command(*line.split(), env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    assert finished.returncode == 0, finished.stderr[-500:]
    names = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    # A package that `importlib` loads is not listed, but its modules are.
    return finished.stdout, names | {name.rpartition(".")[0] for name in names}


@pytest.mark.parametrize(
    ("line", "printed", "unused"),
    [
        ("moves othello", "d3 c4 f5 e6", FOR_TUNING | FOR_PLAYING),
        ("match konane baseline first --size 5 --depth 1 --games 2 --jobs 1", "Elo", FOR_TUNING),
    ],
)
def test_a_command_waits_only_for_what_it_uses(line, printed, unused, workspace):
    output, loaded = run_noting_imports(line)
    assert printed in output and "typer" in loaded
    assert not loaded & unused


def test_listing_runs_waits_for_no_heavy_library(tmp_path, monkeypatch):
    folder = shutil.copytree(DATA / "format1" / "workspace", tmp_path / "runs")
    with closing(sqlite3.connect(folder / "mlflow.db")) as database:
        database.executescript((folder / "mlflow.sql").read_text())
    monkeypatch.setenv("PLYTUNE_WORKSPACE", str(folder))
    names = plytune.runs().rows["name"]  # which also brings the old workspace up to date
    output, loaded = run_noting_imports("runs")
    assert " Elo (" in output and all(name in output for name in names)
    assert not loaded & (FOR_TUNING | FOR_PLAYING)


def test_every_public_name_is_found_where_it_is_defined():
    homes = {name: module for module, names in plytune._HOMES.items() for name in names.split()}
    assert homes == {name: getattr(plytune, name).__module__ for name in plytune.__all__}
