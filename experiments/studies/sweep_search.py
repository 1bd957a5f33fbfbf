"""The `sweep` job as a search: trials, a race, a survey of effects, and a confirmed winner."""

import time
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from evolve.play.league import REUSED_OPENINGS, League
from evolve.play.openings import Pool
from experiments.runs.run import Context, open_run
from experiments.studies import sweep_file
from experiments.studies.results import log_child, publish
from experiments.studies.sweep_effects import SweepResult
from experiments.studies.sweep_file import MAX_CELLS, Range, SearchFile
from experiments.studies.sweep_plan import FINALISTS, SearchPlan
from experiments.studies.sweep_schedule import (
    STRUCTURE_ALONE,
    WHOLE_SEARCH,
    Shares,
)
from experiments.studies.sweep_state import Finalist, Search
from experiments.studies.sweep_survey import Survey, survey
from experiments.studies.sweep_training import train
from experiments.studies.sweep_trials import Trials
from experiments.training.clock import Clock
from experiments.training.confirmation import stamped
from experiments.training.weakness import weakness
from features.champions import CHAMPION
from features.weights import MAX_PHASES, Weights

TAUGHT = (
    "The champion's scores were the teacher, so the winner owes part of its strength to the "
    'champion. With teachers = "results" it learns from the results of games alone.'
)


def run_search(
    context: Context,
    plan: SearchPlan,
    name: str | None,
    minutes: float | None,
    started: float,
    shares: Shares = WHOLE_SEARCH,
) -> SweepResult:
    settings = plan.settings() | ({"minutes": minutes} if minutes else {})
    with open_run(context, "sweep", name, settings, plan.budget) as run:
        search = Search(context, run, plan, Clock(run, minutes, started), shares)
        trials = _trials(search)
        finalists = run.remember("finalists", list[Finalist], partial(_race, search, trials))
        surveyed = survey(search)
        winner = run.remember("winner", Weights, partial(train, search, finalists[0]))
        return _confirm(search, winner, finalists, surveyed, trials.log())


def search_structure(
    context: Context,
    pool: Sequence[str],
    *,
    seed: int,
    name: str | None,
    seconds: float | None = None,
    trials: int = MAX_CELLS,
    match_depth: int | None = None,
    always: Sequence[str] = (),
    phases: int | None = None,
) -> SweepResult:
    """Its `settings` has the features and phases whose quick fit played best. It has no effects."""
    file = SearchFile(
        games=[context.engine.game.name],
        seeds=[seed],
        trials=trials,
        match_depth=match_depth,
        features=[sweep_file.Pool(pool=list(pool), always=list(always))],
        phases=[phases or Range(low=1, high=MAX_PHASES)],
        table_games=0,
        polish_games=0,
    )
    plan = SearchPlan(file, context.engine)
    return run_search(
        context, plan, name, seconds and seconds / 60, time.monotonic(), STRUCTURE_ALONE
    )


def _trials(search: Search) -> Trials:
    plan, progress, schedule = search.plan, search.context.progress, search.schedule
    match = (search.opponent, schedule.trial_games(), search.seed)
    trials = Trials(search.arena, search.run, search.space, search.fit, *match)
    has_time = schedule.deadline("trials", schedule.shares.trials)

    def play() -> int:
        with progress.task("Trials", plan.trials, len(trials.finished)) as advance:
            while (done := len(trials.finished)) < plan.trials and (not done or has_time()):
                trials.play_trial()
                schedule.note()
                advance(1)
        return done

    search.run.remember("trials", int, play)
    return trials


def _race(search: Search, trials: Trials) -> list[Finalist]:
    """The finalists from the best, by new games: a best trial is partly a lucky one."""
    recipes = {
        each.number: search.space.recipe(each.params) for each in trials.finalists(FINALISTS)
    }
    finalists = [
        Finalist(n, each, search.fitter.fit(each, search.seed)) for n, each in recipes.items()
    ]
    if not finalists[1:]:
        return finalists
    players = [search.player(each.weights) for each in finalists]
    elos = search.league("Racing", players, Pool.TUNING, search.schedule.race_games()).elos
    return [finalists[n] for n in sorted(range(len(elos)), key=lambda n: -elos[n])]


def _confirm(
    search: Search,
    winner: Weights,
    finalists: list[Finalist],
    surveyed: Survey,
    trials: list[dict[str, Any]],
) -> SweepResult:
    run, game, limit, best = search.run, search.context.engine.game, search.plan.limit, finalists[0]
    entries = {"winner": Finalist(best.trial, best.recipe, winner)}
    for place, each in enumerate(finalists, start=1):
        entries |= {f"finalist {place}": each} if each.weights != winner or place > 1 else {}
    players = [search.player(each.weights) for each in entries.values()]
    players.append(search.context.engine.built_in("baseline").with_default(limit))
    games = search.schedule.confirmation_games()
    play = partial(search.league, "Confirming", players, Pool.EVIDENCE, games)
    league = run.remember("confirmation", League, play)

    rows = []
    for number, (name, each) in enumerate(entries.items()):
        elo = league.difference(number, len(entries)).columns()
        settings = asdict(each.recipe) | {"features": list(each.recipe.features)}
        run.keep(file := f"finalists/{number}.json", each.weights.to_json())
        log_child(run, name, settings, elo)
        kept = {"game": game.name, "size": game.size, "file": file, "error": None}
        gap = league.difference(number, 0).columns("gap")
        rows.append({"name": name, "trial": each.trial, **settings, **elo, **gap, **kept})

    rating = league.difference(0, len(entries))
    run.tracked.log_metrics(rating.columns(), step=search.plan.budget)
    facts = {"teacher": best.recipe.teacher, "depth": limit.depth, "seed": search.seed}
    facts["against_baseline"] = f"{rating} over a league of {league.games} games at {limit}"
    notes = [*weakness(rating, limit), *surveyed.notes]
    notes += [TAUGHT] * (best.recipe.teacher == CHAMPION)
    notes += [REUSED_OPENINGS] * league.repeats_openings
    answer = surveyed.answer
    result = publish(
        run,
        rows,
        notes,
        title=f"The sweep {run.name}",
        axis_label=f"Elo against baseline at {limit}",
        weights=run.keep("weights.json", stamped(search.context, run, winner, facts).to_json()),
        summary=answer.summary(f"The winner stands at {rating} against baseline."),
        **vars(answer),
        trials=trials,
        against="a fit like the first trial's",
        survey={"fits": surveyed.fits, "games": surveyed.games},
        confirmation_games=league.games,
        file=search.plan.file_lines(),
    )
    return answer.added_to(result, **asdict(best.recipe))
