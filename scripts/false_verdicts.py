"""How often `ablate` is right about planted Konane features, at its default budget.

`noise` and `mobility_again` are worth nothing. A long match first says what the third is worth.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import plytune

PLUGIN = Path(__file__).with_name("planted_features.py")
WORTHLESS = ["mobility", "mobility_again", "noise"]
SEEDS = range(10)


def main(useful: str = "stability") -> None:
    features = [*WORTHLESS, useful]
    with tempfile.TemporaryDirectory() as workspace:
        tuned = [
            plytune.tune(
                "konane",
                features=each,
                depth=2,
                confirm_games=2,
                plugin=PLUGIN,
                workspace=workspace,
            ).weights
            for each in (features, WORTHLESS)
        ]
        worth = plytune.match("konane", tuned[0], tuned[1], depth=2, games=20_000, plugin=PLUGIN)
        print(f"A long match puts {useful} at {worth}.", flush=True)

        helped: Counter[str] = Counter()
        for seed in SEEDS:
            rows = plytune.ablate(
                "konane", features=features, seed=seed, plugin=PLUGIN, workspace=workspace
            ).rows
            helped.update(rows["name"][rows["verdict"] == "helps"])
            print(
                seed,
                *(f"{r.name} {r.elo:+.0f} ({r.verdict})" for r in rows.itertuples()),
                flush=True,
            )
    for name in features:
        print(f"{name} was found to help in {helped[name]} of {len(SEEDS)} seeds.")


if __name__ == "__main__":
    main(*sys.argv[1:])
