"""Experiments on feature sets and depths."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from evolve.plugin_check import check_plugins
from evolve.progress import describe_length
from experiments.players import resolve_player
from experiments.runs.workspace import check_name
from experiments.studies import ablation, comparison, depth_study, selection, sweeps
from experiments.studies.results import ExperimentResult
from experiments.studies.sweep_file import plan_cells, read_sweep
from plytune.api.common.arguments import read_numbers
from plytune.api.common.context import context_for, open_context, read_plugins, tune_config
from plytune.api.common.signatures import takes
from plytune.options.studies import (
    AblateOptions,
    CompareOptions,
    DepthsOptions,
    SelectOptions,
    SweepOptions,
)
from plytune_base.errors import found_in


@takes(CompareOptions)
def compare(options: CompareOptions) -> ExperimentResult:
    """Tune each feature set `repeats` times, on `games` games each, and rate them all together."""
    listed = [options.sets] if isinstance(options.sets, str) else options.sets
    texts = [each if isinstance(each, str) else ",".join(each) for each in listed]
    with open_context(options) as context:
        config = tune_config(context.engine, ",".join(texts) or "core", options)
        return comparison.compare(context, texts, config, options.repeats, options.name)


@takes(AblateOptions)
def ablate(options: AblateOptions) -> ExperimentResult:
    """Retune without each feature, and with each alone. A row's `elo` is what its feature adds."""
    with open_context(options) as context:
        config = tune_config(context.engine, options.features, options)
        return ablation.ablate(context, config, options.repeats, options.name)


@takes(SelectOptions)
def select(options: SelectOptions) -> ExperimentResult:
    """Find the smallest set shown to lose less than `margin` Elo. It is the last row."""
    with open_context(options) as context:
        config = tune_config(context.engine, options.features, options)
        return selection.select(context, config, options.margin, options.name)


@takes(DepthsOptions)
def depths(options: DepthsOptions) -> ExperimentResult:
    """A player's strength at each depth, and a move's nodes and seconds, pruned and unpruned."""
    chosen = read_numbers("--depths", options.depths, int, "2,3,4")
    with open_context(options) as context:
        notes: list[str] = []
        studied = resolve_player(options.player, context.engine, context.workspace, notes)
        result = depth_study.study_depths(
            context, studied, chosen, options.games, options.seed, options.name
        )
    return replace(result, notes=[*notes, *result.notes])


@takes(SweepOptions)
def sweep(options: SweepOptions) -> ExperimentResult:
    """Tune every cell of a TOML grid. `games` and `name` override the file's budget and name.

    With `dry_run`, only check the file and estimate the time: the rows then have no Elo.
    """
    grid, plugins = read_sweep(Path(options.file)), read_plugins(options.plugin)
    if options.games is not None:
        grid = grid.model_copy(update={"budget": options.games})
    with found_in(options.file):
        cells = plan_cells(grid, plugins)
    if not options.dry_run and (chosen := options.name or grid.name) is not None:
        check_name(chosen)
    for engine in dict.fromkeys(cell.engine for cell in cells):
        check_plugins(engine)
    with context_for(cells[0].engine, options) as context:
        length = describe_length(sweeps.estimate_seconds(context, grid, cells))
        estimate = f"The grid has {len(cells)} cells, and will take about {length}."
        if options.dry_run:
            rows = pd.DataFrame({"name": cell.name, **sweeps.describe_cell(cell)} for cell in cells)
            return ExperimentResult(options.name or grid.name or "", "", rows, [estimate], None)
        context.progress.say(estimate)
        return sweeps.sweep(context, grid, cells, plugins, options.name or grid.name)
