"""Tuning feature sets on equal budgets and rating them, for the experiments that compare them."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from textwrap import shorten

from evolve.play.league import REUSED_OPENINGS, Estimate, League, league_games, play_league
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, match_openings
from evolve.seeds import derive_seed
from evolve.tune.config import TuneConfig, WeightTuner
from experiments.runs.run import Context, Run
from experiments.runs.sets import tune_step
from experiments.runs.tracking import TrackedRun
from experiments.studies.judging import BY_DEPTH, Judge, Terms
from experiments.studies.results import log_figures
from experiments.training.confirmation import stamped
from features.weights import Weights
from plytune_base.errors import InputError
from search.player import Limit, Player

FEWEST_REPEATS = 3
FEWEST_GENERATIONS = 4  # to tell whether a tune has settled
SETTLING_GAMES = 1000
SETTLED_ELO = 10  # the most that the second half of a settled tune is shown to have gained
CURVE_POINTS, CURVE_SHARE = 5, 50  # each point plays one game for so many of the tune's
LONGEST_TAG = 4000

FeatureSets = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Tuned:
    weights: Weights
    is_settled: bool
    curve: dict[int, float] = field(default_factory=dict)  # Elo against baseline, by generation


@dataclass(frozen=True)
class RatedSets:
    """Sets by name. In the league they are groups in that order, and `baseline` comes last."""

    tunes: dict[str, list[Tuned]]
    league: League

    def versus(self, name: str, other: str | None = None) -> Estimate:
        """One set against another, by default against `baseline`."""
        names = [*self.tunes, None]
        return self.league.difference(names.index(name), names.index(other))

    def is_settled(self, name: str) -> bool:
        return all(tuned.is_settled for tuned in self.tunes[name])


class SetTuner:
    """Tunes within a run, which remembers each finished tune."""

    def __init__(
        self, context: Context, run: Run, config: TuneConfig, terms: Terms = BY_DEPTH
    ) -> None:
        self.context, self.run, self.config = context, run, config
        self.judge = Judge(context, run, config.depth, terms)

    def tune(self, features: tuple[str, ...], seed: int) -> Tuned:
        def tuned() -> Tuned:
            if features:
                config = replace(self.config, features=features, seed=seed)
                return tune_and_check(self.context, config)
            engine = self.context.engine
            blind = Weights.from_rows(engine.game, list(engine.columns)[:1], [[0]])
            return Tuned(blind, is_settled=True)

        return self.run.remember(tune_step(self.config.games, seed, features), Tuned, tuned)

    def tunes(self, name: str, features: tuple[str, ...], repeats: int) -> list[Tuned]:
        """A set's first so many. With no features there is nothing to tune, and so only one."""
        seeds = (derive_seed(self.config.seed, name, n) for n in range(repeats if features else 1))
        with self.child(name, features):
            return [self.tune(features, seed) for seed in seeds]

    def rate(self, label: str, sets: FeatureSets, repeats: int, games: int) -> RatedSets:
        """Tune each set several times, and play all the results and `baseline` in one league.

        Each tune plays a third of `games`.
        """
        progress, tunes = self.context.progress, {}
        with progress.task(f"Tuning {label}", len(sets)) as advance:
            for name, features in sets.items():
                progress.status(name)
                tunes[name] = self.tunes(name, features, repeats)
                advance(1)
        step = f"league-{self.config.games}-{derive_seed(0, label):08x}"
        play = partial(self._play, label, tunes, games)
        return self.log(sets, RatedSets(tunes, self.run.remember(step, League, play)))

    def log(self, sets: FeatureSets, rated: RatedSets) -> RatedSets:
        for name, features in sets.items():
            with self.child(name, features) as child:
                elo = rated.versus(name).columns()
                log_set(self.run, child, name, self.config, elo, rated.tunes[name])
        return rated

    def child(self, name: str, features: Sequence[str]) -> AbstractContextManager[TrackedRun]:
        """The set's own MLflow run. Work that is done inside counts in its duration."""
        params = {"features": features, "phases": self.config.phases, "depth": self.config.depth}
        return self.run.child(name, params)

    def keep_weights(self, weights: Weights, against_baseline: MatchResult | None = None) -> Path:
        """Make these the weights that the run's name stands for."""
        facts = {key: getattr(self.config, key) for key in ("games", "depth", "seed")}
        if match := against_baseline:
            facts["against_baseline"] = f"{match} over {match.games} games at {self.judge}"
        return self.run.keep(
            "weights.json", stamped(self.context, self.run, weights, facts).to_json()
        )

    def player(self, weights: Weights) -> Player:
        return self.judge.player(weights)

    def players(self, tunes: Sequence[Tuned]) -> list[Player]:
        return [self.player(tuned.weights) for tuned in tunes]

    def _play(self, label: str, tunes: Mapping[str, list[Tuned]], games: int) -> League:
        engine, config = self.context.engine, self.config
        groups = [*map(self.players, tunes.values()), [self.judge.baseline]]
        seed = derive_seed(config.seed, "league", label, games)
        openings, games_each = match_openings(engine, Pool.EVIDENCE, seed), games // 3
        total = league_games(len(groups), len(groups[0]), games_each)
        with self.context.progress.task(f"Rating {label}", total) as advance:
            return play_league(self.context.arena, groups, openings, max(games_each, 2), advance)


def log_set(
    run: Run,
    child: TrackedRun,
    name: str,
    config: TuneConfig,
    elo: Mapping[str, float],
    tunes: Sequence[Tuned],
) -> None:
    """A set's figures, the mean of its tunes' learning curves, and the weights of the first."""
    weights, settled = tunes[0].weights, all(tuned.is_settled for tuned in tunes)
    log_figures(child, {**elo, "games": config.games_played, "settled": settled})
    curves = [tuned.curve for tuned in tunes if tuned.curve]
    for step in sorted({*curves[0]} - {*child.history("curve/elo")}) if curves else ():
        child.log_metrics({"curve/elo": round(fmean(curve[step] for curve in curves))}, step)
    by_size = sorted(weights.by_label().items(), key=lambda each: -abs(each[1]))
    rounded = ", ".join(
        f"{label} {value:.{0 if abs(value) >= 10 else 1}f}" for label, value in by_size
    )
    child.set_tags(
        {
            "Features": str(len(weights.weights)),
            "Weights": shorten(rounded, LONGEST_TAG),
            "player": f"{run.name}/{name}",
        }
    )
    child.log_text("weights.json", weights.to_json())


def tune_and_check(context: Context, config: TuneConfig) -> Tuned:
    """A tune has settled unless it is very short, on a bound, or was still gaining at half-way."""
    tuner, limit = config.run(context.arena), Limit(config.depth)
    curve = _learning_curve(context, config, tuner)
    if tuner.generations < FEWEST_GENERATIONS or tuner.on_bounds():
        return Tuned(tuner.weights(), False, curve)
    final, half_way = (
        Player("tuned", tuner.weights(generations), limit=limit)
        for generations in (tuner.generations, tuner.generations // 2)
    )
    openings = match_openings(context.engine, Pool.EVIDENCE, derive_seed(config.seed, "settling"))
    gain = play_match(context.arena, final, half_way, openings, SETTLING_GAMES // config.slowdown)
    return Tuned(tuner.weights(), gain.elo_low <= SETTLED_ELO, curve)


def _learning_curve(context: Context, config: TuneConfig, tuner: WeightTuner) -> dict[int, float]:
    """Every point plays the same openings, so the curve moves only when the weights do."""
    limit, games = Limit(config.depth), max(config.games // CURVE_SHARE, 2)
    baseline = context.engine.built_in("baseline").with_default(limit)
    openings = match_openings(context.engine, Pool.EVIDENCE, derive_seed(config.seed, "curve"))
    steps = {tuner.generations * point // (CURVE_POINTS - 1) for point in range(CURVE_POINTS)}
    players = {step: Player("tuned", tuner.weights(step), limit=limit) for step in sorted(steps)}
    return {
        step: play_match(context.arena, player, baseline, openings, games).elo
        for step, player in players.items()
    }


def check_repeats(repeats: int) -> None:
    if not FEWEST_REPEATS <= repeats <= 100:
        raise InputError(f"Each set needs {FEWEST_REPEATS} to 100 tunes, not {repeats}.")


def reservations(*leagues: RatedSets) -> list[str]:
    notes = []
    if unsettled := [name for each in leagues for name in each.tunes if not each.is_settled(name)]:
        notes.append(f"Not settled, so perhaps underrated: {'; '.join(unsettled)}. Raise --games.")
    if any(each.league.repeats_openings for each in leagues):
        notes.append(REUSED_OPENINGS)
    return notes
