"""The commands `play` and `engine`."""

import sys

import plytune
from plytune.cli.app import custom_command
from plytune.cli.call import Call, Words
from plytune.options.playing import EngineOptions, PlayOptions
from plytune_base.errors import InputError


@custom_command
def play(call: Call[PlayOptions]) -> None:
    result = call.run(plytune.play, output=sys.stderr if call.as_json else sys.stdout)

    def show() -> Words:
        print(f"Game: {' '.join([*result.moves, result.result])}")
        return "tune", call.options.game

    call.report(result, show)


@custom_command
def engine(call: Call[EngineOptions]) -> None:
    if call.as_json:
        raise InputError("An engine answers in its protocol, not in JSON. Drop --json.")
    call.run(plytune.engine, output=sys.stdout)
