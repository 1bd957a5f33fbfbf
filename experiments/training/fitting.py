"""The `fit` job: weights by regression, or tables by temporal differences, then confirmation."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from evolve.fit.from_records import fit_to_games, read_decided_games
from evolve.fit.lessons import Teacher
from evolve.fit.pattern_tables import learn_by_self_play
from evolve.fit.quick_fit import Recipe
from evolve.fit.regression import ROUNDS, fit_in_rounds, pairs_per_round
from evolve.fit.samples import Games
from evolve.play.arena import Arena
from evolve.play.match import check_epsilon
from evolve.play.referee.arena import RefereedArena
from evolve.players.external import ExternalPlayer
from evolve.weight_space import WeightSpace
from experiments.runs.run import Context, open_run
from experiments.training.confirmation import TuneResult, confirm, depths_to_confirm, with_search_of
from experiments.training.learning_curve import Curve
from features.champions import CHAMPION
from features.weights import Weights
from plytune_base.errors import InputError
from search.player import Limit, Player

MOST_REGRESSION_GAMES = 20_000_000  # a round's openings are in memory together


def fit(
    context: Context,
    features: tuple[str, ...],
    *,
    phases: int,
    depth: int,
    games: int,
    seed: int,
    name: str | None,
    confirmation_games: int,
    records: Path | None = None,
    epsilon: float | None = None,
    sparring: Player | None = None,
    start: Weights | None = None,
    adjudicates: bool = False,
    is_taught: bool = False,
    seconds: float | None = None,
) -> TuneResult:
    """Tables learn from the champion if `is_taught`, and for `seconds` if those are given."""
    check_epsilon(epsilon or 0)
    has_patterns = bool(context.engine.library.patterns_among(features))
    for flag, given in ("--sparring", sparring), ("--start", start), ("--adjudicate", adjudicates):
        if given and not has_patterns:
            raise InputError(f"{flag} is for learning tables. Add a pattern to --features.")
    if games > MOST_REGRESSION_GAMES and not has_patterns:
        raise InputError(
            f"Without patterns, --games is {MOST_REGRESSION_GAMES:,} at most: a regression keeps "
            "only a sample of their positions."
        )
    notes: list[str] = []
    recorded = read_decided_games(context.engine, records, notes) if records else None
    settings = {"features": features, "phases": phases, "depth": depth, "seed": seed}
    if epsilon is not None:
        settings["epsilon"] = float(epsilon)
    if sparring:
        settings["sparring"] = sparring.name
        settings["sparring_checksum"] = sparring.weights.checksum if sparring.weights else ""
    referee = RefereedArena.beside(context.arena)
    if is_refereed := isinstance(sparring, ExternalPlayer):
        settings["sparring_checksum"] = sparring.fingerprint()
        referee.check_players([sparring.with_default(Limit(depth))])
    if start:
        settings["start"] = start.checksum
    if adjudicates:
        settings["adjudicates"] = True
    if is_taught:
        settings["teacher"] = CHAMPION
    settings["records"] = f"{records.name}:{recorded.digest}" if records and recorded else ""
    learnt_from = len(recorded.starts) if recorded else 2 * ROUNDS * pairs_per_round(games)
    with open_run(context, "fit", name, settings, learnt_from if recorded else games) as run:
        curve, checkpoints = Curve(context, run, depth, seed), run.folder / "checkpoints"
        with context.progress.task(f"Fitting {run.name}", learnt_from) as show:
            played: list[int] = []  # since the last round ended

            def advance(games: int) -> None:
                played.append(games)
                show(games)

            if recorded:
                rounds = fit_to_games(context.engine, features, phases, recorded, seed)
            elif has_patterns:
                self_play = (context.arena, features, phases, games, depth, seed)
                rounds = learn_by_self_play(
                    *self_play,
                    advance,
                    checkpoints,
                    seconds,
                    teacher=_champion_games(context.arena, depth) if is_taught else None,
                    epsilon=epsilon,
                    sparring=sparring,
                    start=start,
                    adjudicates=adjudicates,
                    referee=referee if is_refereed else None,
                )
            else:
                space = WeightSpace(context.engine, features, phases)
                points = fit_in_rounds(context.arena, space, games, depth, seed, epsilon)
                rounds = map(space.weights, points)
            for number, weights in enumerate(rounds, 1):
                if not (recorded or has_patterns):
                    advance(learnt_from // ROUNDS)
                curve.add(number, weights)
                if has_patterns and seconds is not None:
                    before = learnt_from if number > 1 else 0
                    learnt_from = before + run.remember(f"round-{number}", int, lambda: sum(played))
                    played.clear()
        result = confirm(
            context,
            run,
            with_search_of(start, weights, context.arena, seed),
            start=Player("start", start) if start else None,
            limits=depths_to_confirm(context, depth),
            seed=seed,
            games=learnt_from,
            confirmation_games=confirmation_games,
            notes=[*notes, *referee.notes],
        )
    shutil.rmtree(checkpoints, ignore_errors=True)
    return result


def _champion_games(arena: Arena, depth: int) -> Callable[[int, np.random.Generator], Games]:
    teacher = Teacher.champion(arena)
    return lambda pairs, random: teacher.play(arena, pairs, depth, Recipe.epsilon, random)
