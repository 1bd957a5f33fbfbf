"""A program is everything that it loads, and it runs in a copy that sees nothing else."""

import hashlib
import os

import pytest
from kit_support import write_files
from player_habits import konane_file

from classroom import HostedPlayer
from classroom.kit import kit_files
from evolve.players.host.outcomes import LoadError
from evolve.players.host.program_files import ProgramFiles

NEIGHBOURS = {
    "classmate.py": konane_file(),
    "notes.pdf": "",
    "marks/.plytune-files.json": "{}",
    "marks/index.html": "",
    "plytune-runs/mlflow.db": "",
    "env/pyvenv.cfg": "",
}
# The top of a player, and the files without which it does not load.
PROGRAMS = {
    "package": ("from util import A",
                {"util/__init__.py": "from .deep import A", "util/deep.py": "A=1"}),
    "brackets": ("from parts import (  # all\n a,\n b as classmate)",
                 {"parts/a.py": "", "parts/b.py": ""}),
    "one line": ("import os; import helper", {"helper.py": ""}),
    "by name": ("import importlib\nimportlib.import_module('helper')", {"helper.py": ""}),
    "own path": ("import sys\nsys.path.append('lib')\nimport helper", {"lib/helper.py": ""}),
    "data": ("open('w.json'); ('marks', 'plytune-runs', 'env')", {"w.json": "1"}),
    "helper's data": ("import helper", {"helper.py": "open('data/w.txt')", "data/w.txt": "1"}),
    "template": ("open(f'book{2 + 2}.txt')", {"book4.txt": "1"}),
    "parts": ("open('book' + str(4))", {"book4": "1"}),
    "two words": ("open('.'.join(['w', 'json']))", {"w.json": "1"}),
    "our output": ("import os\nopen(os.path.join('marks', 'w.json'))", {"marks/w.json": "1"}),
    "listed": ("open(open('index.txt').read())", {"index.txt": "w.bin", "w.bin": "1"}),
    "folder": ("import os\nos.listdir('tables')[0]", {"tables/a": "1"}),
    "above": ("import os\nopen(os.path.join('..', 'w.json'))", {"../w.json": "1"}),
}  # fmt: skip


def load(file, course="konane"):
    with HostedPlayer(course, file, size=8, depth=1) as player:
        return player.output


@pytest.mark.parametrize(("top", "own"), PROGRAMS.values(), ids=PROGRAMS)
def test_a_program_is_its_own_files_and_no_others(top, own, tmp_path):
    folder = tmp_path / "shared"
    write_files(folder, {"me.py": f"{top}\n{konane_file()}"} | own | NEIGHBOURS)
    program = ProgramFiles.of(folder / "me.py")
    assert set(program.files) == {(folder / name).resolve() for name in ("me.py", *own)}

    copy = program.copy_to(tmp_path / "kept")
    seen = [program.fingerprint()]
    for name in own:
        (folder / name).write_text((folder / name).read_text() + "\n")
        seen.append(ProgramFiles.of(folder / "me.py").fingerprint())
    assert len(set(seen)) == len(seen)
    assert ProgramFiles.of(copy).fingerprint() == seen[0]
    load(copy)


def test_the_board_that_a_checkers_search_never_imports_is_a_part_of_it(tmp_path):
    write_files(tmp_path, kit_files("checkers"))
    search = tmp_path / "minimax/algorithm.py"
    search.write_text("def minimax(position, depth, max_player, game): ...")
    assert tmp_path / "checkers/board.py" in ProgramFiles.of(search).files


def test_a_plain_program_keeps_the_fingerprint_that_stored_runs_hold(tmp_path):
    files = {"me.py": "import helper\nopen('w.txt')", "helper.py": "A = 1", "w.txt": "2"}
    write_files(tmp_path, files)
    stored = hashlib.sha256("{}\0{}{}".format(*files.values()).encode()).hexdigest()
    assert ProgramFiles.of(tmp_path / "me.py").fingerprint() == stored


def test_a_program_sees_neither_the_user_s_variables_nor_their_home(tmp_path, monkeypatch):
    monkeypatch.setenv("DEMO_TOKEN", "secret-one")
    monkeypatch.setenv("HOME", str(tmp_path / "secret-two"))
    top = "import os, numpy\nprint(dict(os.environ), os.path.expanduser('~'))\n"
    write_files(tmp_path, {"me.py": top + konane_file()})
    printed = load(tmp_path / "me.py")
    assert "PYTHONHASHSEED" in printed and "secret-" not in printed


@pytest.mark.parametrize("place", ["'w.txt'", "os.path.join(os.path.dirname(__file__), 'w.txt')"])
def test_a_program_writes_only_to_its_own_copy(place, tmp_path):
    files = {
        "writer.py": f"import os\nopen({place}, 'w').write('spoilt')\n{konane_file()}",
        "reader.py": f"print(open('w.txt').read())\n{konane_file()}",
        "w.txt": "whole",
    }
    write_files(tmp_path / "class", files)
    load(tmp_path / "class/writer.py")
    assert load(tmp_path / "class/reader.py").strip() == "whole"
    assert {path.name: path.read_text() for path in (tmp_path / "class").iterdir()} == files


def test_an_error_names_the_original_file(tmp_path):
    fails = "\nopen(__file__ + '.missing')"
    write_files(tmp_path, {"me.py": "import util\n" + konane_file(), "util/__init__.py": fails})
    with pytest.raises(LoadError) as caught:
        load(tmp_path / "me.py")
    culprit = os.fspath(tmp_path.resolve() / "util/__init__.py")
    assert (caught.value.path, caught.value.line) == (culprit, 2)
    assert repr(culprit + ".missing") in caught.value.reason
