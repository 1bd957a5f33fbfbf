"""The `ablate` job: what is each feature worth, when the others make up for its loss?"""

from dataclasses import asdict, dataclass, replace
from functools import partial

from evolve.fit.regression import EXPLORATION
from evolve.fit.reweighting import Reweighter
from evolve.fit.samples import self_play_samples
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.profile import STAGES
from evolve.seeds import derive_seed, stream
from evolve.stats.elo import ERROR_RATE
from evolve.tune.config import TuneConfig
from experiments.runs.run import Context, open_run
from experiments.runs.sets import EVERYTHING, games_alone
from experiments.studies.feature_sets import SetTuner, check_repeats, reservations
from experiments.studies.findings import INCONCLUSIVE
from experiments.studies.results import ExperimentResult, log_child, publish
from experiments.training.confirmation import elo_metrics, keep_profile
from experiments.training.weakness import weakness
from plytune_base.errors import InputError
from search.player import Limit, Player

SAMPLE_PAIRS, SAMPLE_POSITIONS = 400, 30_000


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
                    "verdict": verdict(worth.elo, worth.p_value, len(ablated)),
                    **(lone.versus(f"{profile.name} alone").columns("alone") if lone else {}),
                    "nanoseconds": profile.nanoseconds,
                    **{f"correlation_{each}": profile.correlations.get(each) for each in STAGES},
                    "duplicates": list(profile.duplicates),
                    "settled": rated.is_settled(EVERYTHING) and rated.is_settled(rest),
                }
            )
        metrics = {**rated.versus(EVERYTHING).columns(), "rating_games": rated.league.games}
        run.tracked.log_metrics(metrics, step=config.games)
        warnings = weakness(rated.versus(EVERYTHING), tuner.limit)
        return publish(
            run,
            rows,
            [*warnings, *reservations(*filter(None, (rated, lone)))],
            title=f"What each feature adds in {context.engine.game}",
            axis_label=f"Elo lost without the feature, at depth {config.depth}",
            weights=tuner.keep_weights(weights),
        )


def ablate_player(
    context: Context, player: Player, depth: int, games: int, seed: int, name: str | None
) -> ExperimentResult:
    """An evaluator plays itself without each feature, with the rest reweighted to imitate it.

    Nothing is tuned or learnt again, so this is quick enough for an evaluator with tables.
    """
    if not (weights := player.weights) or len(weights.weights) < 2:
        raise InputError(f"An ablation needs at least two features, which {player.name} lacks.")
    engine, whole = context.engine, replace(player, limit=Limit(depth))
    settings = {"player": player.name, "checksum": weights.checksum, "depth": depth, "seed": seed}
    with open_run(context, "ablate", name, settings, games) as run:
        run.keep("weights.json", weights.to_json())
        starts = RandomOpenings(engine, Pool.TUNING, seed).reusing(0, engine.scaled(SAMPLE_PAIRS))
        samples = self_play_samples(
            context.arena, whole, starts, EXPLORATION, SAMPLE_POSITIONS, stream(seed, "ablate")
        )
        reweighter = Reweighter(engine, weights, samples)
        openings = RandomOpenings(engine, Pool.EVIDENCE, derive_seed(seed, "ablate", games))

        def play(feature: str) -> MatchResult:
            rest = Player(f"without {feature}", reweighter.without(feature), limit=whole.limit)
            return play_match(context.arena, whole, rest, openings, games)

        rows, notes = [], dict[str, None]()
        with context.progress.task(f"Ablating {player.name}", len(weights.weights)) as advance:
            for number, feature in enumerate(weights.weights):
                step = f"without-{number}-{games}"
                match = run.remember(step, MatchResult, partial(play, feature))
                log_child(run, f"without {feature}", {}, {**elo_metrics(match), "games": games})
                rest = [each for each in weights.weights if each != feature]
                judged = match_verdict(match, len(weights.weights))
                rows.append(
                    {"name": feature, "features": rest, **elo_metrics(match), "verdict": judged}
                )
                notes |= dict.fromkeys(match.notes)
                advance(1)
        run.tracked.log_metrics({"rating_games": match.games * len(rows)}, step=games)
        return publish(
            run,
            rows,
            list(notes),
            title=f"What each feature adds in {engine.game}",
            axis_label=f"Elo lost without the feature, at depth {depth}",
        )


def verdict(elo: float, p_value: float, comparisons: int) -> str:
    """It allows for being one of so many (Bonferroni)."""
    if p_value >= ERROR_RATE / comparisons:
        return INCONCLUSIVE
    return "helps" if elo > 0 else "hurts"


def match_verdict(match: MatchResult, comparisons: int) -> str:
    return match.judge(lambda each: verdict(each.elo, 2 * min(each.los, 1 - each.los), comparisons))
