"""A user's state as 64-bit words, which is how the search holds it, and back again."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from numbers import Integral
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numpy.typing import NDArray

from plytune_base.errors import InputError
from search.compile.positions import WORD
from search.compile.primitives import array_at

Row = NDArray[np.int64]

LANES = 8  # cells that are converted at once
SMALL = 15  # an array whose numbers have stayed within this, in random games, gets a byte for each
LARGEST_ARRAY = 2048  # cells
AS_PYTHON = "Add compiled=False to @game."


class UncompilableError(Exception):
    """Its message says what keeps a game as plain Python."""


class Field(Protocol):
    """`read` and `write` are for Python. `load` and `store` give LLVM code that does the same."""

    @property
    def kind(self) -> Any: ...
    @property
    def words(self) -> int: ...
    def read(self, row: Row) -> Any: ...
    def write(self, value: Any, row: Row) -> None: ...
    def load(self, context: Any, builder: Any, row: Any) -> Any: ...
    def store(self, context: Any, builder: Any, value: Any, row: Any) -> None: ...


def field_for(name: str, samples: Sequence[Any]) -> Field:
    """The layout of a field that has held these values."""
    given = [each for each in samples if each is not None]
    if given and len(given) < len(samples):
        return Maybe(field_for(name, given))
    if all(isinstance(each, Integral | np.bool_) for each in given):
        is_flag = all(isinstance(each, bool | np.bool_) for each in given)
        return Number(bool if is_flag else int) if given else Maybe(Number(int))
    if all(type(each) is tuple and len(each) == len(given[0]) for each in given):
        return Group(tuple(field_for(name, each) for each in zip(*given, strict=True)))
    if len({(getattr(each, "shape", ()), getattr(each, "dtype", 0)) for each in given}) == 1:
        first = given[0]
        if isinstance(first, np.ndarray) and first.dtype.kind in "biuf":
            if first.size > LARGEST_ARRAY:
                raise UncompilableError(f"The field {name} has over {LARGEST_ARRAY:,} cells.")
            is_small = first.itemsize > 1 and np.isin(given, range(-SMALL, SMALL + 1)).all()
            return Array(
                name, first.shape, first.dtype, np.dtype("i1") if is_small else first.dtype
            )
    raise UncompilableError(
        f"The field {name} is not a whole number, a tuple of them of one length, or an array of "
        "numbers of one shape and type."
    )


@dataclass(frozen=True)
class Number:
    python_type: type
    words = 1

    @property
    def kind(self) -> Any:
        return types.boolean if self.python_type is bool else types.int64

    def read(self, row: Row) -> Any:
        return self.python_type(row[0])

    def write(self, value: Any, row: Row) -> None:
        row[0] = value

    def load(self, context: Any, builder: Any, row: Any) -> Any:
        return context.cast(builder, builder.load(row), types.int64, self.kind)

    def store(self, context: Any, builder: Any, value: Any, row: Any) -> None:
        builder.store(context.cast(builder, value, self.kind, types.int64), row)


@dataclass(frozen=True)
class Maybe:
    """A value or None. The first word says which."""

    field: Field

    @property
    def kind(self) -> Any:
        return types.Optional(self.field.kind)

    @property
    def words(self) -> int:
        return 1 + self.field.words

    def read(self, row: Row) -> Any:
        return self.field.read(row[1:]) if row[0] else None

    def write(self, value: Any, row: Row) -> None:
        if value is not None:
            row[0] = 1
            self.field.write(value, row[1:])

    def load(self, context: Any, builder: Any, row: Any) -> Any:
        optional = context.make_helper(builder, self.kind)
        optional.valid = builder.trunc(builder.load(row), cgutils.bool_t)
        optional.data = self.field.load(context, builder, builder.gep(row, [WORD(1)]))
        return optional._getvalue()

    def store(self, context: Any, builder: Any, value: Any, row: Any) -> None:
        optional = context.make_helper(builder, self.kind, value=value)
        with builder.if_then(cgutils.as_bool_bit(builder, optional.valid)):
            builder.store(WORD(1), row)
            self.field.store(context, builder, optional.data, builder.gep(row, [WORD(1)]))


@dataclass(frozen=True)
class Group:
    fields: tuple[Field, ...]

    @property
    def kind(self) -> Any:
        return types.Tuple([each.kind for each in self.fields])

    @property
    def words(self) -> int:
        return sum(each.words for each in self.fields)

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]

    def _placed(self) -> Iterator[tuple[Field, int]]:
        starts = accumulate((each.words for each in self.fields), initial=0)
        return zip(self.fields, starts, strict=False)

    def read(self, row: Row) -> Any:
        return tuple(each.read(row[start:]) for each, start in self._placed())

    def write(self, value: Any, row: Row) -> None:
        for (each, start), part in zip(self._placed(), value, strict=True):
            each.write(part, row[start:])

    def load(self, context: Any, builder: Any, row: Any) -> Any:
        places = ((each, builder.gep(row, [WORD(start)])) for each, start in self._placed())
        parts = [each.load(context, builder, place) for each, place in places]
        return context.make_tuple(builder, self.kind, parts)

    def store(self, context: Any, builder: Any, value: Any, row: Any) -> None:
        for index, (each, start) in enumerate(self._placed()):
            part = builder.extract_value(value, index)
            each.store(context, builder, part, builder.gep(row, [WORD(start)]))


@dataclass(frozen=True)
class Array:
    """The rules see it in their own `dtype`, so that their arithmetic is as it is in Python."""

    name: str
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    stored: np.dtype[Any]

    @property
    def kind(self) -> Any:
        return types.Array(from_dtype(self.dtype), len(self.shape), "C")

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))

    @property
    def words(self) -> int:
        return -(-self.size * self.stored.itemsize // 8)

    @property
    def _complaint(self) -> str:
        return (
            f"The field {self.name} has a shape or a number unlike any in random games, so the "
            f"compiled rules cannot hold it. {AS_PYTHON}"
        )

    def read(self, row: Row) -> Any:
        return row.view(self.stored)[: self.size].astype(self.dtype).reshape(self.shape)

    def write(self, value: Any, row: Row) -> None:
        if not np.array_equal(stored := value.astype(self.stored), value):
            raise InputError(self._complaint)
        row.view(self.stored)[: self.size] = stored.ravel()

    def load(self, context: Any, builder: Any, row: Any) -> Any:
        cell = context.get_data_type(self.kind.dtype)
        data = cgutils.alloca_once(builder, cell, size=self.size)
        for source, target in self._chunks(context, builder, row, data):
            cells = _converted(builder, builder.load(source, align=1), target.type.pointee)
            builder.store(cells, target, align=1)
        return array_at(context, builder, self.kind, self.shape, data)

    def store(self, context: Any, builder: Any, value: Any, row: Any) -> None:
        array = context.make_array(self.kind)(context, builder, value)
        for length, due in zip(cgutils.unpack_tuple(builder, array.shape), self.shape, strict=True):
            self._refuse_if(context, builder, builder.icmp_signed("!=", length, WORD(due)))
        is_lost = cgutils.false_bit
        for target, source in self._chunks(context, builder, row, array.data):
            cells = builder.load(source, align=1)
            builder.store(kept := _converted(builder, cells, target.type.pointee), target, align=1)
            alike = equal_cells(builder, _converted(builder, kept, cells.type), cells)
            is_lost = builder.or_(is_lost, builder.icmp_signed("!=", alike, alike.type(-1)))
        self._refuse_if(context, builder, is_lost)

    def _refuse_if(self, context: Any, builder: Any, is_wrong: Any) -> None:
        with cgutils.if_unlikely(builder, is_wrong):
            context.call_conv.return_user_exc(builder, InputError, (self._complaint,))

    def _chunks(self, context: Any, builder: Any, row: Any, data: Any) -> Iterator[tuple[Any, Any]]:
        stored = builder.bitcast(row, context.get_data_type(from_dtype(self.stored)).as_pointer())
        return zip(
            chunks(builder, stored, self.size), chunks(builder, data, self.size), strict=True
        )


def chunks(builder: Any, cells: Any, size: int) -> Iterator[Any]:
    """Pointers to vectors that cover an array."""
    for start in range(0, size, LANES):
        vector = ir.VectorType(cells.type.pointee, min(LANES, size - start))
        yield builder.bitcast(builder.gep(cells, [WORD(start)]), vector.as_pointer())


def equal_cells(builder: Any, first: Any, second: Any) -> Any:
    """An integer with a bit for each lane in which two vectors agree."""
    is_whole = isinstance(first.type.element, ir.IntType)
    compare = builder.icmp_signed if is_whole else builder.fcmp_ordered
    return builder.bitcast(compare("==", first, second), ir.IntType(first.type.count))


def _converted(builder: Any, cells: Any, wanted: Any) -> Any:
    """To or from bytes."""
    if cells.type == wanted:
        return cells
    is_whole = all(isinstance(each.element, ir.IntType) for each in (cells.type, wanted))
    if wanted.element == ir.IntType(8):
        return (builder.trunc if is_whole else builder.fptosi)(cells, wanted)
    return (builder.sext if is_whole else builder.sitofp)(cells, wanted)
