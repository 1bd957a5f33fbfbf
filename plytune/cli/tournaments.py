"""The command `tournament`."""

import math
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from classroom.courses import MEMORY_MB, MOVE_SECONDS
from plytune.cli import options
from plytune.cli.app import app
from plytune.cli.output import Command, elo_cell, print_table

if TYPE_CHECKING:
    from experiments.tournament.round_robin import TournamentResult

PLAYERS_HELP = "Course files, folders of them, weights files, runs, built-ins or gtp:COMMAND."
WIDEST_CROSS_TABLE = 16  # players; a larger one is left to its CSV file


@app.command()
def tournament(
    game: options.Game,
    players: Annotated[list[str], Argument(help=PLAYERS_HELP)],
    depth: Annotated[int | None, Option(help="Search depth. Without it only time counts.")] = None,
    time: Annotated[float, Option(help="Seconds a move.")] = MOVE_SECONDS,
    memory: Annotated[int, Option(help="MB for each course file.")] = MEMORY_MB,
    rounds: Annotated[int, Option(help="Rounds after the first use seeded openings.")] = 1,
    heuristics_only: Annotated[
        bool, Option("--heuristics-only", help="Play Othello files' heuristics under one search.")
    ] = False,
    name: options.Name = None,
    size: options.Size = None,
    seed: options.Seed = 0,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Referee a round robin, in which every two players meet with both colours."""
    command = Command(locals())
    result = command.call("tournament")
    command.report(result, lambda: _describe(result), "ui", result.name)


def _describe(result: "TournamentResult") -> None:
    print_table(
        ["", "Player", "Points", "Games", "Late moves", "Forfeits", "Elo (95% interval)"],
        [
            [r.rank, r.name, f"{r.points:g}", r.games, r.timeouts, r.forfeits, elo_cell(r)]
            for r in result.standings.itertuples()
        ],
    )
    if len(result.cross_table) <= WIDEST_CROSS_TABLE:
        print()
        print_table(
            ["", "Points against", *result.cross_table.columns[1:]],
            [
                [number, name, *("-" if math.isnan(each) else f"{each:g}" for each in points)]
                for number, (name, *points) in enumerate(result.cross_table.to_numpy(), start=1)
            ],
        )
    print(f"\n{'Winners' if result.winners[1:] else 'Winner'}: {', '.join(result.winners)}")
    for reason in result.excluded["reason"]:
        print(f"Excluded: {reason}")
    print(f"Tables and games: {result.paths[0].parent}")
