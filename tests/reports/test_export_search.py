"""The exported players' fast search, against the compiled search and solver."""

import itertools
import math
import random
import runpy

import pytest
from export_support import unfinished
from kit_support import kit_module
from support import random_game, random_player

import plytune
from classroom.courses.checkers.board import CheckersBoards
from classroom.courses.othello import adapter as othello_adapter
from features.champions import champion_files, load_champion
from features.weights import Weights
from games import load_game, rules
from reports.export.players.straight_line import Program, Variable
from search.engine import Engine
from search.player import Limit, Player
from search.solve.solver import Solver


def load(tmp_path, game, player="baseline", **options):
    """The file's names, with a clock that advances a microsecond a look."""
    path = plytune.export(game, player, out=tmp_path / "p.py", **options).path
    names = runpy.run_path(str(path))["deadline_for"].__globals__
    ticks = itertools.count()
    names["monotonic"] = lambda: next(ticks) / 10**6
    return names


def konane_move(player, game, position):
    player.initialize("BW"[position.side])
    row, column, to_row, to_column = player.getMove(list(map(list, game.rows(position))))
    return 8 * row + column | 8 * to_row + to_column << 6


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b: (a & 0xF0) >> 4 & 0xF | b << 1 & 1,
        lambda a, b: (a ^ b ^ a) + (b ^ a) * (7 - a) % 5,
        lambda a, b: 100 * a // (a + b) if a + b else -1,
        lambda a, b: max(a, b) - min(a, 9) + (a > b),
        lambda a, b: (3, 1, 4, 1)[a & 3] + b,  # these three cannot be recorded
        lambda a, b: len(list(itertools.takewhile(bool, (a >> n for n in range(9))))),
        lambda a, b: int(a * 0.5),
    ],
)
def test_recorded_code_computes_what_the_function_does(function):
    program = Program()
    a, b = arguments = Variable(program, "a", 255), Variable(program, "b", 255)
    program.record("first = {}", lambda: function(a, b), "function(a, b)")
    program.record("return first, {}", lambda: function(b, a), "function(b, a)")
    recorded = program.function(arguments, {"function": function})
    for x, y in itertools.product(range(0, 256, 17), repeat=2):
        assert recorded(x, y) == (function(x, y), function(y, x))


def test_konane_s_straight_line_evaluator_gives_the_compiled_scores(tmp_path):
    weights = load_champion(champion_files(load_game("konane"))["champion-1"])
    boards = load(tmp_path, "konane", weights)["BOARDS"]
    for size in (5, 8):
        engine = Engine(load_game("konane", size))
        positions = unfinished(engine.game, 300)
        scores = [boards[size].evaluators[each.side](each.own | each.enemy) for each in positions]
        assert scores == engine.evaluate(engine.pack(positions), Player("", weights)).tolist()


@pytest.mark.slow
@pytest.mark.parametrize(("size", "most_stones"), [(4, 16), (5, 25), (8, 24)])
def test_timed_konane_never_lets_a_win_slip(size, most_stones, tmp_path):
    engine, chooser = Engine(load_game("konane", size)), random.Random(0)
    game, solver, wins = engine.game, Solver(engine, engine.game.start()), 0
    misleading = Weights(game="konane", weights={"mobility": -1})
    player = load(tmp_path, "konane", misleading, time=0.2)["MinimaxPlayer"](size)
    for position in itertools.chain(*(random_game(game, chooser) for _ in range(15))):
        if game.rule(rules.moves_left)(position) <= most_stones and solver.solve(position).low > 0:
            assert solver.solve(game.play(position, konane_move(player, game, position))).high < 0
            wins += 1
    assert wins > 20


@pytest.mark.slow
def test_timed_othello_ends_with_the_best_margin(tmp_path, capsys):
    engine, chooser = Engine(load_game("othello")), random.Random(0)
    game, boards = engine.game, kit_module("othello", "othelloBoard")
    player_class = load(tmp_path, "othello", time=1)["ComputerPlayer"]
    for _ in range(4):
        ending = [p for p in random_game(game, chooser) if game.rule(rules.moves_left)(p) <= 9]
        players = [player_class("name", color, None, 1) for color in (-1, 1)]
        solver = Solver(engine, ending[0])
        for position in ending[:-1]:
            board = boards.OthelloBoard(othello_adapter._array(game.rows(position)))
            square = players[position.side].chooseMove(board)
            move = 8 * square[0] + square[1] - 9 if square else game.legal_moves(position)[0]
            assert -solver.solve(game.play(position, move)).low == solver.solve(position).low
    assert capsys.readouterr().out.startswith("Number of heuristic calls = ")


def test_timed_othello_deepens_until_its_time_is_up(tmp_path):
    file, board = load(tmp_path, "othello"), kit_module("othello", "othelloBoard").OthelloBoard()
    player = file["TimedPlayer"]("name", -1)
    player.timeLimit = 0.034  # about 600 looks at the clock
    assert player.chooseMove(board) in board._legalMoves(-1)
    assert player.search.depth > 3
    assert file["monotonic"]() < 0.001


@pytest.fixture
def checkers_board():
    pytest.importorskip("pygame")
    kit = kit_module("checkers", "minimax.algorithm")
    return CheckersBoards(kit.Board).new


@pytest.mark.parametrize("exported_sides", [(0,), (0, 1)])
def test_checkers_sees_repetitions_as_the_compiled_search_does(
    exported_sides, checkers_board, tmp_path
):
    engine = Engine(load_game("checkers-classroom"))
    game, player = engine.game, random_player(engine, depth=4, features="core,kings")
    file, swayed = load(tmp_path, "checkers", player.weights), 0
    played = [game.parse_position("B:WK32,K27:BK1")]
    while len(played) < 60 and played[-1].own:
        position, board = played[-1], checkers_board(game.rows(played[-1]))
        if [each[:4] for each in played].count(position[:4]) == 3:
            break
        found = engine.search(position, player, played[:-1])
        children = [game.play(position, move) for move in game.legal_moves(position)]
        earlier = [each.own for each in played]
        after = max(children, key=lambda child: earlier.count(child.enemy))  # it goes to and fro
        if position.side in exported_sides:
            value, chosen = file["minimax"](board, 4, position.side, None)
            assert value == found.score * (2 * position.side - 1)
            swayed += found.score != engine.search(position._replace(idle_plies=0), player).score
            rows = CheckersBoards(type(chosen)).rows(chosen)
            after = next(c for c in children if game.rows(c) == rows)
            assert file["PLAYED"][-3:] == [*played[-2:], after] or position.idle_plies == 0
        played.append(after)
    assert swayed or len(exported_sides) == 1  # alone, it meets no repetition that matters


def test_checkers_counts_the_plies_to_a_win_and_can_play_by_the_clock(checkers_board, tmp_path):
    engine = Engine(load_game("checkers-classroom"))
    game, weights = engine.game, Weights(game="checkers-classroom", weights={"men": 1})
    position = game.parse_position("B:WK29:BK18,K19")
    expected = engine.search(position, Player("", weights, limit=Limit(7))).score
    assert math.log2(expected) >= 54
    for options, depth in ({}, 7), ({"time": 1}, 1):
        minimax = load(tmp_path, "checkers", weights, **options)["minimax"]
        value, _ = minimax(checkers_board(game.rows(position)), depth, False, None)
        assert -value == expected if depth > 1 else -value > 2**54
