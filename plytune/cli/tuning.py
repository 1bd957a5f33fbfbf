"""The commands `tune` and `fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from plytune import defaults
from plytune.cli import options
from plytune.cli.app import app
from plytune.cli.output import Command, print_table

if TYPE_CHECKING:
    from experiments.training.confirmation import TuneResult

Out = Annotated[Path | None, Option(help="Write the weights to this file too.")]
ConfirmGames = Annotated[int, Option(help="Games in each confirmation match.")]


@app.command()
def tune(
    game: options.Game,
    features: options.Features = defaults.FEATURES,
    phases: options.Phases = 1,
    depth: options.Depth = defaults.TUNE_DEPTH,
    games: Annotated[int, Option(help="The tuning budget.")] = defaults.TUNE_GAMES,
    sampler: options.Sampler = defaults.SAMPLER,
    start: Annotated[str, Option(help="A player to start from, or fit.")] = defaults.START,
    confirm_games: ConfirmGames = defaults.CONFIRMATION_GAMES,
    name: options.Name = None,
    out: Out = None,
    force: options.Force = False,
    size: options.Size = None,
    seed: options.Seed = 0,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Tune weights by self-play, then confirm them on fresh openings."""
    command = Command(locals())
    result = command.call("tune")
    command.report(result, lambda: _describe(result), "ui", result.name)


@app.command()
def fit(
    game: options.Game,
    features: options.Features = defaults.FEATURES,
    phases: options.Phases = 1,
    depth: options.Depth = defaults.FIT_DEPTH,
    games: Annotated[int, Option(help="Self-play games to learn from.")] = defaults.FIT_GAMES,
    records: Annotated[Path | None, Option(help="A file of games to learn from instead.")] = None,
    epsilon: Annotated[
        float | None, Option(help="Learn for games in which a move is random with this chance.")
    ] = None,
    sparring: Annotated[
        str | None, Option(help="A player to meet in a fifth of the games that teach tables.")
    ] = None,
    confirm_games: ConfirmGames = defaults.CONFIRMATION_GAMES,
    name: options.Name = None,
    out: Out = None,
    force: options.Force = False,
    size: options.Size = None,
    seed: options.Seed = 0,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Fit weights or pattern tables to games, then confirm them."""
    command = Command(locals())
    result = command.call("fit")
    following = ("tune", game, "--features", features, "--phases", phases, "--start", result.name)
    command.report(result, lambda: _describe(result), *following)


def _describe(result: "TuneResult") -> None:
    from features.weights import load_weights

    weights = load_weights(result.weights)
    phases = [weights.in_phase(phase) for phase in range(len(weights.starts))]
    headings = [f"From {start:.0f}%" for start in weights.starts] if phases[1:] else ["Weight"]
    print(f"{result.name}: {result.games:,} games\n")
    print_table(
        ["Feature", *headings],
        [[name, *(f"{phase[name]:7.2f}" for phase in phases)] for name in weights.weights],
    )
    print()
    print_table(
        ["Against", "Depth", "Games", "Score", "Elo (95% interval)", "Verdict"],
        [
            [each.against, each.depth, match.games, f"{match.score:.1%}", match, match.verdict]
            for each in result.confirmations
            for match in [each.match]
        ],
    )
    print(f"\nWeights: {result.weights}")
