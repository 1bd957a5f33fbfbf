"""The commands `moves`, `perft`, `features` and `check`."""

import sys

import plytune
from plytune.cli import FAULT
from plytune.cli.app import command
from plytune.cli.call import Call
from plytune.cli.output import print_table
from plytune.options.positions import CheckOptions, FeaturesOptions, MovesOptions, PerftOptions


@command(FeaturesOptions)
def features(call: Call[FeaturesOptions]) -> None:
    result = call.run(plytune.features)
    rows = result.rows[["name", "value", "description"]].values
    headings = ("Feature", "Value", "Description")
    call.report(
        result, lambda: print_table(headings, rows), "tune", call.options.game, "--features", "all"
    )


@command(MovesOptions)
def moves(call: Call[MovesOptions]) -> None:
    result = call.run(plytune.moves)
    text = " ".join(result.moves) or "The game is over."
    call.report(result, lambda: print(text), "features", call.options.game, call.options.position)


@command(PerftOptions)
def perft(call: Call[PerftOptions]) -> None:
    result = call.run(plytune.perft)
    text = f"{result.leaves} leaves in {result.seconds:.3f} s"
    following = "features" if call.options.plugin else "bench"
    call.report(result, lambda: print(text), following, call.options.game)


@command(CheckOptions)
def check(call: Call[CheckOptions]) -> None:
    result = call.run(plytune.check)
    rows = [[r.name, "pass" if r.passed else "FAIL", r.detail] for r in result.rows.itertuples()]
    passes = result.rows["passed"].all()
    following = ("tune" if passes else "check", call.options.game)
    call.report(result, lambda: print_table(["Rule", "Result", "Detail"], rows), *following)
    if not passes:
        sys.exit(FAULT)
