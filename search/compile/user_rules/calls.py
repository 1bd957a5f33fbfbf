"""The search's side of the call: a position as it holds one, and the kernels for its slots."""

from functools import cache
from typing import Annotated, Any, NamedTuple

from numba import types

from games import rules
from games.move_codes import PASS
from games.rules import MAX_MOVES, IntBuffer, Move, Position
from games.user import LONGEST_GAME
from games.wide import Words
from plytune_base.errors import InputError
from search.compile.linker import Kernel
from search.compile.primitives import on_the_stack
from search.compile.user_rules.intrinsics import rule_caller

PLAY, LIST, RULES_A_GAME = range(3)  # places in the table of addresses, from a game's first
PLAYING = 2**31  # in place of an outcome
TOO_MANY = f"A position has over {MAX_MOVES:,} moves, which is the limit."

no_room = on_the_stack((0,), types.int64)  # for moves that need only be counted
_play_by_rule = rule_caller(gives_position=True)
_list_by_rule = rule_caller(gives_position=False)


class Facts(NamedTuple):
    """What is worked out once, as a move is played."""

    mover: int  # the state's side, which is not the position's when that has to pass
    ply: int
    passes: int
    progress: int
    outcome: int
    rules: int  # the game's first place in the table of addresses


@cache
def packed_position(set_words: int, sets: int, state_words: int) -> Any:
    squares = Annotated[int, Words(set_words)]
    fields = {
        "own": squares,
        "enemy": squares,
        "side": int,
        **Facts.__annotations__,
        "pieces": tuple[(squares,) * sets],  # type: ignore[misc]
        "words": tuple[(int,) * state_words],  # type: ignore[misc]
    }
    return NamedTuple(f"Packed_{set_words}_{sets}_{state_words}", fields.items())


def slots(packed: Any, exchange: Any, knows_waiting_moves: bool) -> dict[Kernel, Kernel]:
    """`exchange` turns a position's `pieces` into the other side's."""

    def swap_sides(it: Position) -> Position:
        facts = it.mover, it.ply, it.passes, it.progress, it.outcome, it.rules
        return packed(*(it.enemy, it.own, 1 - it.side), *facts, *(exchange(it.pieces), it.words))

    def count_moves(position: Position) -> int:
        if position.mover != position.side and not knows_waiting_moves:
            return 0
        return int(_list_by_rule(position.rules + LIST, position, no_room()))

    kernels = (
        *(generate_moves, play, is_over, final_margin, progress, pieces, is_drawn),
        *(history_matters, swap_sides, count_moves),
    )
    by_name = {getattr(rules, each.__name__): each for each in kernels}
    return by_name | {rules.generate_sensible_moves: generate_moves}


def generate_moves(position: Position, moves: IntBuffer) -> int:
    if is_over(position):
        return 0
    if position.mover != position.side:
        moves[0] = PASS
        return 1
    total = int(_list_by_rule(position.rules + LIST, position, moves))
    if total > MAX_MOVES:
        raise InputError(TOO_MANY)
    return total


def play(position: Position, move: Move) -> Position:
    return _play_by_rule(position.rules + PLAY, position, move)


def is_over(position: Position) -> bool:
    return bool(position.outcome != PLAYING)


def final_margin(position: Position) -> int:
    return int(-position.outcome if position.side else position.outcome)


def progress(position: Position) -> int:
    return int(position.progress)


def pieces(position: Position) -> Any:
    return position.pieces


def is_drawn(position: Position, history: IntBuffer, ply: int) -> bool:
    return bool(position.ply - position.passes >= LONGEST_GAME)


def history_matters(position: Position, recent: int, depth: int) -> bool:
    """The position itself holds all that `is_drawn` looks at."""
    return False
