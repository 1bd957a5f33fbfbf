"""Finding out how a lone evaluator wants its board, and refusing where that is not plain."""

import re
import textwrap
from functools import cache
from random import Random
from types import ModuleType

import pytest
from evaluator_shapes import FALLS_IN_THE_SEARCH, NO_RULES, SHAPES

from evolve.players.evaluators import finding
from evolve.players.evaluators.calling import Scorer
from evolve.players.evaluators.detection.glue import glue
from evolve.players.evaluators.detection.positions import samples_of
from evolve.players.evaluators.reading import Reading, literal, spelt
from evolve.players.host.outcomes import LoadError
from games import load_game
from plytune_base.errors import InputError
from plytune_base.loading.top_level import run_without_games

game_called = cache(load_game)
shared_samples = cache(samples_of)


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(finding, "samples_of", shared_samples)

    def load(source):
        module, file = ModuleType("mine"), tmp_path / "mine.py"
        module.__file__ = str(file)
        file.write_text(source)
        run_without_games(module, source, str(file))
        return module

    return load


def refusal(module, member, game):
    with pytest.raises(LoadError) as caught:
        finding.find_reading(module, member, game_called(game))
    return caught.value


def assert_scores(load, source, member, game, truth):
    """The stored spelling is tried on a fresh copy of the program, in a game not yet seen."""
    game = game_called(game)
    found = finding.find_reading(load(source), member, game)
    scorer, names = Scorer(load(source), Reading.parse(found.member), game), vars(load(source))
    line = game.random_game(Random(7), 90)[4:-1]
    for position in line[:: 1 + len(line) // 12 * 2]:
        cells = game.cells(position)
        for side in (0, 1):
            names.update(
                side=side,
                sign=1 - 2 * side,
                mover=getattr(position, "sower", position.side),
                grid=lambda codes, cells=cells: [[codes[x] for x in row] for row in cells],
                south=cells[-1][1:],
                north=cells[0][-2::-1],
                fen=game.format_position(position),
            )
            assert scorer(position, side) == pytest.approx(eval(truth, names)), found.member


@pytest.mark.parametrize("name", SHAPES)
def test_each_shape_gets_the_scores_that_its_author_would(load, name):
    game, member, source, truth = SHAPES[name]
    assert_scores(load, source, member, game, truth)


def test_the_note_says_what_was_found_in_a_spelling_that_gives_the_same(load):
    game, module = game_called("connect-four"), load(SHAPES["numpy from the bottom"].source)
    found = finding.find_reading(module, "", game)
    assert "from the bottom left, with 0 for empty" in found.note
    assert finding.find_reading(module, found.note.partition("FILE.py:")[2], game) == found


def test_it_asks_which_way_up_when_nothing_tells_and_each_answer_is_accepted(load):
    asked = refusal(module := load(NO_RULES), "evaluate", "connect-four")
    spellings = re.findall(r"FILE\.py:(\S+)", asked.reason)
    assert spellings == ["evaluate,origin=top-left", "evaluate,origin=bottom-left"]
    found = [finding.find_reading(module, s, game_called("connect-four")) for s in spellings]
    assert [Reading.parse(each.member).origin for each in found] == ["top-left", "bottom-left"]


def test_it_asks_before_it_turns_a_score_round(load):
    source = "def judge(b, me):\n    return sum(row.count(3 - me) - row.count(me) for row in b)"
    asked = refusal(load(source), "judge", "othello")
    assert re.findall(r"FILE\.py:(\S+)", asked.reason) == ["judge,score=side", "judge,score=-side"]
    assert_scores(load, source, "judge,score=-side", "othello", "-judge(grid((0, 1, 2)), 1 + side)")


def with_glue(source, reason, filling):
    glue = textwrap.dedent(reason.partition("\n\n")[2])
    return f"{source}\n{glue.replace('...', filling)}\n"


def test_state_that_cannot_be_fed_is_refused_with_glue_that_works(load):
    source = textwrap.dedent("""
        class Board:
            def __init__(self):
                self.grid, self.bonus = [[0] * 7 for _ in range(6)], {1: 0, 2: 0}
            def put(self, row, col, piece):
                self.grid[row][col] = piece
                self.bonus[piece] += row == 5
            def evaluate(self, piece):
                return self.bonus[piece] + sum(row[2:5].count(piece) for row in self.grid)
    """)
    refused = refusal(load(source), "evaluate", "connect-four")
    assert (refused.line, "reads self.bonus" in refused.reason) == (8, True)
    glued = with_glue(source, refused.reason, "{x: rows[5].count(x) for x in (1, 2)}")
    truth = "(grid('.01')[5] + [x for row in grid('.01') for x in row[2:5]]).count(str(side))"
    assert_scores(load, glued, "evaluate_for_plytune", "connect-four", truth)


def test_glue_sets_an_object_up_and_reaches_into_its_lists(load):
    source = textwrap.dedent("""
        class Board:
            def fill(self):
                self.rows = [[], []]
            def evaluate(self):
                return self.rows[0][6] - 2 * self.rows[1][6]
    """)
    reading = Reading.parse(
        "Board.evaluate,.self=new/Board/fill,.self.rows.0=row/side,.self.rows.1=row/other"
    )
    advice = glue(reading, load(source).Board.evaluate, game_called("kalah"), [], str)
    truth = "(lambda a, b: a[6] - 2 * b[6])(*(south, north)[::sign])"
    assert_scores(load, with_glue(source, advice, ""), "evaluate_for_plytune", "kalah", truth)


def test_an_argument_that_cannot_be_guessed_is_not_passed_as_none(load):
    source = textwrap.dedent("""
        def evaluate(board, color, phase):
            return board[0].count(color) * (1 if phase == "early" else 3)
    """) + FALLS_IN_THE_SEARCH.format(rows=6)
    refused = refusal(load(source), "evaluate", "connect-four")
    assert "needs phase" in refused.reason
    glued = with_glue(source, refused.reason.replace("(rows,", "(rows[::-1],"), "'early'")
    truth = "grid('.01')[5].count(str(side))"
    assert_scores(load, glued, "evaluate_for_plytune", "connect-four", truth)


@pytest.mark.parametrize(
    ("game", "source", "words", "line"),
    [
        ("othello", "def f(board, me):\n    x = 0\n    return len(board) / x", "ZeroDivision", 3),
        ("othello", "import absent_x\ndef f(b, me):\n    return absent_x.f(b)", "'absent_x'", 3),
        ("othello", "def f(b, me):\n    return 7", "the same score", 1),
        ("othello", "def g(b, me):\n    return 7", "Unknown function 'f'", None),
        (
            "gomoku",
            "N = 9\ndef f(b, me):\n    return sum(b[r][:N].count(me) for r in range(N))",
            "Add --size 9",
            2,
        ),
    ],
)
def test_a_refusal_gives_its_reason_and_its_line(load, game, source, words, line):
    refused = refusal(load(source), "f", game)
    assert (words in refused.reason, refused.line) == (True, line), refused.reason


@pytest.mark.parametrize(
    "value", [0, -1, None, True, " ", "", "1", "None", "@", "a.b", ",/=:", "●"]
)
def test_any_code_can_be_spelt_within_a_player(value):
    reading = Reading("f", cells=(spelt(value), "1", "2"))
    assert re.fullmatch(r"[\w,=/%.+-]+", str(reading))
    assert repr(literal(Reading.parse(str(reading)).cells[0])) == repr(value)


def test_a_slip_in_a_spelling_is_named():
    with pytest.raises(InputError, match="Did you mean 'bottom-left'"):
        Reading.parse("f,origin=botom-left")
