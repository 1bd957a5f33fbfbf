"""The part of numpy that board games use, in plain Python.

A file gets it only if its game has played the same with it as with numpy.
"""

import operator
from collections.abc import Callable, Iterator
from itertools import chain, compress, product
from typing import Any


def as_lists(value: Any) -> Any:
    if isinstance(value, Array):
        return value.tolist()
    return [as_lists(each) for each in value] if isinstance(value, (list, tuple, range)) else value


def shape_of(lists: Any) -> tuple[int, ...]:
    return (len(lists), *shape_of(lists[0] if lists else 0)) if isinstance(lists, list) else ()


def flattened(lists: Any) -> list[Any]:
    items = lists if isinstance(lists, list) else [lists]
    while items and isinstance(items[0], list):
        items = list(chain.from_iterable(items))
    return items


def broadcast(function: Callable[..., Any], *values: Any) -> Any:
    """The function of the matching items of some nested lists. Smaller ones are repeated."""
    depths = [len(shape_of(each)) for each in values]
    if not any(depths):
        return function(*values)
    rows = [each if depths[n] == max(depths) else [each] for n, each in enumerate(values)]
    lengths = {len(each) for each in rows} - {1} or {1}
    if len(lengths) > 1:
        raise ValueError("the arrays' shapes do not match")
    repeated = (each * max(lengths) if len(each) == 1 else each for each in rows)
    return [broadcast(function, *items) for items in zip(*repeated)]  # noqa: B905


def selected(lists: Any, key: tuple[Any, ...]) -> Any:
    if not key:
        return lists
    if isinstance(key[0], slice):
        return [selected(each, key[1:]) for each in lists[key[0]]]
    return selected(lists[key[0]], key[1:])


def as_array(value: Any, dtype: Any = None) -> Any:
    """A new Array, unless the value is a single number."""
    cells: list[Any] = []

    def place(cell: Any) -> int:
        cells.append(dtype(cell) if dtype else cell)
        return len(cells) - 1

    places = broadcast(place, as_lists(value))
    return Array(cells, places) if isinstance(places, list) else cells[0]


def cell_by_cell(function: Callable[..., Any]) -> Any:
    return lambda *values: as_array(broadcast(function, *map(as_lists, values)))


def over_all(function: Any) -> Any:
    def reduced(values: Any, axis: int | None = None) -> Any:
        if axis is None:
            return function(flattened(as_lists(values)))
        rows = as_array(values) if axis % 2 else as_array(values).T
        return as_array([function(row) for row in rows.tolist()])

    return reduced


class Array:
    """Its `places` are nested lists of indices into its `cells`, which a slice of it shares."""

    def __init__(self, cells: list[Any], places: Any) -> None:
        self.cells = cells
        self.places = places

    def __getitem__(self, key: Any) -> Any:
        try:
            row, column = key
            return self.cells[self.places[row][column]]
        except (TypeError, ValueError, IndexError):  # it is not just a square
            places = self.places_of(key)
        return Array(self.cells, places) if isinstance(places, list) else self.cells[places]

    def __setitem__(self, key: Any, value: Any) -> None:
        places = self.places_of(key)
        if isinstance(places, list):
            broadcast(self.cells.__setitem__, places, broadcast(self.dtype, as_lists(value)))
        else:
            self.cells[places] = self.dtype(value)

    def places_of(self, key: Any) -> Any:
        if isinstance(key, Array) and key.dtype is bool and key.shape == self.shape:
            return list(compress(flattened(self.places), key.flat))
        return selected(self.places, key if isinstance(key, tuple) else (key,))

    def __len__(self) -> int:
        return len(self.places)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return value in self.flat

    def __bool__(self) -> bool:
        (only,) = self.flat
        return bool(only)

    def __repr__(self) -> str:
        return f"array({self.tolist()})"

    def tolist(self) -> Any:
        def values(places: Any) -> Any:
            is_row = not (places and isinstance(places[0], list))
            return [self.cells[each] for each in places] if is_row else list(map(values, places))

        return values(self.places)

    def copy(self) -> Any:
        return Array(self.cells[:], self.places)

    def ravel(self) -> Any:
        return Array(self.cells, flattened(self.places))

    def flatten(self) -> Any:
        return self.copy().ravel()

    def reshape(self, *shape: Any) -> Any:
        places = flattened(self.places)
        for length in reversed(flattened(as_lists(shape))[1:]):
            places = [places[start : start + length] for start in range(0, len(places), length)]
        return Array(self.cells, places)

    def diagonal(self, offset: int = 0) -> Any:
        rows = enumerate(self.places, offset)
        return Array(self.cells, [row[n] for n, row in rows if 0 <= n < len(row)])

    @property
    def T(self) -> Any:
        is_flat = len(self.shape) < 2
        return self if is_flat else Array(self.cells, list(map(list, zip(*self.places))))  # noqa: B905

    flat: Any = property(lambda self: [self.cells[each] for each in flattened(self.places)])
    shape: Any = property(lambda self: shape_of(self.places))
    ndim = property(lambda self: len(self.shape))
    size = property(lambda self: len(self.flat))
    dtype: Any = property(lambda self: type(self.cells[0]))
    astype = as_array
    __eq__, __ne__ = cell_by_cell(operator.eq), cell_by_cell(operator.ne)
    __lt__, __le__ = cell_by_cell(operator.lt), cell_by_cell(operator.le)
    __gt__, __ge__ = cell_by_cell(operator.gt), cell_by_cell(operator.ge)
    __and__, __or__ = cell_by_cell(operator.and_), cell_by_cell(operator.or_)
    __add__ = __radd__ = cell_by_cell(operator.add)
    __mul__ = __rmul__ = cell_by_cell(operator.mul)
    __sub__, __neg__ = cell_by_cell(operator.sub), cell_by_cell(operator.neg)
    __abs__ = cell_by_cell(abs)
    __invert__ = cell_by_cell(lambda cell: not cell if isinstance(cell, bool) else ~cell)
    any, all, sum, min, max = map(over_all, (any, all, sum, min, max))


def filled(shape: Any, value: Any, dtype: Any = None) -> Any:
    for length in reversed(flattened(as_lists(shape))):
        value = [value] * length
    return as_array(value, dtype)


def squares_where(values: Any) -> list[tuple[int, ...]]:
    return [place for place in product(*map(range, values.shape)) if values[place]]


def indices_where(values: Any) -> Any:
    squares = squares_where(values)
    return tuple(as_array([each[axis] for each in squares]) for axis in range(len(values.shape)))


def where(test: Any, *choices: Any) -> Any:
    choose = cell_by_cell(lambda holds, yes, no: yes if holds else no)
    return choose(test, *choices) if choices else indices_where(test)


class np:
    """The part of numpy that board games use, in plain Python."""

    ndarray, bool_, float64 = Array, bool, float
    int8 = int16 = int32 = int64 = uint8 = int
    array, copy, full, where, nonzero = as_array, as_array, filled, where, indices_where
    any, all, sum, min, max = Array.any, Array.all, Array.sum, Array.min, Array.max
    abs, diag, diagonal = Array.__abs__, Array.diagonal, Array.diagonal
    count_nonzero = over_all(lambda cells: len(list(filter(None, cells))))
    flipud = operator.itemgetter(slice(None, None, -1))
    fliplr = operator.itemgetter((slice(None), slice(None, None, -1)))

    @staticmethod
    def zeros(shape: Any, dtype: Any = float) -> Any:
        return filled(shape, 0, dtype)

    @staticmethod
    def ones(shape: Any, dtype: Any = float) -> Any:
        return filled(shape, 1, dtype)

    @staticmethod
    def argwhere(values: Any) -> Any:
        return as_array(squares_where(values))

    @staticmethod
    def array_equal(first: Any, second: Any) -> bool:
        return bool(as_lists(first) == as_lists(second))

    empty = zeros
