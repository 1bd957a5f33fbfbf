"""The module that is exported for a game with no course, run with only the standard library."""

import json
import random
import runpy
import subprocess

import numpy
import pytest
from export_support import PYTHONS
from own_games import game_and_library

from features.boards import rows_and_side
from features.evaluator import Evaluator
from features.plugin_code import Plugin
from features.plugins import library_with
from features.weights import Weights
from games import load_game, rules
from plytune.api.common.plugins import read_plugins
from plytune_base.errors import InputError
from reports.export.file import player_source
from reports.export.module.arrays import np as plain_numpy
from search.kernels.scores import margin_score

ASKER = """
import importlib.util, json, runpy, sys
assert not any(map(importlib.util.find_spec, ["numpy", "numba", "plytune"]))
file = runpy.run_path(sys.argv[1])
cases = json.load(sys.stdin)
print(json.dumps([[file["evaluate"](*c[:2]), file["choose_move"](*c)] for c in cases]))
"""


@pytest.fixture(autouse=True)
def short_trial(monkeypatch):
    monkeypatch.setattr("reports.export.module.trial.GAMES", 2)


def random_weights(game, library, phases=2):
    """For every feature, and for one small pattern."""
    chooser = random.Random(0)
    patterns = [each for each in library.patterns.values() if each.arrangements < 1000][:1]
    names = [*library.features, *(each.name for each in patterns)]
    rows = [[chooser.uniform(-10, 10) for _ in names] for _ in range(phases)]
    tables = {
        each.name: [[chooser.randint(-9, 9) for _ in range(each.length)] for _ in range(phases)]
        for each in patterns
    }
    return Weights.from_rows(game, names, rows).with_tables(tables)


def exported(folder, game, library, weights):
    path = folder / "player.py"
    path.write_text(player_source(game, library, weights, name="test"), "utf-8")
    return path


def minimax(evaluator, position, depth, ply=0):
    """The value and the first best move, with no pruning."""
    game = evaluator.game
    if not (moves := game.legal_moves(position)):
        return margin_score(game.rule(rules.final_margin)(position), ply), None
    if depth <= 0 and not game.rule(rules.is_unsettled)(position):
        return evaluator.score(position), None
    values = [-minimax(evaluator, game.play(position, m), depth - 1, ply + 1)[0] for m in moves]
    return max(values), game.format_move(moves[values.index(max(values))])


@pytest.mark.parametrize(
    ("name", "size", "depth"),
    [
        ("connect-four", None, 2),
        ("gomoku", 9, 1),
        ("kalah", None, 4),
        ("breakthrough", None, 1),
        ("crowns", None, 2),
        ("pawn-sets", None, 1),
        ("sliders", None, 3),
    ],
)
def test_it_scores_and_moves_as_we_do_with_only_python(name, size, depth, tmp_path):
    game, library = game_and_library(name, size)
    weights = random_weights(game, library)
    path, evaluator = (
        exported(tmp_path, game, library, weights),
        Evaluator.of(weights, game, library),
    )
    line = game.random_game(random.Random(3))[:-1]
    choices = [each for each in line if len(game.legal_moves(each)) > 1]
    positions = choices[:: -len(choices) // 5]
    expected = [[evaluator.score(each), minimax(evaluator, each, depth)[1]] for each in positions]
    for python in PYTHONS[: None if name == "kalah" else 1]:
        finished = subprocess.run(
            [python, "-I", "-S", "-c", ASKER, path],
            input=json.dumps([[*rows_and_side(game, each), depth] for each in positions]),
            capture_output=True,
            text=True,
        )
        assert not finished.stderr
        assert json.loads(finished.stdout) == expected
    assert "It needs only Python." in " ".join(path.read_text("utf-8").split("\n# "))


def baseline_file(folder, name):
    game, library = game_and_library(name)
    weights = Weights(game=name, weights=library.players["baseline"])
    return exported(folder, game, library, weights)


def test_what_rows_cannot_tell_is_refused_and_numpy_is_named(tmp_path):
    path = baseline_file(tmp_path, "echo")
    file = runpy.run_path(str(path))
    with pytest.raises(ValueError, match="rows do not tell its last"):
        file["choose_move"]([[0] * 4] * 4, 0)
    assert file["legal_moves"](*file["replay"](["0,0"]))[:4] == ["0,1", "0,2", "0,3", "1,1"]
    assert file["choose_move"](*file["replay"](["0,0", "3,3", "0,1", "3,0"]), depth=1) == "0,2"
    assert "It needs Python, with numpy." in " ".join(path.read_text("utf-8").split("\n# "))


def test_bad_arguments_are_named_and_a_finished_game_has_no_move(tmp_path):
    file = runpy.run_path(str(baseline_file(tmp_path, "connect-four")))
    empty, choose_move = ["." * 7] * 6, file["choose_move"]
    for arguments, message in [
        ((empty[1:], "B"), "6 rows of 7"),
        (([*empty[1:], "X......"], "B"), "cannot hold 'X'"),
        ((empty, "red"), "side must be"),
        ((empty, "B", 0), "depth must be"),
        ((empty, "B", None, -1), "seconds must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            choose_move(*arguments)
    three = [*empty[2:], "WWW....", "BBB...."]
    assert choose_move(three, "B", seconds=60) == "4"
    board, side = file["replay"]([1, 1, 2, 2, 3, 3, 4])
    assert choose_move(board, side) is None
    assert file["evaluate"](board, side) < -(2**54)


def test_an_openspiel_game_takes_its_own_state(tmp_path):
    pyspiel = pytest.importorskip("pyspiel")
    file = runpy.run_path(str(baseline_file(tmp_path, "spiel:tic_tac_toe")))
    state = pyspiel.load_game("tic_tac_toe").new_initial_state()
    for action in (0, 3, 1, 4):
        state.apply_action(action)
    assert file["choose_move"](state, 0, depth=2) == "2"
    with pytest.raises(ValueError, match="OpenSpiel's own state"):
        file["choose_move"](["xx.", "oo.", "..."], 0)


TAKE_AWAY = """
from typing import NamedTuple
from plytune.plugin import feature, game

@game("take-away")
class Heap(NamedTuple):
    left: int = 21
    side: int = 0
    def moves(self):
        %s
        return [n for n in (1, 2, 3) if n <= self.left]
    def play(self, move): return Heap(self.left - move, 1 - self.side)
    def outcome(self): return 1 if self.side else -1

@feature("take-away")
def is_winning(position, side): return int(position.left %% 4 > 0)
"""


def test_a_game_without_cells_takes_its_own_object_or_says_why_it_cannot(tmp_path):
    def export(line, rows):
        library = library_with("take-away", (Plugin("heap.py", TAKE_AWAY % line),))
        game = load_game("take-away")
        return exported(tmp_path, game, library, Weights.from_rows(game, ["is_winning"], rows))

    file = runpy.run_path(str(export("pass", [[1]])))
    assert file["choose_move"](file["Heap"](19, 1), 1, depth=1) == "3"
    with pytest.raises(InputError, match="--phases 1"):
        export("pass", [[1], [2]])
    with pytest.raises(InputError, match=r"once it is copied into one file: .*Heap"):
        export("assert Heap.plytune_game", [[1]])


@pytest.mark.parametrize(
    "code",
    [
        "a[1, 2], a[-1], a[:, 1], a[::-1, 1:3], a[1][2], a.T, a.shape, len(a), 7 in a[0]",
        "(a > 4) & (a != 7), ~(a == 3), (a[0] == a[1]).any(), a.sum(axis=0), np.max(a, axis=1)",
        "np.argwhere(a > 8), np.where(a > 8), a[a > 8]",
        "np.where(a > 5, a, -1), np.fliplr(a).diagonal(1), np.flipud(a), a.diagonal(-1), -a + a[0]",
        "np.count_nonzero(a), a.reshape(4, 3), a.flatten(), np.full((2, 2), 3), np.zeros(2, int)",
        "(b := a.copy(), b[1].__setitem__(0, 50), b.__setitem__((slice(None), 2), 0), a)[::3]",
    ],
)
def test_the_stand_in_for_numpy_agrees_with_it(code):
    def results(module):
        values = eval(
            code, {"np": module, "a": module.array(numpy.arange(12).reshape(3, 4).tolist())}
        )
        return json.dumps(values, default=lambda each: each.tolist())

    assert results(plain_numpy) == results(numpy)


MARKS = """
import enum, json, pathlib
class Mark(enum.IntEnum):
    NONE, X, O = 0, 1, -1
WORTH = json.loads(pathlib.Path(__file__).with_name("worth.json").read_text())
"""
ROW_OF_FIVE = """
from typing import NamedTuple
import marks
from plytune.plugin import feature, game

@game("pairs")
class Pairs(NamedTuple):
    row: tuple[marks.Mark, ...] = (marks.Mark.NONE,) * 5
    side: int = 0
    def outcome(self): return sum(a for a, b in zip(self.row, self.row[1:]) if a == b)
    def moves(self): return [] if self.outcome() else [n for n in range(5) if not self.row[n]]
    def play(self, n):
        mark = marks.Mark(1 - 2 * self.side)
        return Pairs((*self.row[:n], mark, *self.row[n + 1 :]), 1 - self.side)
    def cells(self): return ["".join(".xo"[each] for each in self.row)]

@feature("pairs", minus_opponent=True)
def worth(position, side):
    return sum(marks.WORTH[str(n)] for n in range(5) if position.row[n] == 1 - 2 * side)
"""


def test_a_game_s_other_modules_and_data_go_into_the_file(tmp_path):
    files = {"pairs.py": ROW_OF_FIVE, "marks.py": MARKS}
    files["worth.json"] = json.dumps({n: 10**n for n in range(5)})
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    library = library_with("pairs", read_plugins(tmp_path / "pairs.py"))
    for name in files:
        (tmp_path / name).unlink()
    path = exported(
        tmp_path, load_game("pairs"), library, Weights(game="pairs", weights={"worth": 1})
    )
    assert runpy.run_path(str(path))["evaluate"](["o..x."], "x") == 999
