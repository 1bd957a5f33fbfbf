"""Which techniques of the selective search pass a sequential test at equal time?

Each is added in turn to those that have passed, and plays them. The results are in
docs/benchmarks.md.
"""

import argparse

from evolve.fit.search_errors import measure_errors
from evolve.play.arena import Arena
from evolve.play.match import play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed
from evolve.stats.sprt import Sprt
from features.search_options import SearchOptions
from games import load_game, rules
from search.engine import Engine
from search.player import Limit, Player

TECHNIQUES: dict[str, dict[str, float]] = {
    "table reuse": {},
    "tablebase": {"tablebase": 1},
    "probcut": {"probcut": 1.0, "probcut_growth": 0.08, "probcut_slope": 0.2},
    "reductions": {"reductions": 0.6},
    "extensions": {"extensions": 1},
    "solver": {"solver": 20},
    "idle damping": {"idle_damping": 0.4},
}
OWN_VALUES: dict[tuple[str, str], dict[str, float]] = {("konane", "solver"): {"solver": 17}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("player", help="a built-in player, whose own search options are ignored")
    parser.add_argument("--time", type=float, default=0.001, help="seconds a move")
    parser.add_argument("--games", type=int, default=2400, help="the most for one test")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()

    engine, limit = Engine(load_game(arguments.game)), Limit(seconds=arguments.time)
    arena, weights = Arena(engine, arguments.jobs), engine.built_in(arguments.player).weights
    assert weights
    can_repeat = engine.game.rule(rules.is_drawn) is not rules.is_drawn
    unfit = {"solver"} if can_repeat else {"tablebase", "idle damping"}
    measured, passed = measure_errors(arena, weights, seed=0), None
    for name in (each for each in TECHNIQUES if each not in unfit):
        values = OWN_VALUES.get((engine.game.name, name), TECHNIQUES[name])
        tried: SearchOptions = (passed or measured).model_copy(update=values)
        players = [Player(name, weights.with_search(each), limit=limit) for each in (tried, passed)]
        openings = RandomOpenings(engine, Pool.TUNING, derive_seed(0, name))
        match = play_match(
            arena, players[0], players[1], openings, arguments.games, sprt=Sprt(0, 20)
        )
        print(f"{name}: {match.verdict} after {match.games} games, {match} {values}", flush=True)
        passed = tried if match.verdict == "H1" else passed


if __name__ == "__main__":
    main()
