"""What the first release wrote, and what it promised, against the code of today.

The workspace was made in another folder, so these also show that one can be moved.
"""

import json
import re
import runpy
import shlex
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from public_api import breaks, function_facts, json_keys, surface
from support import DATA, check_command_line, invoke

import plytune
from evolve.play.arena import Arena
from evolve.play.referee.game_pool import GamePool
from features.weights import Weights
from games import load_game
from search.engine import Engine

RELEASED = DATA / "format1"
BOARD = {"size": 5, "depth": 1, "jobs": 1}
TUNE = {**BOARD, "features": "mobility,corners", "start": "baseline", "confirm_games": 20}


def read_json(path):
    return json.loads(path.read_text())


@pytest.fixture
def old(tmp_path, monkeypatch):
    """The released workspace, as the default one."""
    folder = shutil.copytree(RELEASED / "workspace", tmp_path / "déjà vu 100%")
    with closing(sqlite3.connect(folder / "mlflow.db")) as database:
        database.executescript((folder / "mlflow.sql").read_text())
    monkeypatch.setenv("PLYTUNE_WORKSPACE", str(folder))
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.mark.thorough
def test_a_script_written_for_the_release_still_runs(tmp_path, monkeypatch, small_budgets):
    monkeypatch.setattr("experiments.benchmarks.speed.ROUNDS", 1)
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(RELEASED / "script.py"), run_name="__main__")


def test_that_script_uses_every_name_of_the_release():
    names = {key for key in read_json(RELEASED / "api.json") if re.fullmatch(r"plytune\.\w+", key)}
    assert names == set(re.findall(r"(?<!from )plytune\.\w+", (RELEASED / "script.py").read_text()))


@pytest.mark.parametrize("release", [RELEASED, DATA], ids=["first", "latest"])
def test_nothing_public_is_gone_or_newly_required(release):
    assert breaks(read_json(release / "api.json"), surface()) == []


@pytest.mark.parametrize(
    ("later", "broken"),
    [
        (lambda a, b=0, c=0, *, d=0, e=0: None, []),
        (lambda a=0, b=0, d=0: None, []),
        (lambda a, b=0: None, ["f lost d="]),
        (lambda a, b=0, *, renamed=0: None, ["f lost d="]),
        (lambda a, c=0, b=0, *, d=0: None, ["f lost 1:b"]),
        (lambda a, *, b=0, d=0: None, ["f lost 1:b"]),
        (lambda a, b, *, d=0, e: None, ["f requires b", "f requires e"]),
    ],
)
def test_additions_pass_and_other_changes_fail(later, broken):
    released = {"f": function_facts(lambda a, b=0, *, d=0: None)}
    assert breaks(released, {"f": function_facts(later), "g": ["!a"]}) == broken
    assert breaks(released, {}) == ["f is gone"]


@pytest.mark.parametrize("line", read_json(RELEASED / "json_keys.json"))
@pytest.mark.slow
def test_commands_keep_their_json_keys_and_speak_plain_text(old, small_budgets, line):
    shutil.copy(RELEASED / "sweep.toml", ".")
    answer = json.loads(invoke([*shlex.split(line), "--json"]))
    assert set(read_json(RELEASED / "json_keys.json")[line]) - json_keys(answer) == set()
    *result, last_line = invoke(shlex.split(line)).splitlines()
    assert result
    check_command_line(last_line.removeprefix("Next: "))


def test_weights_with_tables_open_whole():
    stored, weights = read_json(RELEASED / "tables.json"), Weights.load(RELEASED / "tables.json")
    written = json.loads(weights.to_json())
    assert all(written[key] == stored[key] for key in stored.keys() - {"format_version"})
    assert weights.checksum == stored["provenance"]["checksum"]


@pytest.mark.parametrize(
    ("game", "name", "checksum"),
    [
        ("othello", "champion-1", "32131807bbcf"),
        ("othello", "champion-2", "6618e2184b17"),
        ("checkers", "champion-1", "338d8ad1c64b"),
        ("konane", "champion-1", "4ad4401d69b3"),
    ],
)
def test_released_champions_stay_under_their_numbers(game, name, checksum):
    assert Engine(load_game(game)).built_in(name).weights.checksum == checksum


@pytest.mark.slow
def test_a_repeat_that_ends_at_other_weights_is_confirmed_again(workspace, monkeypatch):
    fit = {**BOARD, "games": 400, "confirm_games": 40, "features": "core"}
    first = plytune.fit("konane", name="a", **fit)
    monkeypatch.setattr("experiments.training.fitting.fit_in_rounds", lambda *_: [-np.ones((1, 5))])
    again, afresh = (plytune.fit("konane", name=name, **fit) for name in ("a", "b"))
    assert first.validation.score != again.validation.score == afresh.validation.score


def test_an_old_interrupted_tune_goes_on(old):
    folder = old / "runs" / "interrupted"
    journal, record = (folder / "study.log").read_bytes(), read_json(folder / "run.json")
    result = plytune.tune("konane", name="interrupted", games=2000, seed=1, **TUNE)
    assert result.run_id == record["run_id"]
    assert (folder / "study.log").read_bytes().startswith(journal)
    assert (folder / "trials.csv").read_text().count("\n") == 1 + 20


def test_old_finished_runs_give_their_results_again_without_a_game(old, monkeypatch):
    monkeypatch.delattr(Arena, "_dispatch")
    monkeypatch.delattr(GamePool, "play_pairs")
    stored = RELEASED / "workspace" / "runs"
    tuned = plytune.tune("konane", name="finished", games=1000, **TUNE)
    assert (
        read_json(tuned.weights)["weights"]
        == read_json(stored / "finished/weights.json")["weights"]
    )
    sets = plytune.compare(
        "konane", ["mobility", "mobility,corners"], name="Two sets", games=1000, **BOARD
    )
    rows = read_json(stored / "two-sets.fe17b93e/table.json")["rows"]
    assert list(sets.rows["elo"]) == pytest.approx([row["elo"] for row in rows])
    plytune.tournament("konane", ["finished", "baseline", "first"], name="cup", **BOARD)
    assert read_json(old / "runs/cup/games.json") == read_json(stored / "cup/games.json")


@pytest.mark.slow
def test_old_runs_are_listed_played_and_exported(old):
    rows = plytune.runs().rows
    assert dict(zip(rows["name"], rows["status"], strict=True)) == {
        **dict.fromkeys(["finished", "tables", "Two sets", "cup"], "finished"),
        "interrupted": "killed",
    }
    assert list(plytune.runs("Two sets").rows["name"]) == ["mobility", "mobility,corners"]
    assert plytune.match("konane", "finished", "Two sets", games=4, **BOARD).games == 4
    twins = plytune.match("othello", "tables", RELEASED / "tables.json", depth=1, games=8, jobs=1)
    assert twins.pentanomial[2] == 4
    assert "diagonal_4" in plytune.export("othello", "tables", out="player.py").path.read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "fact"), [("tables", "diagonal_4"), ("Two sets", "corners"), ("cup", "baseline")]
)
def test_old_runs_are_written_up(old, small_budgets, name, fact):
    assert fact in plytune.report(name, out="report").paths[0].read_text()
    assert len(list(old.glob("artifacts/*/*/artifacts/report/report.html"))) == 1
