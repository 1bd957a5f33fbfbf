"""What several test files share."""

import json
import os
import random
import shlex
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import pytest
from environment import COURSE_GAMES, ROOT
from PIL import Image
from sqlalchemy import event, pool
from typer.main import get_group
from typer.testing import CliRunner

from features.weights import Weights
from games import GAMES, load_game
from plytune.cli import load_commands
from plytune.cli.app import app
from search.player import Limit, Player

load_commands()

DATA = ROOT / "tests" / "data"
# A game's search is slow to compile, so the other games have tests of their own, mostly uncompiled.
EVERY_BOARD = [load_game(name, size) for name in COURSE_GAMES for size in GAMES[name].sizes]
PLANTED = ROOT / "scripts" / "planted_features.py"
BURIED = ROOT / "examples" / "plugins" / "konane_features.py"
COMMAND = [sys.executable, "-m", "plytune"]
FIXED_BUDGETS = {
    "evolve.fit.search_errors.POSITIONS": 300,
    "evolve.play.referee.arena.LEAST_BATCHES": 2,  # each starts its players' processes
    "evolve.speed.TIMINGS": 1,
    "evolve.tune.config.FIT_GAMES": 40,
    "evolve.tune.config.TABLE_GAMES": 40,
    "evolve.tune.starts.LESSON_GAMES": 40,
    "evolve.tune.starts.RACE_GAMES": 8,
    "evolve.tune.tuner.PAIRS_PER_TRIAL": 2,
    "evolve.profile.PAIRS": 20,
    "experiments.programs.regression.FEWEST_POSITIONS": 1,
    "experiments.programs.tuning.PILOT_SECONDS": 0.1,
    "experiments.studies.depth_study.COST_PAIRS": {},
    "experiments.studies.feature_sets.SETTLING_GAMES": 20,
    "experiments.studies.selection.SAMPLE_PAIRS": 20,
    "experiments.training.learning_curve.GAMES_PER_POINT": 10,
    "experiments.training.weakness.DECIDING_GAMES": 20,
    "experiments.training.weakness.SCREENING_GAMES": 20,
    "reports.boards.SAMPLE_GAMES": 4,
}


@contextmanager
def small_fixed_budgets():
    """Shrink the work that no option reaches, for tests that do not judge strength."""
    with ExitStack() as stack:
        for target, budget in FIXED_BUDGETS.items():
            stack.enter_context(patch(target, budget))
        yield


@contextmanager
def few_trials():
    """For a tune whose values do not matter. Each trial of a program starts its own processes."""
    with ExitStack() as stack:
        for module in ("methods", "samplers", "tuner"):
            stack.enter_context(patch(f"evolve.tune.{module}.TRIALS_PER_GENERATION", 4))
        yield


def blank_plots():
    """Figures are made but not painted, which takes 0.2 s each, for tests that open none."""

    def save_a_dot(figure, file, **options):
        Image.new("1", (1, 1)).save(file, "png")

    return patch("matplotlib.figure.Figure.savefig", save_a_dot)


def never_wait_for_the_disk():
    """No test cuts the power, and a small run would idle for a third of its time."""

    def on_connect(connection, _):
        if isinstance(connection, sqlite3.Connection):
            connection.execute("PRAGMA synchronous = OFF")

    event.listen(pool.Pool, "connect", on_connect)
    os.fsync = lambda descriptor: None


def sampled(values, every):
    """Parameters of which `make test` takes one in `every`, and `make thorough` all."""
    rows = (value if isinstance(value, tuple) else (value,) for value in values)
    return [
        pytest.param(*row, marks=pytest.mark.thorough if number % every else ())
        for number, row in enumerate(rows)
    ]


def read_lines(file_name):
    return [json.loads(line) for line in (DATA / file_name).read_text().splitlines()]


def random_game(game, chooser, max_plies=150):
    return game.random_game(chooser, max_plies)


def random_positions(game, count, seed=0):
    chooser, positions = random.Random(seed), []
    while len(positions) < 4 * count:
        positions += random_game(game, chooser)
    return chooser.sample(positions, count)


def random_player(engine, seed=0, phases=1, depth=None, features="all"):
    """An evaluator with random weights."""
    chooser, names = random.Random(seed), engine.library.select(features)
    rows = [[chooser.uniform(-10, 10) for _ in names] for _ in range(phases)]
    return Player("random weights", Weights.from_rows(engine.game, names, rows), limit=Limit(depth))


def invoke(words):
    """Run a command in this process, and return what it printed."""
    finished = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert finished.exit_code == 0, finished.output
    return finished.stdout


def check_command_line(line):
    """Raise unless `plytune` would accept the line's words."""
    program, name, *words = shlex.split(line, comments=True)
    assert program == "plytune"
    get_group(app).commands[name].make_context(name, words)


def run_command(*words, **options):
    """Run `plytune` in a process of its own."""
    command = [*COMMAND, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def run_json(*words, **options):
    finished = run_command(*words, "--json", **options)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def wait_for(condition, process):
    """Wait until something is true, which must happen while the process lives."""
    deadline = time.monotonic() + 200
    while not condition():
        assert process.poll() is None, "the process ended first"
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
