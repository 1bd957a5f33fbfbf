"""The `fit` job: weights or pattern tables by regression, then confirmation."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cache
from pathlib import Path

import numpy as np

from evolve.fit.budget import Budget
from evolve.fit.data_set import DataSet, check_room
from evolve.fit.from_records import fit_to_records, read_records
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
    data: Path | None = None,
) -> TuneResult:
    """Tables learn from the champion if `is_taught`, and for `seconds` if those are given."""
    engine, arena = context.engine, context.arena
    check_epsilon(epsilon or 0)
    has_patterns = bool(engine.library.patterns_among(features))
    for_tables = {"sparring": sparring, "start": start, "adjudicate": adjudicates, "data": data}
    if not has_patterns and (given := [name for name, each in for_tables.items() if each]):
        raise InputError(f"--{given[0]} is for learning tables. Add a pattern to --features.")
    if games > MOST_REGRESSION_GAMES and not has_patterns:
        raise InputError(
            f"Without patterns, --games is {MOST_REGRESSION_GAMES:,} at most: a regression keeps "
            "only a sample of their positions."
        )
    if has_patterns and not records and seconds is None:
        check_room(engine, games, data or context.workspace.folder)
    notes: list[str] = []
    recorded = read_records(engine, records, notes) if records else None
    settings = {"features": features, "phases": phases, "depth": depth, "seed": seed}
    if epsilon is not None:
        settings["epsilon"] = float(epsilon)
    if sparring:
        settings["sparring"] = sparring.name
        settings["sparring_checksum"] = sparring.weights.checksum if sparring.weights else ""
    referee = RefereedArena.beside(arena)
    if is_refereed := isinstance(sparring, ExternalPlayer):
        settings["sparring_checksum"] = sparring.fingerprint()
        referee.check_players([sparring.with_default(Limit(depth))])
    if start:
        settings["start"] = start.checksum
    if adjudicates:
        settings["adjudicates"] = True
    if is_taught:
        settings["teacher"] = CHAMPION
    if data:
        settings["data"] = data.resolve().name
    settings["records"] = f"{records.name}:{recorded.digest}" if records and recorded else ""
    learnt_from = recorded.games if recorded else 2 * ROUNDS * pairs_per_round(games)
    with (
        DataSet.to_add_to(engine, data) if data else nullcontext() as kept,
        open_run(context, "fit", name, settings, learnt_from if recorded else games) as run,
    ):
        curve, checkpoints = Curve(context, run, depth, seed), run.folder / "checkpoints"
        with context.progress.task(f"Fitting {run.name}", learnt_from) as advance:
            budget = Budget.of(games, seconds, advance)
            rounds: Iterable[tuple[int, Weights]]
            if recorded:
                rounds = [(1, fit_to_records(arena, features, phases, recorded, seed, notes))]
            elif has_patterns:
                rounds = learn_by_self_play(
                    *(arena, features, phases, budget, depth, seed, checkpoints, kept),
                    teacher=_champion_games(arena, depth) if is_taught else None,
                    epsilon=epsilon,
                    sparring=sparring,
                    start=start,
                    adjudicates=adjudicates,
                    referee=referee if is_refereed else None,
                )
            else:
                space = WeightSpace(engine, features, phases)
                points = fit_in_rounds(arena, space, games, depth, seed, epsilon)
                rounds = enumerate(map(space.weights, points), 1)
            for number, weights in rounds:
                if not has_patterns:
                    advance(learnt_from // ROUNDS)
                curve.add(number, weights)
        if has_patterns and not recorded:
            learnt_from = budget.played
        if kept is not None:
            notes.append(f"{data} now holds {len(kept):,} positions from {kept.games:,} games.")
        result = confirm(
            context,
            run,
            with_search_of(start, weights, arena, seed),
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
    """The champion is fetched only once it has to play, which in a resumed run may be never."""
    lessons = cache(lambda: Teacher.champion(arena).lessons(arena, depth, Recipe.epsilon))
    return lambda pairs, random: lessons()(pairs, random)
