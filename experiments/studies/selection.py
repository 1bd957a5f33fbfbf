"""The `select` job: the smallest set that is shown to lose less than a margin to the full one.

Regression only suggests which features to try dropping; games decide. A drop is kept on the
tuning openings, and the claim is then made on fresh ones, by several tunes of each side.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any

from evolve.fit.regression import EXPLORATION, least_missed_first
from evolve.fit.samples import Samples, self_play_samples
from evolve.play.league import Estimate, League, play_league
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, RandomOpenings, match_openings
from evolve.seeds import derive_seed, stream
from evolve.stats.elo import ERROR_RATE, Rating
from evolve.stats.sprt import Sprt
from evolve.tune.config import FIT_DEPTH, TuneConfig
from evolve.weight_space import WeightSpace
from experiments.runs.run import Context, Run, open_run
from experiments.studies.feature_sets import SetTuner, Tuned, log_set
from experiments.studies.findings import Choice
from experiments.studies.judging import BY_DEPTH, Terms
from experiments.studies.luck import TUNES, lower_bound, with_tuning_luck
from experiments.studies.results import ExperimentResult, publish
from experiments.training.confirmation import elo_metrics, keep_profile
from experiments.training.weakness import weakness
from plytune_base.errors import InputError
from plytune_base.reading import read_text
from search.player import Limit, Player

Features = tuple[str, ...]

MAX_MARGIN = 400
ELO_COLUMNS = ("elo", "elo_low", "elo_high")
SAMPLE_PAIRS, SAMPLE_POSITIONS = 2000, 150_000


@dataclass(frozen=True)
class BriefSelection:
    """For a job in a hurry, whose tunes are too short to set the length of its matches."""

    match_games: int
    most_trials: int  # features that are still untried then are kept


def select(
    context: Context,
    config: TuneConfig,
    margin: float,
    name: str | None,
    brief: BriefSelection | None = None,
    terms: Terms = BY_DEPTH,
) -> ExperimentResult:
    """The rows are the sets in the order tried, each rated against the full set."""
    if not 0 < margin <= MAX_MARGIN:
        raise InputError(f"The margin must be above 0 and at most {MAX_MARGIN} Elo, not {margin}.")
    settings = {**config.settings(), "margin": float(margin), **(asdict(brief) if brief else {})}
    settings |= terms.settings()
    with open_run(context, "select", name, settings, config.games) as run:
        selection = Selection(context, run, config, margin, brief, terms)
        rows, notes = selection.settled() or selection.choose()
        chosen = tuple(rows[-1]["features"])
        weights, strength = selection.tune(chosen).weights, selection.against_baseline(chosen)
        run.tracked.log_metrics(elo_metrics(strength), config.games)
        run.tracked.set_tag("chosen", ",".join(chosen))
        keep_profile(context, run, weights, config.seed)
        return publish(
            run,
            rows,
            [*dict.fromkeys([*weakness(strength, str(selection.judge)), *notes])],
            title=f"Smaller feature sets in {context.engine.game}",
            axis_label=f"Elo against the full set at {selection.judge}",
            weights=selection.tuner.keep_weights(weights, strength),
        )


class Selection:
    def __init__(
        self,
        context: Context,
        run: Run,
        config: TuneConfig,
        margin: float,
        brief: BriefSelection | None,
        terms: Terms = BY_DEPTH,
    ) -> None:
        self.context, self.run, self.config, self.margin = context, run, config, margin
        self.tuner = SetTuner(context, run, config, terms)
        self.judge, self.brief = self.tuner.judge, brief
        self.games = brief.match_games if brief else self.judge.games(config.games)
        self.rows: list[dict[str, Any]] = []

    def tune(self, features: Features, repeat: int = 0) -> Tuned:
        # One seed for every set's first tune: like luck makes their differences easier to see.
        seed = derive_seed(self.config.seed, repeat, *features) if repeat else self.config.seed
        return self.tuner.tune(features, seed)

    def settled(self) -> tuple[list[dict[str, Any]], list[str]] | None:
        """A choice that the migration has settled, since a pipeline may have gone on from it."""
        if not (step := self.run.folder / "steps" / f"settled-{self.config.games}.json").exists():
            return None
        stored = json.loads(read_text(step))
        for row in stored["rows"]:
            self._log_row(row, [self.tune(tuple(row["features"]))])
        return stored["rows"], stored["notes"]

    def choose(self) -> tuple[list[dict[str, Any]], list[str]]:
        """The rows and the notes."""
        chosen = self.confirm(self.eliminate())
        doubtful = Choice.of(self.rows).unresolved
        self.run.tracked.set_tag("inconclusive", ",".join(doubtful))
        notes = [f"Chosen: {','.join(chosen)}"]
        if doubtful:
            terms = self.judge.terms
            more = "--rating-games" if terms.equal_time or terms.rating_games else "--games"
            notes.append(
                f"Inconclusive, so kept: {', '.join(doubtful)}. Raise {more} to settle it."
            )
        if not self.tune(self.config.features).is_settled:
            notes.append("The full set's tune has not settled, so it may be underrated.")
        return self.rows, notes

    def eliminate(self) -> list[Features]:
        """The ever smaller sets that passed, from the full one."""
        full = self.config.features
        accepted, open_to_drop = [full], list(full)
        # The test accepts about half the margin, which leaves the rest for the fresh games.
        sprt, chunk = Sprt(-0.75 * self.margin, -0.25 * self.margin), len(full) // 2
        with self.context.progress.task(f"Selecting {self.run.name}", len(full)) as advance:
            tables = self.tune(full).weights.tables
            space = WeightSpace(self.context.engine, full, self.config.phases, tables)
            samples = self._samples()
            while open_to_drop and len(accepted[-1]) > 1:
                if self.brief and len(self.rows) >= self.brief.most_trials:
                    break
                kept = accepted[-1]
                chunk = max(min(chunk, (len(open_to_drop) + 1) // 2), 1)
                dropped = least_missed_first(space, samples, kept, open_to_drop)[:chunk]
                candidate = tuple(each for each in kept if each not in dropped)
                self.context.progress.status(f"{len(kept)} features; trying {len(candidate)}")
                if self._try(candidate, dropped, sprt) == "as good":
                    accepted.append(candidate)
                elif chunk > 1:
                    chunk //= 2
                    continue
                open_to_drop = [each for each in open_to_drop if each not in dropped]
                advance(len(dropped))
        return accepted

    def confirm(self, accepted: list[Features]) -> Features:
        """The smallest accepted set that fresh games bear out. Each retry is held to more."""
        full, *smaller = accepted
        for attempt, candidate in enumerate(reversed(smaller), start=1):
            name = f"{len(candidate)} on fresh games"
            with self.tuner.child(name, candidate):
                league = self.fresh_league(candidate)
            gap = league.difference(0, 1)
            is_shown = lower_bound(gap, ERROR_RATE / 2**attempt) > -self.margin
            dropped = [each for each in full if each not in candidate]
            verdict = "chosen" if is_shown else "inconclusive"
            self._add_row(name, candidate, dropped, gap, league.games, verdict, TUNES)
            if is_shown:
                return candidate
        self._add_row(f"all {len(full)}", full, [], Estimate(0.0, 0.0, 0.0, 1.0), 0, "chosen")
        return full

    def against_baseline(self, features: Features) -> MatchResult:
        return self._match("baseline", features, self.judge.baseline, Pool.EVIDENCE, None)

    def trial(self, features: Features, sprt: Sprt | None) -> tuple[MatchResult, Rating]:
        """One tune's match with the full set's, and what that shows of the two sets."""
        full = self.tuner.player(self.tune(self.config.features).weights)
        match = self._match("tuning", features, full, Pool.TUNING, sprt)
        return match, with_tuning_luck(match, self._repeats_of_full)

    def fresh_league(self, features: Features) -> League:
        """The tunes of these features are its first group, and those of the full set its second."""
        groups = [self._tunes(features), self._tunes(self.config.features)]
        return self._league("fresh", Pool.EVIDENCE, groups, features)

    def _try(self, features: Features, dropped: Sequence[str], sprt: Sprt) -> str:
        """Adds a row, and returns its verdict. A loss that tuning's luck could explain is none."""
        name, verdict = f"{len(features)} without {', '.join(dropped)}", "inconclusive"
        with self.tuner.child(name, features):
            match, gap = self.trial(features, sprt)
        if match.verdict == "H1":
            verdict = "as good"
        elif match.verdict == "H0" and gap.elo_high < 0:
            verdict = "weaker"
        self._add_row(name, features, dropped, gap, match.games, verdict)
        return verdict

    @cached_property
    def _repeats_of_full(self) -> League:
        full = self.config.features
        return self._league("luck", Pool.TUNING, [[each] for each in self._tunes(full)], full)

    def _tunes(self, features: Features) -> list[Player]:
        return self.tuner.players([self.tune(features, repeat) for repeat in range(TUNES)])

    def _league(
        self, purpose: str, pool: Pool, groups: list[list[Player]], features: Features
    ) -> League:
        """As long as a match."""
        seed = derive_seed(self.config.seed, purpose, self.games, *features)
        games_each = max(2 * self.games // sum(map(len, groups)), 2)
        openings = match_openings(self.context.engine, pool, seed)
        arena = self.context.arena
        play = partial(play_league, arena, groups, openings, games_each, lambda games: None)
        return self.run.remember(self._step(purpose, seed), League, play)

    def _match(
        self, purpose: str, features: Features, opponent: Player, pool: Pool, sprt: Sprt | None
    ) -> MatchResult:
        context, games = self.context, self.games
        seed = derive_seed(self.config.seed, purpose, games, *features)
        player = self.tuner.player(self.tune(features).weights)
        openings = match_openings(context.engine, pool, seed)
        play = partial(play_match, context.arena, player, opponent, openings, games, sprt=sprt)
        return self.run.remember(self._step(purpose, seed), MatchResult, play)

    def _step(self, purpose: str, seed: int) -> str:
        """Its games are played again once a larger budget has given other tunes."""
        return f"{purpose}-{self.games if self.brief else self.config.games}-{seed:08x}"

    def _samples(self) -> Samples:
        engine, seed = self.context.engine, derive_seed(self.config.seed, "select")
        weights = self.tune(self.config.features).weights
        player = Player("full", weights, limit=Limit(min(self.config.depth, FIT_DEPTH)))
        rows = RandomOpenings(engine, Pool.TUNING, seed).reusing(0, engine.scaled(SAMPLE_PAIRS))
        random = stream(seed)
        return self_play_samples(
            self.context.arena, player, rows, EXPLORATION, SAMPLE_POSITIONS, random
        )

    def _add_row(
        self,
        name: str,
        features: Features,
        dropped: Sequence[str],
        gap: Rating | Estimate,
        games: int,
        verdict: str,
        tunes: int = 1,
    ) -> None:
        full = self.tune(self.config.features).weights
        row = {
            "name": name,
            "features": list(features),
            **{key: getattr(gap, key) for key in ELO_COLUMNS},
            "verdict": verdict,
            "dropped": list(dropped),
            "games": games,
            **self.judge.costs(self.tune(features).weights, full),
        }
        self._log_row(row, [self.tune(features, repeat) for repeat in range(tunes)])
        self.rows.append(row)

    def _log_row(self, row: dict[str, Any], tunes: list[Tuned]) -> None:
        with self.tuner.child(row["name"], row["features"]) as child:
            elo = {key: row[key] for key in ELO_COLUMNS}
            log_set(self.run, child, row["name"], self.config, elo, tunes)
