"""How often a searching sweep finds a planted effect, and credits no setting that does nothing.

The effect is that of adding `mobility` to two weak features. `rates` acts only on tables, and
`smoothings` only between phases, so here both do nothing. The truth comes from direct matches
between other fits of the two sets. Lessons are short, which makes the luck of tuning large.
"""

import sys
import tempfile
from pathlib import Path
from statistics import fmean, stdev

import plytune
from evolve.fit.quick_fit import Fitter, Recipe
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from evolve.stats.elo import elo_of, format_elo
from experiments.studies.findings import INCONCLUSIVE
from games import load_game
from search.engine import Engine
from search.player import Limit, Player

WEAK, STRONG = ("corners", "stability"), ("mobility", "corners", "stability")
LESSON_GAMES, TRUE_FITS, TRUE_PAIRS = 40, 200, 250
FILE = f"""
games = "konane"
trials = 12
features = {[list(WEAK), list(STRONG)]}
rates = [1, 2]
smoothings = [0, 1]
depths = 1
match_depth = 1
budget = {LESSON_GAMES}
trial_games = 400
polish_games = 0
confirm_games = 20
"""


def true_effect() -> float:
    arena = Arena(Engine(load_game("konane")), 1)
    fitter = Fitter(arena, STRONG, LESSON_GAMES, 0)
    openings, elos = RandomOpenings(arena.engine, Pool.EVIDENCE, -1), []
    for number in range(TRUE_FITS):
        strong, weak = (
            Player("fit", fitter.fit(Recipe(each, depth=1), -2 * number - side), limit=Limit(1))
            for side, each in enumerate((STRONG, WEAK), start=1)
        )
        rows = openings.between(number * TRUE_PAIRS, (number + 1) * TRUE_PAIRS)
        elos.append(elo_of(arena.play([Pairing(strong, weak, rows)])[0].score))
    error = stdev(elos) / TRUE_FITS**0.5
    print(f"The true effect is {fmean(elos):+.1f} Elo, give or take {error:.1f}.", flush=True)
    return fmean(elos)


def main(seeds: int = 20) -> None:
    truth, right, clear, widths = true_effect(), 0, 0, []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "planted.toml").write_text(FILE)
        for seed in range(seeds):
            found = plytune.sweep(Path(folder, "planted.toml"), seed=seed, workspace=folder, jobs=1)
            planted, *idle = found.effects.itertuples()
            covers = planted.elo_low <= truth <= planted.elo_high
            credited = [row.name for row in idle if row.verdict != INCONCLUSIVE]
            credited += found.interactions["name"].tolist()
            right += covers and not credited
            clear += planted.verdict == "helps"
            widths.append(planted.elo_high - planted.elo_low)
            figure = format_elo(planted.elo, planted.elo_low, planted.elo_high)
            print(seed, figure, *credited, sep="; ", flush=True)
    print(f"It was covered, and nothing else was credited, in {right} of {seeds} seeds.")
    print(f"It was shown to help in {clear}, and its intervals were {fmean(widths):.0f} Elo wide.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
