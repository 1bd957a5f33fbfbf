"""The steps between the search and a user's rules that are written in LLVM's own language.

An intrinsic's name is all that the cache knows of it, so each name says what it was made for.
"""

import hashlib
from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic

from search.compile.positions import WORD
from search.compile.primitives import call_at
from search.compile.user_rules import layout
from search.compile.user_rules.layout import LANES, Group, chunks, equal_cells
from search.compile.wide import set_type

# Where each game's rules are in this process. A position has its game's place in the table, which
# is the same in every process. Memory is taken only for the pages that are written.
ADDRESSES = np.zeros(2**21, np.int64)
_SYMBOL = "plytune_rule_addresses"
binding.add_symbol(_SYMBOL, ADDRESSES.ctypes.data)

_SOURCE = b"".join(Path(each or "").read_bytes() for each in (__file__, layout.__file__))
_VERSION = hashlib.sha256(_SOURCE).hexdigest()[:8]


def _named(typer: Callable[..., Any], *details: object) -> Any:
    typer.__name__ = "_".join(map(str, (typer.__name__, _VERSION, *details)))
    return intrinsic(typer)


def rule_caller(gives_position: bool) -> Any:
    """Calls the rule at a place in ADDRESSES, with a position and one more argument."""

    def call_rule(typing_context: Any, place: Any, position: Any, argument: Any) -> Any:
        takes = [position, types.unliteral(argument)]
        result = position if gives_position else types.int64

        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            table = builder.module.globals.get(_SYMBOL)
            table = table or ir.GlobalVariable(builder.module, WORD, _SYMBOL)
            address = builder.load(builder.gep(table, [given[0]]))
            return call_at(context, builder, address, takes, given[1:], result)

        return result(types.int64, *takes), generate

    return _named(call_rule, gives_position)


def converter(kind: Any) -> Any:
    """Makes a NamedTuple of just this type out of a tuple, whatever widths its numbers have."""

    def convert(typing_context: Any, fields: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            parts = zip(
                cgutils.unpack_tuple(builder, given[0], len(kind)), fields, kind, strict=True
            )
            made = context.make_tuple(builder, kind, [context.cast(builder, *p) for p in parts])
            return impl_ret_borrowed(context, builder, kind, made)

        return None if _is_lossy(fields, kind) else (kind(fields), generate)

    return _named(convert, kind, kind.fields)


def _is_lossy(given: Any, wanted: Any) -> bool:
    """numba would silently cut a fraction down to a whole number, or a number to a flag."""
    given, wanted = (e.type if isinstance(e, types.Optional) else e for e in (given, wanted))
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        return any(map(_is_lossy, given, wanted))
    is_flag = isinstance(wanted, types.Boolean)
    return isinstance(given, types.Number if is_flag else types.Float)


def state_loader(fields: Group, kind: Any) -> Any:
    """Makes a state out of words. Its arrays last until the caller returns."""

    def load_state(typing_context: Any, words: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            row = builder.bitcast(cgutils.alloca_once_value(builder, given[0]), WORD.as_pointer())
            return fields.load(context, builder, row)

        return kind(words), generate

    return _named(load_state, fields.digest)


def state_storer(fields: Group, kind: Any) -> Any:
    words = types.UniTuple(types.int64, fields.words)

    def store_state(typing_context: Any, state: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            row = cgutils.alloca_once_value(builder, context.get_value_type(words)(None))
            fields.store(context, builder, given[0], builder.bitcast(row, WORD.as_pointer()))
            return builder.load(row)

        return (words(kind), generate) if state == kind else None

    return _named(store_state, fields.digest)


def set_finder(size: int, words: int, values: tuple[float | None, ...]) -> Any:
    """For each value, the set of the cells of an array that hold it. None is held by none."""
    sets = types.UniTuple(set_type(words), len(values))

    def find_sets(typing_context: Any, board: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            data = context.make_array(board)(context, builder, given[0]).data
            vectors = [builder.load(each, align=1) for each in chunks(builder, data, size)]
            found = [_holding(builder, vectors, each, ir.IntType(64 * words)) for each in values]
            return context.make_tuple(builder, sets, found)

        return (sets(board), generate) if getattr(board, "layout", "") == "C" else None

    return _named(find_sets, size, values)


def _holding(builder: Any, vectors: list[Any], value: float | None, kind: Any) -> Any:
    squares = kind(0)
    for index, cells in enumerate(vectors if value is not None else []):
        number = int if isinstance(cells.type.element, ir.IntType) else float
        wanted = cells.type([number(value or 0)] * cells.type.count)
        found = builder.zext(equal_cells(builder, cells, wanted), kind)
        squares = builder.or_(squares, builder.shl(found, kind(LANES * index)))
    return squares


def joiner(places: Sequence[int], words: int) -> Any:
    """Gives the union of those members of a tuple of sets."""

    def join(typing_context: Any, sets: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            members = (builder.extract_value(given[0], place) for place in places)
            return reduce(builder.or_, members, ir.IntType(64 * words)(0))

        return set_type(words)(sets), generate

    return _named(join, places, words)


def picker(places: Sequence[int]) -> Any:
    """Gives those members of a tuple, in that order."""

    def pick(typing_context: Any, members: Any) -> Any:
        picked = types.Tuple([members[place] for place in places])

        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            parts = [builder.extract_value(given[0], place) for place in places]
            return context.make_tuple(builder, picked, parts)

        return picked(members), generate

    return _named(pick, places)


def _unwrapper(default: int | None) -> Any:
    """Gives a value as it is, and the default in place of None. Without one, None is an error."""

    def unwrap(typing_context: Any, value: Any) -> Any:
        kind = value.type if isinstance(value, types.Optional) else value
        has_default = default is not None and kind != value
        if has_default and not isinstance(kind, types.Number | types.Boolean):
            return None if default else (types.boolean(value), is_present)
        result = types.int64 if has_default and default and kind != types.float64 else kind

        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            if not has_default:
                same = context.cast(builder, given[0], value, kind)
                return impl_ret_borrowed(context, builder, kind, same)
            held = context.cast(builder, builder.extract_value(given[0], 0), kind, result)
            valid = is_present(context, builder, signature, given)
            return builder.select(valid, held, context.get_constant(result, default))

        return result(value), generate

    def is_present(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return context.make_helper(builder, signature.args[0], value=given[0]).valid

    return _named(unwrap, default)


# numba cannot index with, test or compare a value that may be None, so each is first unwrapped.
UNWRAPPERS = {
    "_index": _unwrapper(None),
    "_tested": _unwrapper(0),
    "_compared": _unwrapper(-(2**62)),
}
