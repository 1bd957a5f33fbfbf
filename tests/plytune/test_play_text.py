"""Playing in the terminal, and the session that lies under it and the window."""

import io
import json
import os
import shlex
import sys
from pathlib import Path

import pytest
from kit_support import write_files
from player_habits import SCAFFOLD, konane_file
from support import ROOT, random_player, random_positions, run_command

import plytune
from games import load_game
from plytune.interactive.shares import Shares, total


@pytest.fixture
def play(monkeypatch, tmp_path):
    """Type some lines, and get the result and all that was printed."""
    monkeypatch.chdir(tmp_path)

    def played(lines, *arguments, text=True, **options):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        output = io.StringIO()
        return plytune.play(*arguments, text=text, output=output, **options), output.getvalue()

    return played


def course_file(thinking="pass"):
    write_files(Path.cwd(), {"mine.py": konane_file(thinking), "konane.py": SCAFFOLD})
    return "mine.py"


def test_a_bad_move_is_asked_again_and_the_end_of_input_ends_the_game(play):
    result, shown = play(["a1", "\x1b[2J", "undo", " F5 "], "othello", "first")
    assert shown.count("is not a legal move") == 2
    assert "no move to take back" in shown
    assert "\x1b" not in shown
    assert (result.moves, result.result, result.first) == (["f5", "f4"], "*", "you")


def test_a_pass_is_announced_and_undo_goes_back_over_it(play):
    position = "BW....../......../......../...BB.../...BB.../......../......../BW...... B"
    result, shown = play(["c1", "undo", "c8", "c1"], "othello", "first", position=position)
    assert shown.count("White has no move, and passes.") == 2
    assert "Black wins: 10 discs to 0." in shown
    assert (result.moves, result.result) == (["c8", "pass", "c1"], "1-0")


def test_a_person_with_no_move_passes_unasked(play):
    position = "BW....../......../......../...BB.../...BB.../......../......../BW...... W"
    result, _ = play([], "othello", "first", position=position, side="white")
    assert result.moves == ["pass", "c1", "pass", "c8"]


@pytest.mark.parametrize("game", ["checkers", "checkers-classroom"])
def test_a_third_repetition_draws_but_not_if_it_was_taken_back(play, game):
    shuffle = ["1-5", "32-28", "5-1", "28-32"]
    options = {"position": "B:WK32:BK1", "side": "both"}
    assert play([*shuffle, *["undo"] * 4, *shuffle], game, **options)[0].result == "*"
    result, shown = play(shuffle * 3, game, **options)
    assert (result.moves, result.result) == (shuffle * 2, "1/2-1/2")
    assert "A draw" in shown


def test_the_hint_finds_a_win(play):
    _, shown = play(["hint"], "checkers-classroom", "random", position="B:W14:B1,9")
    assert "Hint: 9x18" in shown


def test_shares_are_weight_times_value_for_the_first_player(engine):
    player = random_player(engine)
    weights, shares = player.weights.in_phase(0), Shares(engine, player)
    for position in random_positions(engine.game, 6):
        rows = shares.of(position)
        for name, points, _ in rows:
            value = engine.library.features[name].value(engine.game, position)
            assert points == pytest.approx(weights[name] * value * (-1) ** position.side, abs=1e-4)
        few = shares.of(position, 4)
        assert (len(few), total(few)) == (4, pytest.approx(total(rows)))
        assert sum(share.fraction for share in few) == pytest.approx(1)


def test_a_course_file_plays_on_after_an_undo(play):
    result, _ = play(["0,0", "undo", "3,3"], "konane", course_file(), size=4)
    assert result.moves == ["3,3", "3,2"]


def test_a_course_file_that_crashes_forfeits_and_one_that_cannot_load_is_refused(play):
    result, shown = play(["0,0"], "konane", course_file("1 / 0"), size=4)
    assert result.result == "1-0"
    assert "Black wins: mine.py forfeits" in shown
    with pytest.raises(plytune.InputError, match=r"mine\.py"):
        play([], "konane", course_file("1 +"), size=4)


def test_an_outside_engine_follows_an_undo(play):
    script = ROOT / "tests" / "helpers" / "gtp_stand_in.py"
    outsider = "gtp:" + shlex.join([sys.executable, "-B", str(script), "none"])
    lines = ["f5", "undo", "d3", "b3"]
    result, _ = play(lines, "othello", outsider)
    assert len(result.moves) == 4
    assert result.moves == play(lines, "othello", "first")[0].moves


def test_a_tournament_game_is_watched_and_replayed(play, workspace):
    cup = plytune.tournament("konane", ["baseline", "first"], size=5, depth=2, time=600, name="cup")
    kept = json.loads((cup.paths[0].parent / "games.json").read_text())[1]
    watched, _ = play([], "konane", kept["first"], watch=kept["second"], size=5, depth=2)
    assert (watched.moves, watched.result) == (kept["moves"], kept["result"])

    result, _ = play(["", "", "", "back", "0,0"], "konane", replay="cup", number=2)
    assert result.moves == kept["moves"][:2]
    result, shown = play(["end", "start", "end", ""], "konane", replay="cup", number=2)
    keys = ("first", "second", "start", "moves", "result")
    assert [getattr(result, key) for key in keys] == [kept[key] for key in keys]
    assert "cup, game 2 of 2" in shown

    for game, number, message in [("konane", 3, "from 1 to 2"), ("othello", 1, "konane 5x5")]:
        with pytest.raises(plytune.InputError, match=message):
            play([], game, replay="cup", number=number)
    for damage, message in [("[{", "damaged"), (json.dumps([kept | {"moves": ["9"]}]), "replay")]:
        (cup.paths[0].parent / "games.json").write_text(damage)
        with pytest.raises(plytune.InputError, match=message):
            play([], "konane", replay="cup")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"side": "red"}, "Unknown side"),
        ({"side": "black", "watch": "random"}, "Drop --side"),
        ({"number": 2}, "--replay"),
        ({"replay": "cup", "position": "f5"}, "Drop"),
        ({"replay": "cup"}, "Unknown run"),
        ({"depth": 0}, "depth"),
    ],
)
def test_bad_options_are_refused(play, options, message):
    with pytest.raises(plytune.InputError, match=message):
        play([], "othello", **options)
    assert not any(Path.cwd().iterdir())


def test_without_pygame_it_says_so_and_plays_in_the_terminal(play, monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setitem(sys.modules, "pygame", None)
    assert play(["f5"], "othello", "first", text=False)[0].moves[0] == "f5"
    assert "pygame is not installed" in capsys.readouterr().err


def test_a_silent_fall_back_to_an_unseen_driver_counts_as_no_display(play, monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "no-such-driver,offscreen")
    assert play(["f5"], "othello", "first", text=False)[0].moves[0] == "f5"
    assert "because there is no display." in capsys.readouterr().err


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_command_falls_back_to_text_and_keeps_json_apart(tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    options = {"input": "11-15\n", "env": environment, "cwd": tmp_path}
    shown = run_command("play", "checkers", "first", **options)
    assert (shown.returncode, "no display" in shown.stderr) == (0, True)
    assert "White plays" in shown.stdout
    result = json.loads(run_command("play", "checkers", "first", "--json", **options).stdout)
    game = load_game("checkers")
    assert (result["start"], result["moves"][0]) == (game.format_position(game.start()), "11-15")
