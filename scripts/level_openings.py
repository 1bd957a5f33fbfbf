"""How many games do level openings save? `python scripts/level_openings.py othello A B`.

The games that it takes to tell two players apart are in proportion to the variance of a pair's
score, divided by the square of the lead in score. The results are in docs/benchmarks.md.
"""

import argparse

import numpy as np

import plytune
from evolve.stats.elo import FloatArray
from features.edition import LEVEL, RANDOM

PAIR_SCORES = np.linspace(0, 1, 5)
RESAMPLES = 10_000
Z = 1.96


def games_needed(pentanomials: FloatArray) -> FloatArray:
    """For each row, the length of a match whose 95% interval would just exclude a tie."""
    shares = pentanomials / pentanomials.sum(axis=1, keepdims=True)
    score = shares @ PAIR_SCORES
    variance = shares @ PAIR_SCORES**2 - score**2
    needed: FloatArray = 2 * Z**2 * variance / (score - 0.5) ** 2
    return needed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("players", nargs=2, help="such as champion@4 or champion@2000n")
    parser.add_argument("--games", type=int, default=20_000, help="for each kind of opening")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = vars(parser.parse_args())
    game, players = options.pop("game"), options.pop("players")

    random, needed = np.random.default_rng(0), {}
    for kind in RANDOM, LEVEL:
        match = plytune.match(game, players[0], players[1], openings=kind, **options)
        pairs = np.array(match.pentanomial, float)
        resampled = random.multinomial(match.games // 2, pairs / pairs.sum(), RESAMPLES)
        needed[kind] = games_needed(np.vstack([pairs, resampled]))
        print(
            f"{kind}: {match.games:,} games, pairs {match.pentanomial}, {match}. The interval is "
            f"{match.elo_high - match.elo_low:.1f} Elo wide, and {needed[kind][0]:.0f} games would "
            "tell the two apart."
        )
    saving = 1 - needed[LEVEL] / needed[RANDOM]
    low, high = np.percentile(saving[1:], [2.5, 97.5])
    print(f"Level openings save {saving[0]:.0%} of the games ({low:.0%} to {high:.0%}).")


if __name__ == "__main__":
    main()
