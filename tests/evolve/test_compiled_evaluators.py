"""A lone evaluator's compiled form: it scores as its Python does, whatever its weights are."""

import ast
from contextlib import nullcontext
from random import Random
from types import ModuleType

import numpy as np
import pytest

from evolve.players.evaluators.calling import Scorer
from evolve.players.evaluators.compiling import Compiler
from evolve.players.evaluators.reading import Reading
from games import load_game
from search.compile.evaluators.functions import CallGraph
from search.compile.evaluators.template import ENTRY, as_numbers, template_of

GAME = load_game("connect-four")
POSITIONS = GAME.random_game(Random(5))
OWN = Reading.parse("evaluate,board=own,score=side,.board=board,.side=side")

WINDOWS = """\
LENGTH, CENTRE = 4, [0, 1, 2, 3, 2, 1, 0]
WORTH = {0: 0, 1: 0, 2: 2, 3: 5, 4: 100}

def window_score(window, side, threat=4):
    other = "W" if side == "B" else "B"
    score = WORTH[window.count(side)]
    if window.count(other) == 3:
        score -= threat
    return score

def evaluate(board, side):
    lines = centre = 0
    for row in board:
        centre += sum(CENTRE[column] for column in range(7) if row[column] == side)
        for start in range(len(row) - LENGTH + 1):
            lines += window_score(row[start : start + LENGTH], side)
    return lines - 3 * centre
"""
TUNED = (
    WINDOWS.replace("2, 3, 2", "2.5, -3, 2.5")
    .replace("3: 5", "3: 0.7")
    .replace("threat=4", "threat=1.5")
    .replace("score -= threat", "score += threat")
    .replace("lines - 3 *", "0.3 * lines + 1.1 *")
)
CENTRE = """\
def evaluate(board, side):
    score = 0
    for row in range(6):
        if board[row][3] == side:
            score += 3
    return score
"""


def scorer_of(source):
    module = ModuleType("mine")
    exec(compile(source, "mine.py", "exec"), vars(module))
    return Scorer(module, OWN, GAME)


def template(source):
    return template_of(CallGraph(scorer_of(source).function, lambda _: ast.parse(source)))


def uncompiled(template):
    names = {"njit": lambda **_: lambda function: function}
    exec(template.text.replace("from numba import njit", ""), names)
    return names[ENTRY]


@pytest.mark.parametrize("source", [WINDOWS, TUNED])
def test_one_text_serves_all_weights_and_signs(source):
    entry, scorer = uncompiled(template(WINDOWS)), scorer_of(source)
    weights = np.array(template(source).weights)
    for position in POSITIONS:
        arguments = map(as_numbers, scorer.arguments(position, 0))
        assert entry(weights, *arguments) == scorer(position, 0)


def test_it_compiles_once_it_has_earned_it_and_never_for_other_weights(tmp_path, monkeypatch):
    monkeypatch.setattr("evolve.players.evaluators.compiling.LEAST_SECONDS_A_CALL", 0)
    source = CENTRE
    compiler = Compiler(GAME, lambda file: source.encode(), nullcontext)
    assert compiler.compiled(scorer_of(source), tmp_path) is None
    compiler.seconds_searching = 100
    for source in (CENTRE, CENTRE.replace("+= 3", "-= 0.25")):
        scorer = scorer_of(source)
        evaluate = compiler.compiled(scorer, tmp_path)
        assert [evaluate(p, 1) for p in POSITIONS] == [scorer(p, 1) for p in POSITIONS]
    assert compiler.verdict.startswith("was compiled")
    assert len(list(tmp_path.glob("*.py"))) == 1
    # The source that it is shown is not what runs, as if it had been translated wrongly.
    assert compiler.compiled(scorer_of(CENTRE), tmp_path) is None


def test_what_cannot_be_compiled_stays_python_with_a_reason(tmp_path, monkeypatch):
    monkeypatch.setattr("evolve.players.evaluators.compiling.LEAST_SECONDS_A_CALL", 0)
    source = "import random\n" + CENTRE.replace("= 3", "= random.random()")
    compiler = Compiler(GAME, lambda file: source.encode() if file == "mine.py" else None, None)
    compiler.seconds_searching = 100
    assert compiler.compiled(scorer_of(source), tmp_path) is None
    assert compiler.verdict == "ran as plain Python, since it uses random"


def test_a_method_has_one_text_for_both_colours():
    source = """\
class Player:
    def __init__(self, colour):
        self.colour, self.worth = colour, [1, 2, 3, 4, 3, 2, 1]

    def in_row(self, row):
        return sum(self.worth[c] for c in range(7) if row[c].lower() == self.colour)

    def evaluate(self, board):
        return sum(self.in_row(row) for row in board)
"""
    exec(source, names := {})
    players = [names["Player"](colour) for colour in "bw"]
    black, white = (
        template_of(CallGraph(p.evaluate, lambda _: ast.parse(source))) for p in players
    )
    board = GAME.rows(POSITIONS[-2])
    assert uncompiled(black)(np.array(white.weights), as_numbers(board)) == players[1].evaluate(
        board
    )
    assert players[0].evaluate(board) != players[1].evaluate(board)
