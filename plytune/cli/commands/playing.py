"""The commands `play` and `engine`."""

import sys

import plytune
from plytune.cli.app import command
from plytune.cli.call import Call
from plytune.options.playing import EngineOptions, PlayOptions
from plytune_base.errors import InputError


@command(PlayOptions)
def play(call: Call[PlayOptions]) -> None:
    result = call.run(plytune.play, output=sys.stderr if call.as_json else sys.stdout)

    def describe() -> None:
        print(f"Game: {' '.join([*result.moves, result.result])}")

    call.report(result, describe, "tune", call.options.game)


@command(EngineOptions)
def engine(call: Call[EngineOptions]) -> None:
    if call.as_json:
        raise InputError("An engine answers in its protocol, not in JSON. Drop --json.")
    call.run(plytune.engine, output=sys.stdout)
