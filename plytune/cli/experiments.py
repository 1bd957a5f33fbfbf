"""The commands `compare`, `ablate`, `select`, `depths` and `sweep`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from plytune import defaults
from plytune.cli import options
from plytune.cli.app import app
from plytune.cli.output import Command, elo_cell, figure_cell, print_table

Budget = Annotated[int, Option(help="The budget of each tune.")]
Repeats = Annotated[int, Option(help="Independent tunes of each set.")]


@app.command()
def compare(
    game: options.Game,
    sets: Annotated[
        list[str], Option("--set", help="Features joined by commas. Give two or more.")
    ],
    phases: options.Phases = 1,
    depth: options.Depth = defaults.EXPERIMENT_DEPTH,
    games: Budget = defaults.EXPERIMENT_GAMES,
    sampler: options.Sampler = defaults.SAMPLER,
    repeats: Repeats = defaults.REPEATS,
    name: options.Name = None,
    size: options.Size = None,
    seed: options.Seed = 0,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Tune several feature sets, and rate them together."""
    command = Command(locals())
    result = command.call("compare")
    headings = ["Set", "Against baseline", "Against the leader", "Verdict"]
    rows = [
        [
            row.name,
            elo_cell(row),
            "" if row.verdict == "leads" else elo_cell(row, "gap"),
            row.verdict,
        ]
        for row in result.rows.itertuples()
    ]
    command.report(result, lambda: print_table(headings, rows), "ui", result.name)


@app.command()
def ablate(
    game: options.Game,
    features: options.Features = defaults.FEATURES,
    phases: options.Phases = 1,
    depth: options.Depth = defaults.EXPERIMENT_DEPTH,
    games: Budget = defaults.EXPERIMENT_GAMES,
    sampler: options.Sampler = defaults.SAMPLER,
    repeats: Repeats = defaults.REPEATS,
    name: options.Name = None,
    size: options.Size = None,
    seed: options.Seed = 0,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Measure what each feature is worth, by retuning without it."""
    command = Command(locals())
    result = command.call("ablate")
    following = ("select", game, "--features", features)
    command.report(result, lambda: _describe_ablation(list(result.rows.itertuples())), *following)


@app.command()
def select(
    game: options.Game,
    features: options.Features = defaults.FEATURES,
    margin: Annotated[float, Option(help="The most Elo that may be lost.")] = defaults.MARGIN,
    phases: options.Phases = 1,
    depth: options.Depth = defaults.EXPERIMENT_DEPTH,
    games: Budget = defaults.EXPERIMENT_GAMES,
    sampler: options.Sampler = defaults.SAMPLER,
    name: options.Name = None,
    size: options.Size = None,
    seed: options.Seed = 0,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Find the smallest feature set that is shown to be as good."""
    command = Command(locals())
    result = command.call("select")
    headings = ["Features left", "Against the full set", "Games", "Verdict"]
    rows = [[row.name, elo_cell(row), row.games, row.verdict] for row in result.rows.itertuples()]
    chosen = ",".join(result.rows["features"].iloc[-1])
    following = ("tune", game, "--features", chosen, "--phases", phases, "--start", result.name)
    command.report(result, lambda: print_table(headings, rows), *following)


@app.command()
def depths(
    game: options.Game,
    player: options.Player,
    depths: Annotated[str, Option(help="Depths, joined by commas.")] = defaults.DEPTHS,
    games: Annotated[int, Option(help="Games for each depth.")] = defaults.MATCH_GAMES,
    name: options.Name = None,
    size: options.Size = None,
    seed: options.Seed = 0,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Measure a player's strength and cost at several depths."""
    command = Command(locals())
    result = command.call("depths")
    anchor = f"Against baseline@{result.rows['depth'].min()}"
    headings = ["Depth", anchor, "Nodes/move", "unpruned", "ms/move", "unpruned"]
    rows = [
        [
            row.depth,
            elo_cell(row),
            *(figure_cell(nodes, ",.0f") for nodes in (row.nodes, row.nodes_unpruned)),
            *(figure_cell(seconds, ".3f", 1000) for seconds in (row.seconds, row.seconds_unpruned)),
        ]
        for row in result.rows.itertuples()
    ]
    command.report(result, lambda: print_table(headings, rows), "ui", result.name)


@app.command()
def sweep(
    file: Annotated[Path, Argument(help="A TOML grid.")],
    games: Annotated[int | None, Option(help="Each cell's budget, in place of the file's.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only check it, and estimate.")] = False,
    name: options.Name = None,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Tune every cell of a grid of settings."""
    command = Command(locals())
    result = command.call("sweep")
    rows = [[row.name, "" if dry_run else elo_cell(row)] for row in result.rows.itertuples()]
    following = ("sweep", file) if dry_run else ("ui", result.name)
    headings = ["Cell", "" if dry_run else "Against baseline at depth 4"]
    command.report(result, lambda: print_table(headings, rows), *following)


def _describe_ablation(rows: list[Any]) -> None:
    print_table(
        ["Feature", "Adds", "Verdict", "Alone, v baseline"],
        [[row.name, elo_cell(row), row.verdict, elo_cell(row, "alone")] for row in rows],
    )
    print("\nCost, and correlation with winning in each third of the game:")
    print_table(
        ["Feature", "ns", "Early", "Middle", "Late", "Duplicates"],
        [
            [
                row.name,
                f"{row.nanoseconds:.1f}",
                figure_cell(row.correlation_early, "+.2f"),
                figure_cell(row.correlation_middle, "+.2f"),
                figure_cell(row.correlation_late, "+.2f"),
                ", ".join(row.duplicates),
            ]
            for row in rows
        ],
    )
