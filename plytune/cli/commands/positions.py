"""The commands `moves`, `perft` and `features`."""

import plytune
from plytune.cli.app import command
from plytune.cli.call import Call
from plytune.cli.output import print_table
from plytune.options.positions import FeaturesOptions, MovesOptions, PerftOptions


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
    call.report(result, lambda: print(text), "bench", call.options.game)
