"""`review`: planted bugs are found in their smallest positions, and sound code is not accused."""

from pathlib import Path

import pytest
from kit_support import write_files
from konane_template import KONANE

import plytune
from experiments.programs import search_bugs
from experiments.review import boards
from games import load_game
from plytune import InputError

pytestmark = pytest.mark.usefixtures("workspace")
OFF_BY_ONE = """\
def heuristic(board):
    total = 0
    for r in range(1, 8):
        for c in range(1, 8):
            total += (9 if r in (1, 8) and c in (1, 8) else 2) * board.array[r][c]
    return total
"""
SCORE_LINE = 16
SMALL = load_game("konane", 6)


@pytest.fixture(autouse=True)
def few_samples(monkeypatch):
    for name, value in {"GAMES": 12, "SAMPLES": 60, "TRIED": 5}.items():
        monkeypatch.setattr(boards, name, value)
    monkeypatch.setattr(search_bugs, "SEARCHES", 8)


def reviewed(*lines, is_better="value > low", moves=1, **options):
    text = KONANE.format(
        imports="import random", score="\n        ".join(lines), is_better=is_better
    )
    write_files(Path(), {"mine.py": text})
    return plytune.review("konane", "mine.py", size=6, teacher="champion@2", moves=moves, **options)


def only_bug(result, kind):
    assert result.bugs["kind"].tolist() == [kind]
    return result.bugs.iloc[0]


def stones(position):
    return sum(map(position.split()[0].count, "BW"))


def test_a_loop_that_stops_short_is_told_of_its_three_corners():
    write_files(Path(), {"mine.py": OFF_BY_ONE})
    result = plytune.review("othello", "mine.py", teacher="baseline@1", depth=1, moves=1)
    bug = only_bug(result, "squares")
    assert "Three corners count for nothing: h1, a8 and h8" in bug.text
    assert "row 8 and column h" in bug.text
    assert sorted(map(stones, bug.positions)) == [4, 5]  # the centre is never empty


@pytest.mark.parametrize(
    "score",
    [
        # Corners alone, and only its own. It leaves wins to its search.
        "return sum(board[r][c] == self.side for r in (0, 5) for c in (0, 5))",
        "return mine - 2 * theirs + stones / 3 if mine else -500",
        "return 10 * (mine - theirs) + random.random()",  # only to break ties
    ],
)
def test_a_sound_evaluator_is_not_accused(score):
    assert reviewed(score).bugs.empty


@pytest.mark.parametrize(
    ("kind", "lines", "words", "most_stones"),
    [
        ("mirror", ["top = board[0].count(self.side)", "return mine + 7 * top"], "top", 3),
        ("colours", ["return mine - theirs * (3 if foe == 'B' else 1)"], "colours are swapped", 2),
        ("crash", ["return 1 + mine / (stones - 1)"], rf"ZeroDivisionError.*py:{SCORE_LINE}", 3),
        ("changes_board", ["board[0][0] = '.'", "return mine - theirs"], "copy", 3),
        ("noise", ["return mine + 100 * random.random()"], "another score", 2),
        ("win", ["return 10 * (mine - theirs) if mine else -15"], "still open", 8),
        ("constant", ["return 0 * mine"], "the same score", 0),
    ],
)
def test_a_planted_bug_is_found_in_a_small_position(kind, lines, words, most_stones):
    result = reviewed(*lines)
    assert (bugs := result.bugs[result.bugs["kind"] == kind])["text"].str.contains(words).any()
    assert max(map(stones, bugs.iloc[0].positions), default=0) <= most_stones
    assert kind == "crash" or len(result.bugs) == 1


def test_a_tie_with_a_bound_is_shown_in_a_position_where_it_really_plays_so():
    bug = only_bug(
        reviewed("return 2 * stones + mine - theirs", is_better="value >= low"), "search"
    )
    assert "only a bound" in bug.text and stones(bug.positions[0]) <= 12
    analysis = plytune.analyze("konane", bug.positions[0], player="mine.py", depth=2)
    own = analysis.notes[0].removesuffix(".").split()[-1]
    assert f"it plays {own}," in bug.text and own != analysis.move


def test_a_file_with_a_faulty_search_is_tuned_under_ours():
    text = KONANE.format(
        imports="import random", score="return 2 * stones + mine - theirs", is_better="value >= low"
    )
    write_files(Path(), {"mine.py": text})
    listed = plytune.tune("konane", program="mine.py", size=6, list_only=True)
    assert "has a bug" in listed.notes[0] and "under plytune's search" in listed.notes[0]
    assert "stones" in listed.values


def test_the_term_with_the_wrong_sign_is_the_one_that_misleads():
    result = reviewed("return 0.01 * stones + 5 * theirs", moves=40)
    rows = result.rows
    assert rows["term"][0] == "theirs" and rows["line"][0] == SCORE_LINE
    assert rows["term"].tolist().count("theirs") <= 2 and rows["loss"].is_monotonic_decreasing
    for row in rows.itertuples():
        ranked = plytune.analyze("konane", row.position, player="champion", depth=3).moves
        scores = ranked.set_index("move")["score"]
        assert scores[row.better] == scores.max() > scores[row.played]
    assert SMALL.draw(SMALL.parse_position(rows["position"][0])).splitlines()[1] in str(result)
    assert result._repr_html_().count("<img") == len(rows)


def test_weights_are_asked_to_move_in_recorded_games_and_a_feature_is_named():
    plytune.match("konane", "random", "first", size=6, games=4, save="games.txt")
    backwards = {"weights": {"mobility": -1}}
    asked = {"size": 6, "depth": 1, "records": "games.txt", "moves": 30, "teacher": "champion@2"}
    result = plytune.review("konane", backwards, **asked)
    assert result.bugs.empty and result.judged == 30 and result.rows["term"][0] == "mobility"
    with pytest.raises(InputError, match="Give one"):
        plytune.review("konane", backwards, against="random", **asked)


@pytest.mark.parametrize(
    ("game", "size", "mirrors", "swaps"),
    [
        ("othello", None, 7, True),
        ("konane", 6, 3, True),  # the others would put stones on the wrong squares
        ("konane", 5, 7, False),  # Black has a square more
        ("checkers", None, 0, True),
        ("connect-four", None, 1, True),
        ("kalah", None, 0, True),
    ],
)
def test_only_a_game_s_true_symmetries_are_used(game, size, mirrors, swaps):
    made = boards.Boards(load_game(game, size))
    assert (len(made.mirrors), bool(made.colour_swap)) == (mirrors, swaps)
