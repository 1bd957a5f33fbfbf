"""Fills the tests' cache before they start, so that no two workers compile the same kernel.

A search's functions are typed once in a process, so each engine is compiled whole in one.
With no argument it compiles every engine, two at a time, and with a name only that one.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from support import BURIED, PLANTED

import plytune
from games import GAMES
from plytune.api.common.context import open_engine

# The plugins come last, because checking one uses kernels of the plain game.
ENGINES = {game: (game, None) for game in GAMES} | {
    plugin.stem: ("konane", plugin) for plugin in (PLANTED, BURIED)
}
# The others take the tests' lower level of optimisation. This one is compiled as users get it.
FULLY_OPTIMISED = "konane"


def compile_engine(game, plugin):
    plytune.match(game, "baseline", "random", depth=1, games=2, jobs=1, plugin=plugin)
    engine = open_engine(game, None, plugin)
    rows = engine.pack([engine.game.start()])
    engine.measure(rows)
    engine.evaluate(rows, engine.built_in("baseline"))
    if not plugin:
        engine.compile_search()


def compile_in_a_process(name):
    level = {"NUMBA_OPT": "3"} if name == FULLY_OPTIMISED else {}
    subprocess.run([sys.executable, __file__, name], env=os.environ | level, check=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        compile_engine(*ENGINES[sys.argv[1]])
    else:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(compile_in_a_process, ENGINES))
