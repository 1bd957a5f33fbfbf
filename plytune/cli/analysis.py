"""The command `analyze`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from plytune.cli import options
from plytune.cli.app import app
from plytune.cli.output import Command, print_table

if TYPE_CHECKING:
    from plytune.api.analysis import Analysis


@app.command()
def analyze(
    game: options.Game,
    position: options.Position = None,
    player: Annotated[str, Option(help="A weights file, a run's name or a built-in.")] = "baseline",
    depth: Annotated[int | None, Option(help="Search depth, in plies; by default 4.")] = None,
    time: Annotated[float | None, Option(help="Search for this many seconds.")] = None,
    solve: Annotated[bool, Option("--solve", help="Search to the end of the game.")] = False,
    size: options.Size = None,
    plugin: options.Plugin = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Rank a position's moves, and show each feature's share of its score."""
    command = Command(locals())
    result = command.call("analyze")
    command.report(result, lambda: _describe(result), "features", game, result.position)


def _describe(result: "Analysis") -> None:
    print("\n".join(" ".join(row) for row in result.board), end="\n\n")
    if result.move is None:
        print(f"The game is over: {result.side} {result.outcome}.")
    else:
        effort = "Solved" if result.exact else f"Depth {result.depth}"
        print(f"{result.side} to move. {effort}, {result.nodes:,} nodes.")
        print_table(
            ["Move", f"Score for {result.side}"],
            [[row.move, row.outcome or f"{row.score:+.6g}"] for row in result.moves.itertuples()],
        )
        print(f"Best line: {' '.join(result.line)}")
    print(f"\nAs it stands, the position scores {result.evaluation:+.6g} for {result.side}:")
    print_table(
        ["Feature", "Value", "Weight", "Points", "Share"],
        [
            [row.name, row.value, f"{row.weight:.6g}", f"{row.points:+.6g}", f"{row.share:+.0%}"]
            for row in result.features.itertuples()
        ],
    )
