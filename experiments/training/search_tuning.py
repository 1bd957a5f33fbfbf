"""The job `tune --search`: the options of a player's selective search, with its weights fixed."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

from evolve.fit.search_errors import measure_errors
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed
from evolve.tune.journal import Journal
from evolve.tune.methods import SamplerSpec, sampler_name
from evolve.tune.space import Number, ParameterSpace, Point
from evolve.tune.tuner import Problem, Tuner, pairs_per_trial
from experiments.csv_text import to_csv
from experiments.runs.result import STUDY_FILE, TRIALS_FILE
from experiments.runs.run import Context, Run, open_run
from experiments.training.clock import Clock
from experiments.training.confirmation import (
    Confirmation,
    TuneResult,
    WeightChange,
    elo_metrics,
    keep_profile,
    stamped,
)
from features.search_options import SearchOptions
from features.weights import Weights
from plytune_base.errors import InputError
from search.player import Limit, Player

# How far each may move in one run. The others are switches, with nothing to tune.
REACHES = {
    "aspiration": 0.8,
    "probcut": 1.2,
    "probcut_growth": 0.15,
    "probcut_slope": 0.3,
    "reductions": 0.5,
    "ordering_depth": 2,
    "cutoff_depth": 3,
    "solver": 4,
    "idle_damping": 0.5,
}
LEAST_AMOUNT = 0.001  # a technique that is on stays on
RACE_SHARE = 5  # the last race has one game for so many of the budget


@dataclass(frozen=True)
class SearchTune:
    start: Weights
    limit: Limit
    games: int  # with `minutes`, only the size of a generation follows from it
    minutes: float | None
    confirmation_games: int
    sampler: SamplerSpec
    seed: int


@dataclass(frozen=True)
class SearchTuneResult(TuneResult):
    """Its `parameters` are search options. Its matches have `depth` 0, and were at `limit`."""

    limit: str = ""


def tune_search(context: Context, job: SearchTune, name: str | None) -> TuneResult:
    settings = {
        "search": str(job.limit),
        "start": job.start.checksum,
        "sampler": sampler_name(job.sampler),
        "seed": job.seed,
    } | ({"minutes": job.minutes} if job.minutes else {})
    with open_run(context, "tune", name, settings, None if job.minutes else job.games) as run:
        clock = Clock(run, job.minutes, time.monotonic())
        first = run.remember("start", SearchOptions, lambda: _first_options(context, job))
        tuned, games = _play_generations(context, run, job, first, clock)
        race = _match(
            context,
            run,
            job,
            f"race-{games}",
            tuned,
            _player(job, "first", first),
            Pool.TUNING,
            max(games // RACE_SHARE, 2),
        )
        notes = []
        if race.score <= 0.5:
            tuned = first
            notes.append("The tuned options did not win a race with the first, which were kept.")
        return _confirm(context, run, job, first, tuned, games, notes)


def _first_options(context: Context, job: SearchTune) -> SearchOptions:
    """The start's own, or else the game's, with errors measured if they are missing."""
    if (own := job.start.search) and own.errors:
        return own
    context.progress.say("Measuring the evaluator's errors.")
    measured = measure_errors(context.arena, job.start, job.seed)
    return measured.model_copy(update=own.numbers if own else context.engine.library.search_options)


def _space(first: SearchOptions) -> ParameterSpace:
    parameters = [
        Number(name, value, REACHES[name], 1 if is_whole else LEAST_AMOUNT, 64, is_whole)
        for name, value in first.numbers.items()
        if value and name in REACHES
        for is_whole in [isinstance(value, int)]
    ]
    if not parameters:
        raise InputError(
            f"The start's 'search' has none of these above 0: {', '.join(REACHES)}. Set one, or "
            "remove 'search' to begin with the game's usual options."
        )
    return ParameterSpace(parameters)


def _play_generations(
    context: Context, run: Run, job: SearchTune, first: SearchOptions, clock: Clock
) -> tuple[SearchOptions, int]:
    """The answer, and the games that it took."""

    def options_at(point: Point) -> SearchOptions:
        return first.model_copy(
            update={
                name: round(value, 3) for name, value in point.items() if not isinstance(value, str)
            }
        )

    problem = Problem(_space(first), lambda point: _player(job, "trial", options_at(point)))
    pairs = run.remember("pairs", int, lambda: pairs_per_trial(job.games))
    storage = Journal(run.folder / STUDY_FILE)
    tuner = Tuner(
        context.arena,
        problem,
        sampler=job.sampler,
        seed=job.seed,
        pairs=pairs,
        storage=storage,
        name=run.name,
    )
    size = tuner.games_per_generation
    wanted = 1 if job.minutes else max(job.games // size, 1)

    def play() -> int:
        total = round(clock.allowed) if job.minutes else wanted * size
        done = round(clock.spent) if job.minutes else tuner.generations * size
        with context.progress.task(f"Tuning {run.name}", total, done) as advance:
            while tuner.generations < wanted or (job.minutes and clock.left > 0):
                before = round(clock.spent)
                tuner.play_generation()
                numbers = options_at(tuner.answer()).numbers.items()
                run.tracked.log_metrics(
                    {f"parameter/{name}": value for name, value in numbers if value},
                    tuner.generations,
                )
                clock.note(tuner.generations)
                advance(round(clock.spent) - before if job.minutes else size)
        return tuner.generations if job.minutes else wanted

    generations = run.remember(f"generations-{wanted}", int, play)
    run.keep(TRIALS_FILE, to_csv(tuner.trials()))
    return options_at(tuner.answer(generations)), generations * size


def _confirm(
    context: Context,
    run: Run,
    job: SearchTune,
    first: SearchOptions,
    tuned: SearchOptions,
    games: int,
    notes: list[str],
) -> TuneResult:
    """Play the result against the start as it came, and against `baseline`, at the tuning limit."""
    engine, count = context.engine, job.confirmation_games
    opponents = {"baseline": engine.built_in("baseline"), "start": Player("start", job.start)}
    confirmations = []
    for against, opponent in opponents.items():
        step = f"confirm-{games}-{against}-{count}"
        match = _match(context, run, job, step, tuned, opponent, Pool.EVIDENCE, count)
        run.tracked.log_metrics(elo_metrics(match, f"{against}_"), step=games)
        confirmations.append(Confirmation(against, 0, match))
    validation, gain = (each.match for each in confirmations)
    run.tracked.log_metrics({**elo_metrics(validation), "games": games}, step=games)
    if gain.verdict != "stronger":
        notes.append(f"At {job.limit} the result was not shown to beat its start: {gain}.")

    weights = job.start.with_search(tuned)
    facts = {
        "games": games,
        "seed": job.seed,
        "against_start": f"{gain} over {gain.games} games at {job.limit}",
    }
    if origin := job.start.provenance.get("run"):
        facts["weights_from"] = origin
    path = run.keep("weights.json", stamped(context, run, weights, facts).to_json())
    changes = [
        WeightChange(name, value, tuned.numbers[name])
        for name, value in first.numbers.items()
        if value
    ]
    result = SearchTuneResult(
        run.name,
        run.tracked.run_id,
        path,
        games,
        validation,
        confirmations,
        notes,
        changes,
        str(job.limit),
    )
    run.keep_json("result.json", replace(result, weights=Path(path.name)))
    keep_profile(context, run, weights, job.seed)
    return result


def _player(job: SearchTune, name: str, options: SearchOptions) -> Player:
    return Player(name, job.start.with_search(options), limit=job.limit)


def _match(
    context: Context,
    run: Run,
    job: SearchTune,
    step: str,
    options: SearchOptions,
    opponent: Player,
    pool: Pool,
    games: int,
) -> MatchResult:
    players = _player(job, run.name, options), opponent.with_default(job.limit)
    openings = RandomOpenings(context.engine, pool, derive_seed(job.seed, step))
    return run.remember(
        step,
        MatchResult,
        lambda: play_match(context.arena, *players, openings, games, progress=context.progress),
    )
