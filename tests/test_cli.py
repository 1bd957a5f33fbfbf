import inspect
import json
import os
import shlex
import subprocess
import sys

import pytest
from support import run_command, run_json
from typer.main import get_group
from typer.testing import CliRunner

import plytune
from plytune.cli import COMMANDS, load_commands
from plytune.cli.app import app

load_commands()

MATCH_KEYS = (
    "games wins draws losses score elo elo_low elo_high los pentanomial nodes seconds verdict"
)
SET_KEYS = "name features elo elo_low elo_high"
SMALL = "--size 4 --depth 1 --games 1000"


def invoke(line):
    finished = CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)
    assert finished.exit_code == 0, finished.output
    return finished.stdout


@pytest.mark.parametrize(
    ("line", "keys", "row_keys"),
    [
        ("moves othello f5", "moves", ""),
        ("perft konane 3 --size 5", "leaves seconds", ""),
        ("features checkers", "rows", "name description value"),
        ("match othello baseline@1 random --games 20", MATCH_KEYS, ""),
        (f"tune konane {SMALL} --name a", "name run_id weights games validation", ""),
        (f"fit konane {SMALL} --name a", "name run_id weights games validation", ""),
        (f"compare konane --set corners --set mobility {SMALL} --name a", "name", SET_KEYS),
        (f"ablate konane --features corners,mobility {SMALL} --name a", "name", SET_KEYS),
        (f"select konane --features corners,mobility {SMALL} --name a", "name weights", SET_KEYS),
        ("depths konane baseline --size 4 --name a", "rows", "depth elo elo_low nodes seconds"),
        ("runs", "rows", ""),
    ],
    ids=lambda value: value.split()[0] if value else "",
)
def test_commands_speak_json_and_plain_text(workspace, monkeypatch, line, keys, row_keys):
    monkeypatch.setattr("evolve.recipe.FIT_GAMES", 200)
    answer = json.loads(invoke(f"{line} --json"))
    assert set(keys.split()) <= answer.keys()
    assert not row_keys or set(row_keys.split()) <= answer["rows"][0].keys()
    if "validation" in answer:
        assert set(MATCH_KEYS.split()) <= answer["validation"].keys()
    *result, last_line = invoke(line).splitlines()
    assert result
    lead, program, following, *words = shlex.split(last_line)
    assert (lead, program) == ("Next:", "plytune")
    get_group(app).commands[following].make_context(following, words)  # raises if it is not valid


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
