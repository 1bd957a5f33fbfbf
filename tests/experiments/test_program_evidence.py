"""A figure about a user's program is about that program, and rests on none of its failures."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from kit_support import write_files
from konane_template import KONANE
from line_engine import line_engine
from support import ROOT, few_trials

import plytune
from classroom.courses import find_course
from classroom.submissions.sources import runnable
from evolve.players.constants.editing import edited_without
from evolve.players.constants.scoring import Scoring
from evolve.players.constants.selection import select_constants
from evolve.players.constants.source import Source
from evolve.players.constants.terms import find_terms
from evolve.players.hosted_program import HostedProgram
from experiments.programs import budget, tuning
from experiments.programs.program_code import ProgramCode
from experiments.programs.python_program import PythonProgram
from experiments.programs.search_bugs import find_search_bug
from experiments.runs.workspace import Workspace
from games import load_game
from plytune import InputError
from search.player import Limit

pytestmark = pytest.mark.usefixtures("workspace", "small_budgets")
SAMPLES = ROOT / "tests" / "data" / "program_runs"
SMALL = {"size": 6, "depth": 1}
CHECKERS = """\
from copy import deepcopy

def evaluate(board):
    return {score}

def minimax(position, depth, max_player, game, alpha=-99, beta=99):
    if depth == 0:
        {leaf}
    best, choice = (-99 if max_player else 99), None
    for piece in position.get_all_pieces((255, 255, 255) if max_player else (255, 0, 0)):
        for (row, col), taken in position.get_valid_moves(piece).items():
            child = deepcopy(position)
            child.move(child.get_piece(piece.row, piece.col), row, col)
            child.remove(taken)
            value = minimax(child, depth - 1, not max_player, game, alpha, beta)[0]
            if value >= best if max_player else value <= best:
                best, choice = value, child
            alpha, beta = (max(alpha, best), beta) if max_player else (alpha, min(beta, best))
            if alpha >= beta:
                return best, choice
    return best, choice
"""
PLAIN_LEAF = "return evaluate(position), position"
CAREFUL_LEAF = f"try: {PLAIN_LEAF}\n        except Exception: return 0, position"


def konane(*lines, imports="", compare=">"):
    return KONANE.format(
        score="\n        ".join(lines), imports=imports, is_better=f"value {compare} low"
    )


def saved(text, name="mine.py"):
    write_files(Path(), {name: text})
    return name


def code_of(game, name):
    path = runnable(find_course(game), Path(name)).path
    return ProgramCode(
        load_game(find_course(game).game), HostedProgram(name, limit=Limit(1), path=path)
    )


@pytest.mark.parametrize(
    ("body", "without"),
    [
        ("a /= 50\nreturn a + 3 * b", {"a": 21, "b": -0.1}),
        ("return a // 4 + 3 * b", {"a": 21, "b": -2}),
        ("return a / (b + 3) + 2 * c", {"b": 4, "c": -0.5}),
        ("return b ** 1.5 + 3 * a + c", {"a": 7**1.5 + 2, "b ** 1.5": -13, "c": 7**1.5 - 15}),
        ("b **= 2.0\nreturn b + 3 * a", {"a": 49, "b": -15}),
        ("return min(b, 4) + 3 * a", {"a": 4, "min(b, 4)": -15}),
        ("if c > K:\n    b = 0\nreturn K * a + 2 * b", {"K": 14, "b": -15}),
        ("return K * a + b / K + 2 * c", {"K": 4, "c": -15 + 7 / 3}),
        ("if c:\n    b *= 2\nreturn b + 3 * a", {"a": 14, "b": -8}),
        ("return 3 * a + max(b,\n    c)", {"a": 7, "max(b, c)": -15}),
    ],
)
def test_a_term_is_taken_out_by_what_it_does(body, without):
    text = "K = 3\ndef score(a, b, c):\n" + "".join(f"    {s}\n" for s in body.splitlines())
    source = Source(Path("mine.py"), text.encode())
    scoring, scores = Scoring([source], source.tree.body[1:]), {}
    for term in find_terms(scoring, select_constants(scoring)):
        edited, namespace = edited_without(source, term.removal), {}
        exec(edited, namespace)
        scores[term.name] = namespace["score"](-5, 7, 2)
        assert edited.count(b"\n") == text.count("\n")
    assert scores == pytest.approx(without)


def test_a_useless_quotient_adds_nothing_and_a_term_that_must_stay_has_no_figure():
    text = konane(
        "junk = (board[1][2] == self.side) - (board[2][2] == foe)",
        "junk /= 50",
        "spread = 2 * (stones + 40)",
        "assert spread",
        "return 3 * (mine - theirs) + junk + spread",
    )
    result = plytune.ablate("konane", program=saved(text), games=20, **SMALL)
    rows = result.rows.set_index("name")
    assert rows.loc["junk", "elo_low"] < 0 < rows.loc["junk", "elo_high"]
    assert "spread" not in rows.index and not rows["caveat"].any()
    assert any("cannot be taken out" in note and "mine.py:19" in note for note in result.notes)


def test_forfeits_that_decide_a_row_leave_it_without_a_verdict():
    text = konane(
        "junk = 2 * (board[0][0] == foe) + 1e-9",
        "assert junk > 1 or board[0][0] != foe or mine + theirs > 5",
        "return junk + mine - theirs",
    )
    rows = plytune.ablate("konane", program=saved(text), games=40, **SMALL).rows
    junk = rows.iloc[0]
    assert "forfeits" in junk["caveat"] and junk["verdict"] == "no verdict"


@pytest.mark.parametrize("leaf", [PLAIN_LEAF, CAREFUL_LEAF])
def test_an_evaluator_that_raises_is_refused_with_its_line(leaf):
    name = saved(CHECKERS.format(score="4 * board.kings()", leaf=leaf), "minimax/algorithm.py")
    with pytest.raises(InputError, match=r"AttributeError.*kings.*algorithm\.py:4"):
        plytune.tune("checkers", program=name, list_only=True)


def test_an_evaluator_that_raises_for_one_colour_is_refused_too():
    text = konane('return {"B": 2}[self.side] * mine - 3 * theirs')
    with pytest.raises(InputError, match=r"KeyError: 'W' \(mine\.py:16\)"):
        plytune.ablate("konane", program=saved(text), **SMALL)


def test_a_search_that_takes_a_bound_for_a_tie_is_named_and_gets_no_figure():
    score = "return 100 * stones + 50 * (mine - theirs)"
    with pytest.raises(InputError, match=r"search in mine\.py has a bug.*only a bound"):
        plytune.discover("konane", program=saved(konane(score, compare=">=")), **SMALL)
    assert plytune.runs().rows.empty
    assert find_search_bug(code_of("konane", saved(konane(score)))) is None
    text = CHECKERS.format(score="board.white_left - board.red_left", leaf=PLAIN_LEAF)
    assert "only a bound" in find_search_bug(code_of("checkers", saved(text, "minimax/a.py"))).text


TINY = {"games": 8, "confirm_games": 4, **SMALL}
HELPED = {
    "module": ("from helper import gap", "helper.py", "def gap(a, b):\n    return a - b\n"),
    "data, in Python 2": (
        'print "hi"\nSIGN = int(open("data/sign.txt").read())\ngap = lambda a, b: SIGN * (a - b)',
        "data/sign.txt",
        "1",
    ),
}


@pytest.mark.parametrize(("imports", "helper", "text"), HELPED.values(), ids=HELPED)
@few_trials()
def test_a_run_plays_the_files_that_it_tuned(imports, helper, text, monkeypatch):
    monkeypatch.setattr(tuning, "fit_constants", lambda *arguments: None)  # for speed
    monkeypatch.setattr(budget, "FEWEST_RACE_GAMES", 2)
    files = {"mine.py": konane("return gap(mine, theirs) + 9 * stones", imports=imports)}
    write_files(Path("project"), files | {helper: text})
    options = {"program": "project/mine.py", "name": "tuned", "out": "out/", **TINY}
    result = plytune.tune("konane", **options)
    assert imports in result.path.read_text()
    assert [each.name for each in result.paths] == ["mine.py", *[helper] * helper.endswith(".py")]
    shutil.copytree("project", "expected")
    shutil.copytree("out", "expected", dirs_exist_ok=True)

    Path("project", helper).write_text(text.replace("a - b", "b - a").replace("1", "-1"))
    with pytest.raises(InputError, match="other settings"):
        plytune.tune("konane", **options)
    shutil.rmtree("project")
    assert plytune.match("konane", "tuned", "expected/mine.py", games=4, **SMALL).identical

    (Workspace(None).run_folder("tuned") / "original" / helper).write_text("")
    with pytest.raises(InputError, match="has changed since"):
        plytune.match("konane", "tuned", "baseline", games=4, **SMALL)


def test_a_run_that_kept_one_file_plays_until_its_helper_changes():
    imports, helper, text = HELPED["module"]
    files = {"mine.py": konane("return gap(mine, theirs) + 9 * stones", imports=imports)}
    write_files(Path(), files | {helper: text})
    shutil.copytree(SAMPLES / "format1", Workspace(None).run_folder("old"))
    stored = Workspace(None).run_folder("old") / "player.json"
    stored.write_text(stored.read_text().replace("PROJECT", Path.cwd().as_posix()))
    assert plytune.match("konane", "old", "random", games=2, **SMALL).games == 2
    Path(helper).write_text(text.replace("a - b", "b - a"))
    with pytest.raises(InputError, match="has changed since"):
        plytune.match("konane", "old", "random", games=2, **SMALL)


def test_a_stored_run_with_its_own_copy_plays_anywhere():
    shutil.copytree(SAMPLES / "format2", Workspace(None).run_folder("old"))
    assert not plytune.match("konane", "old", "random", games=2, **SMALL).forfeits


# Which move it picks depends on its argument, and on a file that its command does not name.
ENGINE = line_engine("""
game, is_broken = load_game("konane", 6), open("state.txt").read() == "broken"
def answer(moves):
    return "none" if is_broken else game.format_move(moves[int(sys.argv[1])])
""")


@few_trials()
@pytest.mark.thorough
def test_an_engine_s_verdict_is_played_again_and_a_rebuilt_one_is_refused():
    write_files(Path(), {"engine.py": ENGINE, "state.txt": "sound"})
    command = shlex.join([sys.executable, "engine.py", "{pick}"])
    options = {"program": f"engine:{command}", "param": "pick=0,-1", "name": "tuned", **TINY}
    assert not plytune.tune("konane", **options).validation.forfeits
    Path("state.txt").write_text("broken")
    assert plytune.tune("konane", **options).validation.forfeits == 4

    Path("engine.py").write_text(ENGINE + "# rebuilt\n")
    with pytest.raises(InputError, match="other settings"):
        plytune.tune("konane", **options)
    with pytest.raises(InputError, match="has changed since"):
        plytune.match("konane", "tuned", "baseline", games=2, **SMALL)


PYTHON_2 = """\
# -*- coding: latin-1 -*-\r
def hello():\r
\tprint "Zo\xeb", 2\r
\r
def heuristic(board):\r
\ta = board.array\r
\treturn a[2][2] * 2 + a[1][4] / 3 + 20L * (a[1][1] + a[8][8]) + -2 * sum(map(sum, a))\r
"""


def test_a_python_2_file_keeps_all_but_its_numbers():
    Path("old.py").write_bytes(PYTHON_2.encode("latin-1"))
    program = PythonProgram(code_of("othello", "old.py"), [])
    values = {name: {2: 4, 3: 5, 20: -31, -2: 0.5}[start] for name, start in program.start.items()}
    wanted = PYTHON_2.replace("* 2 + a[1][4] / 3 + 20L", "* 4 + a[1][4] / 5 - 31").replace(
        "-2 *", "0.5 *"
    )
    assert program.tuned_files(values) == {"old.py": wanted.encode("latin-1")}
    assert [len(term.removal) for term in program.terms()] == [1, 1, 1, 1]


def test_a_notebook_is_handed_back_as_a_notebook():
    source = "def heuristic(board):\n    return 9 * board.array[1][1] + sum(map(sum, board.array))"
    text = json.dumps({"cells": [{"cell_type": "code", "source": source}]})
    program = PythonProgram(code_of("othello", saved(text, "mine.ipynb")), [])
    tuned = program.tuned_files(dict.fromkeys(program.start, 12))
    assert tuned == {"mine.ipynb": text.replace("9", "12").encode()}
    assert (
        source.replace("9", "12") in program.python_text(dict.fromkeys(program.start, 12)).decode()
    )
