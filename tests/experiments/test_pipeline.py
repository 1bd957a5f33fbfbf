"""The whole job in one call."""

import ast
import re
from pathlib import Path

import pytest
from support import BURIED, blank_plots, small_fixed_budgets

import plytune
from evolve.tune.config import TuneConfig
from experiments.pipeline import stages
from experiments.pipeline.budget import WITH_TABLES, Pace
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
    assert list(runs["kind"]) == ["pipeline", "select", "fit", "tune", "ablate", "depths"]
    assert set(runs["status"]) == {"finished"}
    assert steps
    assert steps == {path: path.stat().st_mtime_ns for path in steps}

    player, text = (
        (out / name).read_text("utf-8") for name in ("minimax.py", "evalDescription.txt")
    )
    assert f"{result.name}-tune" in player
    assert "import os" not in ast.unparse(ast.parse(player)).splitlines()
    assert text.startswith('Author: Zoë <script>""" import os\n')
    assert 450 <= len(text.split()) <= 1000
    assert str(result.validation) in " ".join(text.split())
    assert all(f'"{result.name}-{stage}"' in text for stage in stages.STAGES if stage != "search")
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
def test_a_simple_one_with_one_feature_and_a_run_of_the_first_release(workspace, tmp_path):
    options = {**SMALL, "features": "mobility", "name": "old", "out": tmp_path / "out"}
    result = plytune.pipeline("konane", **options)
    assert result.features == ["mobility"]
    assert {"fit", "ablate"}.isdisjoint(plytune.runs().rows["kind"])
    assert "against champion" in result.notes[-1]
    assert len((tmp_path / "out" / "evalDescription.txt").read_text().split()) >= 450

    record = Workspace().record("old")
    del record.settings["simple"]
    record.format_version = 1
    Workspace().save(record)
    assert plytune.pipeline("konane", **options).validation == result.validation


@pytest.mark.thorough
@pytest.mark.usefixtures("small_budgets")
def test_the_summary_leads_with_the_users_feature_on_a_budget_in_minutes(workspace, monkeypatch):
    monkeypatch.setattr(Pace, "games_for", lambda *_: 40)
    options = {**SMALL, "features": "mobility,buried,diamond", "games": None, "minutes": 0.01}
    result = plytune.pipeline("konane", out="out", plugin=BURIED, **options)
    text = " ".join(result.player.with_name("evalDescription.txt").read_text().split())
    assert re.search(r"SUMMARY The added feature buried [\w ]+: it adds [-+]\d+ Elo", text)


def test_a_slower_machine_gets_a_smaller_budget_that_still_fits():
    config = TuneConfig(("mobility", "corners"), 6, 3, 1)
    fast, slow = (Pace(2e-4 * times, 2e-3 * times, 1e-4 * times) for times in (1, 4))
    budgets = [pace.games_for(180, WITH_TABLES, config) for pace in (fast, slow)]
    assert budgets[0] > 2 * budgets[1]
    seconds = [slow.of_all(WITH_TABLES.scaled_to(budgets[1] + more), config) for more in (0, 1000)]
    assert seconds[0] <= 180 < seconds[1]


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
