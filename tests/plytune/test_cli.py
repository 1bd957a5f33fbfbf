import inspect
import os
import subprocess
import sys

import pytest
from support import invoke, run_command, run_json
from typer.main import get_group

import plytune
from plytune.cli import COMMANDS
from plytune.cli.app import app


class Called(Exception):
    pass


def arguments_given(name, words, monkeypatch):
    """What a command hands to its function, with the function's own defaults for the rest."""
    signature = inspect.signature(getattr(plytune, name))

    def job(**arguments):
        raise Called(signature.bind(**arguments).arguments)

    monkeypatch.setattr(plytune, name, job, raising=False)
    with pytest.raises(Called) as called:
        invoke([name, *words])
    return called.value.args[0], signature.parameters


@pytest.mark.parametrize("name", [each for each in COMMANDS if each != "runs"])  # which calls none
def test_a_command_has_exactly_the_defaults_of_its_function(name, monkeypatch):
    required = [each for each in get_group(app).commands[name].params if each.required]
    words = [word for each in required for word in [*each.opts, "1"] if word != each.name]
    given, parameters = arguments_given(name, words, monkeypatch)
    for option in given.keys() - {each.name for each in required} - {"progress", "output"}:
        assert repr(given[option]) == repr(parameters[option].default), option


def test_flags_reach_the_function_with_their_types(monkeypatch):
    line = "konane --set a --set b,c --games 7 --plugin x.py --plugin y.py --size 5 --json"
    given, _ = arguments_given("compare", line.split(), monkeypatch)
    expected = {"sets": ["a", "b,c"], "games": 7, "plugin": ["x.py", "y.py"], "size": 5}
    assert expected.items() <= given.items()


@pytest.mark.parametrize("words", [["--help"], ["tune", "--help"]])
def test_help_waits_for_no_heavy_library(words):
    imports = run_command(*words, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "numpy", "pandas", "mlflow", "optuna"}
    assert "pydantic" not in loaded or "tune" in words  # typer reads options with it


@pytest.mark.slow
def test_bad_input_exits_with_2_and_one_line(tmp_path):
    finished = run_command("tune", "othelo", "--json", cwd=tmp_path)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert finished.stderr == "Error: Unknown game 'othelo'. Did you mean 'othello'?\n"
    assert not list(tmp_path.iterdir())


@pytest.mark.thorough
def test_a_users_own_search_and_games_do_not_break_the_command(tmp_path):
    for name in ("search.py", "games.py"):
        (tmp_path / name).write_text("raise SystemExit('the wrong module was imported')")
    environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
    assert run_json("perft", "othello", 4, cwd=tmp_path, env=environment)["leaves"] == 244

    program = [sys.executable, "-c", "import plytune; plytune.perft('othello', 1)"]
    finished = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True)
    assert "games.py hides plytune's own package 'games'. Rename it" in finished.stderr
