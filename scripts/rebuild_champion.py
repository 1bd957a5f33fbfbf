"""Make a champion again: `python scripts/rebuild_champion.py othello`.

Every step is limited by games and nodes, so the result is the same on any machine.
"""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

CHAMPIONS = Path(__file__).parents[1] / "features" / "champions"
OTHELLO = "othello --features patterns,mobility,potential_mobility,frontier"

# For each file, the options of the `fit` that learns its weights.
FITS = {
    "othello": f"{OTHELLO},stability,piece_count --start champion-2 --phases 12 --depth 2 "
    "--games 1500000 --epsilon 0.1 --sparring piece-count@1",
    "checkers": "checkers --features patterns,all --start champion-1 --phases 4 --depth 3 "
    "--games 200000 --adjudicate",
    "konane-8x8": "konane --features patterns,all --start champion-1 --phases 12 --depth 3 "
    "--games 300000",
    "othello.champion-2": "othello --features patterns --phases 8 --depth 2 --games 1400000 "
    "--epsilon 0.1 --sparring piece-count@1",
    "othello.champion-1": f"{OTHELLO} --phases 8 --depth 2 --games 400000",
    "checkers.champion-1": "checkers --features patterns,all --phases 4 --depth 2 --games 200000",
    "konane-8x8.champion-1": "konane --features patterns,all --phases 6 --depth 1 --games 600000",
    "checkers-classroom": "checkers-classroom --features patterns,all --phases 4 --depth 2 "
    "--games 160000",
    "konane-7x7": "konane --size 7 --features patterns,all --phases 4 --depth 1 --games 200000",
    "konane-6x6": "konane --size 6 --features patterns,all --phases 3 --depth 1 --games 120000",
    "konane-5x5": "konane --size 5 --features corner_13,diamond,all --phases 2 --depth 2 "
    "--games 60000",
    "konane-4x4": "konane --size 4 --features corner_13,all --phases 1 --depth 4 --games 20000",
    "connect-four": "connect-four --features patterns,all --phases 2 --depth 2 --games 1200000",
    "gomoku": "gomoku --features all --depth 1 --games 12000 --epsilon 0.03",
    "kalah": "kalah --features all --phases 4 --depth 4 --games 20000 --epsilon 0.03",
}
# And for those that search selectively, of the `tune --search` that follows.
SEARCH_TUNES = {
    "othello": "othello --nodes 10000 --games 3000",
    "checkers": "checkers --nodes 5000 --games 1000",
    "konane-8x8": "konane --nodes 10000 --games 2000",
    "connect-four": "connect-four --nodes 3000 --games 600",
    "gomoku": "gomoku --nodes 3000 --games 100",
    "kalah": "kalah --nodes 3000 --games 600",
}


def run(command: str, *more: object) -> None:
    words = [sys.executable, "-m", "plytune", *shlex.split(command), *map(str, more)]
    subprocess.run(words, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("champion", choices=FITS)
    parser.add_argument("--out", type=Path, help="by default its file in the package")
    arguments = parser.parse_args()

    champion = arguments.champion
    out = ("--out", arguments.out or CHAMPIONS / f"{champion}.json", "--force")
    fit = f"fit {FITS[champion]} --confirm-games 400 --name {champion}-tables"
    if champion not in SEARCH_TUNES:
        return run(fit, *out)
    run(fit)
    tune = f"tune {SEARCH_TUNES[champion]} --search --start {champion}-tables --confirm-games 100"
    return run(f"{tune} --name {champion}-champion", *out)


if __name__ == "__main__":
    main()
