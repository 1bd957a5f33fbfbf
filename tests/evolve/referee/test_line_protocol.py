"""Outside engines: the example in C, placeholders, and our own players served."""

import io
import shutil
import subprocess

import pytest
from support import ROOT

import plytune
from evolve.play.referee.game import Answer
from evolve.play.referee.game_pool import GamePool
from evolve.players.external import Conditions, DeclaredParameter
from evolve.players.protocols.gtp_clock import GameClock
from evolve.players.protocols.line_protocol import LineEngine
from evolve.players.protocols.outside_engine import read_command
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


def test_a_served_player_answers_what_quarry_asks():
    asked = ["set_game Reversi", "set_game Othello", "time_settings 60 0 0", "time_left black 9 0"]
    refused = ["set_game Go", "time_settings 1 -1 0", "time_left red 9 0"]
    commands = "\n".join([*asked, *refused, "list_games", "list_commands"])
    replies = [each for each in served("othello", "first", commands, gtp=True) if each]
    assert [each[0] for each in replies[:7]] == list("====???")
    assert replies[7] == "= Othello"
    assert {"list_games", "set_game", "time_settings", "time_left"} <= set(replies)


def test_a_served_player_searches_by_the_clients_clock(monkeypatch):
    limits = []

    def choose(self, positions, moves, limit):
        limits.append(limit.seconds)
        return Answer(self.game.legal_moves(positions[-1])[0])

    monkeypatch.setattr("evolve.players.protocols.server.ServedPlayer.choose", choose)
    commands = "time_settings 0 1 0\ngenmove b\ntime_settings 300 0 0\ngenmove w\n"
    served("othello", "first", commands + "time_left b 20 2\ngenmove b\n", gtp=True)
    assert limits == [None, pytest.approx(300 / 30, 0.1), pytest.approx(20 / 2, 0.1)]


@pytest.mark.parametrize("settings", [(60, 0, 0), (0, 10, 5), (5, 10, 5), (0, 1, 1)])
def test_a_game_uses_most_of_its_clock_and_never_overruns_it(settings):
    clock, spent = GameClock(*settings), 0
    for to_come in range(30, 0, -1):
        seconds = clock.limit(to_come).seconds
        assert seconds < clock.seconds + (0 if clock.moves else clock.period)
        clock.spend(seconds)
        spent += seconds
    main, period, moves = settings
    allowed = main + (moves and period * 30 / moves)
    assert allowed / 3 < spent < allowed
