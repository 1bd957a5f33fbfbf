"""The commands `moves`, `perft`, `features` and `check`."""

import sys

import plytune
from plytune.cli import FAULT
from plytune.cli.app import command, custom_command
from plytune.cli.call import Call, Words
from plytune.cli.output import print_table
from plytune.options.positions import CheckOptions, FeaturesOptions, MovesOptions, PerftOptions


@command
def features(options: FeaturesOptions, result: "plytune.Table") -> Words:
    rows = result.rows[["name", "value", "description"]].values
    print_table(["Feature", "Value", "Description"], rows)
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
