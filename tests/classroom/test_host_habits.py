"""Each habit of real player files gets its verdict."""

import pickle

import pytest
from kit_support import write_files
from player_habits import DEPTH, EXCLUDED, FAULTY, HABITS, MEMORY_MB, PLAYING

from classroom import HostedPlayer
from evolve.players.host.hosted_player import split_player_spec
from evolve.players.host.outcomes import Fault, LoadError
from evolve.players.worker.limits import unenforced_limits

STARTS = {
    "konane": ["BWBWBWBW", "WBWBWBWB"] * 4,
    "othello": ["." * 8] * 3 + ["...WB...", "...BW..."] + ["." * 8] * 3,
}


def each(habits):
    return pytest.mark.parametrize("habit", habits, ids=lambda habit: habit.name)


def host(habit, folder, seconds=30):
    path = habit.write(folder)
    return HostedPlayer(habit.course, path, depth=DEPTH, seconds=seconds, memory_mb=MEMORY_MB)


@each(PLAYING)
def test_it_plays_and_leaves_its_folder_alone(habit, tmp_path):
    hosted, rows = host(habit, tmp_path), STARTS[habit.course]
    files = set(tmp_path.rglob("*"))
    with hosted as player:
        assert "Game 0" not in player.output
        assert habit.says in " ".join(player.notes) if habit.says else not player.notes
        for side in (0, 1, 0):
            player.new_game(side, seed=1)
            reply = player.choose(rows, side)
            assert (reply.fault, reply.reason) == (None, "")
            assert reply.rows != rows
            rows = reply.rows
    assert set(tmp_path.rglob("*")) == files


@each(FAULTY)
def test_its_fault_is_named_every_time(habit, tmp_path):
    if habit.verdict is Fault.OUT_OF_MEMORY and unenforced_limits():
        pytest.skip("this system has no memory cap")
    with host(habit, tmp_path, seconds=0.1 if habit.verdict is Fault.LATE else 30) as player:
        for seed in range(2):
            player.new_game(0, seed)
            reply = player.choose(STARTS[habit.course], 0)
            assert (reply.rows, reply.fault) == (None, habit.verdict)
            assert habit.says in reply.reason


@each(EXCLUDED)
def test_it_is_excluded_with_file_line_and_cause(habit, tmp_path):
    hosted = host(habit, tmp_path)
    with pytest.raises(LoadError) as raised, hosted:
        pass
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.problem, error.path, error.line) == (habit.verdict, str(hosted.path), habit.line)
    assert habit.says in error.reason


def test_plytunes_packages_stay_hidden_wherever_they_are_installed(tmp_path, monkeypatch):
    installed = {"search/__init__.py": "", "games/__init__.py": ""}
    monkeypatch.setenv("PYTHONPATH", str(write_files(tmp_path / "site", installed)))
    with host(HABITS["own_search_module"], tmp_path) as player:
        assert player.choose(STARTS["konane"], 0).fault is None
    with pytest.raises(LoadError, match="named 'search'"), host(HABITS["missing_import"], tmp_path):
        pass


def test_one_of_several_players_is_chosen_by_name(tmp_path):
    path, name = split_player_spec(f"{HABITS['several_players'].write(tmp_path)}:Timid")
    with HostedPlayer("konane", path, name) as player:
        assert (player.name, player.players) == ("Timid", ("Bold", "Timid"))
        assert player.choose(STARTS["konane"], 0).rows[3] == "WBW.WBWB"
    with (
        pytest.raises(LoadError, match="no player called Shy"),
        HostedPlayer("konane", path, "Shy"),
    ):
        pass
