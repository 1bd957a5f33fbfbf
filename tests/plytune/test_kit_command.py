"""`kit`: what it writes, and what it leaves alone."""

import json

import pytest
from kit_support import run_python
from support import invoke

import plytune
from features.weights import Weights
from plytune_base.errors import InputError


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def test_the_command_writes_a_finished_othello_kit_that_plays(tmp_path):
    words = ["kit", "othello", tmp_path, "--player", "baseline", "--author", "Zoë", "--json"]
    result = json.loads(invoke(words))
    assert sorted(result["paths"]) == sorted(map(str, contents(tmp_path)))
    assert all(text.count("Zoë".encode()) == 1 for text in contents(tmp_path).values())
    assert '"square_a1": 100' in (tmp_path / "othelloPlayers.py").read_text("utf-8")
    played = run_python(tmp_path, "-S", "othelloBoard.py", stdin="c\n1\nc\n2\n")
    assert played.stdout.splitlines()[-1] in ("Black wins!", "White wins!", "Tie game!")


def test_english_weights_play_the_course_s_checkers_with_a_note(tmp_path):
    pytest.importorskip("pygame")
    weights = Weights(game="checkers", weights={"advancement": 1})
    warning, note = plytune.kit("checkers", tmp_path, player=weights).notes
    assert "weaker than baseline" in warning
    assert "tuned on checkers and are playing checkers-classroom" in note
    script = "import main; game = main.Game(None); print(main.minimax(game.board, 1, 1, game)[0])"
    assert run_python(tmp_path, "-c", script).stdout == "1\n"  # the kit's own evaluator says 0.0


def test_a_kit_can_be_written_again_and_given_a_player(tmp_path):
    plytune.kit("konane", tmp_path, starter=True)
    for player in ("baseline", "baseline", "piece-count"):
        plytune.kit("konane", tmp_path, player=player)
    assert '"piece_count": 1' in (tmp_path / "minimax.py").read_text()


@pytest.mark.parametrize("edited", ["minimax.py", "updatedKonane.py"])
def test_an_edited_file_stops_everything_unless_forced(edited, tmp_path):
    plytune.kit("konane", tmp_path, player="baseline")
    written = contents(tmp_path)
    (tmp_path / "README.md").unlink()
    (tmp_path / edited).write_bytes(written[tmp_path / edited] + b"mine = 1\n")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="--force"):
        plytune.kit("konane", tmp_path, player="baseline")
    assert contents(tmp_path) == before
    plytune.kit("konane", tmp_path, player="baseline", force=True)
    assert contents(tmp_path) == written


@pytest.mark.parametrize(
    "options", [{"starter": True, "player": "baseline"}, {"time": 3}, {"player": "random"}]
)
def test_bad_options_write_nothing(options, tmp_path):
    with pytest.raises(InputError):
        plytune.kit("konane", tmp_path / "kit", **options)
    assert not list(tmp_path.iterdir())


def test_the_kit_says_so_where_its_alarm_cannot_ring(tmp_path, monkeypatch):
    assert plytune.kit("konane", tmp_path).notes == []
    monkeypatch.delattr("signal.SIGALRM")
    assert "sets no limit" in plytune.kit("konane", tmp_path).notes[0]
