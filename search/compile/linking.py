"""Filling the search's slots with one game's rules and one library's features."""

import re
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba import types

from features.evaluator import library_kernels
from features.library import Feature, Library
from features.patterns.pattern import planes
from features.plugin_code import Plugin, blaming, complaint
from games import rules
from games.game import Game
from games.plain import PlainGame
from games.rules import swap_sides
from games.states import arrays_of
from plytune_base.errors import InputError
from search.compile.callbacks import uncompiled
from search.compile.interpreter import Interpreter
from search.compile.linker import Kernel, Linker, allocating
from search.compile.positions import Rows, compiled_type, length_of
from search.compile.user_rules.comparison import compare, compare_feature
from search.compile.user_rules.compiled import CompiledRules
from search.compile.user_rules.layout import UncompilableError
from search.kernels.structs import SELECTIVE


@dataclass(frozen=True)
class PluginCode:
    """A library's features from plugins. Each is compiled apart, so an edit recompiles only it."""

    addresses: tuple[int, ...]  # by column, and 0 for a feature that is linked into the search
    uncompilable: dict[str, str]  # those that run as plain Python, each with the reason
    linker: Linker | None = None  # which owns the code


class Form(NamedTuple):
    """A game as compiled code has it."""

    slots: dict[Kernel, Kernel]
    position_type: type
    rows: Rows | CompiledRules


@cache
def form_of(game_type: type[Game]) -> Form | Exception | None:
    """For a game that runs as plain Python, what kept it so; or None if it was never to compile."""
    game = game_type()  # sizes share their kernels
    if not game.may_compile:
        return None
    if not isinstance(game, PlainGame):
        return Form(_rule_slots(game), kind := type(game.start()), Rows(kind))
    if not arrays_of(game.start().state):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # the user did not ask for numba
            compare(compiled := CompiledRules(game))
    except Exception as error:  # numba refuses much, and in many ways
        return error
    return Form(compiled.slots, compiled.position_type, compiled)


def compiled_form(game_type: type[Game]) -> Form:
    form = form_of(game_type)
    assert isinstance(form, Form)
    return form


@cache
def linker_for(
    game_type: type[Game], library: Library, selective: bool = False
) -> Linker | Interpreter:
    game, features = game_type(), list(library.features.values())
    if not isinstance(form_of(game_type), Form):
        slots = _rule_slots(game) | library_kernels(features) | {planes: library.planes}
        return Interpreter(slots, game, library, [SELECTIVE] * selective)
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
    form = compiled_form(game_type)
    slots = form.slots | library_kernels(features, has_more)
    slots[planes] = form.slots.get(read_planes, read_planes)
    return Linker(slots, form.position_type, [SELECTIVE] * selective)


@cache
def plugin_code(game_type: type[Game], library: Library) -> PluginCode:
    if not isinstance(form := form_of(game_type), Form):
        return PluginCode((), {})
    linker, rows, reasons = Linker(form.slots, form.position_type), form.rows, {}

    def compiled(feature: Feature) -> int:
        if feature.on_board and isinstance(rows, CompiledRules):
            measure = rows.measure_of(feature.on_board)
            address = _compile(rows.linker, form, replace(feature, measure=measure))
            compare_feature(rows, feature, address)
            return address
        if feature.on_board:
            allocating(feature.measure)
        return _compile(linker, form, feature)

    def address_of(feature: Feature) -> int:
        if not feature.plugin:
            return 0
        try:
            return compiled(feature)
        except Exception as error:  # numba refuses much that a board of rows and columns invites
            if not (feature.on_board or isinstance(rows, CompiledRules)):
                raise
            reasons[feature.name] = why_not_compiled((feature.plugin,), error)
        name = f"{game_type.name} {feature.plugin.code_name} {feature.name}"
        words = length_of(compiled_type(form.position_type))
        measure = uncompiled(lambda packed: feature.measure(*rows.unpack(packed)), name, words)
        return _compile(linker, form, replace(feature, measure=allocating(measure)))

    return PluginCode(tuple(map(address_of, library.features.values())), reasons, linker)


def _compile(linker: Linker, form: Form, feature: Feature) -> int:
    """Returns the address that `value_at` takes."""
    position_type, measure = form.position_type, feature.measure

    def single(fields: tuple[int, ...]) -> Any:
        return np.int64(measure(position_type(*fields)))

    def difference(fields: tuple[int, ...]) -> Any:
        position = position_type(*fields)
        return np.int64(measure(position) - measure(swap_sides(position)))

    kernel = difference if feature.minus_opponent else single
    return linker.address_of(kernel, types.Tuple(tuple(compiled_type(position_type))))


def _rule_slots(game: Game) -> dict[Kernel, Kernel]:
    return {slot: game.rule(slot) for slot in rules.SLOTS}


@contextmanager
def blaming_compiled_rules(game: Game, plugins: tuple[Plugin, ...]) -> Iterator[None]:
    """Compiled code has no traceback, so say how to get one."""
    try:
        with blaming(plugins):
            yield
    except Exception as error:
        if isinstance(error, InputError) or not isinstance(game, PlainGame):
            raise
        raise InputError(
            f"The compiled rules or features of {game} raised {error!r}, in a position that no "
            "random game reached. To see the line, add compiled=False to @game and try again."
        ) from None


def why_not_compiled(plugins: tuple[Plugin, ...], error: Exception) -> str:
    if isinstance(error, UncompilableError):
        return str(error)
    return str(blame_compiler_error(Library(plugins=plugins), error, "")).strip()


def blame_compiler_error(library: Library, error: Exception, advice: str) -> InputError:
    # An error that numba did not foresee names no line, but its frames know where they were.
    steps = (frame.f_locals.get("self") for frame, _ in traceback.walk_tb(error.__traceback__))
    places = [str(getattr(step, "loc", "")) for step in steps]
    text = re.sub(r"\x1b\[[0-9;]*m", "", " ".join([str(error), *reversed(places)]))
    files = {file.code_name: file for plugin in library.plugins for file in plugin.files}
    any_file = "|".join(map(re.escape, files))
    if files and (place := re.search(rf'({any_file})(?:", line | \()(\d+)', text)):  # the innermost
        file, line = files[place[1]], int(place[2])
        code = file.source.split("\n")[line - 1].strip()
        return complaint(file, line, f"`{code}` does not compile. {advice}")
    names = ", ".join(plugin.file_name for plugin in library.plugins)
    return InputError(f"Something in {names} does not compile. {advice}")
