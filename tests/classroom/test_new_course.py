"""A fourth course is one folder and one line, and a player's process loads no other part of us."""

import os
from pathlib import Path
from unittest.mock import patch

import pytest
from kit_support import write_files
from player_habits import konane_file

import plytune
from classroom import HostedPlayer
from classroom.courses import COURSES, add_course
from evolve.players.host.scaffold import SCAFFOLDS
from features import LIBRARIES
from games import GAMES
from games.konane import Konane
from reports.export.forms import FORMS

FOLDER = Path(__file__).parents[1] / "data/courses"


class Pebbles(Konane):
    """Under another name, the rules need no compiling."""

    name = "pebbles"


@pytest.fixture
def pebbles(workspace, monkeypatch):
    monkeypatch.setitem(GAMES, "pebbles", Pebbles)
    monkeypatch.setitem(LIBRARIES, "pebbles", LIBRARIES["konane"])
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setenv("PYTHONPATH", str(FOLDER), prepend=os.pathsep)
    with patch.dict(COURSES), patch.dict(SCAFFOLDS), patch.dict(FORMS):
        add_course("pebbles")
        yield


def test_its_kit_plays_a_match_and_its_export_is_graded(pebbles):
    plytune.kit("pebbles", "class/ann")
    plytune.kit("pebbles", "class/bob", starter=True)
    plytune.export("pebbles", "baseline", out="class/cat/chooser.py", size=4)
    assert "def evaluate(" in Path("class/cat/chooser.py").read_text()

    played = plytune.match("pebbles", "class/ann/chooser.py", "random", size=4, games=2, jobs=1)
    assert (played.games, played.forfeits) == (2, 0)

    rows = plytune.grade("pebbles", "class", size=4, unranked=True, jobs=1).rows
    assert dict(zip(rows["name"], rows["checks"], strict=True)) == {
        "ann": {"loads": "pass", "legal_moves": "pass"},
        "bob": {"loads": "pass", "legal_moves": "fail"},
        "cat": {"loads": "pass", "legal_moves": "pass"},
    }


def test_a_player_s_process_imports_no_heavy_library(tmp_path):
    top = "import sys\nprint('heavy:', {'numpy', 'pandas', 'numba'} & set(sys.modules))\n"
    (tmp_path / "me.py").write_text(top + konane_file())
    with HostedPlayer("konane", tmp_path / "me.py", depth=1) as player:
        assert "heavy: set()" in player.output


def test_a_folder_may_have_the_name_of_another_course_s_package(tmp_path):
    write_files(tmp_path, {"minimax/me.py": konane_file()})
    with HostedPlayer("konane", tmp_path / "minimax/me.py", depth=1) as player:
        assert "fault" not in player.probe(0, "forget")
