"""The memory cap where only the host's watch enforces it, as on macOS and Windows."""

from player_habits import konane_file

from classroom import HostedPlayer
from evolve.players.host import process
from evolve.players.host.outcomes import Fault

START = ["..BW", "WBWB", "BWBW", "WBWB"]


def test_a_player_over_the_cap_is_ended(tmp_path, monkeypatch):
    no_system_cap = (
        "import evolve.players.worker.limits as limits, types;"
        " limits.sys = types.SimpleNamespace(platform='darwin'); "
    )
    monkeypatch.setattr(process, "_RUN_PLAYER", no_system_cap + process._RUN_PLAYER)
    path = tmp_path / "hoarder.py"
    path.write_text(konane_file("hoard = b'x' * 2**27; __import__('time').sleep(20)"))
    with HostedPlayer("konane", path, size=4, depth=1, memory_mb=64) as player:
        player.new_game(0)
        answer = player.choose(START, 0)
    assert answer.fault is Fault.OUT_OF_MEMORY
    assert "more memory than the cap" in answer.reason
