"""The commands `features`, `moves`, `perft`, `check` and `analyze`."""

import math
import sys
import textwrap

import plytune
from plytune.cli import FAULT
from plytune.cli.app import command, custom_command
from plytune.cli.call import Call, Words
from plytune.cli.output import TABLE_WIDTH, figure_cell, print_table
from plytune.options.positions import (
    AnalyzeOptions,
    CheckOptions,
    FeaturesOptions,
    MovesOptions,
    PerftOptions,
)


@command
def features(options: FeaturesOptions, result: "plytune.Table") -> Words:
    rows = result.rows[["name", "value", "description"]].values
    print_table(["Feature", "Value", "Description"], rows)
    weights = result.rows[["name", "baseline"]].values
    terms = " + ".join(f"{weight:g} * {name}" for name, weight in weights if weight)
    formula = f"baseline = {terms.replace('+ -', '- ')}"
    print("\n" + textwrap.fill(formula, TABLE_WIDTH, subsequent_indent="    "))
    return "tune", options.game, "--features", "all"


@command
def moves(options: MovesOptions, result: "plytune.MovesResult") -> Words:
    print(" ".join(result.moves) or "The game is over.")
    return "features", options.game, options.position


@command
def perft(options: PerftOptions, result: "plytune.PerftResult") -> Words:
    print(f"{result.leaves} leaves in {result.seconds:.3f} s")
    return "features" if options.plugin else "bench", options.game


@custom_command
def check(call: Call[CheckOptions]) -> None:
    result = call.run(plytune.check)
    rows = [[r.name, "pass" if r.passed else "FAIL", r.detail] for r in result.rows.itertuples()]
    passes = result.rows["passed"].all()

    def show() -> Words:
        print_table(["Rule", "Result", "Detail"], rows)
        return "tune" if passes else "check", call.options.game

    call.report(result, show)
    if not passes:
        sys.exit(FAULT)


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
    if not math.isnan(result.evaluation):
        _describe_evaluation(result)
    return "features", options.game, result.position


def _describe_evaluation(result: "plytune.Analysis") -> None:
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
