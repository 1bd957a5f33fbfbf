"""Outside engines: honest ones play, and the others get a verdict."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, ROOT, is_running, wait_until

import plytune
from games import load_game
from games.records import read_games

RHINO = Path("/usr/games/gtp-rhino")

pytestmark = pytest.mark.usefixtures("workspace")


def stand_in(vice):
    script = ROOT / "tests" / "helpers" / "gtp_stand_in.py"
    return "gtp:" + shlex.join([sys.executable, "-B", str(script), vice])


def engines_running():
    return [file for file in Path().glob("*.pid") if is_running(file.stem)]


def test_an_engine_plays_the_games_of_the_built_in_that_it_imitates():
    played = []
    for player in (stand_in("none"), "first"):
        result = plytune.match("othello", player, "first", games=8, save="g.txt", force=True)
        assert not result.notes
        played.append(Path("g.txt").read_text())
    assert played[0] == played[1]
    games = read_games(load_game("othello"), Path("g.txt")).games
    assert any(len(game.moves) > 60 for game in games)  # so there were passes


@pytest.mark.parametrize("vice", ["go-or-othello", "go-or-reversi"])
def test_an_engine_that_knows_several_games_is_told_which(vice):
    assert plytune.match("othello", stand_in(vice), "first", games=2).identical


def test_an_engine_is_told_of_the_random_moves_made_for_it():
    assert not plytune.match("othello", stand_in("none"), "first", games=4, epsilon=0.3).notes


@pytest.mark.parametrize(
    ("vice", "says"), [("dies", "died"), ("cheats", "illegal move"), ("resigns", "it resigned")]
)
def test_a_faulty_engine_forfeits(vice, says):
    result = plytune.match("othello", stand_in(vice), "first", games=2)
    assert result.losses == 2 and f"forfeited 2 of its games: {says}" in result.notes[0]


def test_an_engine_that_hangs_stops_the_match():
    result = plytune.match("othello", stand_in("hangs") + "@0.1s", "first", jobs=1)
    assert (result.games, result.losses) == (2, 2) and "hung" in result.notes[-1]
    wait_until(lambda: not engines_running())


def test_a_late_engine_plays_on_in_a_tournament():
    result = plytune.tournament("othello", [stand_in("stalls"), "first"], time=0.5)
    engine = result.standings.set_index("name").loc[stand_in("stalls")]
    assert engine.timeouts >= 1 and engine.forfeits == 0


@pytest.mark.parametrize(
    ("game", "player", "says"),
    [
        ("othello", "gtp:", "write gtp:COMMAND"),
        ("othello", "gtp:no-such-engine -l 3", "no program no-such-engine"),
        ("othello", stand_in("refuses"), "does not start"),
        ("othello", stand_in("go"), "neither Othello nor Reversi"),
        ("othello", stand_in("none") + "@3", "its own options"),
        ("konane", stand_in("none"), "play othello"),
    ],
    ids=["empty", "missing", "refuses", "go", "depth", "konane"],
)
def test_bad_input(game, player, says):
    with pytest.raises(plytune.InputError, match=says):
        plytune.match(game, player, "first")


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="it looks at /proc")
def test_no_engine_outlives_a_killed_command():
    with subprocess.Popen([*COMMAND, "match", "othello", stand_in("hangs"), "first"]) as command:
        try:
            wait_until(Path("hanging").exists)
            assert engines_running()
        finally:
            command.kill()
    wait_until(lambda: not engines_running())


@pytest.mark.skipif(not RHINO.exists(), reason="gtp-rhino is not installed")
def test_gtp_rhino_beats_a_random_mover():
    result = plytune.match("othello", f"gtp:{RHINO} -b 0 -m 4 -w 4 -e 4", "random", games=8)
    assert result.wins >= 7 and not result.notes
