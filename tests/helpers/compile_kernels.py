"""Fills the tests' cache before they start, so that no two workers compile the same kernel.

A search's functions are typed once in a process, so each engine is compiled whole in one.
"""

from joblib import Parallel, delayed
from support import BURIED, PLANTED

import plytune
from games import GAMES
from plytune.api.common.context import open_engine

ENGINES = [*((game, None) for game in GAMES), ("konane", PLANTED), ("konane", BURIED)]


def compile_engine(game, plugin):
    plytune.match(game, "baseline", "random", depth=1, games=2, jobs=1, plugin=plugin)
    engine = open_engine(game, None, plugin)
    rows = engine.pack([engine.game.start()])
    engine.measure(rows)
    engine.evaluate(rows, engine.built_in("baseline"))
    if not plugin:
        plytune.analyze(game, depth=1)


if __name__ == "__main__":
    Parallel(n_jobs=2)(delayed(compile_engine)(*engine) for engine in ENGINES)
