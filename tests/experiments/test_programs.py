"""`tune --program`: the constants that are found, the file that is written, and what is said."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from kit_support import write_files
from line_engine import line_engine
from support import ROOT

import plytune
from evolve.tune.tuner import Tuner
from plytune import InputError

pytestmark = pytest.mark.usefixtures("workspace", "small_budgets")
EXAMPLES = ROOT / "examples" / "programs"
QUICK = {"depth": 1, "games": 8, "confirm_games": 20}
NUMBER = re.compile(rb"[-+]?\d*\.?\d+|[-+](?= +\.?\d)")  # or the operator that holds its sign

# It gives the corners away, which any tune can see.
GENEROUS = """\
CORNER = -30  # Zoë's guess


def heuristic(board):
    corners = sum(board.array[r][c] for r in (1, 8) for c in (1, 8))
    inner = sum(board.array[r][c] for r in (2, 7) for c in (2, 7))
    return CORNER * corners   +   .5 * sum(map(sum, board.array)) + 9 * inner
"""
TABLE = """\
TABLE = [
    [90, -8, 5, 3, 3, 5, -8, 90],
    [-8, -20, 2, 2, 2, 2, -20, -8],
    [5, 2, 1, 1, 1, 1, 2, 5],
    [3, 2, 1, 1, 1, 1, 2, 3],
    [3, 2, 1, 1, 1, 1, 2, 3],
    [5, 2, 1, 1, 1, 1, 2, 5],
    [-8, -20, 2, 2, 2, 2, -20, -8],
    [90, -8, 5, 3, 3, 5, -8, 90],
]


def heuristic(board):
    return sum(TABLE[r - 1][c - 1] * board.array[r][c] for r in range(1, 9) for c in range(1, 9))
"""


def saved(text):
    Path("mine.py").write_bytes(text.encode())
    return "mine.py"


def listed(text, **options):
    return plytune.tune("othello", program=saved(text), list_only=True, **options)


@pytest.mark.parametrize(
    ("game", "weights"),
    [
        ("konane", [1, 1, 8, 3, 0.5]),
        ("othello", [5, 2, 4, 3, 0.5]),
        ("checkers", [1.1, 0.6, 0.3, 0.2, 1.5]),
    ],
)
def test_weights_are_found_and_indices_colours_and_win_scores_are_not(game, weights):
    result = plytune.tune(game, program=EXAMPLES / f"{game}_player.py", list_only=True)
    assert list(result.values.values()) == weights
    assert plytune.runs().rows.empty


def test_a_symmetric_table_s_equal_cells_are_one_constant():
    starts = list(listed(TABLE).values.values())
    assert set(starts) == {90, -8, 5, 3, -20, 2, 1} and len(starts) <= 10


def test_a_mark_or_a_name_picks_constants_by_hand():
    marked = listed(GENEROUS.replace("# Zoë's guess", "# tune -50..100"))
    assert marked.values == listed(GENEROUS, param="CORNER").values == {"CORNER": -30}
    assert marked.parameters["range"].item() == "-50..100"


@pytest.mark.parametrize(
    ("text", "options", "says"),
    [
        ("def heuristic(board):\n    return sum(map(sum, board.array))\n", {}, "# tune"),
        ("def heuristic(board):\n    return 0\n", {}, "every position that was tried the same"),
        (GENEROUS, {"param": "CORNERS"}, "Did you mean 'CORNER'"),
        (GENEROUS, {"param": "CORNER=0..9"}, "outside 0..9"),
        (GENEROUS, {"out": "./mine.py", "force": True}, "the file being tuned"),
        (GENEROUS, {"features": "all"}, "cannot go with --program"),
        (GENEROUS + "# tune\n", {}, "mine.py:8"),
    ],
)
def test_bad_input_is_refused_and_the_file_stays(text, options, says):
    with pytest.raises(InputError, match=re.escape(says)):
        plytune.tune("othello", program=saved(text), **QUICK, **options)
    assert Path("mine.py").read_bytes() == text.encode()


def test_a_constant_with_no_effect_is_named():
    text = GENEROUS.replace("9 * inner", "9 * inner + RARE * (corners > 4)") + "RARE = 7\n"
    (note,) = (note for note in listed(text).notes if "no effect" in note)
    assert "RARE" in note and "CORNER" not in note


@pytest.mark.thorough
def test_a_tune_resumes_changes_only_numbers_and_is_written_up_in_the_file_s_names(monkeypatch):
    text = "\ufeff" + GENEROUS.replace("\n", "\r\n")
    options = {"program": saved(text), "out": "tuned.py", "depth": 1, "games": 32}
    options["confirm_games"] = 24
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        play = Tuner.play_generation

        def interrupted(tuner):
            play(tuner)
            raise KeyboardInterrupt

        patched.setattr(Tuner, "play_generation", interrupted)
        plytune.tune("othello", **options)
    result = plytune.tune("othello", **options)

    assert list(plytune.runs().rows["name"]) == [result.name]
    assert result.is_better and result.values["CORNER"] > 0
    tuned = Path("tuned.py").read_bytes()
    assert NUMBER.split(tuned) == NUMBER.split(text.encode()) and tuned != text.encode()
    assert Path("mine.py").read_bytes() == text.encode()
    assert plytune.match("othello", result.name, "tuned.py", depth=1, games=4).identical

    worth = plytune.ablate("othello", program="tuned.py", depth=1, games=8)
    assert len(worth.rows) == 3
    plytune.report(result.name, out="write-up")
    assert "CORNER" in Path("write-up/evalDescription.txt").read_text("utf-8")


@pytest.mark.thorough
def test_values_that_raise_lose_their_games_and_the_numbers_are_kept():
    text = GENEROUS.replace("    inner =", "    assert CORNER == -30\n    inner =")
    result = plytune.tune("othello", program=saved(text), param="CORNER", out="tuned.py", **QUICK)
    assert not result.is_better and Path("tuned.py").read_bytes() == text.encode()
    assert sum(note.startswith("A trial") and "mine.py:6" in note for note in result.notes) == 1
    assert "stay as they were" in " ".join(result.notes)


@pytest.mark.thorough
def test_an_engine_is_tuned_through_a_placeholder(tmp_path):
    write_files(tmp_path, {"engine.py": ENGINE})
    command = shlex.join([sys.executable, str(tmp_path / "engine.py"), "{pick}"])
    options = {"param": "pick=worst,best", "games": 32, "confirm_games": 40, "depth": 1}
    result = plytune.tune("othello", program=f"engine:{command}", **options)
    assert result.values == {"pick": "best"} and result.is_better


# It likes corners best, and the squares beside them least.
ENGINE = line_engine("""
game = load_game("othello")
def worth(move):
    row, column = (min(n, 7 - n) for n in divmod(move, 8))
    return 9 if row == column == 0 else -9 if max(row, column) == 1 else 0

def answer(moves):
    return game.format_move((max if sys.argv[1] == "best" else min)(moves, key=worth))
""")
