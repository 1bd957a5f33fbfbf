"""Outside engines: the example in C, placeholders, and our own players served."""

import io
import shutil
import subprocess

import pytest
from support import ROOT

import plytune
from experiments.referee.adapters import Conditions, DeclaredParameter
from experiments.referee.game_pool import GamePool
from experiments.referee.line_protocol import LineEngine
from experiments.referee.outside_engine import read_command
from games import load_game
from plytune_base.errors import InputError
from plytune_base.platforms import join_command
from search.engine import Engine
from search.player import Limit


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    program = tmp_path_factory.mktemp("an engine") / "othello.exe"
    source = ROOT / "examples/engines/othello.c"
    subprocess.run(["cc", "-o", program, source], check=True)
    return str(program)


def served(game, player, commands, **options):
    output = io.StringIO()
    plytune.engine(game, player, input=io.StringIO(commands), output=output, **options)
    return output.getvalue().splitlines()


def test_the_example_declares_its_parameters(example):
    declared = LineEngine("e", words=(example,)).declared_parameters(load_game("othello"))
    assert declared[0] == DeclaredParameter("focus", "int", 30, 0, 100)
    assert declared[1] == DeclaredParameter("calm", "real", 0.7, 0, 1)


def test_points_share_a_process_and_play_as_they_would_alone(example):
    engine = Engine(load_game("othello"))
    default = LineEngine("e", words=(example,), limit=Limit(1))
    best, worst = (default.with_parameters({"focus": focus}) for focus in (70, 0))

    def play(pool, player):
        return pool.play_pairs([player, default], [engine.game.start()], [[1, 2]], 0)

    with GamePool(engine, 1, Conditions()) as pool:
        alone = play(pool, best)
    with GamePool(engine, 1, Conditions()) as pool:
        with pool.connected(worst) as first:
            pass
        other = play(pool, worst)
        with pool.connected(best) as second:
            assert second is first
        assert play(pool, best) == alone != other
    assert all(game.forfeited_by is None for game in alone[0])


def test_a_value_stays_one_argument(example):
    player = LineEngine("e", words=(example, "calm={x}", "{y}"))
    assert player.placeholders == ("x", "y")
    with pytest.raises(InputError, match=r"in place of \{x} and \{y}"):
        player.command()
    filled = player.with_parameters({"x": 0.5, "y": "a 'b' {x}"})
    assert filled.command()[1:] == ("calm=0.5", "a 'b' {x}")


def test_a_path_with_a_space_needs_quotes(example):
    with pytest.raises(InputError, match="needs quotes"):
        read_command("e", f"gtp:{example}")
    assert read_command("e", f"gtp:{join_command([example, 2])}") == (example, "2")


@pytest.mark.skipif("sys.platform == 'win32'")
def test_a_command_with_two_readings_is_refused(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("engine", "engine 2"):
        shutil.copy(example, name)
    with pytest.raises(InputError, match=r"Write '\./engine 2' or, .* '\./engine' 2"):
        read_command("e", "gtp:./engine 2")


def test_a_served_player_answers_and_survives_a_bad_move():
    replies = served("othello", "first", "game othello\nmoves a1\nnewgame 1\nmoves f5 d6\ngo\n")
    assert [reply.split()[0] for reply in replies] == ["ready", "error", "ready", "bestmove"]
    assert replies[-1] == "bestmove c3 nodes 0"


def test_a_served_player_speaks_gtp():
    commands = "play b f5\nplay w a1\nplay w d6\n7 genmove b\nquit\nname\n"
    replies = served("othello", "first", commands, gtp=True)
    assert replies[::2] == ["=", "? illegal move", "=", "=7 C3", "="]
    with pytest.raises(InputError, match="Drop --gtp"):
        served("konane", "first", "", gtp=True)
