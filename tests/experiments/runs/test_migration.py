"""Runs of format 1 open as format 2, and stopped ones end where their release ended them."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock
from support import DATA

import plytune
from experiments.runs import history, provenance
from experiments.runs import workspace as workspaces
from experiments.runs.run import open_job
from experiments.runs.tracking import Tracker
from experiments.runs.workspace import Workspace

STOPPED = DATA / "format2" / "stopped"
BOARD = {"game": "konane", "size": 5, "depth": 1}
TUNE = {**BOARD, "features": "mobility,corners", "start": "baseline", "confirm_games": 20}
OTHELLO = {"game": "othello", "confirm_games": 20}
COMMANDS = {
    "cmaes": ("tune", {**TUNE, "games": 3000}),
    "spsa": ("tune", {**TUNE, "games": 3000, "sampler": "spsa"}),
    "search": (
        "tune",
        {**OTHELLO, "search": True, "nodes": 100, "games": 120, "start": "baseline"},
    ),
    "tables": ("fit", {**OTHELLO, "features": "mobility,diagonal_4", "depth": 1, "games": 400}),
    "sets": ("compare", {**BOARD, "sets": ["mobility", "mobility,corners"], "games": 1000}),
}


def finished(sample):
    return json.loads((DATA / "format2" / sample / "finished.json").read_text())


def last_trial(folder):
    return [float(each) for each in (folder / "trials.csv").read_text().split()[-1].split(",")]


@pytest.mark.parametrize(
    ("sample", "name"), [*(("stopped", name) for name in COMMANDS), ("current", "cmaes")]
)
def test_a_stopped_run_ends_where_its_release_ended_it(workspace, request, sample, name):
    if name != "sets":  # whose tunes begin with a regression of the full size
        request.getfixturevalue("small_budgets")
    folder = shutil.copytree(DATA / "format2" / sample / "runs" / name, workspace / "runs" / name)
    (command, options), expected = COMMANDS[name], finished(sample)[name]
    getattr(plytune, command)(**options, name=name, jobs=1)
    assert plytune.Weights.load(folder / "weights.json").checksum == expected["checksum"]
    if command == "tune" and name != "search":  # whose last games have today's selective search
        assert last_trial(folder) == pytest.approx(expected["last_trial"], abs=0.001)


@pytest.mark.thorough
def test_a_stopped_tune_of_a_program_ends_at_the_same_numbers(workspace):
    shutil.copytree(STOPPED / "runs" / "program", workspace / "runs" / "program")
    shutil.copy(STOPPED / "mine.txt", "mine.py")
    options = {"size": 6, "depth": 1, "games": 120, "confirm_games": 2}
    result = plytune.tune("konane", program="mine.py", name="program", **options)
    assert list(result.parameters["candidate"]) == finished("stopped")["program"]["candidate"]


@pytest.fixture
def old(tmp_path):
    """The first release's workspace."""
    folder = shutil.copytree(DATA / "format1" / "workspace", tmp_path / "old")
    with closing(sqlite3.connect(folder / "mlflow.db")) as database:
        database.executescript(f"PRAGMA synchronous = OFF; {(folder / 'mlflow.sql').read_text()}")
    return folder


def contents(folder):
    files = (path for path in (folder / "runs").rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files if path.name != "lock"}


def stored(folder, name):
    return json.loads((folder / "runs" / name / "run.json").read_text())


def migrated(folder):
    return contents(Workspace(shutil.copytree(folder, folder.with_name("copy"))).folder)


def test_opening_adds_to_a_run_and_changes_nothing_that_it_had(old):
    before, record = contents(old), stored(old, "interrupted")
    stopped = max(path.stat().st_mtime for path in old.glob("runs/interrupted/*"))
    assert Workspace(old).last_written("interrupted") == pytest.approx(stopped, abs=0.001)
    after = contents(old)
    assert {path.name for path in before if after[path] != before[path]} == {"run.json"}
    assert (record | {"format_version": 2}).items() <= stored(old, "interrupted").items()
    assert [stored(old, name)["champion"] for name in ("interrupted", "tables")] == [1, 2]
    assert (old / "runs/interrupted/steps/race-bar.json").read_text() == "0.1"


@pytest.mark.parametrize("step", ["upgrade_files", "write_text"])
def test_a_migration_that_was_killed_is_finished_by_the_next(old, monkeypatch, step):
    def kill(*arguments):
        raise KeyboardInterrupt

    unbroken = migrated(old)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(workspaces, step, kill)
        Workspace(old)
    assert contents(Workspace(old).folder) == unbroken


def test_several_may_open_it_at_once(old):
    alone = migrated(old)
    with ThreadPoolExecutor(4) as pool:  # each takes the system's lock, as a process would
        listed = list(pool.map(lambda _: Workspace(old).records(), range(4)))
    assert contents(old) == alone
    assert listed == [Workspace(old).records()] * 4


def test_a_locked_run_is_read_as_new_and_migrated_by_whoever_locks_it_next(old):
    with FileLock(old / "runs" / "tables" / "lock"):
        workspace = Workspace(old)
        assert workspace.record("tables").champion == 2
    assert [stored(old, name)["format_version"] for name in ("tables", "cup")] == [1, 2]
    workspace.try_lock("tables").release()
    assert stored(old, "tables")["format_version"] == 2


def test_a_damaged_run_keeps_no_other_from_opening(old):
    (old / "runs" / "cup" / "run.json").write_text("{")
    assert Workspace(old).record("tables").name == "tables"


def test_a_read_only_one_is_listed_exported_and_written_up(old, monkeypatch, small_budgets):
    before, here = contents(old), {"workspace": old}
    monkeypatch.chdir(old.parent)
    # Permissions do not bind root, who runs these tests in some places.
    monkeypatch.setattr(os, "access", lambda path, mode: not Path(path).is_relative_to(old))
    assert len(plytune.runs(**here).rows) == 5
    exported = plytune.export("konane", "finished", size=5, out="p.py", **here)
    assert "mobility" in exported.path.read_text()
    assert "baseline" in plytune.report("cup", out="report", **here).paths[0].read_text()
    assert contents(old) == before


def test_an_old_selection_s_choice_is_settled(old):
    folder = old / "runs" / "two-sets.fe17b93e"
    (folder / "run.json").write_text(json.dumps(stored(old, folder.name) | {"kind": "select"}))
    Workspace(old)
    assert (folder / "steps/settled-1000.json").read_text() == (folder / "table.json").read_text()


def test_a_program_s_short_checksum_serves_once(workspace):
    def tune(checksum):
        settings = {"program": "p.py", "checksum": checksum}
        with open_job(Workspace(), "konane", [], "tune", "t", settings, 1) as run:
            return run.record

    Workspace().save(tune("abc None").model_copy(update={"attempts": 0, "format_version": 1}))
    with pytest.raises(plytune.InputError, match="checksum"):
        tune("abd+def None")
    assert tune("abc+def None").settings["checksum"] == "abc+def None"
    with pytest.raises(plytune.InputError, match="checksum"):
        tune("abc+fed None")


def test_the_listing_is_mlflow_s_own(old):
    workspace = Workspace(old)
    jobs, sets = history.list_runs(workspace), history.list_runs(workspace, "Two sets")
    tracker = Tracker(workspace)
    children = history.children_of(tracker, workspace.record("Two sets").run_id)
    assert jobs + sets == [history._row(workspace, run) for run in tracker.jobs() + children]
    tracker.client.delete_run(jobs[0]["run_id"])
    assert history.list_runs(workspace) == jobs[1:]


@pytest.mark.parametrize("name", [[], ["Two sets"]])
def test_the_listing_imports_nothing_slow(old, name):
    command = [sys.executable, "-X", "importtime", "-m", "plytune", "runs", "--workspace", old]
    listing = subprocess.run([*command, *name], capture_output=True, text=True, check=True)
    assert " Elo " in listing.stdout
    modules = {line.split()[-1] for line in listing.stderr.splitlines()}
    assert modules & {"mlflow", "pandas", "numba", "optuna", "sqlite3"} == {"sqlite3"}


@pytest.mark.parametrize("file", ["features/champions/othello.json", "classroom/kit/konane.py"])
def test_the_code_version_follows_champions_and_kits(tmp_path, monkeypatch, file):
    monkeypatch.setattr(provenance, "ROOT", tmp_path)
    (path := tmp_path / file).parent.mkdir(parents=True)
    versions = []
    for content in b"1\n", b"1\r\n", b"2\n":
        path.write_bytes(content)
        versions.append(provenance.code_version.__wrapped__())
    assert versions[0] == versions[1] != versions[2]


def test_the_code_version_covers_every_package():
    assert {*provenance.PACKAGES} == {p.parent.name for p in provenance.ROOT.glob("*/py.typed")}
