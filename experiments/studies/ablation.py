"""The `ablate` job: what is each feature worth, when the others are retuned without it?"""

from dataclasses import asdict, dataclass, replace

from evolve.play.league import Estimate
from evolve.profile import STAGES
from evolve.tune.config import TuneConfig
from experiments.runs.run import Context, open_run
from experiments.runs.sets import EVERYTHING, games_alone
from experiments.studies.feature_sets import SetTuner, check_repeats, reservations
from experiments.studies.results import ExperimentResult, publish
from experiments.training.confirmation import keep_profile
from plytune_base.errors import InputError


@dataclass(frozen=True)
class BriefAblation:
    """For a job in a hurry: only some features are left out, and none is tuned alone."""

    ablated: tuple[str, ...]
    rating_games: int  # for each set; otherwise as many as a tune's budget


def ablate(
    context: Context,
    config: TuneConfig,
    repeats: int,
    name: str | None,
    brief: BriefAblation | None = None,
) -> ExperimentResult:
    features = config.features
    if len(features) < 2:
        raise InputError("An ablation needs at least two features.")
    check_repeats(repeats)
    ablated = brief.ablated if brief else features
    without = {f"without {each}": tuple(f for f in features if f != each) for each in ablated}
    alone = {f"{each} alone": (each,) for each in features}

    settings = {**config.settings(), "repeats": repeats, **(asdict(brief) if brief else {})}
    with open_run(context, "ablate", name, settings, config.games) as run:
        tuner = SetTuner(context, run, config)
        sets = {EVERYTHING: features, **without}
        rated = tuner.rate("without each", sets, repeats, brief.rating_games if brief else None)
        smaller = replace(config, games=games_alone(config.games))
        lone = None if brief else SetTuner(context, run, smaller).rate("each alone", alone, repeats)
        weights = rated.tunes[EVERYTHING][0].weights
        rows = []
        for profile in keep_profile(context, run, weights, config.seed).features:
            if (rest := f"without {profile.name}") not in without:
                continue
            worth = rated.versus(EVERYTHING, rest)
            rows.append(
                {
                    "name": profile.name,
                    "features": list(without[rest]),
                    **worth.columns(),
                    "verdict": _verdict(worth, len(ablated)),
                    **(lone.versus(f"{profile.name} alone").columns("alone") if lone else {}),
                    "nanoseconds": profile.nanoseconds,
                    **{f"correlation_{each}": profile.correlations.get(each) for each in STAGES},
                    "duplicates": list(profile.duplicates),
                    "settled": rated.is_settled(EVERYTHING) and rated.is_settled(rest),
                }
            )
        metrics = {**rated.versus(EVERYTHING).columns(), "rating_games": rated.league.games}
        run.tracked.log_metrics(metrics, step=config.games)
        return publish(
            run,
            rows,
            reservations(*filter(None, (rated, lone))),
            title=f"What each feature adds in {context.engine.game}",
            axis_label=f"Elo lost without the feature, at depth {config.depth}",
            weights=tuner.keep_weights(weights),
        )


def _verdict(worth: Estimate, comparisons: int) -> str:
    if not worth.is_clear(comparisons):
        return "no measurable effect"
    return "helps" if worth.elo > 0 else "hurts"
