"""`FILE.py:FUNCTION` as a player, and as a program that is scored and edited."""

import json
import re
from contextlib import closing
from pathlib import Path
from random import Random

import numpy as np
import pytest
from environment import ROOT

import plytune
from classroom.courses import find_course
from classroom.entries import EvaluatorFile
from classroom.lone_evaluators import names_lone_evaluator
from evolve.players.evaluators.messages import position_text
from evolve.players.external import Conditions, connect
from evolve.players.hosted_program import HostedProgram
from evolve.players.modules.player import ModulePlayer
from evolve.players.resolver import Entry
from experiments.programs.program_code import ProgramCode
from games import load_game
from search.clock import TimeControl
from search.engine import Engine
from search.player import Limit

PIECES = """\
from weights import OWN

def evaluate(board, side):
    cells = [cell.lower() for row in board for cell in row if cell != "."]
    board.clear()
    return OWN * cells.count(side.lower()) - len(cells)
"""


@pytest.fixture
def mine(workspace):
    Path("mine.py").write_text(PIECES)
    Path("weights.py").write_text("OWN = 2\n")
    return "mine.py:evaluate"


def code_of(spec, game):
    engine, kind = Engine(load_game(game)), EvaluatorFile(game)
    return ProgramCode(engine.game, kind.player(Entry(kind, spec, spec, None), engine, []))


def test_it_plays_english_checkers_as_the_same_weights_do(mine):
    match = plytune.match("checkers", mine, "piece-count", games=4, depth=2, jobs=1)
    assert match.wins == match.losses
    assert not [note for note in match.notes if "course" in note or "forfeit" in note]


def test_a_crash_gives_its_line(mine):
    code = code_of(mine, "konane")
    assert code.failure() is None
    failure = code.failure(code.edited({code.sources[1].path: b"OWN = None"}))
    assert "TypeError" in failure
    assert "(mine.py:6)" in failure


def test_scores_are_the_movers_and_other_text_keeps_the_process(mine):
    code = code_of(mine, "othello")
    positions = code.game.random_game(Random(0))
    own, enemy = np.array([(p.own.bit_count(), p.enemy.bit_count()) for p in positions]).T
    weights = code.sources[1].path
    assert (code.scores(positions) == own - enemy).all()
    tripled = code.edited({weights: b"OWN = 3"})
    assert (code.scores(positions, tripled) == 2 * own - enemy).all()
    assert (code.scores(positions, tripled, depth=1) == own - 2 * enemy).all()  # the other's view

    def process(text):
        edited = code.edited({weights: b"import os\nOWN = os.getpid()" + text})
        return code.scores(positions[:1], edited)[0]

    assert process(b"") == process(b" + 0")
    assert np.isnan(code.scores(positions, code.edited({weights: b"OWN = ("}))).all()
    assert (code.scores(positions) == own - enemy).all()


@pytest.mark.parametrize("file", ["old.py", "cells.ipynb"])
def test_python_2_and_notebooks_play_a_game_with_no_course(workspace, file):
    text = "def evaluate(board, side):\n    return 7 / 2 * [row[3] for row in board].count(side)\n"
    cell = {"cell_type": "code", "source": text.replace("/", "//")}
    Path("old.py").write_text(text + "print 'loaded'\n")
    Path("cells.ipynb").write_text(json.dumps({"cells": [cell], "nbformat": 4}))
    code = code_of(f"{file}:evaluate", "connect-four")
    value, [move] = next(iter(code.lines(code.game.start(), depth=1).values()))
    assert (value, code.game.format_move(move)) == (3, "4")


@pytest.mark.parametrize(
    ("course", "name", "text", "is_lone"),
    [
        ("othello", "h", "def h(board): return board.array[1][1]", False),
        ("othello", "h", "def h(board): return 0", False),
        ("othello", "h", "def h(board): return np.array(board)[0][0]", True),
        ("othello", "h", "def h(board, colour): return board[0][0] == colour", True),
        ("othello", "h,score=first", "def h(board): return board.array[1][1]", True),
        ("konane", "Timid", "class Timid:\n  def value(self, board): pass", False),
        ("konane", "value", "class Timid:\n  def value(self, board): pass", True),
        ("checkers", "ab", "def ab(position, depth, max_player, game): pass", False),
        ("checkers", "evaluate", "def evaluate(board, side): pass", True),
        (None, "choose_move", "def choose_move(board, side): pass", False),
        (None, "careful", "def careful(board, side, depth): pass", False),
        (None, "move_difference", "def move_difference(board, side): pass", True),
    ],
)
def test_a_name_keeps_the_meaning_that_it_had(tmp_path, course, name, text, is_lone):
    (file := tmp_path / "mine.py").write_text(text)
    assert names_lone_evaluator(course and find_course(course), file, name) == is_lone


def test_a_file_with_two_evaluators_lists_them_as_it_was_typed(workspace):
    Path("my work").mkdir()
    text = "def {}(board, side):\n    return board[0].count(side)\n"
    Path("my work/two.py").write_text(text.format("evaluate") + text.format("heuristic"))
    with pytest.raises(plytune.InputError, match=r"""\n +['"]my work.two\.py:heuristic['"]"""):
        plytune.match("konane", "my work/two.py", "random", games=2, jobs=1)


@pytest.mark.parametrize("course", ["konane", "othello", "checkers"])
def test_a_course_file_that_is_loaded_again_scores_as_a_new_process_does(course):
    game, path = load_game(find_course(course).game), ROOT / f"examples/programs/{course}_player.py"
    code = ProgramCode(game, HostedProgram("mine", path=path))
    positions = game.random_game(Random(0))[2:30]
    usual = code.scores(positions)
    changed = re.sub(rb"[0-9]\.[0-9]", rb"\g<0>7", code.source.data)
    edited = code.edited({code.source.path: b"# a line above the evaluator\n" + changed})
    fresh = ProgramCode(game, HostedProgram("mine", path=path, edits=edited.edits))
    assert list(code.scores(positions, edited)) == list(fresh.scores(positions)) != list(usual)


def test_a_module_is_told_its_share_of_a_game_clock(workspace):
    Path("timed.py").write_text(
        "def choose_move(board, side, seconds):\n"
        "    assert 3 < seconds < 6\n"
        "    return board[0].index('.') + 1\n"
    )
    engine, limit = Engine(load_game("connect-four")), Limit(clock=TimeControl(600))
    player, start = ModulePlayer("timed", limit=limit, path=Path("timed.py")), engine.game.start()
    with closing(connect(engine, player, Conditions())) as adapter:
        adapter.start_game(start, 0, 0)
        adapter.clock.left = 100
        assert adapter.choose([start], []).penalty is None


def test_an_answer_may_be_longer_than_the_output_that_is_kept(mine):
    code = code_of(mine, "othello")
    start = position_text(code.game, code.game.start())
    slow_clock = (
        b"import time\ntime.perf_counter = lambda: 0\nOWN = 1e300 / 3"  # so it is one batch
    )
    with code.probing(code.edited({code.sources[1].path: slow_clock}), 2) as probe:
        answer = probe.host.probe(0, "evaluate", positions=[start] * 3000, searcher=0)
    assert answer["scores"] == [2e300 / 3] * 3000
