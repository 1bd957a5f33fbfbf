"""The clock, the process and the conditions that a hosted player runs under."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from player_habits import STUBBORN_LOOP, konane_file

import classroom
from classroom import HostedPlayer
from evolve.players.host.outcomes import Fault, LoadError, LoadProblem
from evolve.players.worker.limits import unenforced_limits

START = ["BWBW", "WBWB"] * 2
ENDLESS_C_CALL = "import itertools; sum(itertools.repeat(0))"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture
def host(tmp_path):
    def hosted(source, **options):
        (tmp_path / "player.py").write_text(source)
        return HostedPlayer("konane", tmp_path / "player.py", size=4, **options)

    return hosted


@pytest.mark.parametrize("stall", [STUBBORN_LOOP, ENDLESS_C_CALL, "time.sleep(0.6)"])
def test_after_a_late_move_the_player_is_ready_for_the_next(host, stall):
    thinking = "if board[0][0] == '.':\n    " + stall.replace("\n", "\n    ")
    with host(konane_file(thinking), seconds=0.5) as player:
        player.new_game(1)
        assert player.choose([".WBW", *START[1:]], 1).fault is Fault.LATE
        assert player.choose([*START[:3], "WBW."], 1).rows == [*START[:3], "WB.."]


def test_loading_is_off_the_clock_but_not_endless(host):
    slow = konane_file() + "time.sleep(0.8)\n"
    with host(slow, seconds=0.4) as player:
        assert player.choose(START, 0).fault is None
    with pytest.raises(LoadError) as raised, host(slow, load_seconds=0.3):
        pass
    assert raised.value.problem is LoadProblem.TOO_SLOW


@pytest.mark.parametrize(
    ("thinking", "fault", "reason"),
    [
        ("import os; os._exit(3)", Fault.EXITED, "status 3"),
        pytest.param("signal.raise_signal(9)", Fault.CRASHED, "Killed", marks=linux_only),
        ("input()", Fault.CRASHED, "keyboard"),
        ("self.getMove(board)", Fault.CRASHED, "RecursionError"),
        ("raise TimedOutException()", Fault.LATE, "TimedOutException"),
        ("Konane.generateMoves = lambda *_: [[0, 2, 0, 2]]; return [0, 2, 0, 2]",
         Fault.ILLEGAL_MOVE, "not a legal move"),
    ],
)  # fmt: skip
def test_rarer_faults(host, thinking, fault, reason):
    with host(konane_file(thinking)) as player:
        for _ in range(2):
            reply = player.choose(START, 0)
            assert reply.fault is fault
            assert reason in reply.reason


@linux_only
def test_small_objects_hit_the_memory_cap_too(host):
    source = konane_file("while True: HOARD.append([len(HOARD)])") + "HOARD = []\n"
    with host(source, memory_mb=64, seconds=None) as player:
        assert player.choose(START, 0).fault is Fault.OUT_OF_MEMORY


def test_a_failure_to_get_ready_is_reported_by_the_move(host):
    source = konane_file().replace(
        "self.side, self.name = side,", "self.side, _ = {'B': 'B'}[side],"
    )
    with host(source) as player:
        player.new_game(1)
        assert "getting ready, KeyError" in player.choose([".WBW", *START[1:]], 1).reason
        assert player.choose(START, 0).fault is None


def test_output_is_captured_and_bounded(host, capfd):
    with host(konane_file("print('x' * 500000); print('é', end='')")) as player:
        assert player.choose(START, 0).fault is None
    assert player.output.endswith("x\né")
    assert len(player.output) <= 64 * 1024
    assert capfd.readouterr() == ("", "")


def test_data_files_are_at_hand_but_cannot_be_spoilt(host, tmp_path):
    (tmp_path / "weights.txt").write_text("7")
    with host(konane_file("print(open('weights.txt').read()); open('weights.txt', 'w')")) as player:
        player.choose(START, 0)
    assert (player.output, (tmp_path / "weights.txt").read_text()) == ("7\n", "7")


def test_random_is_seeded_for_each_game(host):
    with host(konane_file("print(random.random())")) as player:
        for seed in (1, 2, 1):
            player.new_game(0, seed)
            player.choose(START, 0)
    first, second, third = player.output.split()
    assert first == third != second


@pytest.mark.parametrize(
    ("default", "depth", "expected"),
    [("", 2, "2"), ("=None", 2, "2"), ("", None, "4"), ("=None", None, "None")],
)
def test_depth_and_time_reach_the_player(host, default, depth, expected):
    source = konane_file("print(self.limit, self.timeLimit)") + "MinimaxPlayer.timeLimit = 5\n"
    with host(source.replace("depthLimit)", f"depthLimit{default})"), depth=depth, seconds=9) as p:
        p.choose(START, 0)
    assert p.output == f"{expected} 9\n"


def test_an_instance_outlives_the_thread_that_loaded_it_and_may_be_shared(host):
    player = host(konane_file())
    with ThreadPoolExecutor(1) as loader:
        loader.submit(player.__enter__).result()
    with player, ThreadPoolExecutor(4) as pool:
        questions = [(START, 0), ([".WBW", *START[1:]], 1)] * 10
        replies = pool.map(lambda question: player.choose(*question), questions)
        assert [reply.rows[0] for reply in replies] == [".WBW", "..BW"] * 10


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@linux_only
@pytest.mark.parametrize("host_is_killed", [False, True])
def test_nothing_is_left_behind(tmp_path, host_is_killed):
    record = tmp_path / "record"
    thinking = f"""import os, pathlib, subprocess
child = subprocess.Popen(["sleep", "100"])
facts = os.getcwd(), os.getppid(), os.getpid(), child.pid
pathlib.Path({str(record)!r}).write_text("|".join(map(str, facts)))
{ENDLESS_C_CALL if host_is_killed else ""}"""
    (tmp_path / "player.py").write_text(konane_file(thinking))
    script = f"""from classroom import HostedPlayer
with HostedPlayer("konane", {str(tmp_path / "player.py")!r}, size=4, seconds=60) as player:
    player.choose({START}, 0)"""
    root = Path(classroom.__file__).parents[1]
    with subprocess.Popen([sys.executable, "-c", script], cwd=root) as parent:
        assert soon(lambda: record.exists() and record.read_text())
        if host_is_killed:
            parent.kill()
    scratch, *pids = record.read_text().split("|")
    assert soon(lambda: not any(map(is_running, pids)))
    assert not Path(scratch).exists()


@pytest.mark.parametrize(("platform", "gaps"), [("linux", 0), ("darwin", 0), ("win32", 1)])
def test_limits_that_cannot_be_enforced_are_named(monkeypatch, platform, gaps):
    monkeypatch.setattr(sys, "platform", platform)
    assert len(unenforced_limits()) == gaps


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 9}, "no size 9"),
        ({"depth": 0}, "depth must be"),
        ({"seconds": float("nan")}, "seconds must be"),
        ({"heuristic_only": True}, "only Othello"),
        ({}, os.strerror(2)),
    ],
)
def test_bad_arguments_are_named(tmp_path, options, cause):
    with (
        pytest.raises(ValueError, match=cause),
        HostedPlayer("konane", tmp_path / "a.py", **options),
    ):
        pass


def test_bad_calls_are_named(host):
    with host(konane_file()) as player:
        with pytest.raises(ValueError, match="4 rows of 4"):
            player.choose(["BXBW", *START[1:]], 0)
        with pytest.raises(ValueError, match="side is 0"):
            player.choose(START, "B")
        with pytest.raises(ValueError, match="the game is over"):
            player.choose(["B...", "....", "....", "W..."], 0)
    with pytest.raises(RuntimeError, match="with"):
        player.choose(START, 0)
