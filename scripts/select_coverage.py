"""How often the intervals of `select` cover the truth, with and without the luck of tuning.

Each seed selects from the same two Konane sets. The truth is the gap between their typical tunes,
which the mean over all the seeds' tunes pins down. Short tunes are the hard case.
"""

import sys
import tempfile
from statistics import fmean, stdev

from evolve.play.arena import Arena
from evolve.tune.config import TuneConfig
from experiments.runs.run import Context, open_run
from experiments.runs.workspace import Workspace
from experiments.studies.selection import BriefSelection, Selection
from games import load_game
from search.engine import Engine

FULL = ("mobility", "corners", "piece_count", "stability", "edge_control", "landing_squares")
SMALLER = tuple(name for name in FULL if name != "stability")


def main(seeds: int = 30, tune_games: int = 2000, match_games: int = 4000) -> None:
    arena = Arena(Engine(load_game("konane", 6)), 1)
    intervals = {"one match alone": [], "a trial's row": [], "the last row": []}
    with tempfile.TemporaryDirectory() as folder:
        context = Context(arena, Workspace(folder))
        for seed in range(seeds):
            config = TuneConfig(FULL, 1, 1, tune_games, seed=seed)
            with open_run(context, "select", None, config.settings(), tune_games) as run:
                selection = Selection(context, run, config, 20, BriefSelection(match_games, 1))
                match, widened = selection.trial(SMALLER, None)
                fresh = selection.fresh_league(SMALLER).difference(0, 1)
            for found, gap in zip(intervals.values(), (match, widened, fresh), strict=True):
                found.append(gap)
            print(seed, match, widened, fresh, sep="; ", flush=True)
    gaps = [gap.elo for gap in intervals["the last row"]]
    truth = fmean(gaps)
    print(f"The true gap is {truth:+.1f} Elo, give or take {stdev(gaps) / seeds**0.5:.1f}.")
    for name, found in intervals.items():
        covered = sum(gap.elo_low <= truth <= gap.elo_high for gap in found)
        width = fmean(gap.elo_high - gap.elo_low for gap in found)
        print(f"{name}: covered in {covered} of {seeds} seeds, and {width:.0f} Elo wide.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
