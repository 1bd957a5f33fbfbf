"""The command `analyze`."""

import math

import plytune
from plytune.cli.app import command
from plytune.cli.call import Words
from plytune.cli.output import figure_cell, print_table
from plytune.options.analysis import AnalyzeOptions


@command
def analyze(options: AnalyzeOptions, result: "plytune.Analysis") -> Words:
    is_grid = not any(" " in row for row in result.board)
    print("\n".join(" ".join(row) if is_grid else row for row in result.board), end="\n\n")
    if result.move is None:
        print(f"The game is over: {result.side} {result.outcome}.")
    elif math.isnan(result.score):
        print(f"{result.side} to move. It plays {result.move}.")
    else:
        effort = "Solved" if result.exact else f"Depth {result.depth}"
        print(f"{result.side} to move. {effort}, {result.nodes:,} nodes.")
        print_table(
            ["Move", f"Score for {result.side}"],
            [[row.move, row.outcome or f"{row.score:+.6g}"] for row in result.moves.itertuples()],
        )
        print(f"Best line: {' '.join(result.line)}")
    if math.isnan(result.score):
        return None
    print(f"\nAs it stands, the position scores {result.evaluation:+.6g} for {result.side}:")
    print_table(
        ["Feature", "Value", "Weight", "Points", "Share"],
        [
            [
                row.name,
                figure_cell(row.value, ".10g"),
                figure_cell(row.weight, ".6g"),
                f"{row.points:+.6g}",
                f"{row.share:+.0%}",
            ]
            for row in result.features.itertuples()
        ],
    )
    return "features", options.game, result.position
