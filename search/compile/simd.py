"""`games.lines` compiled: four bitboards side by side in one vector register."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from games import lines

_VECTOR = ir.VectorType(ir.IntType(64), len(lines.LINES))


class _LanesType(types.Type):  # type: ignore[misc]
    pass


LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def vector_of(builder: Any, words: list[Any]) -> Any:
    vector = _VECTOR(None)
    for lane, word in enumerate(words):
        vector = builder.insert_element(vector, word, ir.IntType(32)(lane))
    return vector


def _as_vector(builder: Any, value: Any) -> Any:
    return value if value.type == _VECTOR else vector_of(builder, [value] * _VECTOR.count)


def _lane(typing_context: Any, vector: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_element(*arguments)

    return types.int64(LANES, types.int64), generate


def _indexing(vector, index):  # type: ignore[no-untyped-def]  # numba compares annotations
    lane = intrinsic(_lane)
    return (lambda vector, index: lane(vector, index)) if vector == LANES else None


overload(operator.getitem, jit_options={"forceinline": True})(_indexing)


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Any:
    """An intrinsic on two operands, either of which may be an integer for all lanes to share."""

    def typer(typing_context: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return emit(builder, *(_as_vector(builder, argument) for argument in arguments))

        operands = (LANES if operand == LANES else types.int64 for operand in (first, second))
        return LANES(*operands), generate

    return intrinsic(typer)


def _support(operators: tuple[Any, ...], emit: Callable[[Any, Any, Any], Any]) -> None:
    instruction = _binary(emit)

    def resolve(first, second):  # type: ignore[no-untyped-def]  # numba compares annotations
        if LANES in (first, second):
            return lambda first, second: instruction(first, second)
        return None

    for each in operators:
        overload(each, jit_options={"forceinline": True})(resolve)


_support((operator.and_, operator.iand), ir.IRBuilder.and_)
_support((operator.or_, operator.ior), ir.IRBuilder.or_)
_support((operator.lshift,), ir.IRBuilder.shl)
_support((operator.rshift,), ir.IRBuilder.lshr)
_support((operator.mul,), ir.IRBuilder.mul)


def _lines(typing_context: Any, board: Any) -> Any:
    line = types.UniTuple(LANES, 2)
    single_pass = types.UniTuple(line, 1)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        steps, masks = (_VECTOR(list(column)) for column in zip(*lines.LINES, strict=True))
        boards = builder.and_(_as_vector(builder, arguments[0]), masks)
        pair = context.make_tuple(builder, line, (steps, boards))
        return context.make_tuple(builder, single_pass, (pair,))

    return single_pass(types.int64), generate


def _merged(typing_context: Any, boards: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.or.v{_VECTOR.count}i64"
        kind = ir.FunctionType(_VECTOR.element, [_VECTOR])
        return builder.call(builder.module.declare_intrinsic(name, fnty=kind), arguments)

    return types.int64(LANES), generate


def _only_if(builder: Any, test: Any, board: Any) -> Any:
    return builder.select(builder.icmp_signed("!=", test, _VECTOR(None)), board, _VECTOR(None))


INSTRUCTIONS: dict[Callable[..., Any], Any] = {
    lines.lines: intrinsic(_lines),
    lines.merged: intrinsic(_merged),
    lines.only_if: _binary(_only_if),
}
