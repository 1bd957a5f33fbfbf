"""The `ablate` job: what is each feature worth, when the others are retuned without it?"""

from dataclasses import replace

from evolve.league import Estimate
from evolve.profile import STAGES
from evolve.recipe import Recipe
from experiments.confirmation import keep_profile
from experiments.results import ExperimentResult, publish
from experiments.run import Lab, open_run
from experiments.sets import SetTuner, check_repeats, reservations
from games.errors import InputError

EVERYTHING = "all together"
ALONE_SHARE = 4  # a lone feature has little but its sign to find, so it gets a smaller budget


def ablate(lab: Lab, recipe: Recipe, repeats: int, name: str | None) -> ExperimentResult:
    features = recipe.features
    if len(features) < 2:
        raise InputError("An ablation needs at least two features.")
    check_repeats(repeats)
    without = {f"without {each}": tuple(f for f in features if f != each) for each in features}
    alone = {f"{each} alone": (each,) for each in features}

    settings = {**recipe.settings(), "repeats": repeats}
    with open_run(lab, "ablate", name, settings, recipe.games) as run:
        tuner = SetTuner(lab, run, recipe)
        rated = tuner.rate("without each", {EVERYTHING: features, **without}, repeats)
        smaller = replace(recipe, games=max(recipe.games // ALONE_SHARE, min(recipe.games, 4000)))
        rated_alone = SetTuner(lab, run, smaller).rate("each alone", alone, repeats)
        weights = rated.tunes[EVERYTHING][0].weights
        rows = []
        for profile in keep_profile(lab, run, weights, recipe.seed).features:
            rest = f"without {profile.name}"
            worth = rated.versus(EVERYTHING, rest)
            rows.append(
                {
                    "name": profile.name,
                    "features": list(without[rest]),
                    **worth.columns(),
                    "verdict": _verdict(worth, len(features)),
                    **rated_alone.versus(f"{profile.name} alone").columns("alone"),
                    "nanoseconds": profile.nanoseconds,
                    **{f"correlation_{each}": profile.correlations.get(each) for each in STAGES},
                    "duplicates": list(profile.duplicates),
                    "settled": rated.is_settled(EVERYTHING) and rated.is_settled(rest),
                }
            )
        metrics = {**rated.versus(EVERYTHING).columns(), "rating_games": rated.league.games}
        run.tracked.log_metrics(metrics, step=recipe.games)
        return publish(
            run,
            rows,
            reservations(rated, rated_alone),
            title=f"What each feature adds in {lab.engine.game}",
            axis_label=f"Elo over the rest, retuned, at depth {recipe.depth}",
            weights=tuner.keep_weights(weights),
        )


def _verdict(worth: Estimate, comparisons: int) -> str:
    if not worth.is_clear(comparisons):
        return "no measurable effect"
    return "helps" if worth.elo > 0 else "hurts"
