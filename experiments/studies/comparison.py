"""The `compare` job: which of these feature sets makes the stronger evaluator?"""

from collections.abc import Sequence

from evolve.tune.config import TuneConfig
from experiments.runs.run import Context, open_run
from experiments.runs.sets import squeezed
from experiments.studies.ablation import verdict
from experiments.studies.feature_sets import SetTuner, check_repeats, reservations
from experiments.studies.judging import BY_DEPTH, Terms
from experiments.studies.results import ExperimentResult, publish
from experiments.training.confirmation import keep_profile
from experiments.training.weakness import weakness
from plytune_base.errors import InputError


def compare(
    context: Context,
    given: Sequence[str],
    config: TuneConfig,
    repeats: int,
    name: str | None,
    terms: Terms = BY_DEPTH,
) -> ExperimentResult:
    """Each row has a set's Elo against `baseline`, and its gap to the set that came first."""
    if len(given) < 2:
        raise InputError("Give at least two sets, as in --set mobility --set mobility,corners.")
    check_repeats(repeats)
    sets: dict[str, tuple[str, ...]] = {}
    for number, text in enumerate(given, start=1):
        label = squeezed(text)
        features = context.engine.library.select(text)
        sets[f"{label} ({number})" if label in sets else label] = features

    settings = {**config.settings(), "sets": list(sets), "repeats": repeats, **terms.settings()}
    with open_run(context, "compare", name, settings, config.games) as run:
        tuner = SetTuner(context, run, config, terms)
        rated = tuner.rate("the sets", sets, repeats, tuner.judge.games(config.games))
        leader = max(sets, key=lambda each: rated.versus(each).elo)
        # Any two could have come out on top and bottom.
        comparisons = len(sets) * (len(sets) - 1) // 2

        def judged(one: str, other: str) -> dict[str, object]:
            gap = rated.versus(one, other)
            return {**gap.columns(), "verdict": verdict(gap.elo, gap.p_value, comparisons)}

        rows = []
        for label, features in sets.items():
            gap = rated.versus(label, leader)
            standing = "weaker" if gap.is_clear(comparisons) else "not separated"
            rows.append(
                {
                    "name": label,
                    "features": list(features),
                    **rated.versus(label).columns(),
                    **gap.columns("gap"),
                    "verdict": "leads" if label == leader else standing,
                    "settled": rated.is_settled(label),
                    **tuner.judge.costs(rated.tunes[label][0].weights),
                }
            )
        weights = rated.tunes[leader][0].weights
        metrics = {**rated.versus(leader).columns(), "rating_games": rated.league.games}
        run.tracked.log_metrics(metrics, step=config.games)
        keep_profile(context, run, weights, config.seed)
        return publish(
            run,
            rows,
            [*weakness(rated.versus(leader), str(tuner.judge)), *reservations(rated)],
            title=f"Feature sets in {context.engine.game}",
            axis_label=f"Elo against baseline at {tuner.judge}",
            weights=tuner.keep_weights(weights),
            gaps={one: {other: judged(one, other) for other in sets} for one in sets},
        )
