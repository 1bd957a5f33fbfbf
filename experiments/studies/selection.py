"""The `select` job: the smallest set that is shown to lose less than a margin to the full one.

Regression only suggests which features to try dropping; games decide. A drop is kept on the
tuning openings, and the claim is then made on fresh ones.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import NormalDist
from typing import Any

from evolve.fit.regression import EXPLORATION, least_missed_first
from evolve.fit.samples import Samples, self_play_samples
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed, stream
from evolve.stats.elo import ERROR_RATE, rate
from evolve.stats.sprt import Sprt
from evolve.tune.config import FIT_DEPTH, TuneConfig
from evolve.weight_space import WeightSpace
from experiments.runs.run import Context, Run, open_run
from experiments.studies.feature_sets import SetTuner, Tuned
from experiments.studies.results import ExperimentResult, publish
from experiments.training.confirmation import elo_metrics, keep_profile
from plytune_base.errors import InputError
from search.player import Limit, Player

Features = tuple[str, ...]

MAX_MARGIN = 400
SAMPLE_PAIRS, SAMPLE_POSITIONS = 2000, 150_000
VERDICTS = {"H1": "as good", "H0": "weaker", "inconclusive": "inconclusive"}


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
) -> ExperimentResult:
    """The rows are the sets in the order tried, each rated against the full set."""
    if not 0 < margin <= MAX_MARGIN:
        raise InputError(f"The margin must be above 0 and at most {MAX_MARGIN} Elo, not {margin}.")
    settings = {**config.settings(), "margin": float(margin), **(asdict(brief) if brief else {})}
    with open_run(context, "select", name, settings, config.games) as run:
        selection = _Selection(context, run, config, margin, brief)
        accepted, doubtful = selection.eliminate()
        chosen = selection.confirm(accepted)
        doubtful += [each for each in chosen if each not in accepted[-1]]

        notes = [f"Chosen: {','.join(chosen)}"]
        if doubtful:
            notes.append(
                f"Inconclusive, so kept: {', '.join(doubtful)}. Raise --games to settle it."
            )
        if not selection.tune(config.features).is_settled:
            notes.append("The full set's tune has not settled, so it may be underrated.")
        weights = selection.tune(chosen).weights
        run.tracked.log_metrics(elo_metrics(selection.against_baseline(chosen)), config.games)
        run.tracked.set_tag("chosen", ",".join(chosen))
        run.tracked.set_tag("inconclusive", ",".join(doubtful))
        keep_profile(context, run, weights, config.seed)
        return publish(
            run,
            selection.rows,
            notes,
            title=f"Smaller feature sets in {context.engine.game}",
            axis_label=f"Elo against the full set at depth {config.depth}",
            weights=selection.tuner.keep_weights(weights),
        )


class _Selection:
    def __init__(
        self,
        context: Context,
        run: Run,
        config: TuneConfig,
        margin: float,
        brief: BriefSelection | None,
    ) -> None:
        self.context, self.run, self.config, self.margin = context, run, config, margin
        self.brief = brief
        self.tuner = SetTuner(context, run, config)
        self.rows: list[dict[str, Any]] = []

    def tune(self, features: Features) -> Tuned:
        # One seed for every set: like luck makes their differences easier to see.
        return self.tuner.tune(features, self.config.seed)

    def eliminate(self) -> tuple[list[Features], list[str]]:
        """The ever smaller sets that passed, from the full one, and the features left in doubt."""
        full = self.config.features
        accepted, open_to_drop, doubtful = [full], list(full), list[str]()
        # The test accepts about half the margin, which leaves the rest for the fresh games.
        sprt, chunk = Sprt(-0.75 * self.margin, -0.25 * self.margin), len(full) // 2
        with self.context.progress.task(f"Selecting {self.run.name}", len(full)) as advance:
            tables = self.tune(full).weights.tables
            space = WeightSpace(self.context.engine, full, self.config.phases, tables)
            samples = self._samples()
            while open_to_drop and len(accepted[-1]) > 1:
                if self.brief and len(self.rows) >= self.brief.most_trials:
                    return accepted, doubtful + open_to_drop
                kept = accepted[-1]
                chunk = max(min(chunk, (len(open_to_drop) + 1) // 2), 1)
                dropped = least_missed_first(space, samples, kept, open_to_drop)[:chunk]
                candidate = tuple(each for each in kept if each not in dropped)
                self.context.progress.status(f"{len(kept)} features; trying {len(candidate)}")
                match = self._play(candidate, Pool.TUNING, sprt)
                label = f"{len(candidate)} without {', '.join(dropped)}"
                self._add_row(label, candidate, dropped, match, VERDICTS[match.verdict])
                if match.verdict == "H1":
                    accepted.append(candidate)
                elif chunk > 1:
                    chunk //= 2
                    continue
                elif match.verdict == "inconclusive":
                    doubtful += dropped
                open_to_drop = [each for each in open_to_drop if each not in dropped]
                advance(len(dropped))
        return accepted, doubtful

    def confirm(self, accepted: list[Features]) -> Features:
        """The smallest accepted set that fresh games bear out. Each retry is held to more."""
        full, *smaller = accepted
        for attempt, candidate in enumerate(reversed(smaller), start=1):
            match = self._play(candidate, Pool.EVIDENCE, None)
            z = NormalDist().inv_cdf(1 - ERROR_RATE / 2**attempt)
            is_shown = rate(match.pentanomial, z).elo_low > -self.margin
            dropped = [each for each in full if each not in candidate]
            verdict = "chosen" if is_shown else "inconclusive"
            self._add_row(f"{len(candidate)} on fresh games", candidate, dropped, match, verdict)
            if is_shown:
                return candidate
        self._add_row(f"all {len(full)}", full, [], None, "chosen")
        return full

    def against_baseline(self, features: Features) -> MatchResult:
        return self._match("baseline", features, self.tuner.baseline, Pool.EVIDENCE, None)

    def _play(self, features: Features, pool: Pool, sprt: Sprt | None) -> MatchResult:
        full = self.tuner.player(self.tune(self.config.features).weights)
        return self._match(pool.name.lower(), features, full, pool, sprt)

    def _match(
        self, purpose: str, features: Features, opponent: Player, pool: Pool, sprt: Sprt | None
    ) -> MatchResult:
        context, games = self.context, self.brief.match_games if self.brief else self.config.games
        seed = derive_seed(self.config.seed, purpose, games, *features)
        player = self.tuner.player(self.tune(features).weights)

        def play() -> MatchResult:
            openings = RandomOpenings(context.engine, pool, seed)
            return play_match(context.arena, player, opponent, openings, games, sprt=sprt)

        return self.run.remember(f"{purpose}-{games}-{seed:08x}", MatchResult, play)

    def _samples(self) -> Samples:
        engine, seed = self.context.engine, derive_seed(self.config.seed, "select")
        weights = self.tune(self.config.features).weights
        player = Player("full", weights, limit=Limit(min(self.config.depth, FIT_DEPTH)))
        rows = RandomOpenings(engine, Pool.TUNING, seed).reusing(0, SAMPLE_PAIRS)
        random = stream(seed)
        return self_play_samples(
            self.context.arena, player, rows, EXPLORATION, SAMPLE_POSITIONS, random
        )

    def _add_row(
        self,
        name: str,
        features: Features,
        dropped: Sequence[str],
        match: MatchResult | None,
        verdict: str,
    ) -> None:
        elo = elo_metrics(match) if match else dict.fromkeys(("elo", "elo_low", "elo_high"), 0.0)
        self.tuner.log(name, features, elo, [self.tune(features)])
        self.rows.append(
            {
                "name": name,
                "features": list(features),
                **elo,
                "verdict": verdict,
                "dropped": list(dropped),
                "games": match.games if match else 0,
            }
        )
