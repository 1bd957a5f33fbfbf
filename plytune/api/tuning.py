"""Jobs that leave a weights file."""

import math
import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from evolve.players.abilities import Ability
from evolve.players.protocols.outside_engine import OutsideEngine
from evolve.players.resolver import PlayerSpec, Resolver
from evolve.tune.config import FEW_WEIGHTS, TuneConfig
from evolve.tune.methods import sampler_name
from experiments.programs.course_program import CourseProgram
from experiments.programs.lesson import MOST_RECORDED, RECORDED_A_MINUTE, Records, Source
from experiments.programs.program import Program
from experiments.programs.result import ProgramResult, listing
from experiments.programs.stored import released_parameters
from experiments.programs.tuning import ProgramTuning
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
from plytune.api.programs import open_program, refuse_with_program
from plytune.options.shared import PathLike
from plytune.options.tuning import (
    CONFIRM_GAMES,
    FIT_GAMES,
    LARGE_TUNE_GAMES,
    PROGRAM_DEPTH,
    PROGRAM_MINUTES,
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

LIMITS_ARE_FOR = "--nodes and --time are for --search, or for an engine."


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
        return _tune_program(options, options.program, started)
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

    With `records`, a file of games, they are fitted to all of its games instead.
    With `epsilon`, they are fitted for games in which a move is random with that chance.
    `sparring` is the opponent in a fifth of the games from which tables are learnt.
    With `start`, its tables are learnt further, from the scores of its own searches.
    """
    if options.records is not None and (options.epsilon, options.sparring) != (None, None):
        raise InputError("--epsilon and --sparring are for self-play, which --records replaces.")
    if options.records is not None and (options.start is not None or options.adjudicate):
        raise InputError("--start and --adjudicate are for self-play, which --records replaces.")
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


def _tune_program(options: TuneOptions, spec: PathLike, started: float) -> ProgramResult:
    refuse_with_program(
        features=options.features,
        phases=options.phases > 1,
        start=options.start != REGRESSION,
        cluster=options.cluster,
    )
    sampler = "spsa" if options.sampler is None else options.sampler
    sampler_name(sampler)
    resolver = resolver_for(options)
    with open_context(options, resolver.game_for(spec)) as context:
        player = resolver.resolve(spec, context.engine, Ability.PARAMETERS)
        if (options.nodes, options.time) != (None, None):
            if not isinstance(player, OutsideEngine):
                raise InputError(f"{LIMITS_ARE_FOR} A file is tuned at a --depth.")
            player = player.with_default(Limit(options.depth, options.nodes, options.time))
        stored = None
        if not options.list_only and (options.teacher, options.records) == (None, None):
            known = {"program": player.name, "seed": options.seed, "sampler": sampler_name(sampler)}
            stored = released_parameters(context.workspace, options.name, known, options.games)
        depth = options.depth or PROGRAM_DEPTH
        program = open_program(context, player, depth, options.param, stored)
        program.notes[:0] = resolver.notes
        if options.list_only:
            return listing(program)
        _targets(options, program)
        minutes = None if options.games else options.minutes or PROGRAM_MINUTES
        source = _lesson_source(options, context, resolver, program, minutes)
        context.progress.say(program.summary())
        budget = (options.games or 0, minutes, options.confirm_games)
        job = partial(
            ProgramTuning, context, Plan(*budget, sampler, options.seed, started), program
        )
        is_earlier = source is None and job(is_earlier=True).is_begun(options.name)
        result = job(source, is_earlier).tune(options.name)
    # Again, since a file may have been saved there meanwhile.
    if not (targets := _targets(options, program)):
        return result
    copies = zip(targets, result.paths, strict=True)
    paths = [write_file(target, kept.read_bytes()) for target, kept in copies]
    return replace(result, path=paths[0], paths=paths)


def _lesson_source(
    options: TuneOptions,
    context: Context,
    resolver: Resolver,
    program: Program,
    minutes: float | None,
) -> Source:
    if options.teacher is None and options.records is None:
        return None
    if not isinstance(program, CourseProgram):
        raise InputError("Only games can tune an engine. Drop --teacher and --records.")
    if options.records is not None:
        most = min(RECORDED_A_MINUTE * (minutes or math.inf), MOST_RECORDED)
        return Records.read(context.engine.game, Path(options.records), int(most))
    assert options.teacher is not None
    teacher = resolver.resolve(options.teacher, context.engine, Ability.SEARCH)
    if teacher.limit and teacher.limit.seconds:
        raise InputError("A teacher scores thousands of positions. Give it a depth, not a time.")
    program.notes += [note for note in resolver.notes if note not in program.notes]
    return teacher


def _targets(options: TuneOptions, program: Program) -> list[Path]:
    """Where `--out` puts each tuned file. Raises InputError if one must not be written."""
    if options.out is None:
        return []
    out = Path(options.out)
    targets, inputs = [out], list[Path]()
    if isinstance(program, CourseProgram):
        names, inputs = program.file_names, program.inputs
        if names[1:] and out.suffix in (".py", ".ipynb"):
            raise InputError(f"The constants lie in {' and '.join(names)}. Give --out a folder.")
        if names[1:] or out.is_dir() or os.fspath(options.out).endswith(("/", os.sep)):
            targets = [out / name for name in names]
    for target in targets:
        if target.exists() and any(each.exists() and target.samefile(each) for each in inputs):
            raise InputError(
                f"{target} is the file being tuned, or one that it loads. Name another."
            )
        check_writable(target, options.force, is_in_ledger)
    return targets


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
