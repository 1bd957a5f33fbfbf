"""`pipeline --program`, from the user's file to the copy, its diff and its write-up."""

import ast
import json
import shutil
import subprocess
from pathlib import Path

import pytest

import plytune
from evolve.play.match import play_match
from experiments.pipeline import missing_terms, program_job
from experiments.runs.workspace import Workspace
from plytune import InputError

pytestmark = pytest.mark.usefixtures("workspace", "small_budgets")
SMALL = {"size": 6, "depth": 1, "jobs": 1}

RULES = """\
def jumps(board, side):
    cell = lambda r, c: 0 <= r < len(board) and 0 <= c < len(board) and board[r][c]
    return [
        (r, c, r + 2 * a, c + 2 * b)
        for r, row in enumerate(board) for c, stone in enumerate(row) if stone == side
        for a, b in ((0, 1), (1, 0), (0, -1), (-1, 0))
        if cell(r + 2 * a, c + 2 * b) == "." != cell(r + a, c + b)
    ]
"""
PYTHON_2 = """\
from rules import jumps

def evaluate(board, side):
\tif side not in "BW":
\t\tprint "no such side"
\treturn len(jumps(board, side)) / 3
"""


@pytest.fixture
def project():
    Path("project").mkdir()
    Path("project/rules.py").write_text(RULES)
    Path("project/mine.py").write_text(PYTHON_2)
    return "project/mine.py:evaluate"


@pytest.mark.slow
def test_a_python_2_file_comes_back_with_terms_and_a_diff_that_applies(project, monkeypatch):
    monkeypatch.setattr(missing_terms, "LEAST_LIKENESS", 2)  # so that nothing is compiled
    monkeypatch.setattr(missing_terms, "ROUNDS", 1)
    monkeypatch.setattr(program_job, "POSITIONS", 600)
    result = plytune.pipeline("konane", program=project, games=40, name="mine", **SMALL)

    assert result.player == Path("mine-improved/mine.py").absolute()
    assert result.validation.elo_low > 0 and result.validation.games == 40
    assert Path("project/mine.py").read_text() == PYTHON_2
    assert Path("mine-improved/rules.py").read_text() == RULES
    text, report = result.player.read_text(), Path("mine-improved/report.md").read_text("utf-8")
    assert '\t\tprint "no such side"\n' in text and "    " not in text and "plytune" not in text
    ast.parse(text.replace('print "no such side"', "pass"))
    assert 1 <= len(result.terms) <= 3
    for name in result.terms["name"]:
        assert f"\ndef {name}(board, side):" in text and f"def {name}(" in report
    if shutil.which("patch"):
        shutil.copytree("project", "patched")
        subprocess.run(["patch", "-p1", "-i", result.diff], cwd="patched", check=True)
        assert Path("patched/mine.py").read_text() == text

    assert plytune.runs().rows["name"].tolist() == ["mine"]
    assert plytune.match("konane", "mine", f"{result.player}:evaluate", games=4, **SMALL).identical
    monkeypatch.setattr(program_job, "play_match", None)  # all of its games are remembered
    again = plytune.pipeline("konane", program=project, games=40, name="mine", **SMALL)
    assert (again.validation, again.player.read_text()) == (result.validation, text)

    monkeypatch.setattr(program_job, "play_match", play_match)
    step = Workspace(None).run_folder("mine") / "steps" / "validation.json"
    step.write_text(json.dumps(json.loads(step.read_text()) | {"score": 0.45}))
    undone = plytune.pipeline("konane", program=project, games=40, name="mine", **SMALL)
    assert (undone.player.read_text(), undone.diff.read_text()) == (PYTHON_2, "")
    assert undone.terms.empty and undone.validation.identical
    assert "every change was undone" in Path("mine-improved/report.md").read_text("utf-8")


def test_the_copy_never_replaces_the_program(project):
    with pytest.raises(InputError, match="the program itself"):
        plytune.pipeline("konane", program=project, out="project", force=True, **SMALL)
    assert plytune.runs().rows.empty


def test_a_pipeline_needs_a_folder_or_a_program():
    with pytest.raises(InputError, match="--out"):
        plytune.pipeline("konane")
    with pytest.raises(InputError, match="--simple cannot go with --program"):
        plytune.pipeline("konane", program="mine.py", simple=True)
