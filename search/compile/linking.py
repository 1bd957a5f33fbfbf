"""Filling the search's slots with one game's rules and one library's features."""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numba import types

from features.evaluator import library_kernels
from features.library import Feature, Library
from features.patterns.pattern import planes
from features.plugin_code import complaint
from games import rules
from games.game import Game
from games.plain import PlainGame
from games.rules import swap_sides
from plytune_base.errors import InputError
from search.compile.callbacks import uncompiled
from search.compile.interpreter import Interpreter
from search.compile.linker import Kernel, Linker, allocating
from search.compile.positions import Rows, compiled_type
from search.kernels.structs import SELECTIVE


@dataclass(frozen=True)
class PluginCode:
    """A library's features from plugins. Each is compiled apart, so an edit recompiles only it."""

    addresses: tuple[int, ...]  # by column, and 0 for a feature that is linked into the search
    uncompilable: dict[str, str]  # those that run as plain Python, each with the reason
    linker: Linker | None = None  # which owns the code


@cache
def linker_for(
    game_type: type[Game], library: Library, selective: bool = False
) -> Linker | Interpreter:
    game, features = game_type(), list(library.features.values())  # sizes share their kernels
    if isinstance(game, PlainGame):
        slots = _rule_slots(game) | library_kernels(features) | {planes: library.planes}
        return Interpreter(slots, game, [SELECTIVE] * selective)
    own = tuple(each for each in features if not each.plugin)
    return _linker(game_type, own, len(features) > len(own), library.planes, selective)


@cache
def _linker(
    game_type: type[Game],
    features: tuple[Feature, ...],
    has_more: bool,
    read_planes: Kernel,
    selective: bool,
) -> Linker:
    game = game_type()
    slots = _rule_slots(game) | library_kernels(features, has_more) | {planes: read_planes}
    return Linker(slots, type(game.start()), [SELECTIVE] * selective)


@cache
def plugin_code(game_type: type[Game], library: Library) -> PluginCode:
    if isinstance(game := game_type(), PlainGame):
        return PluginCode((), {})
    linker, reasons = Linker(_rule_slots(game), type(game.start())), {}

    def address_of(feature: Feature) -> int:
        if not feature.plugin:
            return 0
        if not feature.on_board:
            return _compile(linker, game, feature)
        try:
            allocating(feature.measure)
            return _compile(linker, game, feature)
        except Exception as error:  # numba refuses much that a board of rows and columns invites
            blamed = blame_compiler_error(Library(plugins=(feature.plugin,)), error, "")
            reasons[feature.name] = str(blamed).strip()
        rows, name = (
            Rows(type(game.start())),
            f"{game.name} {feature.plugin.code_name} {feature.name}",
        )
        words = rows.pack([game.start()]).size
        measure = uncompiled(lambda packed: feature.measure(*rows.unpack(packed)), name, words)
        return _compile(linker, game, replace(feature, measure=allocating(measure)))

    return PluginCode(tuple(map(address_of, library.features.values())), reasons, linker)


def _compile(linker: Linker, game: Game, feature: Feature) -> int:
    """Returns the address that `value_at` takes."""
    position_type, measure = type(game.start()), feature.measure

    def single(fields: tuple[int, ...]) -> Any:
        return np.int64(measure(position_type(*fields)))

    def difference(fields: tuple[int, ...]) -> Any:
        position = position_type(*fields)
        return np.int64(measure(position) - measure(swap_sides(position)))

    kernel = difference if feature.minus_opponent else single
    return linker.address_of(kernel, types.Tuple(tuple(compiled_type(position_type))))


def _rule_slots(game: Game) -> dict[Kernel, Kernel]:
    return {slot: game.rule(slot) for slot in rules.SLOTS}


def blame_compiler_error(library: Library, error: Exception, advice: str) -> InputError:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    for file in (file for plugin in library.plugins for file in plugin.files):
        if place := re.search(re.escape(file.code_name) + r'(?:", line | \()(\d+)', text):
            line = int(place[1])
            code = file.source.split("\n")[line - 1].strip()
            return complaint(file, line, f"`{code}` does not compile. {advice}")
    names = ", ".join(plugin.file_name for plugin in library.plugins)
    return InputError(f"Something in {names} does not compile. {advice}")
