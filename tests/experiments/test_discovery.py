"""`discover`: it recovers what was planted, credits no noise, and writes a plugin that works."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, sampled

import plytune
from evolve.discovery import beam, finds
from evolve.discovery import lesson as lessons
from evolve.play.arena import Arena
from experiments.discovery import job, screening
from features.shapes.shape import SUBJECT, Condition, Shape
from games import load_game
from plytune import InputError
from search.engine import Engine

PLANTED = Shape(
    (Condition(SUBJECT, "own_movable"), Condition((-1, 1), "own"), Condition((-1, 1), "edge")), True
)
SMALL = {"count": 2, "games": 1200, "confirm_games": 200, "depth": 1}


@pytest.fixture(scope="module")
def konane_lessons():
    arena = Arena(Engine(load_game("konane")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lessons, "POSITIONS", 2400)
        return [lessons.make_lesson(arena, ["mobility"], 2, seed) for seed in (0, 1)]


@pytest.fixture
def small_search(monkeypatch, small_budgets, workspace):
    monkeypatch.setattr(lessons, "POSITIONS", 3000)
    monkeypatch.setattr(beam, "BEAM_WIDTH", 2)


def next_round(pair, label):
    return finds.next_round(*(replace(each, labels=label(each)) for each in pair), ["mobility"], 1)


@pytest.mark.slow
def test_a_planted_shape_is_recovered_from_noise(konane_lessons):
    random, counter = np.random.default_rng(0), konane_lessons[0].counter

    def label(lesson):
        noise = random.normal(0, 2, len(lesson.labels))
        return lesson.counter.counts(PLANTED) + lesson.known[0] + noise

    found = next_round(konane_lessons, label).finds[0].shape  # perhaps from its other square
    assert len(found.tests) == len(PLANTED.tests)
    assert counter.counts(found).tolist() == counter.counts(PLANTED).tolist()


@pytest.mark.slow
@pytest.mark.parametrize("seed", sampled(range(20), 20))
def test_shuffled_labels_credit_nothing(konane_lessons, seed):
    random = np.random.default_rng(seed)
    found = next_round(konane_lessons, lambda lesson: random.permutation(lesson.labels))
    assert found.short_list and not found.finds


def test_a_restated_feature_is_named():
    random = np.random.default_rng(0)
    first, second = random.integers(-9, 9, (2, 500))
    known = {"flat": 0 * first, "first": first, "second": second}
    assert finds.most_alike(-2 * second + (first > 7), known) == "second"
    assert finds.most_alike(first + second, known) is None


@pytest.mark.slow
def test_a_discovery_resumes_and_its_plugin_works_in_the_other_jobs(small_search, monkeypatch):
    rounds, search = [], screening.next_round

    def interrupted(*arguments):
        rounds.append(len(arguments[2]))
        if len(rounds) == 2:
            raise KeyboardInterrupt
        return search(*arguments)

    monkeypatch.setattr(screening, "next_round", interrupted)
    with pytest.raises(KeyboardInterrupt):
        plytune.discover("konane", features="none", out="found.py", **SMALL)
    result = plytune.discover("konane", features="none", out="found.py", **SMALL)
    assert rounds == [0, 2, 2]
    names = list(result.rows["name"])
    assert len(names) == 2 and result.validation.elo_low > 100
    assert result.path == Path("found.py").absolute()

    assert plytune.match("konane", result, "random", depth=1, games=100).verdict == "stronger"
    options = {"plugin": "found.py", "depth": 1}
    tuned = plytune.tune("konane", features=names, games=100, confirm_games=2, **options)
    plytune.export("konane", tuned.name, out="player.py", plugin="found.py")
    assert plytune.match("konane", tuned.name, "player.py", games=4, **options).identical
    for run in (result, tuned):
        plytune.report(run.name, out=run.name, plugin="found.py")
        page = Path(run.name, "report.md").read_text("utf-8")
        assert all(f"    def count_{n.removesuffix('_count')}(board, side):" in page for n in names)
        assert "Without the feature it plays" in page
    assert "found by search" in " ".join(
        Path(tuned.name, "evalDescription.txt").read_text().split()
    )


@pytest.mark.thorough
def test_it_finds_what_a_students_evaluator_is_missing(small_search):
    Path("mine.py").write_text("def heuristic(board):\n    return sum(map(sum, board.array))\n")
    result = plytune.discover("othello", program="mine.py", **SMALL)
    assert result.validation.elo_low > 100
    assert (result.validation.opponent, result.depth) == ("mine.py", 1)
    assert all(
        f"def count_{n.removesuffix('_count')}(" in result.program.read_text()
        for n in result.rows["name"]
    )


@pytest.mark.thorough
def test_a_users_own_game_has_discovery_too(small_search):
    plugin = ROOT / "examples" / "games" / "connect_four.py"
    result = plytune.discover("connect-four", plugin=plugin, features="none", **SMALL)
    assert result.validation.verdict == "stronger"
    plytune.report(result.name, out="write-up", plugin=plugin)
    assert result.rows["name"][0] in Path("write-up/report.md").read_text("utf-8")


@pytest.mark.slow
def test_finding_nothing_is_said_and_writes_no_plugin(small_search, monkeypatch):
    monkeypatch.setattr(finds, "LEAST_Z", np.inf)
    result = plytune.discover("konane", out="found.py", **SMALL)
    assert result.rows.empty and not (result.path or Path("found.py").exists())
    assert result.notes == [job.NOTHING]
    plytune.report(result.name, out="write-up")
    assert "Nothing was found" in Path("write-up/evalDescription.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("game", "options", "says"),
    [
        ("konane", {"count": 0}, "--count"),
        ("konane", {"features": "diamond"}, "is a table"),
        ("konane", {"out": "found.txt"}, "end in .py"),
        ("konane", {"out": "mine.py"}, "exists already"),
        ("konane", {"out": "mine.py", "program": "mine.py", "force": True}, "the program itself"),
        ("konane", {"program": "baseline"}, "Name a course file"),
        ("kalah", {"plugin": ROOT / "examples" / "games" / "kalah.py"}, "a method cells"),
    ],
)
def test_bad_input_is_refused_before_any_work(workspace, game, options, says):
    Path("mine.py").write_text("# mine\n")
    with pytest.raises(InputError, match=says):
        plytune.discover(game, **options)
    assert plytune.runs().rows.empty
