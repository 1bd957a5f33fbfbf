"""Experiments on feature sets and depths."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from evolve.plugin_check import check_plugins
from evolve.progress import describe_length
from evolve.tune.config import TuneConfig
from experiments.players import PlayerSpec, resolve_player
from experiments.runs.workspace import check_name
from experiments.studies import ablation, comparison, depth_study, selection, sweeps
from experiments.studies.results import ExperimentResult
from experiments.studies.sweep_file import plan_cells, read_sweep
from plytune import defaults
from plytune.api.arguments import PathLike, Plugins, read_numbers
from plytune.api.numbers import checks_numbers
from plytune.api.setup import open_context, read_plugins
from plytune_base.errors import found_in


@checks_numbers
def compare(
    game: str,
    sets: Sequence[str | Sequence[str]],
    *,
    phases: int = 1,
    depth: int = defaults.EXPERIMENT_DEPTH,
    games: int = defaults.EXPERIMENT_GAMES,
    sampler: str = defaults.SAMPLER,
    repeats: int = defaults.REPEATS,
    name: str | None = None,
    size: int | None = None,
    seed: int = 0,
    plugin: Plugins = None,
    jobs: int | None = None,
    cluster: str | None = None,
    workspace: PathLike | None = None,
    progress: bool = False,
) -> ExperimentResult:
    """Tune each feature set `repeats` times, on `games` games each, and rate them all together."""
    listed = [sets] if isinstance(sets, str) else sets
    texts = [each if isinstance(each, str) else ",".join(each) for each in listed]
    with open_context(game, size, plugin, jobs, cluster, workspace, progress) as context:
        used = context.engine.library.select(",".join(texts) or "core")
        config = TuneConfig(used, phases, depth, games, sampler, seed)
        return comparison.compare(context, texts, config, repeats, name)


@checks_numbers
def ablate(
    game: str,
    *,
    features: str | Sequence[str] = defaults.FEATURES,
    phases: int = 1,
    depth: int = defaults.EXPERIMENT_DEPTH,
    games: int = defaults.EXPERIMENT_GAMES,
    sampler: str = defaults.SAMPLER,
    repeats: int = defaults.REPEATS,
    name: str | None = None,
    size: int | None = None,
    seed: int = 0,
    plugin: Plugins = None,
    jobs: int | None = None,
    cluster: str | None = None,
    workspace: PathLike | None = None,
    progress: bool = False,
) -> ExperimentResult:
    """Retune without each feature, and with each alone. A row's `elo` is what its feature adds."""
    with open_context(game, size, plugin, jobs, cluster, workspace, progress) as context:
        chosen = context.engine.library.select(features)
        config = TuneConfig(chosen, phases, depth, games, sampler, seed)
        return ablation.ablate(context, config, repeats, name)


@checks_numbers
def select(
    game: str,
    *,
    features: str | Sequence[str] = defaults.FEATURES,
    margin: float = defaults.MARGIN,
    phases: int = 1,
    depth: int = defaults.EXPERIMENT_DEPTH,
    games: int = defaults.EXPERIMENT_GAMES,
    sampler: str = defaults.SAMPLER,
    name: str | None = None,
    size: int | None = None,
    seed: int = 0,
    plugin: Plugins = None,
    jobs: int | None = None,
    cluster: str | None = None,
    workspace: PathLike | None = None,
    progress: bool = False,
) -> ExperimentResult:
    """Find the smallest set shown to lose less than `margin` Elo. It is the last row."""
    with open_context(game, size, plugin, jobs, cluster, workspace, progress) as context:
        chosen = context.engine.library.select(features)
        config = TuneConfig(chosen, phases, depth, games, sampler, seed)
        return selection.select(context, config, margin, name)


@checks_numbers
def depths(
    game: str,
    player: PlayerSpec,
    *,
    depths: str | Sequence[int] = defaults.DEPTHS,
    games: int = defaults.MATCH_GAMES,
    name: str | None = None,
    size: int | None = None,
    seed: int = 0,
    plugin: Plugins = None,
    jobs: int | None = None,
    cluster: str | None = None,
    workspace: PathLike | None = None,
    progress: bool = False,
) -> ExperimentResult:
    """A player's strength at each depth, and a move's nodes and seconds, pruned and unpruned."""
    chosen = read_numbers("--depths", depths, int, defaults.DEPTHS)
    with open_context(game, size, plugin, jobs, cluster, workspace, progress) as context:
        notes: list[str] = []
        studied = resolve_player(player, context.engine, context.workspace, notes)
        result = depth_study.study_depths(context, studied, chosen, games, seed, name)
    return replace(result, notes=[*notes, *result.notes])


@checks_numbers
def sweep(
    file: PathLike,
    *,
    games: int | None = None,
    dry_run: bool = False,
    name: str | None = None,
    plugin: Plugins = None,
    jobs: int | None = None,
    cluster: str | None = None,
    workspace: PathLike | None = None,
    progress: bool = False,
) -> ExperimentResult:
    """Tune every cell of a TOML grid. `games` and `name` override the file's budget and name.

    With `dry_run`, only check the file and estimate the time: the rows then have no Elo.
    """
    grid, plugins = read_sweep(Path(file)), read_plugins(plugin)
    if games is not None:
        grid = grid.model_copy(update={"budget": games})
    with found_in(file):
        cells = plan_cells(grid, plugins)
    if not dry_run and (chosen := name or grid.name) is not None:
        check_name(chosen)
    for engine in dict.fromkeys(cell.engine for cell in cells):
        check_plugins(engine)
    with open_context(
        cells[0].engine.game.name, None, None, jobs, cluster, workspace, progress
    ) as context:
        length = describe_length(sweeps.estimate_seconds(context, grid, cells))
        estimate = f"The grid has {len(cells)} cells, and will take about {length}."
        if dry_run:
            rows = pd.DataFrame({"name": cell.name, **sweeps.describe_cell(cell)} for cell in cells)
            return ExperimentResult(name or grid.name or "", "", rows, [estimate], None)
        context.progress.say(estimate)
        return sweeps.sweep(context, grid, cells, plugins, name or grid.name)
