"""The whole job in one call."""

import ast
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import BURIED, blank_plots, small_fixed_budgets

import plytune
from experiments.pipeline import job, stages
from experiments.pipeline.budget import CLOSING_SECONDS, Budget
from experiments.runs.run import open_job
from experiments.runs.workspace import Workspace
from plytune import InputError

SMALL = {"size": 5, "features": "mobility,patterns", "phases": 1, "depth": 1, "games": 40}
AUTHOR = 'Zoë <script>"""\nimport os'


@pytest.mark.thorough
@pytest.mark.usefixtures("small_budgets")
def test_it_resumes_and_may_be_repeated_but_spares_edited_files(workspace, tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    out = tmp_path / "project"
    plytune.kit("konane", out, starter=True)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(stages, "study_depths", interrupt)
        plytune.pipeline("konane", out=out, author=AUTHOR, **SMALL)
    with pytest.raises(InputError, match="unfinished"):
        plytune.report("konane-pipeline-1", out=out)
    steps = {path: path.stat().st_mtime_ns for path in workspace.glob("runs/*/steps/*")}

    result = plytune.pipeline("konane", out=out, author=AUTHOR, **SMALL)
    runs = plytune.runs().rows
    assert result.name == "konane-pipeline-1"
    assert list(runs["kind"]) == ["pipeline", "fit", "ablate", "depths"]
    assert set(runs["status"]) == {"finished"}
    assert steps
    assert steps == {path: path.stat().st_mtime_ns for path in steps}

    player, text = (
        (out / name).read_text("utf-8") for name in ("minimax.py", "evalDescription.txt")
    )
    assert f"{result.name}-fit" in player
    assert "import os" not in ast.unparse(ast.parse(player)).splitlines()
    assert text.startswith('Author: Zoë <script>""" import os\n')
    assert 450 <= len(text.split()) <= 1000
    assert str(result.validation) in " ".join(text.split())
    assert all(f'"{result.name}-{stage}"' in text for stage in ("fit", "ablate", "depths"))
    assert "plytune pipeline konane --size 5" in (out / "report.md").read_text("utf-8")
    assert plytune.match("konane", out / "minimax.py", "first", size=5, depth=1, games=2).games == 2

    handed_in = {path.name: path.read_text("utf-8") for path in (out / "hand-in").iterdir()}
    assert handed_in == {"minimax.py": player, "evalDescription.txt": text}
    assert result.player == out / "hand-in" / "minimax.py"
    assert list(plytune.Weights.load(result.weights).tables) == ["corner_13", "diamond"]
    assert re.search(r"diamond sees the stones .* and adds [-+]\d+ Elo", " ".join(text.split()))
    assert "Black wins with best play" in " ".join(text.split())
    assert "cannot be read like a few weights" in result.notes[-1]
    assert out / "tables.png" in result.paths

    again = {"name": result.name, "author": "Someone Else", **SMALL}
    assert plytune.pipeline("konane", out=out, **again).paths == result.paths
    assert "Someone Else" in (out / "konane.py").read_text("utf-8")
    (out / "minimax.py").write_text("# mine\n")
    with pytest.raises(InputError, match=r"minimax\.py exists"):
        plytune.pipeline("konane", out=out, **again)
    assert (out / "minimax.py").read_text() == "# mine\n"


@pytest.mark.parametrize(
    "options",
    [
        {"games": 0},
        {"phases": 0},
        {"minutes": 1},
        {"minutes": 0, "games": None},
        {"author": " "},
        {"name": "n" * 200},
        {"out": "notes"},
        {"out": "."},
    ],
)
def test_bad_input_is_refused_before_any_game(workspace, tmp_path, options):
    for name in ("notes", "README.md"):
        (tmp_path / name).write_text("mine")
    with pytest.raises(InputError):
        plytune.pipeline("konane", **{**SMALL, "out": "out", **options})
    assert not (workspace / "runs").exists()
    assert not (tmp_path / "out").exists()
    assert (tmp_path / "README.md").read_text() == "mine"


@pytest.mark.slow
@pytest.mark.usefixtures("small_budgets")
def test_a_run_of_the_first_release_keeps_its_own_stages(workspace, tmp_path, monkeypatch):
    options = {**SMALL, "features": "mobility", "name": "old", "out": tmp_path / "out"}
    with monkeypatch.context() as patch:
        patch.setattr(job, "as_begun", lambda context, request, name: request)
        result = plytune.pipeline("konane", **options)
    assert list(plytune.runs().rows["kind"]) == ["pipeline", "select", "tune", "depths"]
    assert "against champion" in result.notes[-1]

    record = Workspace().record("old")
    del record.settings["simple"]
    record.format_version = 1
    Workspace().save(record)
    assert plytune.pipeline("konane", **options).validation == result.validation


@pytest.mark.thorough  # it compiles one more game's search
@pytest.mark.usefixtures("small_budgets")
def test_a_game_with_no_course_gets_a_player_that_plays_as_its_run_does(workspace):
    options = {"features": "core", "phases": 1, "depth": 1, "games": 40, "jobs": 1}
    result = plytune.pipeline("connect-four", out="out", **options)
    assert result.player == Path("out/player.py").absolute()
    assert [stage.name for stage in result.stages] == ["Choosing a start", "Tuning by games"]
    assert "Connect Four" in Path("out/report.md").read_text("utf-8")
    assert plytune.match("connect-four", result.name, result.player, depth=2, games=2).identical


@pytest.mark.thorough
@pytest.mark.usefixtures("small_budgets")
def test_a_budget_in_minutes_that_has_run_out_still_ends_with_a_player(workspace):
    options = {**SMALL, "features": "mobility,buried,diamond", "games": None, "minutes": 0.001}
    result = plytune.pipeline("konane", out="out", plugin=BURIED, **options)
    assert result.features == ["mobility", "buried", "diamond"]
    assert job.NO_STUDIES in result.notes
    again = plytune.pipeline("konane", out="out", plugin=BURIED, name=result.name, **options)
    assert again.validation == result.validation


def test_a_stage_is_sized_by_the_time_left_and_keeps_its_size(workspace):
    clock = SimpleNamespace(left=100 + CLOSING_SECONDS)
    with open_job(Workspace(), "konane", [], "pipeline", "p", {}, None) as run:
        budget = Budget(run, clock, None)
        fast, slow = (budget.games(f"{pace}", 0, 0.5, lambda pace=pace: pace) for pace in (0.1, 1))
        assert 450 < fast <= 500 and 45 < slow <= 50
        clock.left -= 80
        assert budget.games("0.1", 0, 0.5, lambda: 0.1) == fast
        assert 50 < budget.games("late", 0, 0.5, lambda: 0.1) <= 100


@pytest.mark.thorough
def test_a_simple_one_says_which_features_it_found_and_hands_them_in(workspace, monkeypatch):
    monkeypatch.setattr("evolve.discovery.lesson.POSITIONS", 3000)
    with small_fixed_budgets(), blank_plots():
        result = plytune.pipeline("konane", out="out", simple=True, games=2000, depth=1)
    found = re.findall(r"^def (\w+)", result.plugin.read_text(), re.MULTILINE)
    assert found and set(found) <= set(result.features)
    text = " ".join(Path("out/evalDescription.txt").read_text("utf-8").split())
    assert f"found by an automatic search: {found[0]}" in text and "The added feature" not in text
    options = {"plugin": result.plugin, "depth": 2, "games": 4}
    assert plytune.match("konane", result.name, result.player, **options).identical
    assert not plytune.report(result.name, out="again", plugin=result.plugin).notes
