"""Terms are written in a file's own style, and count what the game's own features count."""

import ast
import difflib
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from evolve.discovery.writing.insertion import NotWritable
from evolve.discovery.writing.terms import Term, plain_features, term_of
from evolve.players.constants.source import Source
from evolve.players.evaluators.player import LoneEvaluator
from experiments.discovery import term_writer
from experiments.discovery.term_writer import TermWriter
from experiments.programs.evaluator import Evaluator
from experiments.programs.program_code import ProgramCode
from features.plugins import own_library
from features.shapes.shape import SUBJECT, Condition, Shape
from games import load_game


@dataclass
class InProcess:
    """Stands for a ProgramCode. The program's `ask(cells, side)` gives the score for that side."""

    game: object
    text: bytes
    name: str
    can_score = True
    player = SimpleNamespace(member=None)

    def __post_init__(self):
        self.sources = [source := Source(Path("mine.py"), self.text)]
        [function] = [each for each in source.nodes if getattr(each, "name", "") == self.name]
        self.evaluator = Evaluator(self.name, source.path, function.lineno, True)

    def edited(self, texts):
        return texts[Path("mine.py")]

    def scores(self, positions, player=None, depth=2):
        exec(player or self.text, program := {"__name__": "mine"})
        cells, waits = self.game.cells, depth % 2
        try:
            scores = [program["ask"](cells(each), each.side ^ waits) for each in positions]
        except ValueError:  # as when its moves are unpacked in the wrong form
            scores = [np.nan] * len(positions)
        return np.array(scores, float) * (-1) ** waits


@pytest.fixture(autouse=True)
def few_positions(monkeypatch):
    for name, value in {"GAMES": 4, "POSITIONS": 24, "WATCHED": 8}.items():
        monkeypatch.setattr(term_writer, name, value)


def shape(*tests):
    return Shape(tuple(Condition(*t) if type(t) is tuple else Condition(SUBJECT, t) for t in tests))


KONANE_CLASS = """\
WIN = 9999\r
class Node:\r
  def __init__(self, state, player):\r
    self.state, self.player = state, player\r
class Hopper:\r
  size = 6\r
  def opponent(self, player):\r
    return 'W' if player == 'B' else 'B'\r
  def generateMoves(self, board, player):\r
    cell = lambda r, c: 0 <= r < 6 and 0 <= c < 6 and board[r][c]\r
    return [[r, c, r + n * a, c + n * b] for r in range(6) for c in range(6)\r
      if cell(r, c) == player for a, b in ((0, 1), (1, 0), (0, -1), (-1, 0)) for n in (2, 4)\r
      if all(cell(r + i * a, c + i * b) == ('.', self.opponent(player))[i % 2]\r
             for i in range(1, n + 1))]\r
  def staticEval(self, node):\r
    mine = len(self.generateMoves(node.state, self.side))\r
    if mine == 0: return -WIN\r
    return mine if mine < 5 else 5  # more are no use\r
def ask(cells, side):\r
  player = Hopper()\r
  player.side = 'BW'[side]\r
  return player.staticEval(Node([['.BW'[each] for each in row] for row in cells], 'B'))"""
TUTORIAL = """\
import numpy as np
ROW_COUNT, COLUMN_COUNT = 6, 7
PLAYER, AI = 0, 1
EMPTY, PLAYER_PIECE, AI_PIECE = 0, 1, 2

def score_grid(board, piece):
\tscore = 3 * list(board[:, 3]).count(piece)
\t# That is all.
\treturn score

def ask(cells, side):
\treturn score_grid(np.array(cells[::-1], float), side + 1)
"""
FRAMED = """\
def table_score(board, is_black):
    if board.count(".") < 30:
        return board.count("@o"[not is_black]) + 5
    else:
        return board.count("@o"[not is_black])


def ask(cells, side):
    rows = [["?", *(".@o"[each] for each in row), "?"] for row in cells]
    return table_score(["?"] * 10 + sum(rows, []) + ["?"] * 10, side == 0)
"""
OBJECTS = """\
RED, WHITE = (255, 0, 0), (255, 255, 255)
class Piece:
    def __init__(self, code):
        self.king, self.color = code > 2, (WHITE, RED)[code % 2]
class Board:
    def evaluate(self):
        return sum(1 if p.color == WHITE else -1 for row in self.board for p in row if p)
def ask(cells, side):
    board = Board()
    board.board = [[code and Piece(code) for code in row] for row in cells]
    return board.evaluate() * (1 if side else -1)
"""
BY_COLUMNS = """\
def evaluate(grid, color):
    return sum(map(sum, grid)) * color
def ask(cells, side):
    columns = [[(0, 1, -1, 2, -2)[each] for each in column] for column in zip(*cells[::-1])]
    return evaluate(columns, 1 - 2 * side)
"""
RING = """\
def utility(board):
    return board[6] - board[13]
def ask(cells, side):
    return utility([*cells[1][1:], *cells[0][-2::-1]]) * (1 - 2 * side)
"""
X_SQUARES = shape("own", ((-1, 1), "empty"), ((-1, 1), "corner"))
CHECKERS = {"back_rank": shape("own_man", "home"), "threats": shape("enemy_threatened")}
# The game, the file, its evaluator, shapes for some of the game's features, and its own words.
STYLES = {
    "a class in camel case": (
        ("konane", 6),
        KONANE_CLASS,
        "staticEval",
        {"threatened_stones": shape("own_threatened"), "edge_control": shape("own", "edge")},
        [
            "\r\n    score = mine if mine < 5 else 5  # more are no use\r\n",
            "\r\n  def countThreatenedStones(self, board, side):\r\n",
            "self.countMobility(node.state, self.opponent(self.side))",
            "in self.generateMoves(board, self.opponent(side)):",
            "for c in range(self.size)",
        ],
    ),
    "numpy, upside down": (
        ("connect-four", None),
        TUTORIAL,
        "score_grid",
        {"threats": shape("own_winning"), "centre": shape("own", "centre")},
        [
            "\tscore += 2.5 * (count_threats(board, piece)",
            "\t# That is all.\n\treturn score\n\ndef count_",
            "return AI_PIECE if piece == PLAYER_PIECE else PLAYER_PIECE",
            "board[r][c] == EMPTY",
            "COLUMN_COUNT // 2",
        ],
    ),
    "a flat list, a flag and two returns": (
        ("othello", None),
        FRAMED,
        "table_score",
        {"x_squares": X_SQUARES},
        ['own_piece = "@" if is_black else "o"', "board[10 * r + c] == side", "return bonus + b"],
    ),
    "pieces as objects": (
        ("checkers", None),
        OBJECTS,
        "evaluate",
        CHECKERS,
        ["self.count_back_rank(WHITE) - self.count_back_rank(RED)", "self.board[r][c].king"],
    ),
    "columns of numbers": (
        ("checkers", None),
        BY_COLUMNS,
        "evaluate",
        CHECKERS,
        ["grid[c][r] in (color, 2 * color)", "count_threats(grid, -color)"],
    ),
    "a ring of pits": (("kalah", None), RING, "utility", {}, ["board[:6] if side == 0 else"]),
}


@pytest.mark.parametrize(("named", "text", "name", "shapes", "words"), STYLES.values(), ids=STYLES)
def test_terms_are_in_the_file_s_words_and_count_what_features_do(named, text, name, shapes, words):
    game, library = load_game(*named), own_library(named[0])
    code = InProcess(game, text.encode(), name)
    terms = [Term(feature, "It counts.", each) for feature, each in shapes.items()]
    weights = dict.fromkeys([*terms, *plain_features(game, library.features)], 2.5)
    written = TermWriter(code, library).player_with(weights)

    positions = game.random_game(Random(99))[4:-1:3]
    before, after = code.scores(positions), code.scores(positions, written)
    counts = [sum(library.features[t.name].value(game, p) for t in weights) for p in positions]
    assert (after - before).tolist() == (2.5 * np.array(counts) * (abs(before) != 9999)).tolist()
    for word in words:
        assert word in written.decode()
    lines = difflib.ndiff(text.splitlines(), written.decode().splitlines())
    assert all("return" in line for line in lines if line.startswith("- "))
    assert max(len(line) for line in written.decode().splitlines() if line not in text) <= 100
    functions = [each for each in ast.walk(ast.parse(written)) if type(each) is ast.FunctionDef]
    assert all(ast.get_docstring(each) for each in functions if f"def {each.name}(" not in text)


def test_a_shape_points_the_right_way_on_a_board_that_is_upside_down():
    game = load_game("connect-four")
    code = InProcess(game, TUTORIAL.encode(), "score_grid")
    term = term_of(game, shape("own", ((-1, 0), "enemy")), ())
    assert (term.name, term.description) == (
        "own_below_enemy",
        "Own stones with an enemy stone just above.",
    )
    written = TermWriter(code, own_library(game.name)).player_with({term: -4})
    position = game.start()
    for move in "1", "1":
        position = game.play(position, game.parse_move(position, move))
    assert code.scores([position], written) == [-4]


def test_a_term_counts_once_in_a_function_that_is_called_for_each_side(tmp_path):
    file, game = tmp_path / "mine.py", load_game("connect-four")
    file.write_text("def f(me, grid):\n    return sum(row[3] == me for row in grid)\n")
    member = "f,board=rows,type=lists,origin=top-left,by=rows,cells=0/1/2,score=difference"
    player = LoneEvaluator("mine", path=file, member=f"{member},.me=side,.grid=board")
    with closing(ProgramCode(game, player)) as code:
        term = term_of(game, shape("own", ((-1, 0), "enemy")), ())
        written = TermWriter(code, own_library(game.name)).player_with({term: -4})
        position = game.start()
        for move in "1", "1":
            position = game.play(position, game.parse_move(position, move))
        assert code.scores([position], written) == [-4]


def test_a_move_generator_that_is_wrong_is_not_used():
    game = load_game("konane", 6)
    text = KONANE_CLASS.replace("[r, c, r + n * a, c + n * b]", "[c, r, c + n * b, r + n * a]")
    writer = TermWriter(InProcess(game, text.encode(), "staticEval"), own_library("konane"))
    term = term_of(game, shape("own_movable", ((-1, 1), "own")), ())
    assert writer.player_with({term: 1}).count(b"generateMoves") == text.count("generateMoves")


def test_a_board_that_cannot_be_read_is_refused():
    text = "def f(bits):\n    return bits % 7\nask = lambda cells, side: f(hash(str(cells)))"
    with pytest.raises(NotWritable, match="rows and columns"):
        TermWriter(InProcess(load_game("othello"), text.encode(), "f"), own_library("othello"))
