"""A position as compiled code holds it, and as a row of 64-bit words."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any, get_args, get_origin

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import unpack_tuple
from numpy.typing import NDArray

from games.rules import Position
from games.wide import annotations_of, field_words, words_in
from search.compile.wide import Wide, set_type, word_of

WORD = ir.IntType(64)


class Rows:
    """Positions to rows and back, for a game whose position is a NamedTuple of integers."""

    def __init__(self, position_type: type) -> None:
        self._position_type, self._words = position_type, field_words(position_type)
        # Places in a row that tell no two positions apart.
        self.incidentals: tuple[int, ...] = getattr(position_type, "incidentals", ())

    def pack(self, positions: Iterable[Position]) -> NDArray[np.int64]:
        if max(self._words) == 1:  # many times quicker
            return np.array(list(positions), np.uint64).view(np.int64).reshape(-1, len(self._words))
        fields = np.array(list(positions), object).reshape(-1, len(self._words))
        columns = [
            fields[:, field] >> 64 * word & 2**64 - 1
            for field, words in enumerate(self._words)
            for word in range(words)
        ]
        return np.stack(columns, axis=1).astype(np.uint64).view(np.int64)

    def unpack(self, rows: NDArray[np.int64]) -> list[Position]:
        if max(self._words) == 1:
            return [self._position_type(*row) for row in rows.view(np.uint64).tolist()]
        columns = iter(rows.view(np.uint64).astype(object).T)
        fields: list[Any] = [
            sum(next(columns) << 64 * word for word in range(n)) for n in self._words
        ]
        return list(map(self._position_type, *fields))

    # These three fill the slots of those names, where the search runs as plain Python.

    def load(self, row: NDArray[np.int64]) -> Position:
        return self.unpack(row[None])[0]

    def store(self, position: Position, row: NDArray[np.int64]) -> None:
        row[:] = self.pack([position])[0]

    def key_of(self, position: Position) -> int:
        return zlib.crc32(repr(tuple(position)).encode())


def compiled_type(position_type: type) -> Any:
    fields = map(_field_type, annotations_of(position_type))
    return types.BaseTuple.from_types(list(fields), position_type)


def _field_type(annotation: Any) -> Any:
    if get_origin(annotation) is tuple:
        return types.Tuple([_field_type(each) for each in get_args(annotation)])
    return set_type(words_in(annotation))


def flattened(builder: Any, kind: Any, value: Any) -> Iterator[Any]:
    """LLVM code that takes a position, or any part of it, apart."""
    if isinstance(kind, types.BaseTuple):
        for member, part in zip(kind, unpack_tuple(builder, value, len(kind)), strict=True):
            yield from flattened(builder, member, part)
    else:
        yield from (word_of(builder, value, word) for word in range(length_of(kind)))


def store(builder: Any, kind: Any, position: Any, row: Any) -> None:
    for index, word in enumerate(flattened(builder, kind, position)):
        builder.store(word, builder.gep(row, [WORD(index)]))


def load(context: Any, builder: Any, kind: Any, row: Any) -> Any:
    if not isinstance(kind, types.BaseTuple):
        field = builder.bitcast(row, context.get_value_type(kind).as_pointer())
        return builder.load(field, align=8)
    starts = accumulate(map(length_of, kind), initial=0)
    parts = [
        load(context, builder, member, builder.gep(row, [WORD(start)]))
        for member, start in zip(kind, starts, strict=False)
    ]
    return context.make_tuple(builder, kind, parts)


def length_of(kind: Any) -> int:
    """In words."""
    if isinstance(kind, types.BaseTuple):
        return sum(map(length_of, kind))
    return kind.words if isinstance(kind, Wide) else 1
