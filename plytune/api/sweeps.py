"""Sweeps: grids of settings, and searches of them."""

import time
from dataclasses import replace
from pathlib import Path

import pandas as pd

from evolve.plugin_check import check_plugins
from evolve.progress import describe_length
from experiments.runs.workspace import check_name
from experiments.studies import sweeps
from experiments.studies.sweep_effects import SweepResult
from experiments.studies.sweep_file import SearchFile, engines_for, plan_cells, read_sweep
from experiments.studies.sweep_plan import SearchPlan
from experiments.studies.sweep_search import run_search
from experiments.training.clock import check_budget
from plytune.api.common.context import context_for
from plytune.api.common.plugins import read_plugins
from plytune.api.common.signatures import takes
from plytune.options.sweeps import SweepOptions
from plytune_base.errors import InputError, found_in


@takes(SweepOptions)
def sweep(options: SweepOptions) -> SweepResult:
    """Tune every cell of a TOML grid, or search its settings. `effects` says what each is worth.

    `games`, `seed` and `name` override the file's. With `dry_run`, only check the file and estimate
    the time: the rows are then the cells, or a search's settings, and have no Elo.
    """
    started = time.monotonic()
    check_budget(options.minutes, None)
    overrides = {"budget": options.games, "seeds": options.seed, "name": options.name}
    file = read_sweep(Path(options.file), **overrides)
    options = replace(options, name=file.name)
    if not options.dry_run and file.name is not None:
        check_name(file.name)
    if isinstance(file, SearchFile):
        return _search(file, options, started)
    if options.minutes:
        raise InputError(f"--minutes is for a search. Add trials = 40 or so to {options.file}.")
    plugins = read_plugins(options.plugin)
    with found_in(options.file):
        cells = plan_cells(file, plugins)
    for engine in dict.fromkeys(cell.engine for cell in cells):
        check_plugins(engine)
    with context_for(cells[0].engine, options) as context:
        length = describe_length(sweeps.estimate_seconds(context, file, cells))
        estimate = f"The grid has {len(cells)} cells, and will take about {length}."
        if options.dry_run:
            rows = pd.DataFrame({"name": cell.name, **sweeps.describe_cell(cell)} for cell in cells)
            return SweepResult(file.name or "", "", rows, [estimate], None)
        context.progress.say(estimate)
        return sweeps.sweep(context, file, cells, plugins, file.name)


def _search(file: SearchFile, options: SweepOptions, started: float) -> SweepResult:
    plugins = read_plugins(options.plugin)
    with found_in(options.file):
        engine, *others = engines_for(file, plugins).values()
        if others:
            raise InputError("A search has one winner, so it takes one game and one size.")
        plan = SearchPlan(file, engine)
    check_plugins(engine)
    with context_for(engine, options) as context:
        seconds = 60 * options.minutes if options.minutes else plan.estimate_seconds(context.arena)
        estimate = f"The search will take about {describe_length(seconds)}."
        if options.dry_run:
            rows = pd.DataFrame({"name": plan.file_lines()})
            return SweepResult(file.name or "", "", rows, [estimate], None)
        context.progress.say(estimate)
        return run_search(context, plan, file.name, options.minutes, started)
