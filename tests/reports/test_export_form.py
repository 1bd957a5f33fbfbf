"""What the assignments ask of an export's form, and the evaluator as one function."""

import ast
import math
import runpy

import pytest
from export_support import unfinished
from kit_support import kit_module, run_python, write_files
from support import invoke, random_player, random_positions

import plytune
from classroom.courses.checkers.board import CheckersBoards
from classroom.courses.othello import adapter as othello_adapter
from classroom.kit import kit_files
from features.evaluator import Evaluator
from games import load_game, rules
from plytune_base.errors import InputError
from search.engine import Engine

KIT = kit_files("konane")
SCAFFOLD = KIT["konane.py"]
ABSTRACT_PLAYER = """
import abc
class Player(metaclass=abc.ABCMeta):
    name, wins, losses = "Player", 0, 0
    @abc.abstractmethod
    def initialize(self, side): pass
    @abc.abstractmethod
    def getMove(self, board): pass
"""
SCAFFOLDS = {
    "konane": {"konane.py": SCAFFOLD},
    "updatedKonane": {"updatedKonane.py": SCAFFOLD},
    "abstract player": {"konane.py": SCAFFOLD + ABSTRACT_PLAYER},
    "two copies": {"konane.py": SCAFFOLD, "updatedKonane.py": SCAFFOLD},
    "one extends the other": {
        "konane.py": SCAFFOLD,
        "updatedKonane.py": "from konane import *\nclass Konane(Konane): pass\n",
    },
}
GRADER = """
import importlib, sys
from minimax import MinimaxPlayer
for scaffold in map(importlib.import_module, sys.argv[1:]):
    assert issubclass(MinimaxPlayer, scaffold.Konane) and issubclass(MinimaxPlayer, scaffold.Player)
    deep, shallow = MinimaxPlayer(8, 2), MinimaxPlayer(8, 1)
    assert deep.board == scaffold.Konane(8).board  # so Konane's constructor ran
    scaffold.Konane(8).playNGames(2, deep, shallow, False)
    assert (deep.wins, shallow.wins) == (2, 0)
print("passed")
"""


@pytest.fixture(scope="module")
def konane_file(tmp_path_factory):
    return plytune.export("konane", "baseline", out=tmp_path_factory.mktemp("k") / "p.py").path


@pytest.mark.parametrize("variant", SCAFFOLDS)
def test_the_player_inherits_from_the_scaffold_beside_it(variant, konane_file, tmp_path):
    files = {"minimax.py": konane_file.read_text("utf-8"), "alarm.py": KIT["alarm.py"]}
    write_files(tmp_path, SCAFFOLDS[variant] | files)
    modules = [name.removesuffix(".py") for name in SCAFFOLDS[variant]]
    finished = run_python(tmp_path, "-S", "-c", GRADER, *modules)
    assert finished.stdout.endswith("passed\n"), finished.stderr


def minimax_move(scaffold, board, side, depth, value_of):
    """The first best move, by a search with no pruning. The game must last that long."""

    def value(board, mover, depth):
        if depth == 0:
            return value_of(board)
        after = (scaffold.nextBoard(board, mover, m) for m in scaffold.generateMoves(board, mover))
        values = [value(each, scaffold.opponent(mover), depth - 1) for each in after]
        return max(values) if mover == side else min(values)

    return max(
        scaffold.generateMoves(board, side),
        key=lambda m: value(scaffold.nextBoard(board, side, m), scaffold.opponent(side), depth - 1),
    )


@pytest.mark.parametrize("method", ["staticEval", "eval"])
@pytest.mark.parametrize("where", ["subclass", "class", "instance"])
def test_a_replaced_evaluator_is_the_one_searched_with(method, where, konane_file):
    player_class = runpy.run_path(str(konane_file))["MinimaxPlayer"]
    scaffold, side = kit_module("konane", "konane").Konane(8), "B"

    def value_of(board):
        return sum(n * n % 17 for n in range(64) if board[n // 8][n % 8] == ".")

    def replacement(*arguments):
        if method == "eval":
            return value_of(arguments[-1])
        return value_of(arguments[-1].state) * (1 if side == "B" else -1)

    if where == "subclass":
        player_class = type("Mine", (player_class,), {method: replacement})
    player = player_class(8, 2)
    if where != "subclass":
        setattr(player if where == "instance" else player_class, method, replacement)
    for side in "BW" * 6:
        player.initialize(side)
        move = player.getMove(scaffold.board)
        assert move == minimax_move(scaffold, scaffold.board, side, 2, value_of)
        scaffold.makeMove(side, move)


def test_wrapping_the_evaluator_changes_no_move(konane_file):
    game, player_class = load_game("konane"), runpy.run_path(str(konane_file))["MinimaxPlayer"]
    plain, wrapped, depths = player_class(8, 3), player_class(8, 3), []
    wrapped.staticEval = lambda node: depths.append(node.depth) or plain.staticEval(node)
    for position in random_positions(game, 8):
        for player in (plain, wrapped):
            player.initialize("BW"[position.side])
            player.timeLimit = math.inf
        board = list(map(list, game.rows(position)))
        assert wrapped.getMove(board) == plain.getMove(board)
    assert max(depths) == 3


def course_score(file, game, position):
    """For the side to move."""
    rows, sign = game.rows(position), 2 * position.side - 1
    if game.name == "konane":
        return -sign * file["evaluate"](list(map(list, rows)), "BW"[position.side])
    if game.name == "othello":
        return sign * file["heuristic"](file["kit"].OthelloBoard(othello_adapter._array(rows)))
    board = CheckersBoards(file["kit"].Board).new(rows)
    return sign * file["evaluate"](board, position.side == 1)


@pytest.mark.parametrize("phases", [1, 3])
@pytest.mark.parametrize("name", ["konane", "othello", "checkers-classroom"])
def test_the_evaluator_alone_scores_as_the_whole_one(name, phases, tmp_path):
    engine = Engine(load_game(name))
    weights = random_player(engine, phases=phases).weights
    path = plytune.export(name, weights, out=tmp_path / "e.py", evaluator_only=True).path
    (function,) = ast.parse(path.read_text("utf-8"), feature_version=(3, 8)).body
    assert not any(isinstance(node, ast.LShift | ast.RShift) for node in ast.walk(function))
    file = runpy.run_path(str(path))
    if name == "othello":
        file["kit"] = kit_module("othello", "othelloBoard")
    elif name != "konane":
        pytest.importorskip("pygame")
        file["kit"] = kit_module("checkers", "minimax.algorithm")
    for size in engine.game.sizes:
        game = load_game(name, size)
        evaluator, largest = Evaluator.of(weights, game, engine.library), 0
        for position in unfinished(game, 100 // len(game.sizes)):
            score = course_score(file, game, position)
            assert score == pytest.approx(evaluator.score(position) * evaluator.unit, abs=1e-4)
            largest = max(largest, abs(score))
        end = game.start()
        while moves := game.legal_moves(end):
            end = game.play(end, moves[game.rule(rules.progress)(end) % len(moves) - 1])
            if getattr(end, "idle_plies", 0) > 9:
                end = end._replace(own=0)
        margin = game.rule(rules.final_margin)(end)
        assert course_score(file, game, end) * math.copysign(1, margin) > largest


def test_the_evaluator_alone_is_short(tmp_path):
    printed = invoke(["export", "konane", "baseline", "--evaluator-only", "--out", tmp_path / "e"])
    assert "Next: plytune match konane baseline" in printed
    assert len((tmp_path / "e").read_text("utf-8").splitlines()) < 50


@pytest.mark.parametrize(
    ("player", "options", "message"),
    [("champion", {}, "pattern tables"), ("baseline", {"time": 3}, "drop --time")],
)
def test_what_one_function_cannot_hold_is_refused(player, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        plytune.export("konane", player, out=tmp_path / "e.py", evaluator_only=True, **options)
    assert not list(tmp_path.iterdir())
