"""Jobs that leave a weights file."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from evolve.players.abilities import Ability
from evolve.players.resolver import PlayerSpec, Resolver
from evolve.tune.config import FEW_WEIGHTS, TuneConfig
from experiments.runs.migration import EARLIER_DEPTH, EARLIER_SAMPLER, EARLIER_TUNE_GAMES
from experiments.runs.run import Context
from experiments.training import fitting
from experiments.training.clock import check_budget
from experiments.training.confirmation import TuneResult
from experiments.training.job import Plan
from experiments.training.search_tuning import SearchTuning
from experiments.training.tuning import WeightTuning
from features.weights import Weights
from plytune.api.common.context import open_context
from plytune.api.common.players import resolver_for
from plytune.api.common.signatures import takes
from plytune.api.program_tuning import LIMITS_ARE_FOR, tune_program
from plytune.options.tuning import (
    CONFIRM_GAMES,
    FIT_GAMES,
    LARGE_TUNE_GAMES,
    REGRESSION,
    SEARCH_CONFIRM_GAMES,
    SEARCH_GAMES,
    SEARCH_NODES,
    TUNE_GAMES,
    FitOptions,
    TrainingOptions,
    TuneOptions,
)
from plytune.timing import job_began
from plytune_base.errors import InputError
from plytune_base.output_files import check_writable, is_in_ledger, write_file
from search.player import Limit
from search.solve.tablebase import check_tablebase


@takes(TuneOptions)
def tune(options: TuneOptions) -> TuneResult | Any:  # so that using weights needs no isinstance
    """Tune by self-play on a budget of `games` or `minutes`, then confirm on fresh openings.

    `start` is a player, or `fit` for the best of a few quick fits, whose games are on top of the
    budget. With no budget given, it stops as soon as more games no longer pay.
    With `program`, its constants or parameters are tuned instead of weights, and the result is a
    ProgramResult. A file's are first fitted to the scores of `teacher`, or to the results in
    `records`. With `search`, the options of the start's selective search are tuned, at `nodes` or
    `time` a move. `sampler` is a name, or any Optuna sampler.
    The same `name` goes on with an interrupted run, or extends one if `games` is larger.
    """
    started = job_began()
    check_budget(options.minutes, options.games)
    limit = _search_limit(options)
    if options.teacher is not None and options.records is not None:
        raise InputError("--teacher and --records are both what to learn from. Give just one.")
    if options.program is not None:
        return tune_program(options, options.program, started)
    if options.param or options.list_only:
        raise InputError("--param and --list are for a program. Name one with --program.")
    if options.teacher is not None or options.records is not None:
        raise InputError(
            "--teacher and --records are for a --program. `fit --records` fits weights to games."
        )
    _check_out(options)
    resolver = resolver_for(options)
    with open_context(options) as context:
        start = _read_start(context, resolver, options.start)
        job = (
            _search_job(context, options, start, limit)
            if start and limit
            else _weights_job(context, options, start)
        )
        result = job.tune(options.name)
    return _deliver(result, resolver.notes, options)


@takes(FitOptions)
def fit(options: FitOptions) -> TuneResult:
    """Fit weights to predict who wins in self-play, then confirm them on fresh openings.

    With `records`, a file of games or a data set, they are fitted to all of that instead.
    With `data`, a folder, the positions are kept there, and tables learn from all that it holds.
    With `epsilon`, they are fitted for games in which a move is random with that chance.
    `sparring` is the opponent in a fifth of the games from which tables are learnt.
    With `start`, its tables are learnt further, from the scores of its own searches.
    """
    if options.records is not None and (options.epsilon, options.sparring) != (None, None):
        raise InputError("--epsilon and --sparring are for self-play, which --records replaces.")
    if options.records is not None and (options.start is not None or options.adjudicate):
        raise InputError("--start and --adjudicate are for self-play, which --records replaces.")
    if options.records is not None and options.data is not None:
        raise InputError("--data keeps the positions of self-play, which --records replaces.")
    if options.records is not None and options.games not in (None, FIT_GAMES):
        raise InputError("--games counts self-play, which --records replaces. Give just one.")
    _check_out(options)
    resolver = resolver_for(options)
    with open_context(options, resolver.game_for(options.sparring)) as context:
        partner = None
        if options.sparring is not None:
            partner = resolver.resolve(options.sparring, context.engine)
        if options.adjudicate:
            check_tablebase(context.engine.game)
        result = fitting.fit(
            context,
            context.engine.library.select(options.features),
            phases=options.phases,
            depth=context.engine.game.learning_depth if options.depth is None else options.depth,
            games=options.games or context.engine.scaled(FIT_GAMES),
            seed=options.seed,
            name=options.name,
            confirmation_games=options.confirm_games or context.engine.scaled(CONFIRM_GAMES),
            records=None if options.records is None else Path(options.records),
            epsilon=options.epsilon,
            sparring=partner,
            start=_read_start(context, resolver, options.start),
            adjudicates=options.adjudicate,
            data=None if options.data is None else Path(options.data),
        )
    return _deliver(result, resolver.notes, options)


def _weights_job(context: Context, options: TuneOptions, start: Weights | None) -> WeightTuning:
    engine, usual = context.engine, list(start.weights) if start else "core"
    sampler = "spsa" if options.sampler is None else options.sampler
    features = engine.library.select(usual if options.features is None else options.features)
    most = TUNE_GAMES if len(features) * options.phases <= FEW_WEIGHTS else LARGE_TUNE_GAMES
    config = TuneConfig(
        features,
        options.phases,
        options.depth or engine.usual_depth,
        options.games or engine.scaled(most),
        sampler,
        options.seed,
        start,
        engine.slowdown,
        is_staged=True,
    )
    config = replace(config, stops_early=config.sampler == "spsa" and not options.games)
    earlier = replace(
        config,
        depth=options.depth or EARLIER_DEPTH,
        games=options.games or engine.scaled(EARLIER_TUNE_GAMES),
        sampler=EARLIER_SAMPLER if options.sampler is None else sampler,
        is_staged=False,
        stops_early=False,
    )
    if WeightTuning(context, earlier, 0, options.minutes).is_begun(options.name):
        config = earlier
    games = options.confirm_games or engine.scaled(CONFIRM_GAMES)
    return WeightTuning(context, config, games, options.minutes)


def _search_job(
    context: Context, options: TuneOptions, start: Weights, limit: Limit
) -> SearchTuning:
    plan = Plan(
        options.games or context.engine.scaled(SEARCH_GAMES),
        options.minutes,
        options.confirm_games or context.engine.scaled(SEARCH_CONFIRM_GAMES),
        "spsa" if options.sampler is None else options.sampler,
        options.seed,
    )
    return SearchTuning(context, plan, start, limit)


def _search_limit(options: TuneOptions) -> Limit | None:
    """What `--search` is tuned at, or None without it."""
    is_limited = (options.nodes, options.time) != (None, None)
    if not options.search:
        if is_limited and options.program is None:
            raise InputError(f"{LIMITS_ARE_FOR} Weights are tuned at a --depth.")
        return None
    foreign: dict[str, object] = {
        "program": options.program,
        "param": options.param,
        "list": options.list_only,
    }
    foreign |= {"features": options.features, "phases": options.phases > 1, "depth": options.depth}
    if flags := [f"--{name}" for name, given in foreign.items() if given]:
        raise InputError(
            f"--search tunes only the search, at --nodes or --time. Drop {' and '.join(flags)}."
        )
    if options.start == REGRESSION:
        raise InputError(
            "--search needs weights to search with. Add --start champion, or your own."
        )
    return Limit(nodes=options.nodes if is_limited else SEARCH_NODES, seconds=options.time)


def _read_start(context: Context, resolver: Resolver, start: PlayerSpec | None) -> Weights | None:
    if start is None or start == REGRESSION:
        return None
    return resolver.resolve(start, context.engine, Ability.WEIGHTS, as_start=True).weights


def _check_out(options: TrainingOptions) -> None:
    if options.out is not None:
        check_writable(Path(options.out), options.force, is_in_ledger)


def _deliver(result: TuneResult, notes: list[str], options: TrainingOptions) -> TuneResult:
    _check_out(options)  # again, since a file may have been saved there meanwhile
    path = result.weights
    if options.out is not None:
        path = write_file(Path(options.out), path.read_bytes())
    return replace(result, weights=path, notes=[*notes, *result.notes])
