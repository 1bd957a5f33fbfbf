"""The command `tournament`."""

import math

import plytune
from plytune.cli.app import command
from plytune.cli.call import Call
from plytune.cli.output import elo_cell, print_table
from plytune.options.tournaments import TournamentOptions

WIDEST_CROSS_TABLE = 16  # players; a larger one is left to its CSV file


@command(TournamentOptions)
def tournament(call: Call[TournamentOptions]) -> None:
    result = call.run(plytune.tournament)
    call.report(result, lambda: _describe(result), "ui", result.name)


def _describe(result: "plytune.TournamentResult") -> None:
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
