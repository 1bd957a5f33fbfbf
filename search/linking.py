"""Filling the search's slots with one game's rules and one library's features."""

import re
from dataclasses import replace
from functools import cache

import numpy as np

from features.evaluator import library_kernels
from features.library import Feature, Library
from features.patterns.pattern import planes
from features.plugin_code import complaint
from games import rules
from games.game import Game
from games.plain import PlainGame
from games.rules import IntBuffer
from plytune_base.errors import InputError
from search.compile.callbacks import uncompiled
from search.compile.linker import Kernel, Linker, allocating
from search.compile.primitives import load_position
from search.interpreter import Interpreter
from search.structs import SELECTIVE


@cache
def linker_for(
    game_type: type[Game], library: Library, selective: bool = False
) -> Linker | Interpreter:
    game = game_type()  # every size of a game has the same kernels
    switched_on = [SELECTIVE] if selective else []
    slots: dict[Kernel, Kernel] = {slot: game.rule(slot) for slot in rules.SLOTS}
    if isinstance(game, PlainGame):
        return Interpreter(slots | library_kernels(library), game, switched_on)
    features = dict(library.features)
    for name in uncompilable(game_type, library):
        each = features[name]
        assert each.plugin
        identity = f"{game.name} {each.plugin.code_name} {name}"
        features[name] = replace(each, measure=uncompiled(each.measure, identity))
    slots |= library_kernels(replace(library, features=features))
    return Linker(slots | {planes: library.planes}, type(game.start()), switched_on)


@cache
def uncompilable(game_type: type[Game], library: Library) -> dict[str, str]:
    """The features on a board of rows and columns that numba refuses, each with the reason."""
    game, reasons = game_type(), {}
    for each in () if isinstance(game, PlainGame) else library.features.values():
        if each.on_board and (reason := _try_compiling(game, each)):
            reasons[each.name] = reason
    return reasons


def blame_compiler_error(library: Library, error: Exception, advice: str) -> InputError:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    for file in (file for plugin in library.plugins for file in plugin.files):
        if place := re.search(re.escape(file.code_name) + r'(?:", line | \()(\d+)', text):
            line = int(place[1])
            code = file.source.split("\n")[line - 1].strip()
            return complaint(file, line, f"`{code}` does not compile. {advice}")
    names = ", ".join(plugin.file_name for plugin in library.plugins)
    return InputError(f"Something in {names} does not compile. {advice}")


def _try_compiling(game: Game, feature: Feature) -> str | None:
    measure = allocating(feature.measure)

    def measure_none(rows: IntBuffer, count: int) -> int:
        return measure(load_position(rows)) if count else 0

    try:
        Linker({}, type(game.start())).call(measure_none, np.zeros(len(game.start()), np.int64), 0)
    except Exception as error:
        assert feature.plugin
        return str(blame_compiler_error(Library(plugins=(feature.plugin,)), error, "")).strip()
    return None
