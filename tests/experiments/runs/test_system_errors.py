"""Full disks, read-only folders, lost servers and other people's files."""

import errno
import os
import socket
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import event, pool

import plytune
from evolve.play.arena import Arena
from experiments.runs import database, tracking
from experiments.runs.system_errors import explain, tolerating_system_errors
from experiments.runs.tracking import Tracker
from experiments.runs.workspace import Workspace
from features.weights import Weights
from games import load_game
from plytune import cli
from plytune.interactive.session import Session
from plytune_base.errors import InputError
from plytune_base.writing import write_text
from search.engine import Engine

SMALL = {"size": 5, "depth": 1, "jobs": 1}
TUNE = {**SMALL, "games": 2000, "confirm_games": 20, "start": "baseline", "features": "core"}


def fill_disk(*_, **__):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def hold_cup(name="cup", **options):
    """The quickest of runs."""
    return plytune.tournament("konane", ["first", "random"], name=name, **SMALL, **options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def execute(workspace, statement):
    with closing(sqlite3.connect(workspace / "mlflow.db")) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.fixture
def fail(monkeypatch, capfd):
    """Runs a command that meets a fault, and returns the one line that it prints."""

    def run(line):
        monkeypatch.setattr(sys, "argv", ["plytune", *line.split()])
        with pytest.raises(SystemExit, match=r"^1$"):
            cli.run()
        printed = capfd.readouterr().err
        assert "Traceback" not in printed
        return printed.splitlines()[-1]

    return run


def test_a_failed_write_keeps_the_old_file_and_names_it(tmp_path, monkeypatch):
    path = tmp_path / "player.py"
    write_text(path, "old")
    monkeypatch.setattr(os, "fsync", fill_disk)
    with pytest.raises(OSError) as failure:
        write_text(path, "new")
    assert explain(failure.value) == f"{path}: {os.strerror(errno.ENOSPC)}. Free some space."
    assert contents(tmp_path) == {path: b"old"}


def test_a_replaced_file_keeps_its_permissions_and_a_pipe_stays_a_pipe(tmp_path):
    private, pipe = tmp_path / ("long" * 63), tmp_path / "pipe"
    private.touch(0o600)
    write_text(private, "new")
    assert (private.read_text(), private.stat().st_mode & 0o777) == ("new", 0o600)
    os.mkfifo(pipe)
    with pytest.raises(OSError, match="Not an ordinary file"):
        write_text(pipe, "new")
    assert pipe.is_fifo()


@pytest.mark.slow
def test_a_tune_whose_disk_fills_again_and_again_ends_as_an_unbroken_one(workspace, monkeypatch):
    blamed = set()
    for room in count(3):  # in files, for each attempt
        writes = count()
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", lambda _: next(writes) < room or fill_disk())  # noqa: B023
            try:
                result = plytune.tune("konane", name="a", **TUNE)
                break
            except OSError as error:
                assert error.__notes__ == ["The same command goes on with a."]
                blamed.add(Path(error.filename).name)
    assert "study.log" in blamed and len(blamed) > 3
    unbroken = plytune.tune("konane", name="b", **TUNE)
    assert Weights.load(result.weights).weights == Weights.load(unbroken.weights).weights
    assert Tracker(Workspace()).find(result.run_id).history("curve/elo").keys() == {0, 1, 2}


@pytest.mark.slow
def test_a_full_database_is_one_line(workspace, fail, caplog):
    def forbid_growth(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(pool.Pool, "checkout", forbid_growth)
    try:
        line = fail("tune konane --size 4 --depth 1 --games 30000 --start baseline --name a")
    finally:
        event.remove(pool.Pool, "checkout", forbid_growth)
    assert line.endswith("disk is full. Free some space. The same command goes on with a.")
    assert "Traceback" not in caplog.text


def test_a_damaged_database_is_named_and_its_runs_can_be_logged_again(
    workspace, fail, empty_database
):
    standings = hold_cup().standings
    moved = workspace.rename("moved")  # MLflow keeps the old path's connections
    (moved / "mlflow.db").write_bytes(b"junk" * 1000)
    assert "Restore the workspace's mlflow.db" in fail("runs --workspace moved")
    (moved / "mlflow.db").write_bytes(empty_database)
    next(moved.glob("runs/cup/steps/*.json")).write_text("{")
    assert hold_cup(workspace=moved).standings.equals(standings)
    assert list(plytune.runs(workspace=moved).rows["status"]) == ["finished"]


@pytest.mark.slow
def test_a_read_only_workspace_is_read_wherever_it_now_is(workspace, monkeypatch):
    hold_cup()
    moved = workspace.rename("moved").absolute()
    before = contents(moved)
    # Permissions do not bind root, who runs these tests in some places.
    monkeypatch.setattr(os, "access", lambda path, mode: not Path(path).is_relative_to(moved))
    monkeypatch.setattr("reports.write_up.attach", fill_disk)
    assert list(plytune.runs(workspace=moved).rows["name"]) == ["cup"]
    report = plytune.report("cup", out="report", workspace=moved)
    assert "random" in report.paths[0].read_text()
    assert report.notes[-1].startswith("MLflow has no copy of this report.")
    with pytest.raises(InputError, match="Cannot write to the workspace"):
        hold_cup("another", workspace=moved)
    assert contents(moved) == before


def test_an_absent_server_is_one_line_and_changes_no_run(workspace, fail, monkeypatch):
    plytune.depths("konane", "baseline", size=5, depths=[1], games=2, name="d")
    before = contents(workspace)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        server = f"127.0.0.1:{reserved.getsockname()[1]}"
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@{server}")
        monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
        line = fail("depths konane baseline --size 5 --depths 1 --games 2 --name d")
    assert line.startswith(f"Error: The MLflow server at {server} does not answer.")
    assert contents(workspace) == before


def test_metrics_that_cannot_be_sent_wait_for_later(workspace, monkeypatch, caplog):
    monkeypatch.setattr(tracking, "FLUSH_SECONDS", -1)
    tracker = Tracker(Workspace())
    tracked = tracker.start("konane", "a", "tune", {})
    with monkeypatch.context() as patch:
        patch.setattr(tracker.client, "log_batch", fill_disk)
        tracked.log_metrics({"elo": 10}, step=1)
        tracked.log_metrics({"elo": 20}, step=2)
    assert caplog.text.count("Meanwhile the run goes on.") == 1
    assert tracked.history("elo") == {1: 10, 2: 20}


def test_a_bug_is_not_taken_for_a_fault():
    with pytest.raises(KeyError), tolerating_system_errors():
        raise KeyError


@pytest.mark.slow
def test_a_database_of_an_older_mlflow_is_migrated_and_a_newer_ones_refused(workspace):
    from alembic.command import downgrade
    from mlflow.store.db.utils import _get_alembic_config

    hold_cup()
    moved = workspace.rename("moved").absolute()
    latest = execute(moved, "SELECT * FROM alembic_version")
    downgrade(_get_alembic_config(f"sqlite:///{moved / 'mlflow.db'}"), "-1")
    assert execute(moved, "SELECT * FROM alembic_version") != latest
    assert list(plytune.runs(workspace=moved).rows["name"]) == ["cup"]
    assert [run.info.run_name for run in Tracker(Workspace(moved)).jobs()] == ["cup"]

    execute(moved, "UPDATE alembic_version SET version_num = 'to_come'")
    with pytest.raises(InputError, match="newer MLflow"):
        Tracker(Workspace(moved))


def test_mlflows_migrations_lie_where_the_database_module_looks(workspace):
    assert execute(workspace, "SELECT * FROM alembic_version") == [(database.newest_revision(),)]


def test_mlflows_tables_still_hold_the_artifact_paths_that_a_move_rewrites(workspace):
    tracker = Tracker(Workspace())
    run_id, artifacts = tracker.start("konane", "a", "tune", {}).run_id, workspace / "b/artifacts"
    database.follow_move(workspace / "mlflow.db", artifacts, tracking.KIND_TAG)
    moved = (artifacts / "konane").as_uri()
    assert tracker.client.get_experiment_by_name("konane").artifact_location == moved
    assert tracker.client.get_run(run_id).info.artifact_uri == f"{moved}/{run_id}/artifacts"


def test_a_stop_while_the_tables_are_made_leaves_none_of_them(tmp_path, monkeypatch):
    monkeypatch.setattr("alembic.command.upgrade", lambda *_: sys.exit())
    with pytest.raises(SystemExit):
        database.update_schema(tmp_path / "mlflow.db")
    assert execute(tmp_path, "SELECT name FROM sqlite_master") == []


def test_a_users_own_folders_and_experiments_in_a_workspace_are_left_alone(workspace):
    for name in ("cup", "konane-tournament-1"):
        write_text(workspace / "runs" / name / "games.csv", "mine")
    client = Tracker(Workspace()).client
    experiment = client.create_experiment("thesis", "file:///data/artifacts/thesis")
    client.create_run(experiment)

    with pytest.raises(InputError, match="belong to no run"):
        hold_cup()
    assert hold_cup(None).name == "konane-tournament-2"
    assert (workspace / "runs/konane-tournament-1/games.csv").read_text() == "mine"
    assert client.get_experiment(experiment).artifact_location == "file:///data/artifacts/thesis"


def test_a_file_that_appears_during_a_job_is_spared_and_the_result_kept(workspace, monkeypatch):
    play, mine = Arena.play_in_order, Path("mine.txt")
    monkeypatch.setattr(Arena, "play_in_order", lambda *job: mine.write_text("mine") and play(*job))
    with pytest.raises(InputError, match="exists already") as refusal:
        plytune.match("othello", "baseline", "random", depth=1, games=4, save=mine)
    assert refusal.value.__notes__[-1].endswith("over 4 games.")
    mine.unlink()
    with pytest.raises(InputError, match="exists already"):
        plytune.fit("konane", games=40, confirm_games=2, name="first", out=mine, **SMALL)
    assert mine.read_text() == "mine"

    [note] = plytune.match("konane", "first", "random", games=2, **SMALL).notes
    assert note.startswith("first is a built-in player.")
    assert Weights.load(Path(note.partition("its file: ")[2])).provenance["run"] == "first"


def test_a_setting_that_a_run_lacks_is_a_difference(workspace):
    fit = {**SMALL, "games": 40, "confirm_games": 2, "name": "a"}
    plytune.fit("konane", **fit)
    with pytest.raises(InputError, match=r"epsilon is unset, not 0\.1"):
        plytune.fit("konane", epsilon=0.1, **fit)


def test_leaving_the_table_does_not_wait_for_a_compile(monkeypatch):
    engine, began, released = Engine(load_game("konane", 4)), threading.Event(), threading.Event()
    waits = []
    monkeypatch.setattr(
        engine, "search", lambda *_, **__: waits.append(began.set() or released.wait(60))
    )
    player = engine.built_in("baseline")
    with closing(Session(engine, [player, player], player, engine.game.start())) as session:
        session.think()
        assert began.wait(60)
    assert waits == []
    released.set()


DEAF = """
import os, signal, threading
from plytune.stopping import stopping_promptly

with stopping_promptly():
    try:
        os.kill(os.getpid(), signal.SIGINT)
        threading.Event().wait()
    except KeyboardInterrupt:
        {}
"""


@pytest.mark.slow
@pytest.mark.parametrize("reaction", ["threading.Event().wait()", "raise ImportError"])
def test_ctrl_c_ends_code_that_swallows_or_disguises_it(reaction):
    program = [sys.executable, "-c", DEAF.format(reaction)]
    finished = subprocess.run(program, capture_output=True, text=True, timeout=120)
    assert (finished.returncode, finished.stderr) == (130, "Stopped.\n")


WATCHED = """
import socket, sys
import plytune

def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print(event)
        raise OSError

sys.addaudithook(refuse)
plytune.tournament("konane", ["first", "random"], size=4, depth=1, name="cup")
plytune.report("cup", out="report")
from mlflow.telemetry.utils import is_telemetry_disabled
print(is_telemetry_disabled())
socket.getaddrinfo("127.0.0.1", 0)  # to show that the hook would have heard
"""


@pytest.mark.thorough
def test_nothing_contacts_the_network(workspace):
    # MLflow keeps quiet by itself if the environment looks like a test's.
    kept = {key: os.environ[key] for key in ("PLYTUNE_CACHE", "PLYTUNE_WORKSPACE")}
    finished = subprocess.run([sys.executable, "-c", WATCHED], env=kept, capture_output=True)
    assert finished.stdout.split() == [b"True", b"socket.getaddrinfo"], finished.stderr
    page = Path("report/report.html").read_text()
    assert not any(link in page for link in ("://", '"//', "<script", "<link", "@import"))
