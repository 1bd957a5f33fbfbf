"""The parts from which a game's module is made."""

from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from features.boards import rows_and_side
from games import SPIEL, plain_board, rules
from games.chess import Chess
from games.frameworks.game import FrameworkGame
from games.game import Game
from games.gomoku import Gomoku
from games.kalah import Kalah
from games.kalah.rules import SEEDS
from games.plain import PlainGame
from games.plain_board import PlainBoardGame
from plytune_base.errors import InputError
from reports.export.forms import Form
from reports.export.module import arrays, bitboards, frameworks, player, states
from reports.export.module.rebuilding import piece_fields, unseen_fields
from search.compile.linker import names_in

NAMES = ("evaluate", "choose_move", "legal_moves", "replay")
OWN_OBJECT = "the game's own position, such as replay(moves) returns"


def module_form(game: Game, with_numpy: bool = False) -> Form:
    """Unless `with_numpy`, a user's arrays are of a class in the file."""
    if isinstance(game, Chess):
        raise InputError(
            "A chess player cannot be written as a file. To end with code of your own, tune your "
            "evaluator with --program FILE.py:FUNCTION."
        )
    values: dict[str, Any] = {"SIZE": game.size, "NO_ROWS": why_no_rows(game), **_symbols(game)}
    keeps_numpy = with_numpy or is_spiel(game) or isinstance(game, FrameworkGame)
    swaps: dict[Any, Any] = {} if keeps_numpy else {np: arrays.np}
    if isinstance(game, PlainGame):
        values |= _class_values(game)
        swaps |= _class_swaps(game)
    else:
        read = names_in(type(game).format_move.__code__)  # among them, what it asks of `self`
        settings = {name: getattr(game, name) for name in read if hasattr(game, name)}
        settings = {name: value for name, value in settings.items() if not callable(value)}
        values |= {"START": game.start(), "GAME": SimpleNamespace(**settings)}
        values["FORMAT_MOVE"] = type(game).format_move
        readers = {Gomoku: bitboards.gomoku_position, Kalah: bitboards.kalah_position}
        swaps[bitboards.from_codes] = readers.get(type(game), bitboards.from_codes)
    return Form(player, {player: NAMES}, values=values, swaps=swaps, is_alone=True)


def is_spiel(game: Game) -> bool:
    return game.name.startswith(SPIEL)


def why_no_rows(game: Game) -> str:
    """What the module tells a caller who gives it rows, if they are not enough."""
    if is_spiel(game):
        return "board must be OpenSpiel's own state of the game"
    if isinstance(game, FrameworkGame):
        return "board must be a state of your own game, as your own search has it"
    if not game.has_cells:
        return f"board must be {OWN_OBJECT}, as {game} has no cells"
    if unseen := unseen_fields(game):
        return f"board must be {OWN_OBJECT}, as rows do not tell its {' and '.join(unseen)}"
    return ""


def how_to_call(game: Game) -> str:
    if reason := why_no_rows(game):
        return f"Here {reason}. The side is 0 for the first player, and 1 for the second."
    rows, (first, second) = rows_and_side(game, game.start())[0], _sides(game)
    at_the_end = " and ".join(unseen_fields(game, with_ends=True))
    caution = f" Rows do not tell its {at_the_end}, so they must be of a game that is not over."
    return (
        f"The board of {game} is {len(rows)} rows from the top. At the start the first is "
        f"{rows[0]}. The side is {first!r} for the first player, and {second!r} for the second."
    ) + caution * bool(at_the_end)


def _sides(game: Game) -> list[Any]:
    both = game.start(), game.rule(rules.swap_sides)(game.start())
    return [rows_and_side(game, each)[1] for each in sorted(both, key=lambda each: each.side)]


def _symbols(game: Game) -> dict[str, Any]:
    """A caller may use the game's own values, or the symbols in which plytune draws them."""
    sides: dict[Any, int] = {0: 0, 1: 1}
    if not game.has_cells:
        return {"SIDES": sides}
    geometry = game.geometry
    codes: dict[Any, int] = {seeds: seeds for seeds in range(SEEDS + 1)}
    if not geometry.counts:
        known = [*enumerate(geometry.symbols), *enumerate(geometry.values)]
        codes = {value: code for code, value in known if type(value).__name__ != "Unseen"}
        sides |= {v: c - 1 for v, c in codes.items() if isinstance(v, str) and c in (1, 2)}
    shape = geometry.rows, geometry.columns
    return {"SIDES": sides, "CODES": codes, "SHAPE": shape, "KINDS": len(geometry.kinds)}


def _class_values(game: PlainGame) -> dict[str, Any]:
    if isinstance(game, FrameworkGame):
        played = game.first_state.rules
        return {"GAME": (type(played), played.theirs, game.arguments)}
    values: dict[str, Any] = {"GAME": game.name.removeprefix(SPIEL), "START": game.start().state}
    values["PIECE_FIELDS"] = piece_fields(game)
    if isinstance(game, PlainBoardGame) and (field := game.board_field):
        values["BOARD_FIELD"] = field.name, field.places, field.values
    return values


def _class_swaps(game: PlainGame) -> dict[Any, Any]:
    swaps = _namesakes(bitboards, states)
    if is_spiel(game):
        swaps |= _namesakes(bitboards, import_module("reports.export.module.spiel"))
    if isinstance(game, FrameworkGame):
        swaps |= _namesakes(bitboards, frameworks)
    slots = (rules.play, rules.is_over, rules.swap_sides, rules.final_margin, rules.pieces)
    own: dict[Any, Any] = {slot: getattr(states, slot.__name__) for slot in slots}
    own[rules.count_moves] = getattr(states, game.rule(rules.count_moves).__name__)
    own[rules.is_drawn] = rules.is_drawn  # a board does not tell how long the game has lasted
    if isinstance(game, PlainBoardGame):
        swaps |= {game.seeds: states.seeds, plain_board.pieces: states.pieces}
        if is_spiel(game) or not callable(getattr(game.state_class, "cells", None)):
            swaps[states.cells_of] = game.cells_of
    else:
        own[rules.progress] = states.no_progress
    return swaps | own | {game.rule(slot): each for slot, each in own.items()}


def _namesakes(module: ModuleType, other: ModuleType) -> dict[Any, Any]:
    def functions(home: ModuleType) -> dict[str, Any]:
        members = vars(home).items()
        return {k: v for k, v in members if getattr(v, "__module__", "") == home.__name__}

    theirs = functions(other)
    return {each: theirs[name] for name, each in functions(module).items() if name in theirs}
