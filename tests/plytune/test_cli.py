import inspect
import os
import subprocess
import sys

import pytest
from support import run_command, run_json
from typer.main import get_group

import plytune
from plytune.cli import COMMANDS
from plytune.cli.app import app


@pytest.mark.parametrize("name", COMMANDS)
def test_the_api_takes_what_the_command_takes_with_the_same_defaults(name):
    parameters = inspect.signature(getattr(plytune, name)).parameters
    for option in inspect.signature(get_group(app).commands[name].callback).parameters.values():
        if option.name != "json":
            assert (parameters[option.name].default or None) == (option.default or None)


def test_help_waits_for_no_heavy_library():
    imports = run_command("--help", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "numpy", "pandas", "mlflow", "optuna", "pydantic"}


def test_bad_input_exits_with_2_and_one_line(tmp_path):
    finished = run_command("tune", "othelo", "--json", cwd=tmp_path)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert finished.stderr == "Error: Unknown game 'othelo'. Did you mean 'othello'?\n"
    assert not list(tmp_path.iterdir())


def test_a_users_own_search_and_games_do_not_break_the_command(tmp_path):
    for name in ("search.py", "games.py"):
        (tmp_path / name).write_text("raise SystemExit('the wrong module was imported')")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    assert run_json("perft", "othello", 4, cwd=tmp_path, env=environment)["leaves"] == 244

    program = [sys.executable, "-c", "import plytune; plytune.perft('othello', 1)"]
    finished = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True)
    assert "games.py hides plytune's own package 'games'. Rename it" in finished.stderr
