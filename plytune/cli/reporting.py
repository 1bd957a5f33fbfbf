"""The commands `report` and `pipeline`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plytune import defaults
from plytune.cli import options
from plytune.cli.app import app
from plytune.cli.output import Command

Out = Annotated[Path, Option(metavar="DIR", help="The folder to write to.")]


@app.command()
def report(
    name: Annotated[str, Argument(help="A run's name.")],
    out: Out,
    author: options.Author = None,
    force: options.Force = False,
    plugin: options.Plugin = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Write up a run as evalDescription.txt, report.md and report.html."""
    command = Command(locals())
    result = command.call("report")
    pages = [path for path in result.paths if path.suffix != ".png"]
    command.report(
        result, lambda: print(*(f"Wrote {path}" for path in pages), sep="\n"), "ui", name
    )


@app.command()
def pipeline(
    game: options.Game,
    out: Out,
    author: options.Author = None,
    features: Annotated[str, Option(help="The candidates: names, core or all.")] = "all",
    phases: options.Phases = 3,
    depth: Annotated[int, Option(help="The tune's search depth.")] = defaults.TUNE_DEPTH,
    games: Annotated[
        int | None,
        Option(
            help="The tune's budget, which scales the other stages'; by default the game's own."
        ),
    ] = None,
    name: options.Name = None,
    force: options.Force = False,
    size: options.Size = None,
    seed: options.Seed = 0,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Do the whole job: a course kit with a tuned player, and its write-up."""
    command = Command(locals())
    result = command.call("pipeline")

    def describe() -> None:
        match = result.validation
        print(f"{result.name} kept {', '.join(result.features)}.")
        print(f"Against baseline at depth 4: {match.score:.1%} of {match.games:,} games, {match}.")
        print(f"Wrote {len(result.paths)} files. Read {out / 'report.html'} first;")
        print(f"{out / 'README.md'} says how to run the player.")

    command.report(result, describe, "play", game, result.name)
