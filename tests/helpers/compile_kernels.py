"""Fills the tests' cache before they start, so that no two workers compile the same kernel.

A search's functions are typed once in a process, so each game is compiled whole in one.
With no argument it compiles every game, two at a time, and with a name only that one.
"""

import compileall
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from environment import COURSE_GAMES, ROOT
from kept_database import kept_database

from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from features.plugin_code import read_plugin
from games import load_game
from plytune_base import PACKAGES
from search.engine import Engine
from search.player import Limit

# Each of these costs as much as a game does, so a test should not ask for it in another game.
WITH_PLUGINS, WITH_SELECTIVE_SEARCH = "konane", "othello"
# The others take the tests' lower level of optimisation. This one is compiled as users get it.
FULLY_OPTIMISED = "konane"


def compile_game(name):
    engine = Engine(load_game(name))
    compile_engine(engine, engine.built_in("baseline").with_default(Limit(depth=1)))
    if name == WITH_SELECTIVE_SEARCH:
        compile_engine(engine, engine.built_in("champion").with_default(Limit(nodes=100)))
    if name == WITH_PLUGINS:  # all the plugins of a game share one search
        plugin = read_plugin(ROOT / "examples" / "plugins" / f"{name}_features.py")
        engine = Engine(engine.game, (plugin,))
        compile_engine(engine, engine.built_in("baseline").with_default(Limit(depth=1)))


def compile_engine(engine, player):
    rows = RandomOpenings(engine, Pool.TUNING, 0).between(0, 1)
    Arena(engine, 1).play([Pairing(player, player, rows)])
    engine.measure(rows)
    engine.evaluate(rows, player)
    engine.compile_search(player)


def compile_in_a_process(name):
    level = {"NUMBA_OPT": "3"} if name == FULLY_OPTIMISED else {}
    subprocess.run([sys.executable, __file__, name], env=os.environ | level, check=True)


def prepare_libraries():
    """A first import writes a library's bytecode, which each worker would do for itself."""
    for job in ("reporting", "studies", "tuning"):
        import_module(f"plytune.api.{job}")
    kept_database()
    for package in PACKAGES:  # players' processes write none
        compileall.compile_dir(ROOT / package, quiet=1)


if __name__ == "__main__":
    if sys.argv[1:]:
        compile_game(sys.argv[1])
    else:
        with ThreadPoolExecutor(2) as pool:
            compiled = pool.map(compile_in_a_process, COURSE_GAMES)
            prepare_libraries()
            list(compiled)
