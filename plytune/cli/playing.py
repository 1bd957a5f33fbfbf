"""The command `play`."""

import sys
from typing import Annotated

from typer import Argument, Option

from plytune.cli import options
from plytune.cli.app import app
from plytune.cli.output import Command

PLAYER_HELP = (
    "A weights file, a run, a built-in, a course file or gtp:COMMAND. "
    "By default the champion, or else the baseline."
)
SIDE_HELP = "Your side: its colour, first (the default), second, both or none."


@app.command()
def play(
    game: options.Game,
    player: Annotated[str | None, Argument(help=PLAYER_HELP)] = None,
    text: Annotated[bool, Option("--text", help="Play in the terminal.")] = False,
    side: Annotated[str | None, Option(help=SIDE_HELP)] = None,
    watch: Annotated[str | None, Option(help="Watch PLAYER move first against this one.")] = None,
    position: Annotated[str | None, Option(help="Start from this position.")] = None,
    depth: Annotated[int | None, Option(help="Search depth; 4 unless --time is given.")] = None,
    time: Annotated[float | None, Option(help="The computer's seconds a move.")] = None,
    replay: Annotated[str | None, Option(help="Step through a game of this tournament.")] = None,
    number: Annotated[int | None, Option(help="The game to replay, from 1 (the default).")] = None,
    size: options.Size = None,
    seed: options.Seed = 0,
    plugin: options.Plugin = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Play against a player, watch two, or step through a tournament game."""
    command = Command({**locals(), "output": sys.stderr if json else sys.stdout})
    result = command.call("play")

    def describe() -> None:
        print(f"Game: {' '.join([*result.moves, result.result])}")

    command.report(result, describe, "tune", game)
