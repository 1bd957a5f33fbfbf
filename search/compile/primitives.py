"""The few kernels that compile to something other than their Python source."""

import ctypes
import math
import sys
import time
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import alloca_once, false_bit, get_or_insert_function, if_unlikely
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from features.evaluator import value_at
from games import bitboard
from games.rules import MAX_MOVES, IntBuffer, Position, move_buffer
from search.compile.positions import WORD, compiled_type, flattened, load, store
from search.compile.wide import Wide

SALT = 0x243F_6A88_85A3_08D3  # the fraction of pi
MULTIPLIER = 0x9E37_79B9_7F4A_7C15  # and of the golden ratio


def load_position(row: IntBuffer) -> Position:
    """Slot: the position whose fields are stored in `row`."""
    raise NotImplementedError


def store_position(position: Position, row: IntBuffer) -> None:
    """Slot: the reverse."""
    raise NotImplementedError


def _store_position(typing_context: Any, position: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(row)(context, builder, arguments[1]).data
        store(builder, position, arguments[0], data)

    return types.none(position, row), generate


def hash_of(position: Position) -> int:
    key = 0
    for field in position:
        for shift in range(0, max(field.bit_length(), 1), 64):
            key = scrambled(key ^ field >> shift)
    return key


def _hash_of(typing_context: Any, position: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        key = WORD(0)
        for word in flattened(builder, position, arguments[0]):
            key = _scramble(builder, builder.xor(key, word))
        return key

    return types.int64(position), generate


def scrambled(word: int) -> int:
    """A hash of 64 bits: the two halves of a long product, folded together."""
    product = (word ^ SALT) % 2**64 * MULTIPLIER
    return (product ^ product >> 64) % 2**64


def _scramble(builder: Any, word: Any) -> Any:
    long = ir.IntType(128)
    product = builder.mul(builder.zext(builder.xor(word, word.type(SALT)), long), long(MULTIPLIER))
    return builder.trunc(builder.xor(product, builder.lshr(product, long(64))), word.type)


def byte_at(address: int) -> int:
    """A signed byte of an array that is too large to copy into a struct."""
    return ctypes.c_int8.from_address(address).value


def _byte_at(builder: Any, address: Any) -> Any:
    byte = builder.load(builder.inttoptr(address, ir.IntType(8).as_pointer()))
    return builder.sext(byte, address.type)


def prefetch(item: Any) -> None:
    """Start to fetch a struct into the processor's cache."""


def _prefetch(typing_context: Any, item: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = builder.bitcast(arguments[0], ir.IntType(8).as_pointer())
        to_read, to_keep, as_data = map(ir.IntType(32), (0, 3, 1))
        _call_c(builder, "llvm.prefetch.p0", ir.VoidType(), address, to_read, to_keep, as_data)

    return types.none(item), generate


def nanoseconds() -> int:
    return time.perf_counter_ns()  # before 3.13, `monotonic` ticks every 15.6 ms on Windows


def _nanoseconds(typing_context: Any) -> Any:
    """The interpreter's own clock, which it has on every system and reads without the GIL."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(64)
        if sys.version_info < (3, 13):
            return _call_c(builder, "_PyTime_GetPerfCounter", word)
        reading = alloca_once(builder, word)
        _call_c(builder, "PyTime_PerfCounterRaw", ir.IntType(32), reading)
        return builder.load(reading)

    return types.int64(), generate


def _value_at(typing_context: Any, address: Any, position: Any) -> Any:

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        takes = [types.Tuple(tuple(position))]
        return call_at(context, builder, arguments[0], takes, arguments[1:])

    return types.int64(types.int64, position), generate


def call_at(
    context: Any,
    builder: Any,
    address: Any,
    takes: list[Any],
    arguments: Any,
    gives: Any = types.int64,
) -> Any:
    """LLVM code that calls a kernel which was compiled apart, and passes on what it raises."""
    convention = context.call_conv
    kind = convention.get_function_type(gives, takes)
    function = builder.inttoptr(address, kind.as_pointer())
    status, value = convention.call_function(builder, function, gives, takes, arguments)
    with if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return value


def on_the_stack(shape: tuple[int, ...], item: Any) -> Any:
    """An intrinsic for an array that lasts until its caller returns, and starts as anything."""
    kind = types.Array(item, len(shape), "C")

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = alloca_once(builder, context.get_data_type(item), size=math.prod(shape))
        return array_at(context, builder, kind, shape, data)

    return intrinsic(lambda typing_context: (kind(), generate))


def array_at(context: Any, builder: Any, kind: Any, shape: tuple[int, ...], data: Any) -> Any:
    """LLVM code for an array in memory that it does not own."""
    array = context.make_array(kind)(context, builder)
    size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
    strides = [WORD(size * math.prod(shape[axis + 1 :])) for axis in range(len(shape))]
    data = builder.bitcast(data, array.data.type)
    populate_array(array, data, list(map(WORD, shape)), strides, size, None)
    return array._getvalue()


def _call_c(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(get_or_insert_function(builder.module, kind, name), arguments)


def _instruction(emit: Callable[[Any, Any], Any], gives_a_set: bool = False) -> Any:
    """An intrinsic on an integer or a set of squares, given the LLVM code to emit for it."""

    def typer(typing_context: Any, board: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            value = emit(builder, arguments[0])
            return value if gives_a_set else builder.trunc(value, WORD)

        kind = types.int64 if isinstance(board, types.Integer) else board
        if not isinstance(kind, types.Integer | Wide):
            return None
        return (kind if gives_a_set else types.int64)(kind), generate

    return intrinsic(typer)


INSTRUCTIONS: dict[Callable[..., Any], Any] = {
    nanoseconds: intrinsic(_nanoseconds),
    prefetch: intrinsic(_prefetch),
    value_at: intrinsic(_value_at),
    hash_of: intrinsic(_hash_of),
    store_position: intrinsic(_store_position),
    move_buffer: on_the_stack((MAX_MOVES,), types.int64),
    byte_at: _instruction(_byte_at),
    scrambled: _instruction(_scramble),
    bitboard.count: _instruction(lambda builder, board: builder.ctpop(board)),
    bitboard.lowest_square: _instruction(lambda builder, board: builder.cttz(board, false_bit)),
    # numba's own subtraction may assume no overflow, which is false for the last square alone.
    bitboard.without_lowest: _instruction(
        lambda builder, board: builder.and_(board, builder.sub(board, board.type(1))),
        gives_a_set=True,
    ),
}


def position_loader(position_type: type[tuple[int, ...]]) -> Any:
    """Fill `load_position` for one game's NamedTuple."""
    loaded = compiled_type(position_type)

    def typer(typing_context: Any, row: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            data = context.make_array(row)(context, builder, arguments[0]).data
            return load(context, builder, loaded, data)

        return loaded(row), generate

    return intrinsic(typer)
