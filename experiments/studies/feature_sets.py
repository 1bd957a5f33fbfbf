"""Tuning feature sets on equal budgets and rating them, for the experiments that compare them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from evolve.play.league import REUSED_OPENINGS, Estimate, League, league_games, play_league
from evolve.play.match import play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed
from evolve.tune.config import TuneConfig
from evolve.tune.tuner import games_played
from experiments.runs.run import Context, Run
from experiments.studies.results import log_child
from experiments.training.confirmation import stamped
from features.weights import Weights
from plytune_base.errors import InputError
from search.player import Limit, Player

FEWEST_REPEATS = 3
FEWEST_GENERATIONS = 4  # to tell whether a tune has settled
SETTLING_GAMES = 1000
SETTLED_ELO = 10  # the most that the second half of a settled tune is shown to have gained

FeatureSets = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Tuned:
    weights: Weights
    is_settled: bool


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

    def __init__(self, context: Context, run: Run, config: TuneConfig) -> None:
        self.context, self.run, self.config = context, run, config
        self.baseline = context.engine.built_in("baseline").with_default(Limit(config.depth))

    def tune(self, features: tuple[str, ...], seed: int) -> Tuned:
        config = replace(self.config, features=features, seed=seed)
        step = f"tune-{config.games}-{seed}-{derive_seed(0, *features):08x}"
        return self.run.remember(step, Tuned, lambda: tune_and_check(self.context, config))

    def rate(
        self, label: str, sets: FeatureSets, repeats: int, games: int | None = None
    ) -> RatedSets:
        """Tune each set several times, and play all the results and `baseline` in one league.

        `games` sets the league's length, which by default follows from a tune's budget.
        """
        progress, seed = self.context.progress, self.config.seed
        tunes: dict[str, list[Tuned]] = {name: [] for name in sets}
        with progress.task(f"Tuning {label}", len(sets) * repeats) as advance:
            for name, features in sets.items():
                progress.status(name)
                for repeat in range(repeats):
                    tunes[name].append(self.tune(features, derive_seed(seed, name, repeat)))
                    advance(1)
        step = f"league-{self.config.games}-{derive_seed(0, label):08x}"
        play = partial(self._play, label, tunes, games or self.config.games)
        rated = RatedSets(tunes, self.run.remember(step, League, play))
        for name, features in sets.items():
            self.log(name, features, rated.versus(name).columns(), tunes[name])
        return rated

    def log(
        self, name: str, features: Sequence[str], metrics: Mapping[str, float], tunes: list[Tuned]
    ) -> None:
        params = {"features": features, "phases": self.config.phases, "depth": self.config.depth}
        settled = all(tuned.is_settled for tuned in tunes)
        common = {"games": games_played(self.config.games), "settled": settled}
        log_child(self.run, name, params, {**metrics, **common}, tunes[0].weights)

    def keep_weights(self, weights: Weights) -> Path:
        """Make these the weights that the run's name stands for."""
        facts = {key: getattr(self.config, key) for key in ("games", "depth", "seed")}
        return self.run.keep(
            "weights.json", stamped(self.context, self.run, weights, facts).to_json()
        )

    def player(self, weights: Weights) -> Player:
        return Player("tuned", weights, limit=Limit(self.config.depth))

    def _play(self, label: str, tunes: Mapping[str, list[Tuned]], games: int) -> League:
        engine, config = self.context.engine, self.config
        groups = [[self.player(tuned.weights) for tuned in group] for group in tunes.values()]
        groups.append([self.baseline])
        seed = derive_seed(config.seed, "league", label, games)
        openings, games_each = RandomOpenings(engine, Pool.EVIDENCE, seed), games // 3
        total = league_games(len(groups), len(groups[0]), games_each)
        with self.context.progress.task(f"Rating {label}", total) as advance:
            return play_league(self.context.arena, groups, openings, max(games_each, 2), advance)


def tune_and_check(context: Context, config: TuneConfig) -> Tuned:
    """A tune has settled unless it is very short, on a bound, or was still gaining at half-way."""
    tuner, limit = config.run(context.arena), Limit(config.depth)
    if tuner.generations < FEWEST_GENERATIONS or tuner.on_bounds():
        return Tuned(tuner.weights(), is_settled=False)
    final, half_way = (
        Player("tuned", tuner.weights(generations), limit=limit)
        for generations in (tuner.generations, tuner.generations // 2)
    )
    openings = RandomOpenings(context.engine, Pool.EVIDENCE, derive_seed(config.seed, "settling"))
    gain = play_match(context.arena, final, half_way, openings, SETTLING_GAMES)
    return Tuned(tuner.weights(), is_settled=gain.elo_low <= SETTLED_ELO)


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
