"""Loading anyone's file for its definitions, without its games, windows or command line."""

import sys
import textwrap
import time
from pathlib import Path
from types import ModuleType

import pytest

import classroom  # noqa: F401  # which enters the courses
from evolve.players.evaluators.player import LoneEvaluator
from evolve.players.host.program_files import ProgramFiles
from games import load_game
from plytune_base.loading.stand_ins import stand_in
from plytune_base.loading.top_level import SKIPPED, run_without_games

TABLE = "TABLE = []\nfor n in range(3):\n    TABLE.append(n * n)\n"


def run(source, **names):
    module = ModuleType("mine")
    vars(module).update(names)
    run_without_games(module, source, "mine.py")
    return module


@pytest.mark.parametrize(
    ("habit", "reason"),
    [
        ("name = input('Who? ')\nprint(name)", "keyboard"),
        (
            "while True:\n    try:\n        n = int(input())\n    except:\n        print('?')",
            "keyboard",
        ),
        ("while True:\n    for event in pygame.event.get():\n        pass", "window"),
        ("while True:\n    pygame.display.flip()", "window"),
        ("class App(tk.Tk):\n    pass\nApp().title('Mine')\nApp().mainloop()", "window"),
        ("while True:\n    print('thinking')", "prints"),
        ("from time import sleep\nwhile True:\n    sleep(1000)", "sleep"),
        ("def main():\n    TABLE.clear()\nmain()", "calls main"),
        ("def alpha_beta():\n    TABLE.clear()\nresults = [alpha_beta()]", "calls alpha_beta"),
        ("import socket\nlink = socket.socket()", "calls __init__"),
        ("import sys\ndepth = int(sys.argv[1])", "IndexError"),
        (
            "import argparse\np = argparse.ArgumentParser()\np.add_argument('n')\np.parse_args()",
            "exits",
        ),
        ("import math, absent_x\nclass Net(absent_x.Module):\n    pass\nmath.pi", "absent_x"),
        ("side = 800 // pygame.display.Info().current_w", "ZeroDivisionError"),
    ],
)
def test_the_top_level_is_run_without_its_games(habit, reason):
    before = sys.argv, sys.stdin, sys.stdout, time.sleep, sys.gettrace()
    module = run(f"{TABLE}{habit}\nLAST = 1", pygame=stand_in("pygame"), tk=stand_in("tkinter"))
    assert (module.TABLE, module.LAST) == ([0, 1, 4], 1)
    assert reason in next(iter(vars(module)[SKIPPED].values()))
    assert (sys.argv, sys.stdin, sys.stdout, time.sleep, sys.gettrace()) == before


def test_an_error_of_its_own_is_not_forgiven():
    with pytest.raises(FileNotFoundError):
        run("WEIGHTS = [1]\nWEIGHTS += open('no such weights.txt').read()")


def test_a_fallback_for_a_missing_package_is_taken():
    assert run("try:\n    from absent_x import jit\nexcept ImportError:\n    jit = 7").jit == 7


PROJECT = {
    "games.py": "CORNER = 9",
    "bot/__init__.py": "",
    "bot/tables.py": "from tkinter import *\nclass Window(Frame):\n    pass\nDISC = 2\nmainloop()",
    "bot/scoring.py": """
        import pygame
        from termcolor import colored
        from games import CORNER
        from .tables import DISC
        def evaluate(state, color):
            return DISC * state.discs(color) + CORNER * (state.cells[0][0] == color)
    """,
    "bot/state.py": """
        class State:
            def __init__(self):
                self.cells = [[0] * 8 for _ in range(8)]
            def discs(self, color):
                return sum(row.count(color) - row.count(3 - color) for row in self.cells)
    """,
    "bot/diary.py": "SECRET = 1",
}


def test_a_file_in_a_package_gets_its_project_and_the_class_of_its_board(tmp_path):
    for name, text in PROJECT.items():
        (file := Path(tmp_path, "project", name)).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text))
    main = tmp_path / "project/bot/scoring.py"
    copy = ProgramFiles.of(main).copy_to(tmp_path / "copy")
    copied = {
        each.relative_to(tmp_path / "copy").as_posix() for each in copy.parents[1].rglob("*.py")
    }
    assert copied == set(PROJECT) - {"bot/diary.py"}
    player, _ = LoneEvaluator("mine", path=copy, member="evaluate").settled(load_game("othello"))
    assert "cells=0/1/2,score=side,.state=new/bot.state.State,.state.cells=board" in player.member


def test_the_evaluator_of_a_course_file_gets_the_kit_that_it_imports(tmp_path):
    (file := tmp_path / "mine.py").write_text(
        "from konane import Konane, Player\n"
        "class MinimaxPlayer(Konane, Player):\n"
        "    def __init__(self, size, depthLimit):\n"
        "        Konane.__init__(self, size)\n"
        "    def initialize(self, side):\n"
        "        self.side = side\n"
        "    def eval(self, board):\n"
        "        return len(self.generateMoves(board, self.side))\n"
    )
    player, notes = LoneEvaluator("mine", path=file, member="eval").settled(load_game("konane", 6))
    assert "the course's kit supplies konane" in notes
    assert "cells=./B/W,score=side" in player.member
    assert ".self.init.size=value/6" in player.member
