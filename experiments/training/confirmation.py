"""Checking new weights on games that played no part in choosing them, and publishing them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from evolve.play.league import Estimate
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.profile import Profile, profile_evaluator
from evolve.seeds import derive_seed
from experiments.runs.provenance import code_version
from experiments.runs.result import RunResult, as_html
from experiments.runs.run import Context, Run
from experiments.studies.plots import learning_curve
from features.weights import Weights
from games.plain import PlainGame
from plytune_base.errors import InputError
from search.player import Limit, Player

COURSE_DEPTH = 4


@dataclass(frozen=True)
class Confirmation:
    against: str  # baseline or start
    depth: int
    match: MatchResult


@dataclass(frozen=True)
class WeightChange:
    name: str
    start: float
    value: float  # in the start's scale


@dataclass(frozen=True)
class TuneResult(RunResult):
    name: str
    run_id: str
    weights: Path
    games: int  # played to choose the weights; confirmation is extra
    validation: MatchResult  # against `baseline` at depth 4
    confirmations: list[Confirmation]
    notes: list[str]
    parameters: list[WeightChange] = field(default_factory=list)  # if a start was given

    def _repr_html_(self) -> str:
        weights = pd.DataFrame(map(vars, self.parameters))
        if weights.empty:
            weights = pd.DataFrame(self.values.items(), columns=["name", "weight"])
        matches = pd.DataFrame(
            {
                "against": c.against,
                "depth": c.depth,
                "elo": str(c.match),
                "verdict": c.match.verdict,
            }
            for c in self.confirmations
        )
        points = {int(step): elos for step, *elos in self.curve.to_numpy().tolist()}
        title, plot = f"{self.name}: {self.games:,} games", learning_curve(points, "Step")
        return as_html(title, [weights, matches], plot, self.notes)


def confirm(
    context: Context,
    run: Run,
    weights: Weights,
    *,
    start: Player | None,
    depth: int,
    seed: int,
    games: int,
    confirmation_games: int,
    notes: list[str],
    parameters: Sequence[WeightChange] = (),
) -> TuneResult:
    """Play `weights` against `baseline` and `start`, at `depth` and depth 4, and log it all."""
    if _has_other_weights(run, weights, games):
        run.forget(f"confirm-{games}-")
    opponents = {"baseline": context.engine.built_in("baseline")} | (
        {"start": start} if start else {}
    )
    # Someone who extends a run has seen its last confirmation, so the next is on other openings.
    openings = RandomOpenings(
        context.engine, Pool.EVIDENCE, derive_seed(seed, "confirmation", games)
    )

    def play(against: str, at: int) -> Confirmation:
        tuned = Player(f"{run.name}@{at}", weights, limit=Limit(at))
        opponent = replace(opponents[against], name=f"{against}@{at}", limit=Limit(at))
        match = run.remember(
            f"confirm-{games}-{against}-{at}-{confirmation_games}",
            MatchResult,
            lambda: play_match(
                context.arena,
                tuned,
                opponent,
                openings,
                confirmation_games,
                progress=context.progress,
            ),
        )
        run.tracked.log_metrics(elo_metrics(match, f"{against}_depth{at}_"), step=games)
        return Confirmation(against, at, match)

    # A plain game has no course, and may be far too slow at its depth.
    first_depth = depth if isinstance(context.engine.game, PlainGame) else COURSE_DEPTH
    depths = dict.fromkeys((first_depth, depth))
    confirmations = [play(against, at) for against in opponents for at in depths]
    validation = confirmations[0].match
    run.tracked.log_metrics({**elo_metrics(validation), "games": games}, step=games)

    strength = f"{validation} over {validation.games} games at depth {first_depth}"
    facts = {"games": games, "depth": depth, "seed": seed, "against_baseline": strength}
    path = run.keep("weights.json", stamped(context, run, weights, facts).to_json())
    notes = [*notes, *validation.notes, *filter(None, map(_disappointment, confirmations))]
    result = TuneResult(
        run.name, run.tracked.run_id, path, games, validation, confirmations, notes, [*parameters]
    )
    run.keep_json("result.json", replace(result, weights=Path(path.name)))
    keep_profile(context, run, weights, seed)
    return result


def stamped(context: Context, run: Run, weights: Weights, facts: Mapping[str, object]) -> Weights:
    """The weights, with where they came from."""
    provenance = {
        "run": run.name,
        "run_id": run.tracked.run_id,
        "code_version": code_version(),
        "checksum": weights.checksum,
        "method": run.record.kind,
        **facts,
    }
    if plugins := context.engine.library.plugins:
        provenance["plugins"] = ", ".join(plugin.file_name for plugin in plugins)
    return weights.model_copy(update={"provenance": provenance})


def keep_profile(context: Context, run: Run, weights: Weights, seed: int) -> Profile:
    """Log the evaluator's cost and how well it predicts winning."""
    profile = run.remember(
        f"profile-{weights.checksum}",
        Profile,
        lambda: profile_evaluator(context.arena, weights, seed),
    )
    accuracy = {f"accuracy_{stage}": share for stage, share in profile.accuracy.items()}
    metrics = {"evaluation_ns": profile.nanoseconds, **accuracy}
    run.tracked.log_metrics(metrics, step=run.record.budget or 0)
    run.keep_json("profile.json", profile)
    return profile


def elo_metrics(match: MatchResult | Estimate, prefix: str = "") -> dict[str, float]:
    return {prefix + key: getattr(match, key) for key in ("elo", "elo_low", "elo_high")}


def _has_other_weights(run: Run, weights: Weights, games: int) -> bool:
    """Whether this budget has given a different result before, as another release's code may."""
    try:
        facts = Weights.load(run.folder / "weights.json").provenance
    except InputError:
        return False
    return facts.get("games") == games and facts.get("checksum") != weights.checksum


def _disappointment(confirmation: Confirmation) -> str | None:
    match = confirmation.match
    if match.verdict == "stronger":
        return None
    opponent = "its starting weights" if confirmation.against == "start" else "baseline"
    finding = "worse" if match.verdict == "weaker" else "no better, as far as these games show,"
    return f"At depth {confirmation.depth} the result is {finding} than {opponent}: {match}."
