"""An outside engine's figures are its own: what it loads, its memory and its environment."""

import sys
from pathlib import Path

import pytest
from support import ROOT

import plytune
from plytune_base.platforms import join_command

pytestmark = pytest.mark.usefixtures("workspace")

STAND_IN = ROOT / "tests" / "helpers" / "gtp_stand_in.py"
PLAY = f"import runpy, sys; sys.argv[1:] = [vice]; runpy.run_path({str(STAND_IN)!r})\n"


def engine(source, prefix="gtp"):
    Path("engine.py").write_text(source)
    return f"{prefix}:" + join_command([sys.executable, "-B", "engine.py"])


@pytest.mark.parametrize(
    ("loads", "file", "text"),
    [
        ("vice = open('data/book').read()", "data/book", "{}"),
        ("from helper import vice", "helper.py", "vice = '{}'"),
    ],
)
def test_an_engine_never_gets_stored_games(loads, file, text):
    Path("data").mkdir()
    players, results = [engine(f"{loads}\n{PLAY}"), "first"], []
    for vice in ("none", "dies"):
        Path(file).write_text(text.format(vice))
        results.append(plytune.tournament("othello", players, time=60, name="cup"))
    assert [each.standings["forfeits"].sum() for each in results] == [0, 2]
    assert any("played its games again" in note for note in results[1].notes)


def test_an_engine_that_outgrows_its_memory_forfeits():
    leak = (
        "import sys\n"
        "for line in sys.stdin:\n"
        "    if line.startswith('go'):\n"
        "        table = b'x' * 150 * 2**20\n"
        "        print('bestmove a1', flush=True)\n"
        "    elif line.startswith(('game', 'newgame')):\n"
        "        print('ready', flush=True)\n"
    )
    result = plytune.match("othello", engine(leak, "engine"), "first", games=2, memory=100)
    assert "forfeited 2 of its games: out of memory" in result.notes[0]


def test_a_large_table_needs_room_in_a_tournament_but_not_in_a_match():
    large = engine(f"table, vice = b'x' * 150 * 2**20, 'none'\n{PLAY}")
    result = plytune.tournament("othello", [large, "first", "random"], time=60, memory=100)
    assert "more than its 100 MB" in result.excluded["reason"][0]
    assert plytune.match("othello", large, "first", games=2, jobs=1).identical


def test_an_engine_has_the_users_environment(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "7")
    monkeypatch.setenv("BOOK", "mine")
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    names = ["OMP_NUM_THREADS", "BOOK", "OPENBLAS_NUM_THREADS"]
    tell = f"import os; vice = 'none'; print(*map(os.getenv, {names}), file=open('seen', 'w'))\n"
    plytune.match("othello", engine(tell + PLAY), "first", games=2, jobs=1)
    assert Path("seen").read_text().split() == ["7", "mine", "None"]
