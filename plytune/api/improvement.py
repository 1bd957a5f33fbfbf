"""The pipeline on a user's own program."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from evolve.play.match import MatchResult
from evolve.players.abilities import Ability
from evolve.players.hosted_program import HostedProgram
from experiments.pipeline.program_job import improve_program
from experiments.programs.improved_copy import DIFF_FILE, ImprovedCopy
from experiments.programs.program_code import ProgramCode
from experiments.programs.search_bugs import with_sound_search
from experiments.review.findings import Review
from experiments.training.job import Plan
from plytune.api.common.arguments import read_authors
from plytune.api.common.context import open_context
from plytune.api.common.players import resolver_for
from plytune.api.programs import refuse_with_program
from plytune.options.exports import IMPROVING_MINUTES, PipelineOptions
from plytune.options.shared import PathLike
from plytune.options.tuning import PROGRAM_DEPTH
from plytune_base.errors import InputError
from plytune_base.output_files import check_writable, is_in_ledger, is_one_of, write_files
from reports import write_up
from search.player import Limit


@dataclass(frozen=True)
class ImprovementResult:
    name: str
    run_id: str
    paths: list[Path]
    player: Path  # the program's file in the copy
    diff: Path  # which is empty if no change was kept
    validation: MatchResult  # against the program as it came
    review: Review  # of the program as it came
    parameters: pd.DataFrame  # its constants, as in a ProgramResult
    terms: pd.DataFrame  # those that were added: `name`, `description` and `weight`
    notes: list[str]


def improve(options: PipelineOptions, spec: PathLike, started: float) -> ImprovementResult:
    refuse_with_program(
        features=options.features,
        phases=options.phases,
        simple=options.simple,
        cluster=options.cluster,
    )
    authors, resolver = read_authors(options.author), resolver_for(options)
    minutes = None if options.games else options.minutes or IMPROVING_MINUTES
    plan = Plan(options.games or 0, minutes, None, "spsa", options.seed, started)
    with open_context(options, resolver.game_for(spec)) as context:
        player = resolver.resolve(spec, context.engine, Ability.SOURCE)
        assert isinstance(player, HostedProgram)
        limit = Limit(options.depth or PROGRAM_DEPTH)
        code = ProgramCode(context.engine.game, player.with_default(limit))
        code.check_plays()
        as_it_came, code = code.player, with_sound_search(code)
        copy = ImprovedCopy(code, as_it_came)
        out = Path(f"{Path(copy.main).stem}-improved" if options.out is None else options.out)
        pages = (write_up.TEXT, write_up.MARKDOWN, write_up.HTML, DIFF_FILE)
        _check_out(out, [*copy.originals, *pages], copy, options.force)
        with improve_program(context, code, copy, plan, options.name) as (run, outcome):
            context.progress.say("Writing the copy and the report.")
            run.tracked.flush()
            logged = write_up.find_subject(context.workspace, run.name)
            report = write_up.files_of(write_up.compose(logged, authors))
            write_up.attach(logged, report)
            files = copy.originals | copy.changed(outcome.player)
            files |= {DIFF_FILE: copy.diff(outcome.player), **report}
            _check_out(out, files, copy, options.force)  # minutes have passed
            paths = write_files(out, files)
    done = outcome.improvement
    return ImprovementResult(
        run.name,
        logged.run_id,
        paths,
        (out / copy.main).absolute(),
        (out / DIFF_FILE).absolute(),
        outcome.validation,
        done.review,
        pd.DataFrame(done.constants, dtype=object),
        pd.DataFrame(done.added, columns=["name", "description", "weight"]),
        [*resolver.notes, *done.notes],
    )


def _check_out(out: Path, names: Iterable[str], copy: ImprovedCopy, force: bool) -> None:
    """Not even --force lets the copy replace what it is a copy of."""
    for path in (out / name for name in names):
        if is_one_of(path, copy.inputs):
            raise InputError(f"{path} is the program itself, or a file of it. Name another --out.")
        check_writable(path, force, is_in_ledger)
