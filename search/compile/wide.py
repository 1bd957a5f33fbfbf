"""`games.wide` compiled: a set of squares as one LLVM integer of several words."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import unpack_tuple
from numba.core.imputils import lower_constant
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from games import wide

LONGEST_STEP = 512  # a number up to this, beside a set in a table, is a step or a square


class Wide(types.Type):  # type: ignore[misc]
    def __init__(self, words: int) -> None:
        self.words = words
        super().__init__(f"Wide{words}")

    def unify(self, typing_context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


def set_type(words: int) -> Any:
    return Wide(words) if words > 1 else types.int64


@dataclass(frozen=True)
class WideConstant:
    value: int
    words: int


def widened(value: Any, words: int) -> Any:
    """A constant with its long integers made wide, and those too that must be of their type."""
    if all(-(2**63) <= number < 2**63 for number in _numbers(value)):
        return value
    if hasattr(value, "_fields"):
        return value._make(widened(field, words) for field in value)
    return _all_wide(value, words)


def _all_wide(value: Any, words: int) -> Any:
    if not isinstance(value, tuple):
        return WideConstant(value, words) if type(value) is int else value
    lengths = {len(row) if isinstance(row, tuple) else 0 for row in value}
    if len(lengths) != 1 or 0 in lengths:
        return tuple(_all_wide(each, words) for each in value)
    columns = [
        column if _are_steps(column) else _all_wide(column, words)
        for column in zip(*value, strict=True)
    ]
    make = getattr(value[0], "_make", tuple)
    return tuple(map(make, zip(*columns, strict=True)))


def _are_steps(column: tuple[Any, ...]) -> bool:
    return all(abs(number) <= LONGEST_STEP for number in _numbers(column))


def _numbers(value: Any) -> Iterator[int]:
    if type(value) is int:
        yield value
    elif isinstance(value, tuple):
        for each in value:
            yield from _numbers(each)


def _llvm(kind: Wide) -> Any:
    return ir.IntType(64 * kind.words)


register_model(Wide)(lambda manager, kind: models.PrimitiveModel(manager, kind, _llvm(kind)))
typeof_impl.register(WideConstant)(lambda constant, context: Wide(constant.words))
lower_constant(Wide)(lambda _, builder, kind, it: _llvm(kind)(it.value % 2 ** (64 * kind.words)))


@lower_cast(types.Integer, Wide)  # type: ignore[untyped-decorator]
def _from_integer(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return builder.sext(context.cast(builder, value, source, types.int64), _llvm(target))


def _unary(operation: Any, emit: Callable[[Any, Any], Any], result: Any = None) -> None:
    def typer(squares):  # type: ignore[no-untyped-def]
        return (result or squares) if isinstance(squares, Wide) else None

    type_callable(operation)(lambda context: typer)
    lower_builtin(operation, Wide)(lambda _, builder, signature, given: emit(builder, given[0]))


def _binary(
    operations: list[Any], emit: Callable[[Any, Any, Any], Any], result: Any = None
) -> None:
    def typer(first, second):  # type: ignore[no-untyped-def]
        kinds = {each for each in (first, second) if not isinstance(each, types.Integer)}
        kind = kinds.pop() if len(kinds) == 1 else None
        return (result or kind) if isinstance(kind, Wide) else None

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        kind = next(each for each in signature.args if isinstance(each, Wide))
        operands = zip(given, signature.args, strict=True)
        return emit(builder, *(context.cast(builder, *operand, kind) for operand in operands))

    for operation in operations:
        type_callable(operation)(lambda context: typer)
        for operands in (Wide, Wide), (Wide, types.Integer), (types.Integer, Wide):
            lower_builtin(operation, *operands)(generate)


def _shift(emit: Callable[[Any, Any, Any], Any]) -> Callable[[Any, Any, Any], Any]:
    """LLVM leaves a shift by the whole width undefined."""

    def shift(builder: Any, squares: Any, by: Any) -> Any:
        fits = builder.icmp_unsigned("<", by, by.type(by.type.width))
        return builder.select(fits, emit(builder, squares, by), squares.type(0))

    return shift


_binary([operator.and_, operator.iand], ir.IRBuilder.and_)
_binary([operator.or_, operator.ior], ir.IRBuilder.or_)
_binary([operator.xor, operator.ixor], ir.IRBuilder.xor)
_binary([operator.lshift, operator.ilshift], _shift(ir.IRBuilder.shl))
_binary([operator.rshift, operator.irshift], _shift(ir.IRBuilder.lshr))
_binary([operator.eq], lambda builder, a, b: builder.icmp_unsigned("==", a, b), types.boolean)
_binary([operator.ne], lambda builder, a, b: builder.icmp_unsigned("!=", a, b), types.boolean)
_unary(operator.invert, ir.IRBuilder.not_)
_unary(bool, lambda builder, it: builder.icmp_unsigned("!=", it, it.type(0)), types.boolean)
_unary(
    operator.not_, lambda builder, it: builder.icmp_unsigned("==", it, it.type(0)), types.boolean
)


def instructions(words: int) -> dict[Callable[..., Any], Any]:
    """For a game whose sets have so many words."""

    def bit(typing_context: Any, square: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            kind = context.get_value_type(signature.return_type)
            return builder.shl(kind(1), builder.zext(given[0], kind))

        return set_type(words)(types.int64), generate

    def words_of(typing_context: Any, sets: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            members = zip(unpack_tuple(builder, given[0]), sets, strict=True)
            cast = [context.cast(builder, *member, set_type(words)) for member in members]
            parts = [word_of(builder, each, word) for word in range(words) for each in cast]
            return context.make_tuple(builder, signature.return_type, parts)

        return types.UniTuple(types.int64, words * len(sets))(sets), generate

    return {wide.bit: intrinsic(bit), wide.words_of: intrinsic(words_of)}


def word_of(builder: Any, squares: Any, word: int) -> Any:
    return builder.trunc(builder.lshr(squares, squares.type(64 * word)), ir.IntType(64))
