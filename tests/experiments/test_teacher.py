"""`tune --program` with a teacher or with records, on evaluators whose best weights are planted."""

import math
import re
from pathlib import Path
from random import Random

import numpy as np
import pytest

import plytune
from evolve.players.evaluators.player import LoneEvaluator
from experiments.programs import tuning
from experiments.programs.program_code import ProgramCode
from experiments.programs.slopes import slopes
from games import load_game
from games.records.record import RESULTS, final_result
from plytune import InputError

pytestmark = pytest.mark.usefixtures("workspace", "small_budgets")
QUICK = {"size": 6, "depth": 1, "games": 8, "confirm_games": 40, "jobs": 1}
GAME = load_game("konane", 6)

MOBILITY = """\
def jumps(board, side):
    lines = ["".join(line) for line in (*board, *zip(*board))]
    jump = side + ("W" if side == "B" else "B") + "."
    return sum(line.count(jump) + line.count(jump[::-1]) for line in lines)

def evaluate(board, side):
    mine, theirs = jumps(board, side), jumps(board, "W" if side == "B" else "B")
    corners = sum(board[row][column] == side for row in (0, 5) for column in (0, 5))
    return {} * mine + {} * theirs + {} * corners
"""
EVERY_SHAPE = """\
import math
import numpy as np
TABLE = np.array([{0}, {1}, -{1}], dtype=int)

def evaluate(board, side):
    a, b, c = (row.count(side) for row in board[:3])
    bonus = 7 if a > {4} else 0
    return float(TABLE @ [a, b, c] * {2}) + math.sqrt({3}) * b + bonus + a / {5} + {6} * (a > 9)
"""


def saved(text, name="mine.py"):
    Path(name).write_text(text)
    return f"{name}:evaluate"


@pytest.fixture
def no_generations(monkeypatch):
    monkeypatch.setattr(tuning, "MOST_TUNED_BY_GAMES", 0)


def test_slopes_are_carried_where_they_can_be_and_otherwise_nudged():
    values, texts = [3, 20, 0.5, 4.0, 1, 8.0, 5], []
    saved(EVERY_SHAPE.format(*values))
    player = LoneEvaluator("mine", path=Path("mine.py").resolve(), member="evaluate")
    code = ProgramCode(GAME, player.settled(GAME)[0])

    def edited(numbers):
        texts.append(EVERY_SHAPE.format(*numbers))
        return code.edited({code.source.path: texts[-1].encode()})

    positions = [p for seed in range(3) for p in GAME.random_game(Random(seed))[2:-1]]
    _, found = slopes(code, edited, values, positions)
    counts = [[row.count("BW"[p.side]) for row in GAME.rows(p)[:3]] for p in positions]
    a, b, c = np.array(counts, float).T
    root_slope = (math.sqrt(4.4) - 2) / 0.4
    wanted = [
        a / 2,
        (b - c) / 2,
        3 * a + 20 * (b - c),
        root_slope * b,
        -7 * (a == 2),
        -a / 64,
        0 * a,
    ]
    assert found == pytest.approx(np.array(wanted).T)
    assert len(texts) == 7  # plain, carrying, the check, the three others together and then apart


@pytest.mark.usefixtures("no_generations")
def test_another_program_teaches_its_own_weights_and_games_confirm_them():
    teacher = saved(MOBILITY.format(40, -60, 10), "best.py")
    options = {"program": saved(MOBILITY.format(40, 30, 25)), "teacher": teacher, **QUICK}
    result = plytune.tune("konane", out="tuned/", name="taught", **options)
    mine, theirs, corners = result.values.values()
    assert (theirs / mine, corners / mine) == pytest.approx((-1.5, 0.25), rel=0.1)
    assert all(row.low <= row.value <= row.high for row in result.parameters.itertuples())
    assert result.is_better and result.validation.verdict == "stronger"
    assert result.paths == [Path("tuned/mine.py").absolute()]

    plytune.report("taught", out="write-up")
    write_up = " ".join(path.read_text("utf-8") for path in Path("write-up").glob("*.md"))
    assert "95% interval" in write_up and "--teacher best.py:evaluate" in write_up
    saved(MOBILITY.format(40, -61, 10), "best.py")
    with pytest.raises(InputError, match="other settings"):
        plytune.tune("konane", name="taught", **options)


def write_random_games(count):
    lines, chooser = [], Random(0)
    for _ in range(count):
        position, moves = GAME.start(), []
        while legal := GAME.legal_moves(position):
            moves.append(chooser.choice(legal))
            position = GAME.play(position, moves[-1])
        lines.append(
            " ".join([*map(GAME.format_move, moves), RESULTS[final_result(GAME, position)]])
        )
    Path("games.txt").write_text("\n".join(lines))


@pytest.mark.usefixtures("no_generations")
def test_values_that_won_their_race_and_lose_on_fresh_games_are_not_handed_back(monkeypatch):
    def fresh_games_reversed(job, step, player, opponent, pool, games):
        pair = (opponent, player) if step.startswith("confirm") else (player, opponent)
        return play(job, step, *pair, pool, games)

    play, text = tuning.ProgramTuning.play, MOBILITY.format(-40, 60, 5)
    monkeypatch.setattr(tuning.ProgramTuning, "play", fresh_games_reversed)
    monkeypatch.setattr(tuning.ProgramTuning, "meets_baseline", False)
    write_random_games(150)
    result = plytune.tune("konane", program=saved(text), records="games.txt", **QUICK)
    mine, theirs, _ = result.parameters["candidate"]
    assert mine > 0 > theirs and "games.txt" in result.fitted_to
    assert not result.is_better and result.path.read_text() == text


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"teacher": "baseline", "records": "games.txt"}, "Give just one"),
        ({"teacher": "baseline", "program": None}, "are for a --program"),
        ({"teacher": "random"}, "cannot search"),
        ({"teacher": "baseline@1s"}, "not a time"),
        ({"records": "games.txt"}, "one and the same result"),
        ({"out": "."}, "the file being tuned"),
    ],
)
def test_bad_input_is_refused_before_any_run(options, says):
    write_random_games(1)
    with pytest.raises(InputError, match=re.escape(says)):
        plytune.tune("konane", **{"program": saved(MOBILITY.format(2, 3, 4)), **QUICK, **options})
    assert plytune.runs().rows.empty
