"""The commands `moves`, `perft` and `features`."""

from typing import Annotated

from typer import Argument

from plytune.cli import options
from plytune.cli.app import app
from plytune.cli.output import Command, print_table


@app.command()
def features(
    game: options.Game,
    position: options.Position = None,
    size: options.Size = None,
    plugin: options.Plugin = None,
    json: options.Json = False,
) -> None:
    """List a game's features, with their values in a position."""
    command = Command(locals())
    result = command.call("features")
    rows = result.rows[["name", "value", "description"]].values
    headings = ("Feature", "Value", "Description")
    command.report(result, lambda: print_table(headings, rows), "tune", game, "--features", "all")


@app.command()
def moves(
    game: options.Game,
    position: options.Position = None,
    size: options.Size = None,
    json: options.Json = False,
) -> None:
    """List the legal moves in a position."""
    command = Command(locals())
    result = command.call("moves")
    text = " ".join(result.moves) or "The game is over."
    command.report(result, lambda: print(text), "features", game, *filter(None, [position]))


@app.command()
def perft(
    game: options.Game,
    depth: Annotated[int, Argument(help="Plies.")],
    position: options.Position = None,
    size: options.Size = None,
    json: options.Json = False,
) -> None:
    """Count the move sequences of a given length."""
    command = Command(locals())
    result = command.call("perft")
    text = f"{result.leaves} leaves in {result.seconds:.3f} s"
    command.report(result, lambda: print(text), "bench", game)
