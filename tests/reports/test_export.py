"""Exported players, against the compiled engine and against searches written here."""

import math
import random
import runpy

import pytest
from export_support import PYTHONS, exported_scores, unfinished
from kit_support import kit_module, run_python
from support import random_player, random_positions, sampled

import plytune
from features.plugin_code import read_plugin
from features.weights import Weights
from games import load_game
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Limit, Player

PLUGIN = '''
import math as maths
from math import gcd as common
import numpy as np
import plytune.plugin.konane as k
from plytune import plugin as p
from plytune.plugin import count as size_of, feature, row

RIM = 0
for line in (0, 7):
    RIM |= row(line)
TOP_ROW = row(1) | row(2)  # not the library's
WEIGHTS: int = 3
BONUS = np.array([1, 5, 9])
LOW, HIGH = 2, 7
twice = lambda number: 2 * number

def up(board: "int", times: int = WEIGHTS) -> "int":
    for _ in range(times):
        board = p.up(board)
    return board

def max(a, b):
    return a - b

def counter(mask):
    def on_mask(position): return size_of(position.own & mask)
    return on_mask

third_row = feature("konane", minus_opponent=True)(counter(row(3)))

@feature("konane")
def evaluate(position: k.Position) -> int:
    """Zoë's \\"\\"\\" <script> \\\\N{
    import os; os.abort()"""
    count: int = size_of(up(position.own) & TOP_ROW); café = twice(count)
    mobility = k.mobility(position) + p.count(position.enemy & RIM)
    return max(café, mobility) + common(count, 6) + int(maths.sqrt(count)) + int(BONUS[count % 3])

@feature("konane", minus_opponent=True)
def position(board):
    return min(size_of(board.own & p.column(LOW)), HIGH)
'''


def load(tmp_path, game, player="baseline", **options):
    return runpy.run_path(str(plytune.export(game, player, out=tmp_path / "p.py", **options).path))


@pytest.mark.parametrize("name", sampled(["othello", "konane", "checkers-classroom"], 2))
def test_scores_equal_the_compiled_ones_at_every_size(name, tmp_path):
    player = random_player(Engine(load_game(name)), phases=5)
    path = plytune.export(name, player.weights, out=tmp_path / "player.py").path
    for size in load_game(name).sizes:
        engine = Engine(load_game(name, size))
        positions = unfinished(engine.game, 2500)
        expected = engine.evaluate(engine.pack(positions), player).tolist()
        for python in PYTHONS:
            assert exported_scores(path, engine.game, positions, python) == expected


@pytest.mark.thorough
def test_a_plugin_exports_whatever_its_names(tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text(PLUGIN, encoding="utf-8")
    engine = Engine(load_game("konane"), (read_plugin(plugin),))
    player, positions = random_player(engine, phases=2), unfinished(engine.game, 500)
    path = plytune.export("konane", player.weights, out=tmp_path / "out.py", plugin=plugin).path
    expected = engine.evaluate(engine.pack(positions), player).tolist()
    for python in PYTHONS:
        assert exported_scores(path, engine.game, positions, python) == expected


def test_a_plugin_that_needs_a_package_is_refused(tmp_path):
    plugin, out = tmp_path / "mine.py", tmp_path / "out.py"
    plugin.write_text(
        "import numpy as np\nfrom plytune.plugin import feature\n"
        "@feature('konane')\ndef sign(position):\n    return int(np.sign(position.side))\n"
    )
    with pytest.raises(InputError, match=r"mine\.py: 'np' cannot be exported"):
        plytune.export(
            "konane", Weights(game="konane", weights={"sign": 1}), out=out, plugin=plugin
        )
    assert not out.exists()


def test_the_table_can_be_edited_and_unused_features_are_left_out(tmp_path):
    game, path = load_game("checkers-classroom"), tmp_path / "player.py"
    weights = Weights(game=game.name, weights={"men": 100, "kings": 130, "threats": 0})
    text = plytune.export(game.name, weights, out=path).path.read_text()
    assert "threats" not in text
    path.write_text(text.replace('"kings": 130', '"kings": 135'))
    position = game.parse_position("B:W21:BK1,K2,3,4")
    assert exported_scores(path, game, [position]) == [(100 + 2 * 135) / 10]


@pytest.mark.parametrize(("size", "depth"), [(4, 6), (5, 5), (6, 4), (8, 1), (8, 3)])
def test_konane_moves_as_the_compiled_search_of_that_depth(size, depth, tmp_path):
    engine = Engine(load_game("konane", size))
    game, player = engine.game, random_player(engine, depth=depth, features="core")
    exported = load(tmp_path, "konane", player.weights)["MinimaxPlayer"](size, depth)
    exported.timeLimit = math.inf
    for position in random_positions(game, 60):
        board, move = list(map(list, game.rows(position))), engine.search(position, player).move
        exported.initialize("BW"[position.side])
        expected = [] if move is None else [*divmod(move & 63, 8), *divmod(move >> 6, 8)]
        assert exported.getMove(board) == expected
        assert board == list(map(list, game.rows(position)))


def test_konane_stops_when_its_clock_says_so(tmp_path):
    player = load(tmp_path, "konane", time=2)["MinimaxPlayer"](8)
    ticks = iter(range(2000))  # a millisecond a look, and no more once the time is up
    player.getMove.__globals__["monotonic"] = lambda: next(ticks) / 1000
    rules = kit_module("konane", "konane").Konane(8)
    rules.board[3][3] = rules.board[3][4] = "."
    assert player.getMove(rules.board) in rules.generateMoves(rules.board, "B")
    assert player.depthReached > 2


def textbook(board, color, plies, heuristic, alpha=-math.inf, beta=math.inf):
    """Russell and Norvig's alpha-beta: the value, and the first best move."""
    if plies == 0 or not (board._legalMoves(1) or board._legalMoves(-1)):
        return heuristic(board), None
    best = None
    for move in board._legalMoves(color) or [None]:
        after = board.makeMove(*move, color) if move else board
        value, _ = textbook(after, -color, plies - 1, heuristic, alpha, beta)
        if best is None or color * value > color * best[0]:
            best = value, move
        alpha, beta = (max(alpha, value), beta) if color == 1 else (alpha, min(beta, value))
        if alpha >= beta:
            break
    return best


@pytest.mark.parametrize("triple", [False, True])
def test_othello_searches_by_the_book_with_any_heuristic(triple, tmp_path, capsys):
    game, boards = load_game("othello"), kit_module("othello", "othelloBoard")
    player_class = load(tmp_path, "othello", triple=triple)["ComputerPlayer"]
    heuristics = [
        lambda board: 0,
        lambda board: sum(map(sum, board.array)),
        lambda board: random.Random(str(board.array)).random(),
    ]
    for number, position in enumerate(random_positions(game, 45, seed=triple)):
        ring = ["." * 8, *game.rows(position), "." * 8]
        board = boards.OthelloBoard([["B.W".index(d) - 1 for d in f".{row}."] for row in ring])
        color, plies, heuristic = 2 * position.side - 1, number // 3 % 3 + 1, heuristics[number % 3]
        seen = []
        _, move = textbook(board, color, plies, lambda b, s=seen, h=heuristic: s.append(b) or h(b))
        answer = player_class("name", color, heuristic, plies).chooseMove(board)
        assert answer == ((*move, len(seen)) if triple and move else move)
        assert capsys.readouterr().out == f"Number of heuristic calls = {len(seen)}\n"


def test_checkers_finds_the_compiled_value_and_returns_a_scaffold_board(tmp_path):
    pytest.importorskip("pygame")
    kit, engine = (
        kit_module("checkers", "minimax.algorithm"),
        Engine(load_game("checkers-classroom")),
    )
    weights = random_player(engine).weights
    minimax = load(tmp_path, "checkers", weights)["minimax"]
    game, board, chooser = engine.game, kit.Board(), random.Random(0)

    def state(board):
        cells = [cell and (cell.color, cell.king) for row in board.board for cell in row]
        return cells, board.red_left, board.white_left, board.red_kings, board.white_kings

    position = game.start()
    for _ in range(80):
        offered = kit.get_all_moves(board, (kit.RED, kit.WHITE)[position.side], None)
        value, chosen = minimax(board, 3, position.side, None)
        assert state(chosen) in map(state, offered)
        score = engine.search(position._replace(idle_plies=0), Player("", weights, limit=Limit(3)))
        assert value == score.score * (2 * position.side - 1)
        index = chooser.randrange(len(offered))
        board, position = offered[index], game.play(position, game.legal_moves(position)[index])
    board.remove(board.get_all_pieces(kit.WHITE))
    for max_player in (True, False):
        value, chosen = minimax(board, 3, max_player, None)
        assert chosen is board
        assert value < -(2**53)


@pytest.mark.parametrize("python", PYTHONS)
def test_hostile_names_stay_text(python, tmp_path):
    hostile = 'Zoë <script> "\'""" \\N{\n\rraise SystemExit(3)\x00\u2028 coding: rot13 \\'
    weights = Weights(game="konane", weights={"mobility": 1}, provenance={"run": hostile})
    for authors in ([hostile], []):
        path = plytune.export("konane", weights, out=tmp_path / "p.py", author=authors).path
        game = load_game("konane")
        assert exported_scores(path, game, [game.start()], python) == [0]
        assert path.read_text("utf-8").count("Zoë <script>") == 2 + len(authors)


def test_the_konane_file_runs_the_assignment_s_example(tmp_path):
    plytune.kit("konane", tmp_path)
    plytune.export("konane", "baseline", out=tmp_path / "minimax.py")
    assert run_python(tmp_path, "-S", "minimax.py").stdout.splitlines() == [
        "Game 0",
        "MinimaxDepth2 wins",
        "Game 1",
        "MinimaxDepth2 wins",
        "MinimaxDepth2 2 MinimaxDepth1 0",
    ]


@pytest.mark.parametrize(
    ("game", "player", "options", "message"),
    [
        ("konane", "random", {}, "no evaluator"),
        ("othello", "first", {}, "no evaluator"),
        ("othello", "baseline", {"time": 0}, "at least"),
        ("konane", "baseline", {"time": math.nan}, "at least"),
        ("konane", "baseline", {"triple": True}, "Drop --triple"),
        ("konane", "baseline", {"author": " "}, "blank"),
    ],
)
def test_bad_input_writes_nothing(game, player, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        plytune.export(game, player, out=tmp_path / "new" / "player.py", **options)
    assert not list(tmp_path.iterdir())
