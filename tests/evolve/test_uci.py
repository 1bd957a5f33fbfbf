"""UCI engines as players, and their options as parameters."""

import asyncio
import math
import shutil
import sys
from contextlib import closing
from pathlib import Path
from threading import Event

import numpy as np
import psutil
import pytest

from evolve.play.referee.game import CannotPlay, referee_game
from evolve.players.external import Conditions, connect
from evolve.players.protocols.uci import UciEngine
from evolve.players.wanted import read_requests
from evolve.tune.methods import Generation, Spsa
from evolve.tune.space import ParameterSpace
from experiments.programs.program import EngineProgram
from games import load_game
from games.records.record import Thought
from plytune_base.errors import InputError
from plytune_base.platforms import join_command
from search.clock import TimeControl
from search.engine import Engine
from search.kernels.structs import FIRST
from search.player import Limit, Player

GAME = load_game("chess")
STAND_IN = Path(__file__).parents[1] / "helpers" / "uci_stand_in.py"
MATE_IN_ONE = GAME.parse_position("7k/8/6K1/8/8/8/8/R7 w - - 3 40")


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log").touch()
    return tmp_path / "log"


def stand_in(log, rest="", limit=None):
    source = f"uci:{join_command([sys.executable, STAND_IN, log])} {rest}"
    return UciEngine.named("it", source, limit, GAME)


def connected(player, **conditions):
    return closing(connect(Engine(GAME), player, Conditions(**conditions)))


def told(log, word):
    return [line for line in log.read_text().splitlines() if line.startswith(word)]


def test_options_limits_and_history_reach_it_and_its_thoughts_come_back(log):
    options = "option.hash=2 option.Skill Level=3 option.null_move=FALSE 'option.Style=very risky'"
    first = GAME.parse_move(GAME.start(), "a3")
    positions = [GAME.start(), GAME.play(GAME.start(), first)]
    with connected(stand_in(log, options, Limit(5, 900, 60))) as adapter:
        adapter.start_game(positions[0], 1, 0)
        answer = adapter.choose(positions, [first])
        adapter.start_game(MATE_IN_ONE, 0, 0)
        mate = adapter.choose([MATE_IN_ONE], [])
        scores = adapter.move_scores(MATE_IN_ONE)
    assert (GAME.format_move(answer.move), answer.nodes) == ("a7a5", 77)
    assert (answer.thought, mate.thought) == (Thought(30, depth=2), Thought(mate=1, depth=2))
    named = {GAME.format_move(move): score for move, score in scores.items()}
    assert named == {"a1a8": math.inf, "a1a2": 20, "a1a3": 10}
    assert {line.removeprefix("setoption name ") for line in told(log, "setoption")} == {
        *("Hash value 2", "Skill Level value 3", "Null Move value false"),
        *("Style value Very Risky", "Threads value 1", "Ponder value false", "MultiPV value 3"),
    }
    assert told(log, "position")[:2] == [
        "position startpos moves a2a3",
        "position fen 7k/8/6K1/8/8/8/8/R7 w - - 3 40",
    ]
    assert told(log, "go")[0] == "go depth 5 nodes 900 movetime 60000"
    assert told(log, "uci") == ["uci", "ucinewgame", "ucinewgame"]


def test_it_is_told_both_clocks_even_from_a_notebook(log):
    async def in_a_running_loop():
        white = stand_in(log, limit=Limit(clock=TimeControl(100, 1)))
        black = Player("first", policy=FIRST, limit=Limit(clock=TimeControl(50, 0.5)))
        with connected(white) as one, connected(black) as other:
            return referee_game(GAME, [one, other], MATE_IN_ONE, 0, 0, Event())

    assert asyncio.run(in_a_running_loop()).half_points == 2
    assert told(log, "go") == ["go wtime 100000 btime 50000 winc 1000 binc 500"]


@pytest.mark.parametrize(
    ("vice", "cause"),
    [
        ("crash", "died"),
        ("hang", "hung"),
        ("flood", "flooded"),
        ("illegal", "illegal move"),
        ("null", "illegal move"),
    ],
)
def test_a_fault_loses_the_game_and_the_engine_is_started_again(log, vice, cause):
    before = set(psutil.Process().children(recursive=True))
    with (
        connected(stand_in(log, vice), patience=0.5 if vice == "hang" else None) as engine,
        connected(Player("first", policy=FIRST)) as other,
    ):
        lost = referee_game(GAME, [engine, other], MATE_IN_ONE, 0, 0, Event())
        engine.start_game(MATE_IN_ONE, 0, 0)
        if vice != "hang":  # with so little patience, a busy machine could hang it again
            assert GAME.format_move(engine.choose([MATE_IN_ONE], []).move) == "a1a8"
    assert (lost.half_points, lost.forfeited_by, lost.reason.partition(":")[0]) == (0, 0, cause)
    assert told(log, "uci").count("uci") == 2
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("xboard", "does not know the command `uci`.*Does it speak UCI"),
        ("option.Hsh=1", "Did you mean 'Hash'"),
        ("option.Hash=0", "whole number from 1 to 1024"),
        ("option.Null Move=0", "true or false"),
        ("option.Ponder=true", "always false"),
    ],
)
def test_an_engine_that_cannot_start_says_why(log, rest, cause):
    with connected(stand_in(log, rest)) as adapter, pytest.raises(CannotPlay, match=cause):
        adapter.start_game(GAME.start(), 0, 0)


def test_a_player_that_is_written_wrongly(log):
    with pytest.raises(InputError, match=r"option\.NAME=VALUE"):
        stand_in(log, "option.Hash")
    with pytest.raises(InputError, match="there is no program"):
        UciEngine.named("it", "uci:no-such-engine", None, GAME)
    with pytest.raises(InputError, match="play chess, not othello"):
        UciEngine.named("it", "uci:stockfish", None, load_game("othello"))


def test_an_engine_with_threads_takes_that_many_cores(log):
    assert (stand_in(log).threads, stand_in(log, "option.Threads=3").threads) == (1, 3)


def test_only_its_judgement_is_tuned_unasked_and_from_the_values_given(log):
    program = EngineProgram(GAME, stand_in(log, "option.KingSafety=30"), [])
    assert program.rows() == [
        {"name": "King Safety", "start": 30, "range": "0..400"},
        {"name": "PieceDevelopment", "start": 10, "range": "-50..50"},
    ]
    tuned = program.at({"King Safety": 99, "PieceDevelopment": 1}, "trial")
    assert tuned.options() == {"King Safety": 99, "PieceDevelopment": 1}


def test_any_option_is_tuned_when_asked_but_only_within_its_range(log):
    program = EngineProgram(GAME, stand_in(log), read_requests(["hash", "Style", "LmrBase=0..2"]))
    assert program.start == {"Hash": 16, "Style": "Solid", "LmrBase": 0.75}
    with pytest.raises(InputError, match="from 0 to 400, not '500'"):
        EngineProgram(GAME, stand_in(log), read_requests(["King Safety=0..500"]))


def test_spsa_lines_set_the_steps_and_get_their_answer_in_kind(log, tmp_path):
    lines = (
        "King Safety, int, 80.0, 0.0, 200.0, 10.0, 0.002\n\nLmrBase, float, 0.5, 0, 1, 0.05, 0.01\n"
    )
    (file := tmp_path / "spsa.txt").write_text(lines, "utf-8-sig", newline="\r\n")
    requests = read_requests([str(file), "PieceDevelopment,5,-20,20,2.5,0.0020"])
    program = EngineProgram(GAME, stand_in(log), requests)
    space = ParameterSpace(program.parameters)
    generation = Generation(7, space.start, games=100)
    steps = Spsa().steps(space, generation, np.array([[1, -1, 1]]))
    assert steps.tolist() == [[10, -0.05, 2.5]]
    # As in fishtest, each of the 50 more wins than losses adds R times the step.
    centre = Spsa().next_centre(space, generation, space.start + steps, np.array([0.75]))
    assert program.as_spsa_lines(program.written(space.point(centre))).splitlines() == [
        "King Safety, int, 81, 0.0, 200.0, 10.0, 0.002",
        "LmrBase, float, 0.475, 0, 1, 0.05, 0.01",
        "PieceDevelopment,5,-20,20,2.5,0.0020",
    ]
    assert read_requests(map(str, requests)) == requests


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("A, int, 5, 0, 10, 1", "as for OpenBench"),
        ("A, bool, 5, 0, 10, 1, 0.002", "as for OpenBench"),
        ("A,50,0,10,1,0.002", "from MIN to MAX"),
        ("A,5,0,10,nan,0.002", "above 0"),
    ],
)
def test_a_bad_spsa_line_is_named(tmp_path, line, cause):
    (file := tmp_path / "spsa.txt").write_text(f"# mine\n{line}")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_requests([str(file)])


@pytest.mark.parametrize("name", ["stockfish", "glaurung", "toga2"])
def test_debians_engines_find_the_mate(name):
    if not shutil.which(name, path="/usr/games"):
        pytest.skip(f"{name} is not installed")
    with connected(UciEngine.named(name, f"uci:{name} option.Hash=4", Limit(3), GAME)) as adapter:
        adapter.start_game(MATE_IN_ONE, 0, 0)
        answer = adapter.choose([MATE_IN_ONE], [])
    assert (GAME.format_move(answer.move), answer.thought.mate) == ("a1a8", 1)
