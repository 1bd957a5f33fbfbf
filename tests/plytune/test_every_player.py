"""Each command, with each kind of player, works or says which ability is missing."""

import io
import json
import shlex
import shutil
import sys
from functools import cache, partial
from pathlib import Path

import pytest
from line_engine import line_engine
from support import ROOT, blank_plots, small_fixed_budgets

import plytune
from evolve.players.abilities import Ability
from evolve.players.evaluators.player import LoneEvaluator
from experiments.programs.program_code import ProgramCode
from experiments.runs.workspace import Workspace
from features.weights import Weights
from games import load_game
from plytune import InputError

SAMPLES = ROOT / "tests" / "data" / "program_runs"

LAST_MOVE = """
game = load_game(sys.argv[1], int(sys.argv[2]))
def answer(moves):
    return game.format_move(moves[-1])
"""
ENGINE = line_engine(LAST_MOVE, ready="option taste int 0 0 9\nready")
GTP_ENGINE = """\
import sys
for line in sys.stdin:
    print("= d3\\n" if line.startswith("genmove") else "=\\n", flush=True)
"""
EVALUATOR = """\
def evaluate(board, side):
    return sum(row.count(side) for row in board) + 2 * board[0].count(side)
"""
PYTHON = shlex.quote(sys.executable)

WEIGHTED = {Ability.MOVE, Ability.SEARCH, Ability.SCORE, Ability.WEIGHTS, Ability.EXPORT}
COMMAND = {Ability.MOVE, Ability.SEARCH, Ability.PARAMETERS}
SOURCE = COMMAND | {Ability.SCORE, Ability.SOURCE}
KINDS = {
    "policy": ("random", {Ability.MOVE}),
    "built-in": ("champion", WEIGHTED),
    "weights file": ("weights.json", WEIGHTED),
    "run": ("study", WEIGHTED),
    "set": ("study/core", WEIGHTED),
    "course file": ("project/mine.py", SOURCE),
    "folder": ("project", SOURCE),
    "archive": ("project.zip", SOURCE),
    "tuned file": ("tuned-file", SOURCE),
    "evaluator": ("alone.py:evaluate", SOURCE),
    "engine": (f"engine:{PYTHON} engine.py konane 6", COMMAND),
    "tuned engine": ("tuned-engine", COMMAND),
}


def serve(game, player, **board):
    output = io.StringIO()
    plytune.engine(game, player, input=io.StringIO("go depth 1\n"), output=output, **board)
    return output.getvalue().startswith("bestmove")


def watch(game, player, **board):
    options = {"watch": "first", "depth": 1, "text": True, "output": io.StringIO()}
    return plytune.play(game, player, **options, **board).moves


def meet(game, player, **board):
    return plytune.tournament(game, [player, "first"], depth=1, **board)


def job(command, option, **options):
    return lambda game, player, **board: command(game, **{option: player}, **options, **board)


FEW = {"depth": 1, "games": 2, "jobs": 1}
TUNE = {**FEW, "confirm_games": 2}
TABLES = {**TUNE, "features": "patterns", "games": 50}
COMMANDS = {
    "match": (Ability.MOVE, job(plytune.match, "a", b="first", **FEW)),
    "tournament": (
        Ability.MOVE,
        meet,
    ),
    "play": (Ability.MOVE, watch),
    "engine": (Ability.MOVE, serve),
    "fit --sparring": (Ability.MOVE, job(plytune.fit, "sparring", **TABLES)),
    "analyze": (Ability.SEARCH, lambda g, p, **b: plytune.analyze(g, player=p, depth=1, **b).move),
    "depths": (Ability.SCORE, job(plytune.depths, "player", depths=[1], games=2)),
    "tune --start": (Ability.WEIGHTS, job(plytune.tune, "start", **TUNE)),
    "tune --search": (Ability.WEIGHTS, job(plytune.tune, "start", search=True, games=2)),
    "fit --start": (Ability.WEIGHTS, job(plytune.fit, "start", **TABLES)),
    "ablate --player": (Ability.WEIGHTS, job(plytune.ablate, "player", **FEW)),
    "export": (Ability.EXPORT, job(plytune.export, "player", out="out.py", force=True)),
    "kit": (Ability.EXPORT, job(plytune.kit, "player", folder="kit", force=True)),
    "tune --program": (Ability.PARAMETERS, job(plytune.tune, "program", **TUNE)),
    "ablate --program": (Ability.SOURCE, job(plytune.ablate, "program", **FEW)),
    "discover --program": (Ability.SOURCE, job(plytune.discover, "program", **TUNE)),
}


class Accepted(Exception):
    """A job has accepted its player. What it does from here on has tests of its own."""


@pytest.fixture(scope="module")
def home(tmp_path_factory, empty_database):
    """A working folder with a player of each kind."""
    folder = tmp_path_factory.mktemp("players")
    with pytest.MonkeyPatch.context() as patch, small_fixed_budgets(), blank_plots():
        patch.chdir(folder)
        patch.setenv("PLYTUNE_WORKSPACE", str(folder / "workspace"))
        settled = cache(partial(LoneEvaluator.settled, game=load_game("konane", 6)))
        patch.setattr(LoneEvaluator, "settled", lambda player, _: settled(player))  # it is slow
        workspace = Workspace()
        shutil.copytree(SAMPLES / "format3", workspace.run_folder("tuned-file"))
        workspace.database.write_bytes(empty_database)
        shutil.copytree(SAMPLES / "format3" / "original", "project")
        shutil.make_archive("project", "zip", "project")
        Path("engine.py").write_text(ENGINE)
        Path("alone.py").write_text(EVALUATOR)
        Path("gtp.py").write_text(GTP_ENGINE)
        weights = Weights.from_rows(load_game("konane", 6), ["mobility", "corners"], [[2, 1]])
        Path("weights.json").write_text(weights.to_json())
        plytune.tune("konane", program=KINDS["engine"][0], name="tuned-engine", size=6, **TUNE)
        plytune.compare(
            "konane", ["core", "mobility,corners"], name="study", repeats=3, size=6, **FEW
        )
        yield folder


def tried(command, game, player, abilities, monkeypatch, **board):
    need, run = COMMANDS[command]

    def stop(*_):
        raise Accepted

    monkeypatch.setattr(Workspace, "try_lock", stop)
    if player != KINDS["course file"][0]:  # surveying the same code again would take seconds
        monkeypatch.setattr(ProgramCode, "__init__", stop)
    monkeypatch.setattr("sys.stdin", io.StringIO("\n" * 100))
    if need not in abilities:
        with pytest.raises(InputError, match=f"cannot {need.value[0]}"):
            run(game, player, **board)
        return
    try:
        assert run(game, player, **board)
    except Accepted:
        assert command not in ("match", "play", "engine", "export", "kit")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_takes_a_player_or_names_what_it_lacks(home, monkeypatch, command, kind):
    tried(command, "konane", *KINDS[kind], monkeypatch, size=6)


@pytest.mark.parametrize("command", COMMANDS)
def test_so_it_does_with_a_gtp_engine(home, monkeypatch, command):
    engine, options = f"gtp:{PYTHON} gtp.py", {}
    if command == "tune --program":  # GTP declares no parameters
        engine, options = engine + " {taste}", {"param": "taste=0..9"}
    tried(command, "othello", engine, COMMAND, monkeypatch, **options)


def test_an_engine_is_analysed_by_its_move(home):
    game = load_game("konane", 6)
    found = plytune.analyze("konane", player=KINDS["engine"][0], size=6)
    assert found.line == [game.format_move(game.legal_moves(game.start())[-1])]
    assert found.features.empty and "only its move" in found.notes[-1]


def test_a_file_or_an_engine_spars(home):
    learnt = [
        plytune.fit("konane", sparring=KINDS[kind][0], size=6, **TABLES).evaluator.checksum
        for kind in ("course file", "engine")
    ]
    assert learnt[0] != learnt[1]


def test_a_run_goes_before_a_folder_of_its_name_unless_it_left_no_player(home):
    shutil.copytree("project", "study")
    shutil.copytree("project", "class")
    for _ in range(2):  # the second time, `class` is also a run
        event = plytune.tournament("konane", ["study", "class"], name="class", size=6, depth=1)
        assert sorted(event.standings["name"]) == ["mine.py", "study"]


@pytest.mark.parametrize("version", [1, 2])
def test_an_engine_that_was_tuned_in_an_earlier_format_plays(home, version):
    folder = Workspace().run_folder(f"format-{version}")
    shutil.copytree(Workspace().run_folder("tuned-engine"), folder)
    program = json.loads((folder / "player.json").read_text())["program"]
    kept = ["words", "values", "fingerprint"][: 1 + version]
    old = {"is_gtp": False, **{key: program[key] for key in kept}}
    (folder / "player.json").write_text(json.dumps({"format_version": version, "program": old}))
    assert not plytune.match("konane", folder.name, "first", size=6, **FEW).forfeits
