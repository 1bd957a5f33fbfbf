"""Checking new weights on games that played no part in choosing them, and publishing them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd

from evolve.fit.search_errors import measure_errors
from evolve.play.arena import Arena
from evolve.play.league import Estimate
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, match_openings
from evolve.profile import Profile, profile_evaluator
from evolve.seeds import derive_seed
from experiments.runs.provenance import code_version
from experiments.runs.result import RunResult, as_html
from experiments.runs.run import Context, Run
from experiments.studies.plots import learning_curve
from experiments.training.weakness import weakness
from features.plugin_identity import plugin_provenance
from features.search_options import SearchOptions
from features.weights import Weights
from games.plain import PlainGame
from plytune_base.errors import InputError
from search.player import Limit, Player


@dataclass(frozen=True)
class Confirmation:
    against: str  # baseline or start
    depth: int  # 0 if the limit was one of nodes or time
    match: MatchResult

    @property
    def is_against_itself(self) -> bool:
        """Whether the start was kept, or as good as kept."""
        return self.against == "start" and self.match.identical


@dataclass(frozen=True)
class WeightChange:
    name: str
    start: float
    value: float  # in the start's scale


@dataclass(frozen=True)
class Stage:
    """A part of a job, and what it added to the part before, on games that chose nothing."""

    name: str
    games: int  # that it played
    gain: MatchResult | None  # None if its result was not used
    against: str  # in words


@dataclass(frozen=True)
class TuneResult(RunResult):
    name: str
    run_id: str
    weights: Path
    games: int  # played to choose the weights; confirmation is extra
    validation: MatchResult  # against `baseline` at the game's usual depth
    confirmations: list[Confirmation]
    notes: list[str]
    parameters: list[WeightChange] = field(default_factory=list)  # if a start was given
    limit: str = ""  # at which it was tuned, in words
    stages: list[Stage] = field(default_factory=list)
    start: str = ""  # in words, if it won a race of `starts`
    starts: list[str] = field(default_factory=list)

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


def depths_to_confirm(context: Context, depth: int) -> list[Limit]:
    """The game's own depth, then the tuning one. Python rules may be too slow for the first."""
    engine = context.engine
    is_slow = engine.runs_as_python if isinstance(engine.game, PlainGame) else engine.is_interpreted
    first = depth if is_slow else engine.game.default_depth
    return [*map(Limit, dict.fromkeys((first, depth)))]


def with_search_of(start: Weights | None, weights: Weights, arena: Arena, seed: int) -> Weights:
    """New weights keep their start's search options. The errors are their own, measured anew."""
    if not (start and start.search) or weights is start:
        return weights
    measured = measure_errors(arena, weights, seed) if start.search.errors else SearchOptions()
    return weights.with_search(measured.model_copy(update=start.search.numbers))


def confirm(
    context: Context,
    run: Run,
    weights: Weights,
    *,
    start: Player | None,
    limits: Sequence[Limit],
    seed: int,
    games: int,
    confirmation_games: int,
    notes: list[str],
    parameters: Sequence[WeightChange] = (),
    facts: Mapping[str, object] | None = None,
    complete: Callable[[TuneResult], TuneResult] = lambda result: result,
) -> TuneResult:
    """Play `weights` against `baseline` and `start` at each limit, and log it all.

    The last limit is the one that they were made for, and the first gives the headline figure.
    `complete` adds to the result before it is kept.
    """
    if _has_other_weights(run, weights, games):
        run.forget(f"confirm-{games}-")
    opponents = {"baseline": context.engine.built_in("baseline")} | (
        {"start": start} if start else {}
    )
    # Someone who extends a run has seen its last confirmation, so the next is on other openings.
    openings = match_openings(
        context.engine, Pool.EVIDENCE, derive_seed(seed, "confirmation", games)
    )

    def play(against: str, limit: Limit) -> Confirmation:
        depth, at = limit.depth or 0, f"@{limit.depth}" if limit.depth else ""
        tuned = Player(run.name + at, weights, limit=limit)
        opponent = replace(opponents[against], name=against + at, limit=limit)
        match = run.remember(
            f"confirm-{games}-{against}{at.replace('@', '-')}-{confirmation_games}",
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
        prefix = f"{against}_depth{depth}_" if depth else f"{against}_"
        run.tracked.log_metrics(elo_metrics(match, prefix), step=games)
        confirmation = Confirmation(against, depth, match)
        if against == "baseline" and (warning := weakness(match, limit)):
            warnings.extend(warning)
        elif match.verdict != "stronger" and not confirmation.is_against_itself:
            disappointments.append(_disappointment(against, limit, match))
        return confirmation

    warnings, disappointments = list[str](), list[str]()
    confirmations = [play(against, limit) for against in opponents for limit in limits]
    validation, depth = confirmations[0].match, limits[-1].depth
    run.tracked.log_metrics({**elo_metrics(validation), "games": games}, step=games)

    strengths = {
        f"against_{each.against}": f"{each.match} over {each.match.games} games at {limits[0]}"
        for each in confirmations[:: len(limits)]
    }
    facts = {"games": games, **({"depth": depth} if depth else {}), "seed": seed, **(facts or {})}
    path = run.keep("weights.json", stamped(context, run, weights, facts | strengths).to_json())
    notes = [*warnings, *notes, *validation.notes, *disappointments]
    outcome = (games, validation, confirmations, notes, [*parameters])
    result = complete(TuneResult(run.name, run.tracked.run_id, path, *outcome, str(limits[-1])))
    log_stages(run, result.stages, games)
    run.keep_json("result.json", replace(result, weights=Path(path.name)))
    keep_profile(context, run, weights, seed)
    return result


def log_stages(run: Run, stages: Sequence[Stage], step: int) -> None:
    for stage in stages:
        if stage.gain:
            prefix = f"added/{stage.name.lower().replace(' ', '_')}/"
            run.tracked.log_metrics(elo_metrics(stage.gain, prefix), step)


def stamped(context: Context, run: Run, weights: Weights, facts: Mapping[str, object]) -> Weights:
    """The weights, with where they came from."""
    provenance = {
        "run": run.name,
        "run_id": run.tracked.run_id,
        "code_version": code_version(),
        "checksum": weights.checksum,
        "method": run.record.kind,
        **facts,
        **plugin_provenance(context.engine.library, weights.weights),
    }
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


def _disappointment(against: str, limit: Limit, match: MatchResult) -> str:
    start = "its starting weights" if limit.depth else "its start"
    opponent = start if against == "start" else against
    finding = "worse" if match.verdict == "weaker" else "no better, as far as these games show,"
    return f"At {limit} the result is {finding} than {opponent}: {match}."
