"""Memory that follows a struct, as a flexible array member does in C.

Structs of one layout can then carry tables of any size, or none, with nothing to recompile.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

Struct = Any
Block = NDArray[np.void]  # a struct, and its flexible array in the room of further ones


def new_struct(layout: np.dtype[np.void], array: bytes = b"") -> Struct:
    block = np.zeros(1 + -(-len(array) // layout.itemsize), layout)
    block[1:].view(np.uint8)[: len(array)] = np.frombuffer(array, np.uint8)
    return block[0]


def whole(struct: Struct) -> Block:
    """What to copy or pickle: a struct by itself would leave its array behind."""
    block: Block = struct.base
    return block


def word_at(struct: Struct, index: int) -> int:
    """One of the flexible array's 64-bit integers."""
    return int(whole(struct)[1:].view(np.int64)[index])


def short_at(struct: Struct, index: int) -> int:
    """One of its 16-bit integers."""
    return int(whole(struct)[1:].view(np.int16)[index])


def wrapping_sum(first: int, second: int) -> int:
    """numba's own addition may assume that nothing carries into the sign bit."""
    return (first + second) % 2**64


def _reader(bits: int) -> Any:
    def typer(typing_context: Any, struct: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            end = builder.gep(arguments[0], [ir.IntType(32)(1)])
            items = builder.bitcast(end, ir.IntType(bits).as_pointer())
            return builder.sext(builder.load(builder.gep(items, [arguments[1]])), ir.IntType(64))

        return types.int64(struct, types.int64), generate

    return intrinsic(typer)


def _wrapping_sum(typing_context: Any, first: Any, second: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.add(*arguments)

    return types.int64(types.int64, types.int64), generate


INSTRUCTIONS: dict[Callable[..., Any], Any] = {
    word_at: _reader(64),
    short_at: _reader(16),
    wrapping_sum: intrinsic(_wrapping_sum),
}
