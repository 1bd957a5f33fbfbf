"""The whole job in one call."""

import ast

import pytest

import plytune
from experiments import pipeline
from plytune import InputError

SMALL = {"size": 5, "features": "mobility,corners", "phases": 1, "depth": 1, "games": 500}
AUTHOR = 'Zoë <script>"""\nimport os'


@pytest.mark.slow
@pytest.mark.usefixtures("small_budgets")
def test_it_resumes_and_may_be_repeated_but_spares_edited_files(workspace, tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    out = tmp_path / "hand-in"
    plytune.kit("konane", out, starter=True)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(pipeline, "study_depths", interrupt)
        plytune.pipeline("konane", out=out, author=AUTHOR, **SMALL)
    with pytest.raises(InputError, match="unfinished"):
        plytune.report("konane-pipeline-1", out=out)
    steps = {path: path.stat().st_mtime_ns for path in workspace.glob("runs/*/steps/*")}

    result = plytune.pipeline("konane", out=out, author=AUTHOR, **SMALL)
    runs = plytune.runs().rows
    assert result.name == "konane-pipeline-1"
    assert list(runs["kind"]) == ["pipeline", "select", "tune", "ablate", "depths"]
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
    assert all(f'"{result.name}-{stage}"' in text for stage in pipeline.STAGES)
    assert "plytune pipeline konane --size 5" in (out / "report.md").read_text("utf-8")
    assert plytune.match("konane", out / "minimax.py", "first", size=5, depth=1, games=2).games == 2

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
def test_one_feature_needs_no_ablation(workspace, tmp_path):
    result = plytune.pipeline("konane", out=tmp_path / "out", **{**SMALL, "features": "mobility"})
    assert result.features == ["mobility"]
    assert "ablate" not in set(plytune.runs().rows["kind"])
    assert len((tmp_path / "out" / "evalDescription.txt").read_text().split()) >= 450
