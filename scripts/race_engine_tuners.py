"""Three tuners on the example engine, at equal games: ours, fishtest's SPSA and Optuna's default.

    python scripts/race_engine_tuners.py ENGINE [--games 2000] [--seeds 5]

ENGINE is examples/engines/othello.c, compiled. Each answer plays the engine at its planted best
values, so 0 Elo is perfect.
"""

import argparse
import random
import statistics
import tempfile

import optuna

import plytune
from evolve.play.openings import Pool, RandomOpenings
from evolve.play.referee.game_pool import GamePool
from evolve.players.external import Conditions
from evolve.players.protocols.line_protocol import LineEngine
from games import load_game
from search.engine import Engine
from search.player import Limit

RANGES = {"focus": (0, 100), "calm": (0.0, 1.0)}
START, BEST = {"focus": 30, "calm": 0.7}, {"focus": 70, "calm": 0.3}
DEPTH, JUDGING_GAMES, PAIRS_A_TRIAL = 2, 1000, 10


class Games:
    """Pairs of games between two points, each on a fresh opening."""

    def __init__(self, pool, command, seed):
        self.pool, self.random, self.played = pool, random.Random(seed), 0
        self.player = LineEngine("engine", limit=Limit(DEPTH), words=(command,))
        self.openings = RandomOpenings(pool.engine, Pool.TUNING, seed)

    def lead(self, point, other):
        """Wins less losses, in one pair."""
        players = [self.player.with_parameters(rounded(each)) for each in (point, other)]
        start = self.pool.engine.unpack(self.openings.between(self.played, self.played + 1))
        self.played += 1
        seeds = [[self.random.getrandbits(31) for _ in players]]
        [pair] = self.pool.play_pairs(players, start, seeds)
        return sum(game.half_points_of(side) - 1 for side, game in enumerate(pair))


def rounded(point):
    return {"focus": round(point["focus"]), "calm": round(point["calm"], 3)}


def clipped(point):
    return {name: min(max(point[name], low), high) for name, (low, high) in RANGES.items()}


def fishtest_spsa(games, pairs, seed):
    """With the usual settings: c_end a twentieth of the range, r_end 0.002, and A a tenth."""
    alpha, gamma, stability, r_end = 0.602, 0.101, pairs / 10, 0.002
    point = dict(START)
    for k in range(1, pairs + 1):
        c_end = {name: (high - low) / 20 for name, (low, high) in RANGES.items()}
        c = {name: c_end[name] * (pairs / k) ** gamma for name in RANGES}
        decay = ((stability + pairs) / (stability + k)) ** alpha
        flips = {name: games.random.choice((-1, 1)) for name in RANGES}
        up, down = (
            clipped({name: point[name] + sign * c[name] * flips[name] for name in RANGES})
            for sign in (1, -1)
        )
        lead = games.lead(up, down)
        gain = {name: r_end * c_end[name] ** 2 * decay / c[name] for name in RANGES}
        point = clipped({name: point[name] + gain[name] * lead * flips[name] for name in RANGES})
    return point


def optuna_default(games, pairs, seed):
    """TPE against the start, and the best trial."""

    def score(trial):
        point = {name: trial.suggest_float(name, *ends) for name, ends in RANGES.items()}
        return sum(games.lead(point, START) for _ in range(PAIRS_A_TRIAL))

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(score, n_trials=pairs // PAIRS_A_TRIAL)
    return study.best_params


def ours(games, pairs, seed):
    with tempfile.TemporaryDirectory() as workspace:
        options = {"games": 2 * pairs, "confirm_games": 2, "seed": seed, "workspace": workspace}
        table = plytune.tune(
            "othello", program=spelt(games.player.words[0], {}), **options
        ).parameters
    return dict(zip(table["name"], table["candidate"], strict=True))


def spelt(command, point):
    return " ".join([f'engine:"{command}"', *(f"{name}={value}" for name, value in point.items())])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("engine")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    with GamePool(Engine(load_game("othello")), 1, Conditions()) as pool:
        for tuner in (ours, fishtest_spsa, optuna_default):
            elos = []
            for seed in range(arguments.seeds):
                games = Games(pool, arguments.engine, seed)
                point = rounded(tuner(games, arguments.games // 2, seed))
                players = (spelt(arguments.engine, each) for each in (point, BEST))
                match = plytune.match("othello", *players, depth=DEPTH, games=JUDGING_GAMES)
                elos.append(match.elo)
                print(f"{tuner.__name__}, seed {seed}: {point}, {match}", flush=True)
            print(f"{tuner.__name__}: {statistics.mean(elos):+.0f} Elo on average", flush=True)


if __name__ == "__main__":
    main()
