"""The command `play`."""

import sys

import plytune
from plytune.cli.app import command
from plytune.cli.call import Call
from plytune.options.playing import PlayOptions


@command(PlayOptions)
def play(call: Call[PlayOptions]) -> None:
    result = call.run(plytune.play, output=sys.stderr if call.as_json else sys.stdout)

    def describe() -> None:
        print(f"Game: {' '.join([*result.moves, result.result])}")

    call.report(result, describe, "tune", call.options.game)
