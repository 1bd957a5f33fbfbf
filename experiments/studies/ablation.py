"""The `ablate` job: what is each feature worth, when the others make up for its loss?"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial

import numpy as np
from scipy.sparse.csgraph import connected_components

from evolve.fit.regression import EXPLORATION
from evolve.fit.reweighting import Reweighter
from evolve.fit.samples import self_play_samples
from evolve.play.league import REUSED_OPENINGS
from evolve.play.match import MatchResult
from evolve.play.openings import Pool, RandomOpenings
from evolve.profile import STAGES, FeatureProfile, duplicates_among
from evolve.seeds import derive_seed, stream
from evolve.stats.elo import ERROR_RATE
from evolve.tune.config import TuneConfig
from experiments.runs.run import Context, open_run
from experiments.runs.sets import EVERYTHING, games_alone
from experiments.studies.feature_sets import RatedSets, SetTuner, check_repeats, reservations
from experiments.studies.findings import INCONCLUSIVE, Row, either, needed_groups
from experiments.studies.judging import BY_DEPTH, Judge, Terms
from experiments.studies.results import ExperimentResult, log_child, publish
from experiments.studies.sequential import Gap, Gauntlet, play_until_decided
from experiments.training.confirmation import keep_profile
from experiments.training.weakness import weakness
from features.weights import Weights
from plytune_base.errors import InputError
from search.player import Limit, Player

Features = tuple[str, ...]

SAMPLE_PAIRS, SAMPLE_POSITIONS = 400, 30_000
RATING_SHARE = 1.5  # games to rate a feature, on average, for each game of a tune


@dataclass(frozen=True)
class BriefAblation:
    """For a job in a hurry: only some features are left out, and none is tuned alone."""

    ablated: Features
    rating_games: int  # a feature gets half of them, on average


def ablate(
    context: Context,
    config: TuneConfig,
    repeats: int,
    name: str | None,
    brief: BriefAblation | None = None,
    terms: Terms = BY_DEPTH,
) -> ExperimentResult:
    features = config.features
    if len(features) < 2:
        raise InputError("An ablation needs at least two features.")
    check_repeats(repeats)
    ablated = brief.ablated if brief else features
    settings = {**config.settings(), "repeats": repeats, **(asdict(brief) if brief else {})}
    with open_run(context, "ablate", name, settings | terms.settings(), config.games) as run:
        tuner = SetTuner(context, run, config, terms)
        with context.progress.task(f"Tuning {EVERYTHING}", 1):
            tunes = {EVERYTHING: tuner.tunes(EVERYTHING, features, repeats)}
        judge, weights = tuner.judge, tunes[EVERYTHING][0].weights
        profiles = {p.name: p for p in keep_profile(context, run, weights, config.seed).features}
        left_out = omissions({key: each.duplicates for key, each in profiles.items()}, ablated)
        sets = {label: _rest(features, each) for label, each in left_out.items()}

        def rival(label: str, look: int) -> list[Player]:
            """A set that the first look decides is spared its last tune."""
            tunes[label] = tuner.tunes(label, sets[label], repeats if look else repeats - 1)
            return tuner.players(tunes[label])

        games = brief.rating_games // 2 if brief else judge.games(int(RATING_SHARE * config.games))
        seed = derive_seed(config.seed, "ablate", config.games)
        gauntlet = Gauntlet(context, run, tuner.players(tunes[EVERYTHING]), seed)
        rivals = {label: partial(rival, label) for label in sets}
        outcome = play_until_decided(gauntlet, rivals, games * len(ablated), judge.baseline)
        rated = tuner.log({EVERYTHING: features, **sets}, RatedSets(tunes, outcome.first_look))
        lone = None if brief else _rate_alone(tuner, terms)
        rows = _rows(features, left_out, outcome.gaps)
        for row, label in zip(rows, sets, strict=True):
            row |= _about_feature(profiles.get(row["name"]), lone)
            row |= judge.costs(weights, tunes[label][0].weights)
            row["tunes"] = len(tunes[label])
            row["settled"] = rated.is_settled(EVERYTHING) and rated.is_settled(label)
        metrics = {**rated.versus(EVERYTHING).columns(), "rating_games": outcome.league.games}
        run.tracked.log_metrics(metrics, step=config.games)
        warnings = weakness(rated.versus(EVERYTHING), str(judge))
        doubts = reservations(replace(rated, league=outcome.league), *filter(None, [lone]))
        return publish(
            run,
            rows,
            [*warnings, *needed_groups(rows), *doubts],
            title=f"What each feature adds in {context.engine.game}",
            axis_label=f"Elo lost without it, at {judge}",
            weights=tuner.keep_weights(weights),
        )


def ablate_player(
    context: Context,
    player: Player,
    depth: int,
    games: int,
    seed: int,
    name: str | None,
    terms: Terms = BY_DEPTH,
) -> ExperimentResult:
    """An evaluator plays itself without each feature, with the rest reweighted to imitate it.

    Nothing is tuned or learnt again, so this is quick enough for an evaluator with tables.
    """
    if not (weights := player.weights) or len(weights.weights) < 2:
        raise InputError(f"An ablation needs at least two features, which {player.name} lacks.")
    engine, features = context.engine, tuple(weights.weights)
    settings = {"player": player.name, "checksum": weights.checksum, "depth": depth, "seed": seed}
    with open_run(context, "ablate", name, settings | terms.settings(), games) as run:
        run.keep("weights.json", weights.to_json())
        starts = RandomOpenings(engine, Pool.TUNING, seed).reusing(0, engine.scaled(SAMPLE_PAIRS))
        whole, random = replace(player, limit=Limit(depth)), stream(seed, "ablate")
        samples = self_play_samples(
            context.arena, whole, starts, EXPLORATION, SAMPLE_POSITIONS, random
        )
        reweighter, judge = Reweighter(engine, weights, samples), Judge(context, run, depth, terms)
        values = engine.measure_used(samples.rows, weights)[0].T.astype(float)
        left_out = omissions(duplicates_among(dict(zip(features, values, strict=True))), features)

        @cache
        def rest(label: str) -> Weights:
            return reweighter.without(left_out[label])

        def rival(label: str, look: int) -> list[Player]:
            return [judge.player(rest(label))]

        games_seed = derive_seed(seed, "ablate", games)
        gauntlet = Gauntlet(context, run, [judge.player(weights)], games_seed)
        rivals = {label: partial(rival, label) for label in left_out}
        outcome = play_until_decided(gauntlet, rivals, games * len(features))
        rows = _rows(features, left_out, outcome.gaps)
        for row, (label, gap) in zip(rows, outcome.gaps.items(), strict=True):
            row |= judge.costs(weights, rest(label))
            log_child(run, label, {}, {**gap.estimate.columns(), "games": gap.games})
        run.tracked.log_metrics({"rating_games": outcome.league.games}, step=games)
        return publish(
            run,
            rows,
            [*needed_groups(rows), *[REUSED_OPENINGS] * outcome.league.repeats_openings],
            title=f"What each feature adds in {engine.game}",
            axis_label=f"Elo lost without it, at {judge}",
        )


def omissions(
    duplicates: Mapping[str, Mapping[str, float]], ablated: Sequence[str]
) -> dict[str, Features]:
    """What each row leaves out, by the name of the set that remains.

    That is each feature, and then each group in which a chain of duplicates joins any two.
    """
    names = list(duplicates)
    links = np.array([[other in duplicates[name] for other in names] for name in names])
    group_of = dict(zip(names, connected_components(links, directed=False)[1], strict=True))
    singles = [(name,) for name in names if name in ablated]
    groups = [tuple(n for n in names if group_of[n] == group_of[name]) for [name] in singles]
    return {f"without {either(each)}": each for each in (*singles, *groups)}


def _rest(features: Features, left_out: Features) -> Features:
    return tuple(each for each in features if each not in left_out)


def _rows(
    features: Features, left_out: Mapping[str, Features], gaps: Mapping[str, Gap]
) -> list[Row]:
    rows: list[Row] = [
        {
            "name": either(each),
            "features": list(_rest(features, each)),
            "left_out": list(each),
            **gaps[label].estimate.columns(),
            "verdict": verdict(gaps[label].estimate.elo, gaps[label].estimate.p_value, len(gaps)),
            "games": gaps[label].games,
        }
        for label, each in left_out.items()
    ]
    needed = [row["left_out"] for row in rows if row["verdict"] == "helps"]
    for row in rows:
        groups = (group for group in needed if row["name"] in group)
        row["stand_ins"] = [other for group in groups for other in group if other != row["name"]]
    return rows


def _rate_alone(tuner: SetTuner, terms: Terms) -> RatedSets:
    """A lone feature has little but its sign to find, so one short tune will do."""
    config = replace(tuner.config, games=games_alone(tuner.config.games))
    alone = {f"{each} alone": (each,) for each in config.features}
    games = tuner.judge.games(3 * config.games)  # a tune plays a third of them
    return SetTuner(tuner.context, tuner.run, config, terms).rate("each alone", alone, 1, games)


def _about_feature(profile: FeatureProfile | None, lone: RatedSets | None) -> Row:
    """The columns that a group of features lacks."""
    if not profile:
        return {"duplicates": []}
    return {
        **(lone.versus(f"{profile.name} alone").columns("alone") if lone else {}),
        "nanoseconds": profile.nanoseconds,
        "plies": profile.plies,
        **{f"correlation_{each}": profile.correlations.get(each) for each in STAGES},
        "duplicates": list(profile.duplicates),
    }


def verdict(elo: float, p_value: float, comparisons: int) -> str:
    """It allows for being one of so many (Bonferroni)."""
    if p_value >= ERROR_RATE / comparisons:
        return INCONCLUSIVE
    return "helps" if elo > 0 else "hurts"


def match_verdict(match: MatchResult, comparisons: int) -> str:
    return match.judge(lambda each: verdict(each.elo, 2 * min(each.los, 1 - each.los), comparisons))
