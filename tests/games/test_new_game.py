"""A game added by the steps of docs/adding-a-game.md, and by nothing else."""

import io

import connect_four
import pytest
from conformance import check_game

import features
import games
import plytune
from search.engine import Engine

NAME = connect_four.ConnectFour.name


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(games.GAMES, NAME, connect_four.ConnectFour)
    monkeypatch.setitem(features.LIBRARIES, NAME, connect_four.library)


def test_a_fourth_game_conforms_tunes_and_plays(workspace, monkeypatch):
    check_game(Engine(games.load_game(NAME)))
    tuned = plytune.tune(NAME, depth=2, games=2000, confirm_games=400)
    assert tuned.validation.verdict == "stronger"
    assert plytune.match(NAME, tuned.name, "random", depth=2, games=100).verdict == "stronger"
    assert plytune.tournament(NAME, [tuned.name, "first"], depth=4).winners == [tuned.name]

    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join("1212121")))
    assert plytune.play(NAME, side="both", text=True, output=io.StringIO()).result == "1-0"


@pytest.mark.parametrize(
    "job",
    [
        lambda: plytune.kit(NAME, "out"),
        lambda: plytune.export(NAME, "baseline", out="out"),
        lambda: plytune.pipeline(NAME, out="out"),
        lambda: plytune.match(NAME, "entry.py", "baseline"),
    ],
    ids=["kit", "export", "pipeline", "match"],
)
def test_what_needs_a_course_says_so(job, workspace):
    with pytest.raises(plytune.InputError, match="No course plays connect-four"):
        job()
