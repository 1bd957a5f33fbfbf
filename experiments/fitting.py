"""The `fit` job: weights by regression on positions, then confirmation."""

from evolve.match import check_games
from evolve.regression import ROUNDS, fit_in_rounds, pairs_per_round
from evolve.space import WeightSpace
from experiments.confirmation import TuneResult, confirm
from experiments.curves import Curve
from experiments.run import Lab, open_run
from features.weights import check_phases
from search.player import Limit


def fit(
    lab: Lab,
    features: tuple[str, ...],
    *,
    phases: int,
    depth: int,
    games: int,
    seed: int,
    name: str | None,
    confirmation_games: int,
) -> TuneResult:
    Limit(depth)
    check_phases(phases)
    check_games(games)
    check_games(confirmation_games)
    space = WeightSpace(lab.engine, features, phases)
    settings = {"features": features, "phases": phases, "depth": depth, "seed": seed}
    round_games = 2 * pairs_per_round(games)
    with open_run(lab, "fit", name, settings, games) as run:
        curve = Curve(lab, run, depth, seed)
        with lab.progress.task(f"Fitting {run.name}", ROUNDS * round_games) as advance:
            for number, point in enumerate(fit_in_rounds(lab.arena, space, games, depth, seed), 1):
                curve.add(number, space.weights(point))
                advance(round_games)
        return confirm(
            lab,
            run,
            space.weights(point),
            start=None,
            depth=depth,
            seed=seed,
            games=ROUNDS * round_games,
            confirmation_games=confirmation_games,
            notes=[],
        )
