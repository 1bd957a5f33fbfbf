"""Refereed games, course files in matches, and stopping without leaving a process."""

import signal
import subprocess
import sys
import threading

import pytest
from kit_support import write_files
from player_habits import HABITS, STUBBORN_LOOP, konane_file
from support import COMMAND, is_running, wait_until

import plytune
from classroom.kit import kit_files
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from evolve.play.referee.arena import RefereedArena
from evolve.play.referee.game import Adapter, Answer, referee_game
from evolve.play.selfplay import NODES
from evolve.players import external
from evolve.players.resolver import split_limit
from games import load_game
from search.kernels.structs import FIRST
from search.player import Limit, Player

pytestmark = pytest.mark.usefixtures("workspace")


def test_the_referee_plays_the_games_that_the_compiled_arena_does(engine):
    first = Player("first", policy=FIRST)
    openings = RandomOpenings(engine, Pool.EVIDENCE, 0).between(0, 12)
    pairings = [Pairing(first, first, openings, recorded_plies=400)]
    (compiled,) = Arena(engine).play(pairings)
    (refereed,) = RefereedArena(engine, None, external.Conditions()).play(pairings)
    assert (refereed.transcripts == compiled.transcripts).all()
    assert (refereed.outcomes[:, :, :NODES] == compiled.outcomes[:, :, :NODES]).all()


def test_a_third_repetition_is_a_draw():
    game = load_game("checkers-classroom")

    class Shuffler(Adapter):
        def choose(self, positions, moves):
            name = ("1-5", "32-28", "5-1", "28-32")[len(moves) % 4]
            return Answer(game.parse_move(positions[-1], name))

    start = game.parse_position("B:WK32:BK1")
    outcome = referee_game(game, [Shuffler()] * 2, start, 0, 0.0, threading.Event())
    assert (len(outcome.moves), outcome.half_points) == (8, 1)


def test_a_file_scores_as_the_built_in_that_it_imitates(tmp_path):
    entry = HABITS["plain"].write(tmp_path)
    hosted, built_in = (
        plytune.match("konane", each, "first", size=6, games=6) for each in (entry, "first")
    )
    assert (hosted.pentanomial, hosted.notes) == (built_in.pentanomial, [])


def test_a_checkers_file_plays_the_courses_rules(tmp_path):
    entry = write_files(tmp_path, kit_files("checkers")) / "minimax" / "algorithm.py"
    result = plytune.match("checkers", f"{entry}@1", "random", games=2)
    assert result.games == 2
    assert len(result.notes) == 1 and "checkers-classroom" in result.notes[0]


def test_a_run_keeps_its_rules_beside_a_folder_of_its_name(tmp_path, small_budgets):
    plytune.tune("checkers", name="mine", games=2, confirm_games=2, depth=1, jobs=1)
    write_files(tmp_path / "mine", kit_files("checkers"))
    result = plytune.match("checkers", "mine", "baseline", depth=1, games=2, jobs=1)
    assert not any("classroom" in note for note in result.notes)


def test_faults_are_counted_in_the_notes(tmp_path):
    result = plytune.match("konane", HABITS["gives_up"].write(tmp_path), "first", games=4)
    assert result.losses == 4
    assert "forfeits on White's opening removal: no move" in result.notes[1]
    assert "forfeited 4 of its games: no move" in result.notes[2]


def test_a_file_that_hangs_stops_a_match_with_no_clock(tmp_path, monkeypatch):
    monkeypatch.setattr(external, "PATIENCE", 0.05)
    result = plytune.match("konane", HABITS["loops_for_ever"].write(tmp_path), "first", jobs=1)
    assert (result.games, result.losses) == (2, 2)
    assert len(result.notes) == 2 and "hung" in result.notes[1]


def test_a_file_that_cannot_load_or_is_out_of_place_is_bad_input(tmp_path):
    entry = HABITS["syntax_error"].write(tmp_path)
    with pytest.raises(plytune.InputError, match=r"\.py:13: syntax error"):
        plytune.match("konane", entry, "first")
    with pytest.raises(plytune.InputError, match="has no weights"):
        plytune.tune("konane", start=entry)


def test_a_player_may_have_its_own_time():
    assert split_limit("a@b@0.5s") == ("a@b", Limit(seconds=0.5))
    shallow, timed = (
        plytune.match("konane", player, "first", size=5, depth=1, games=2)
        for player in ("baseline", "baseline@0.2s")
    )
    assert timed.nodes > shallow.nodes


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="it looks at /proc")
@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL"])
def test_no_player_outlives_the_command(how, tmp_path):
    sign = f"import os; open({str(tmp_path)!r} + f'/{{os.getpid()}}.pid', 'w')\n"
    write_files(tmp_path, {"loop.py": konane_file(sign + STUBBORN_LOOP)})
    words = ["match", "konane", "loop.py", "first", "--time", "1000", "--epsilon", "0.001"]
    with subprocess.Popen([*COMMAND, *words]) as command:
        try:
            wait_until(lambda: any(tmp_path.glob("*.pid")))
            command.send_signal(getattr(signal, how))
            command.wait(120)
        finally:
            command.kill()
    wait_until(lambda: not any(is_running(file.stem) for file in tmp_path.glob("*.pid")))
