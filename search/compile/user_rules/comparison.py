"""Making sure that compiled rules play as the same rules do in Python."""

import hashlib
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from features.evaluator import value_at
from features.library import Feature
from games import rules
from games.move_codes import PASS
from games.plain import PlainGame, Position, must_pass
from games.rules import MAX_MOVES, IntBuffer, Move, count_moves, generate_moves, play, swap_sides
from plytune_base.cache import cache_folder, keep_in_cache
from plytune_base.writing import read_sealed
from search.compile.linker import Linker
from search.compile.primitives import load_position, store_position
from search.compile.user_rules.compiled import CompiledRules
from search.compile.user_rules.layout import UncompilableError

OTHER_MOVES = 1000  # that are tried besides those of the sample games
STRIDE = 13  # plies between the positions that they are taken from
LONGEST_SHOWN = 300  # characters of a position


def compare(compiled: CompiledRules) -> None:
    """Raise UncompilableError at the first difference. Agreement is remembered."""
    game = compiled.game
    source = game.state_class.play.__code__.co_filename  # which has a hash of the whole file
    name = hashlib.sha256(f"{compiled.fingerprint} {source}".encode()).hexdigest()[:16]
    if read_sealed(mark := cache_folder() / f"agreed-{name}.bin"):
        return
    linker, listed = Linker(compiled.slots, compiled.position_type), np.zeros(MAX_MOVES + 1, int)
    linker.prepare(_follow, compiled.pack([game.start()])[0], 0, listed)
    for position, move, after in _turns(game):
        [row, expected], moves = compiled.pack([position, after]), game.legal_moves(position)
        try:
            total, waiting = linker.call(_follow, row, move, listed)
        except Exception as error:
            raise _difference(game, position, f"the rules raise {error!r}") from None
        their_moves = game.rule(rules.count_moves)(game.rule(rules.swap_sides)(position))
        if listed[:total].tolist() != moves or waiting != their_moves:
            raise _difference(game, position, "moves gives another list")
        if not np.array_equal(row, expected):
            raise _difference(game, position, f"{game.format_move(move)} has another result")
    keep_in_cache(mark, name.encode())


def compare_feature(compiled: CompiledRules, feature: Feature, address: int) -> None:
    game = compiled.game
    positions = [each for line in game.sample_games for each in line[-2::-STRIDE]]
    for position, row in zip(positions, compiled.pack(positions), strict=True):
        if compiled.linker.call(_value_in, row, address) != feature.value(game, position):
            raise _difference(game, position, f"{feature.name} has another value")


def _value_in(row: IntBuffer, address: int) -> int:
    return value_at(address, load_position(row))


def _turns(game: PlainGame) -> Iterator[tuple[Position, Move, Position]]:
    for line in game.sample_games:
        for position, after in pairwise(line):
            yield position, PASS if must_pass(position) else after.last_move, after
    late_first = (each for line in game.sample_games for each in line[-2::-STRIDE])
    others = ((each, move) for each in late_first for move in game.legal_moves(each))
    yield from ((each, move, game.play(each, move)) for each, move in islice(others, OTHER_MOVES))


def _follow(row: IntBuffer, move: Move, listed: IntBuffer) -> tuple[int, int]:
    position = load_position(row)
    store_position(play(position, move), row)
    return generate_moves(position, listed), count_moves(swap_sides(position))


def _difference(game: PlainGame, position: Position, what: str) -> UncompilableError:
    shown = f"{game.format_position(position):.{LONGEST_SHOWN}}"
    return UncompilableError(f"When compiled, {what} in the position {shown}.")
