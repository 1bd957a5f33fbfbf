"""Memory that follows a struct, as a flexible array member does in C.

Structs of one layout can then carry tables of any size, or none, with nothing to recompile.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import unpack_tuple
from numba.extending import intrinsic
from numpy.typing import NDArray

from search.compile.simd import LANES, vector_of

CACHE_LINE = 64  # bytes
WORDS = 4  # in a vector register

Words = tuple[int, int, int, int]
Struct = Any
Block = NDArray[np.void]  # a struct, and its flexible array in the room of further ones


def new_block(layout: np.dtype[np.void], count: int, aligned_index: int = 0) -> Block:
    """Blank structs, one of which starts on a cache line."""
    memory = np.zeros(count * layout.itemsize + CACHE_LINE, np.uint8)
    offset = -(memory.ctypes.data + aligned_index * layout.itemsize) % CACHE_LINE
    return np.frombuffer(memory.data, layout, count, offset)


def new_struct(layout: np.dtype[np.void], array: bytes = b"") -> Struct:
    """Its array starts on a cache line, so that no vector in it straddles two."""
    block = new_block(layout, 1 + -(-len(array) // layout.itemsize), aligned_index=1)
    block[1:].view(np.uint8)[: len(array)] = np.frombuffer(array, np.uint8)
    return block[0]


def whole(struct: Struct) -> Block:
    """What to copy or pickle: a struct by itself would leave its array behind."""
    block: Block = struct.base
    return block


def first_in_block(struct: Struct, index: int) -> Struct:
    """The first of the block in which a struct has this index."""
    return whole(struct)[0] if index else struct


def word_at(struct: Struct, index: int) -> int:
    """One of the flexible array's 64-bit integers."""
    return int(whole(struct)[1:].view(np.int64)[index])


def short_at(struct: Struct, index: int) -> int:
    """One of its 16-bit integers."""
    return int(whole(struct)[1:].view(np.int16)[index])


def add_words(sums: Words, struct: Struct, index: int) -> Words:
    """Add the words from an index on, each to its own sum."""
    first, second, third, fourth = (
        each + word_at(struct, index + k) for k, each in enumerate(sums)
    )
    return first, second, third, fourth


def _item(builder: Any, struct: Any, bits: int, index: Any) -> Any:
    end = builder.gep(struct, [ir.IntType(32)(1)])
    return builder.gep(builder.bitcast(end, ir.IntType(bits).as_pointer()), [index])


def _reader(bits: int) -> Any:
    def typer(typing_context: Any, struct: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            item = builder.load(_item(builder, arguments[0], bits, arguments[1]))
            return builder.sext(item, ir.IntType(64))

        return types.int64(struct, types.int64), generate

    return intrinsic(typer)


def _first_in_block(typing_context: Any, struct: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.gep(arguments[0], [builder.neg(arguments[1])])

    return struct(struct, types.int64), generate


def _add_words(typing_context: Any, sums: Any, struct: Any, index: Any) -> Any:
    """The sums come back as a vector, which stays in its register from one addition to the next."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total = arguments[0]
        if sums != LANES:
            total = vector_of(builder, unpack_tuple(builder, total))
        first = builder.bitcast(
            _item(builder, arguments[1], 64, arguments[2]), total.type.as_pointer()
        )
        return builder.add(total, builder.load(first, align=8))

    return LANES(sums, struct, types.int64), generate


INSTRUCTIONS: dict[Callable[..., Any], Any] = {
    first_in_block: intrinsic(_first_in_block),
    word_at: _reader(64),
    short_at: _reader(16),
    add_words: intrinsic(_add_words),
}
