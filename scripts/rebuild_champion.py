"""Make a champion again: `python scripts/rebuild_champion.py othello`.

Every step is limited by games and nodes, and not by time. No earlier champion or engine takes part.
"""

import argparse
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evolve.fit.search_errors import measure_errors
from evolve.play.arena import Arena
from experiments.runs.workspace import Workspace
from features.weights import Weights
from games import load_game
from search.engine import Engine

CHAMPIONS = Path(__file__).parents[1] / "features" / "champions"

# For each file, the options that all its fits share, and then each fit's own. One that follows
# another starts from it.
FITS = {
    "othello": (
        "othello --phases 8 "
        "--features patterns,extras,mobility,potential_mobility,frontier,stability,piece_count",
        "--depth 2 --games 200000 --sparring piece-count@1",
        "--depth 4 --games 400000",
        "--depth 2 --games 40000 --epsilon 0.1 --sparring piece-count@1",
    ),
    "checkers": (
        "checkers --phases 4 --adjudicate "
        "--features all,extras,home_men,middle_men,far_men,king_blocks",
        "--depth 2 --games 120000",
        "--depth 4 --games 250000",
    ),
    "konane-8x8": (
        "konane --phases 6 --features all,extras,corner_2x6,inner_3x4,diamond",
        "--depth 2 --games 200000",
        "--depth 3 --games 600000",
    ),
    "checkers-classroom": (
        "checkers-classroom --features patterns,all --phases 4",
        "--games 160000",
    ),
    "konane-7x7": (
        "konane --size 7 --features patterns,all --phases 4",
        "--depth 1 --games 200000",
    ),
    "konane-6x6": (
        "konane --size 6 --features patterns,all --phases 3",
        "--depth 1 --games 120000",
    ),
    "konane-5x5": ("konane --size 5 --features corner_13,diamond,all --phases 2", "--games 60000"),
    "konane-4x4": ("konane --size 4 --features corner_13,all", "--depth 4 --games 20000"),
    "connect-four": ("connect-four --features patterns,all --phases 2", "--games 1200000"),
    "gomoku": ("gomoku --features all", "--depth 1 --games 12000 --epsilon 0.03"),
    "kalah": ("kalah --features all --phases 4", "--depth 4 --games 20000 --epsilon 0.03"),
}
# Othello's last fit teaches it to survive at one ply, and costs it strength. So it keeps these
# phases, where a timed search evaluates most, from the fit before.
DEEP_PHASES = {"othello": (3, 4, 5)}
# These search selectively with their game's usual options, which tuning does not improve.
USUAL_SEARCH = ("othello", "checkers", "konane-8x8")
# And these with the options that this `tune --search` finds.
SEARCH_TUNES = {
    "connect-four": "connect-four --nodes 3000 --games 600",
    "gomoku": "gomoku --nodes 3000 --games 100",
    "kalah": "kalah --nodes 3000 --games 600",
}


def run(command: str, *more: object) -> None:
    words = [sys.executable, "-m", "plytune", *shlex.split(command), *map(str, more)]
    subprocess.run(words, check=True)


def with_phases_of(other: Weights, phases: Sequence[int], weights: Weights) -> Weights:
    def mixed(own: Any, others: Any) -> dict[str, list[Any]]:
        every = range(len(weights.starts))
        return {name: [(others if p in phases else own)[name][p] for p in every] for name in own}

    tables = mixed(weights.tables, other.tables)
    return weights.model_copy(
        update={"weights": mixed(weights.weights, other.weights), "tables": tables}
    )


def with_usual_search(weights: Weights) -> Weights:
    engine = Engine(load_game(weights.game, weights.size))
    measured = measure_errors(Arena(engine), weights, seed=0)
    weights = weights.with_search(measured.model_copy(update=engine.library.search_options))
    kept = {key: weights.provenance[key] for key in ("code_version", "method", "seed")}
    provenance = kept | {"checksum": weights.checksum}  # the last fit's games no longer describe it
    return weights.model_copy(update={"provenance": provenance})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("champion", choices=FITS)
    parser.add_argument("--out", type=Path, help="by default its file in the package")
    arguments = parser.parse_args()

    champion = arguments.champion
    path = arguments.out or CHAMPIONS / f"{champion}.json"
    (shared, *fits), out, start = FITS[champion], ("--out", path, "--force"), ""
    for number, own in enumerate(fits, 1):
        name, is_last = f"{champion}-{number}", number == len(fits) and champion not in SEARCH_TUNES
        run(f"fit {shared} {own} {start} --confirm-games 400 --name {name}", *out * is_last)
        start = f"--start {name}"
    if phases := DEEP_PHASES.get(champion):
        deep = Weights.load(Workspace().weights_file(f"{champion}-{len(fits) - 1}"))
        with_phases_of(deep, phases, Weights.load(path)).save(path)
    if champion in USUAL_SEARCH:
        with_usual_search(Weights.load(path)).save(path)
    if tune := SEARCH_TUNES.get(champion):
        run(f"tune {tune} --search {start} --confirm-games 100 --name {champion}-champion", *out)


if __name__ == "__main__":
    main()
