"""The product as it is installed, away from the checkout."""

import gzip
import os
import re
import subprocess
import sys
import tarfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

import nbformat
import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from manual import FROM_THE_WHEEL
from nbclient import NotebookClient
from support import ROOT

from plytune.packages import PACKAGES

pytestmark = pytest.mark.slow

# The environment may also have the checkout on its path, which would hide a gap in the wheel.
FOLLOW_PAGES = """
import runpy, sys
from pathlib import Path
checkout = Path(sys.argv.pop(1))
sys.path[:] = [entry for entry in sys.path if Path(entry) != checkout]
import support
support.never_wait_for_the_disk()
runpy.run_module("manual", run_name="__main__")
print(sys.modules["plytune"].__file__)
"""


def contents(root):
    """The packages' files, without the caches and hidden files that tools leave among them."""
    found = (path for name in (*PACKAGES, "plytune") for path in (root / name).rglob("*"))
    names = (path.relative_to(root) for path in found if path.is_file() and path.suffix != ".pyc")
    return {name: (root / name).read_bytes() for name in names if "/." not in name.as_posix()}


def install_by_way_of_an_sdist(scratch, folder):
    with patch("gzip.GzipFile", partial(gzip.GzipFile, compresslevel=0)):  # it would take seconds
        [sdist] = SdistBuilder(str(ROOT)).build(directory=str(scratch))
    with tarfile.open(sdist) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(scratch / "source")
    [source] = (scratch / "source").iterdir()
    [wheel] = WheelBuilder(str(source)).build(directory=str(scratch), versions=["standard"])
    options = ["--quiet", "--no-deps", "--no-index", "--no-compile", "--target", folder]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, wheel], check=True)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("wheel")
    install_by_way_of_an_sdist(scratch, scratch / "Mes programmes é")
    return scratch / "Mes programmes é"


@pytest.fixture
def work(tmp_path, installed, monkeypatch):
    """An empty folder, in which new processes find the installed package first."""
    (folder := tmp_path / "Travaux d'été").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PYTHONPATH", f"{installed}{os.pathsep}{ROOT / 'tests' / 'helpers'}")
    monkeypatch.delenv("PLYTUNE_WORKSPACE", raising=False)
    return folder


def run(*words, encoding="utf-8"):
    options = {"env": {**os.environ, "PYTHONIOENCODING": encoding}, "encoding": encoding}
    finished = subprocess.run([sys.executable, *words], capture_output=True, **options)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout.splitlines()


def test_the_manual_s_first_pages_run_from_a_wheel_and_leave_it_untouched(installed, work):
    # A pipe on Windows has this encoding, which lacks the folder's first letter.
    run(installed / "bin" / "plytune", "kit", "checkers", "Łukasz", encoding="cp1252")
    assert Path(run("-c", FOLLOW_PAGES, ROOT, *FROM_THE_WHEEL)[-1]).is_relative_to(installed)
    for made in (
        "Łukasz/main.py",
        "othelloPlayers.py",
        "hand-in/minimax.py",
        "project/report.html",
    ):
        assert (work / made).is_file()
    # File modes do not bind root, so the test shows that nothing was written.
    assert contents(installed) == contents(ROOT)


@pytest.mark.thorough
def test_a_type_checker_sees_the_public_signatures(installed, work):
    (work / "mine.py").write_text(
        "import plytune\n"
        "elo: float = plytune.tune('othello', depth=2, seed=1).validation.elo\n"
        "plytune.tune('othello', depth='deep')\n"
        "plytune.match('othello', 'a', 'b', gmaes=4)\n"
        "plytune.tuen\n"
    )
    command = [sys.executable, "-m", "mypy", "mine.py", f"--cache-dir={ROOT / '.mypy_cache/wheel'}"]
    checked = subprocess.run(command, capture_output=True, text=True)
    errors = re.findall(r"mine.py:(\d): error: .*\[(.*)\]", checked.stdout)
    assert errors == [("3", "arg-type"), ("4", "call-arg"), ("5", "attr-defined")]


@pytest.mark.thorough
def test_the_example_notebook_runs(installed, work):
    notebook = nbformat.read(ROOT / "examples" / "compare_features.ipynb", as_version=4)
    [settings] = [cell for cell in notebook.cells if "GAMES, DEPTH =" in cell.source]
    settings.source += (
        "\nGAMES, DEPTH = 100, 1\n"
        "import support; (small := support.small_fixed_budgets()).__enter__(); plytune.__file__"
    )
    NotebookClient(notebook).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", ())]
    assert any(str(installed) in each.get("text/plain", "") for each in shown)
    pages = [each["text/html"] for each in shown if "<table" in each.get("text/html", "")]
    assert ["<img" in page for page in pages] == [True, True]
    assert "core,home_rows" in pages[0]
    assert any("application/vnd.plotly.v1+json" in each for each in shown)
    assert "home_rows" not in (work / "minimax.py").read_text()
