"""`tune --program`: from its options to the job, and from the job to the user's files."""

import math
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from evolve.players.abilities import Ability
from evolve.players.hosted_program import HostedProgram
from evolve.players.protocols.outside_engine import OutsideEngine
from evolve.players.resolver import Resolver
from evolve.tune.methods import sampler_name
from experiments.programs.lesson import MOST_RECORDED, RECORDED_A_MINUTE, RecordedGames, Source
from experiments.programs.program import Program
from experiments.programs.python_program import PythonProgram
from experiments.programs.result import ProgramResult, listing
from experiments.programs.stored import released_parameters
from experiments.programs.tuning import ProgramTuning
from experiments.runs.run import Context
from experiments.training.job import Plan
from plytune.api.common.context import open_context
from plytune.api.common.players import read_teacher, resolver_for
from plytune.api.programs import open_program, refuse_with_program
from plytune.options.shared import PathLike
from plytune.options.tuning import (
    PROGRAM_DEPTH,
    PROGRAM_MINUTES,
    REGRESSION,
    TuneOptions,
)
from plytune_base.errors import InputError
from plytune_base.output_files import check_writable, is_in_ledger, is_one_of, write_file
from search.player import Limit, Player

LIMITS_ARE_FOR = "--nodes and --time are for --search, or for an engine."


def tune_program(options: TuneOptions, spec: PathLike, started: float) -> ProgramResult:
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
        minutes = None if options.games else options.minutes or PROGRAM_MINUTES
        source, stored = _lesson_source(options, context, resolver, player, minutes), None
        depth = options.depth or PROGRAM_DEPTH
        if isinstance(player, HostedProgram) and not options.list_only and source is None:
            known = {
                "program": player.name,
                "depth": (player.limit and player.limit.depth) or depth,
                "seed": options.seed,
                "sampler": sampler_name(sampler),
            } | ({} if options.param else {"asked": None})
            workspace = context.workspace
            stored = released_parameters(workspace, options.name, player, known, options.games)
        program = open_program(context, player, depth, options.param, stored, options.list_only)
        program.notes[:0] = resolver.notes
        if options.list_only:
            return listing(program)
        _targets(options, program)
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
    texts = [kept.read_bytes() for kept in result.paths]
    is_converted = (result.paths[0].suffix, targets[0].suffix) == (".ipynb", ".py")
    if is_converted and isinstance(program, PythonProgram):
        texts = [program.python_text(result.values)]
    paths = [write_file(target, text) for target, text in zip(targets, texts, strict=True)]
    return replace(result, path=paths[0], paths=paths)


def _lesson_source(
    options: TuneOptions,
    context: Context,
    resolver: Resolver,
    player: Player,
    minutes: float | None,
) -> Source:
    if options.teacher is None and options.records is None:
        return None
    if isinstance(player, OutsideEngine):
        raise InputError("Only games can tune an engine. Drop --teacher and --records.")
    if options.records is not None:
        most = min(RECORDED_A_MINUTE * (minutes or math.inf), MOST_RECORDED)
        return RecordedGames.read(context.engine.game, Path(options.records), int(most))
    assert options.teacher is not None
    return read_teacher(resolver, options.teacher, context.engine)


def _targets(options: TuneOptions, program: Program) -> list[Path]:
    """Where `--out` puts each tuned file. Raises InputError if one must not be written."""
    if options.out is None:
        return []
    out = Path(options.out)
    targets, inputs = [out], list[Path]()
    if isinstance(program, PythonProgram):
        names, inputs = program.file_names, program.inputs
        if names[1:] and out.suffix in (".py", ".ipynb"):
            raise InputError(f"The constants lie in {' and '.join(names)}. Give --out a folder.")
        if names[1:] or out.is_dir() or os.fspath(options.out).endswith(("/", os.sep)):
            targets = [out / name for name in names]
    for target in targets:
        if is_one_of(target, inputs):
            raise InputError(
                f"{target} is the file being tuned, or one that it loads. Name another."
            )
        check_writable(target, options.force, is_in_ledger)
    return targets
