"""The product as it is installed, away from the checkout."""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from manual import FROM_THE_WHEEL
from support import ROOT

from plytune.packages import PACKAGES

# The environment may also have the checkout on its path, which would hide a gap in the wheel.
FOLLOW_PAGES = """
import runpy, sys
from pathlib import Path
checkout = Path(sys.argv.pop(1))
sys.path[:] = [entry for entry in sys.path if Path(entry) != checkout]
runpy.run_module("manual", run_name="__main__")
print(sys.modules["plytune"].__file__)
"""


def contents(root):
    """The packages' files, without the caches and hidden files that tools leave among them."""
    found = (path for name in (*PACKAGES, "plytune") for path in (root / name).rglob("*"))
    names = (path.relative_to(root) for path in found if path.is_file() and path.suffix != ".pyc")
    return {name: (root / name).read_bytes() for name in names if "/." not in name.as_posix()}


def install_by_way_of_an_sdist(scratch, folder):
    [sdist] = SdistBuilder(str(ROOT)).build(directory=str(scratch))
    with tarfile.open(sdist) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(scratch / "source")
    [source] = (scratch / "source").iterdir()
    [wheel] = WheelBuilder(str(source)).build(directory=str(scratch), versions=["standard"])
    options = ["--quiet", "--no-deps", "--no-index", "--no-compile", "--target", folder]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, wheel], check=True)


def test_the_manual_s_first_pages_run_from_a_wheel_and_leave_it_untouched(tmp_path):
    installed, work = tmp_path / "Mes programmes é", tmp_path / "Travaux d'été"
    install_by_way_of_an_sdist(tmp_path, installed)
    work.mkdir()
    environment = {
        **os.environ,
        "PYTHONPATH": f"{installed}{os.pathsep}{ROOT / 'tests' / 'helpers'}",
    }
    environment.pop("PLYTUNE_WORKSPACE", None)

    def run(*words, encoding="utf-8"):
        options = {"env": {**environment, "PYTHONIOENCODING": encoding}, "encoding": encoding}
        finished = subprocess.run(
            [sys.executable, *words], cwd=work, capture_output=True, **options
        )
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout.splitlines()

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
