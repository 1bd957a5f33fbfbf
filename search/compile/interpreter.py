"""The search's kernels run as plain Python, for a game that cannot be compiled."""

import zlib
from collections.abc import Collection, Mapping
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from features.library import Library
from games.game import Game
from games.plain import PlainGame, Position
from games.wide import words_of
from plytune_base.errors import InputError
from search.compile.linker import Kernel, Switch, names_in
from search.compile.on_cells import EvaluatorOnCells
from search.compile.positions import Rows
from search.compile.primitives import load_position, store_position
from search.kernels.scores import evaluate
from search.kernels.structs import THREAD_DATA, ThreadData
from search.kernels.transposition import key_of

PLY, PASSES, SIDE, TEXT = range(4)  # places in a row. A position's text fills the rest of it.


class TextRows:
    """Positions to rows and back, for a game that is a user's class."""

    incidentals = (PASSES,)

    def __init__(self, game: PlainGame) -> None:
        self._game = game

    def pack(self, positions: list[Position]) -> NDArray[np.int64]:
        rows = np.zeros((len(positions), TEXT + self._game.longest_text // 8), np.int64)
        for position, row in zip(positions, rows, strict=True):
            self.store(position, row)
        return rows

    def unpack(self, rows: NDArray[np.int64]) -> list[Position]:
        return list(map(self.load, rows))

    def load(self, row: Any) -> Position:
        text = row[TEXT:].tobytes().rstrip(b"\0").decode()
        position = self._game.decode(text)
        position.ply, position.passes, position.side = row[:TEXT].tolist()
        return position

    def store(self, position: Position, row: Any) -> None:
        text, room = self._game.encode(position).encode(), 8 * (len(row) - TEXT)
        if len(text) > room:
            raise InputError(
                f"A position of {self._game} is over twice as long as any in a random game. Keep "
                "no history in it."
            )
        row[:TEXT] = position.ply, position.passes, position.side
        row[TEXT:] = np.frombuffer(text.ljust(room, b"\0"), np.int64)

    def key_of(self, position: Position) -> int:
        return zlib.crc32(self._game.encode(position).encode(), position.side)


class Interpreter:
    """It fills the slots as a Linker does. Only what reads the cells alone is compiled."""

    def __init__(
        self,
        slots: Mapping[Kernel, Kernel],
        game: Game,
        library: Library,
        switched_on: Collection[Switch] = (),
    ) -> None:
        self._slots, self._switched_on = slots, switched_on
        rows = TextRows(game) if isinstance(game, PlainGame) else Rows(type(game.start()))
        self.pack, self.unpack, self.incidentals = rows.pack, rows.unpack, rows.incidentals
        self._linked: dict[Kernel, Kernel] = {
            load_position: rows.load,
            store_position: rows.store,
            key_of: rows.key_of,
            words_of: lambda sets: words_of(sets, game.geometry.words),
        }
        self._on_cells = EvaluatorOnCells(game, library) if library.patterns else None
        if self._on_cells:
            self._linked[evaluate] = self._on_cells

    def call(self, kernel: Kernel, *arguments: Any) -> Any:
        self.prepare(kernel, *arguments)
        records = {id(each): _as_object(each) for each in arguments if isinstance(each, np.void)}
        given = [records.get(id(each), each) for each in arguments]
        try:
            return self._link(kernel)(*given)
        finally:
            for each in records.values():
                if isinstance(each, _Thread):
                    each.write_back()

    def prepare(self, kernel: Kernel, *arguments: Any) -> None:
        self._link(kernel)
        for each in arguments:
            if self._on_cells and isinstance(each, np.void) and each.dtype != THREAD_DATA:
                self._on_cells.prepare(each)

    def _link(self, value: Any) -> Any:
        """A copy of one of our kernels that calls the game's functions in place of the slots."""
        if isinstance(value, Switch):
            return value in self._switched_on
        if not isinstance(value, FunctionType):
            return value
        kernel = self._slots.get(value, value)
        if kernel not in self._linked and _is_ours(kernel):
            namespace = dict(kernel.__globals__)
            self._linked[kernel] = FunctionType(kernel.__code__, namespace)
            for name in namespace.keys() & names_in(kernel.__code__):
                namespace[name] = self._link(namespace[name])
        return self._linked.get(kernel, kernel)


def _is_ours(kernel: Kernel) -> bool:
    return kernel.__module__.startswith(("search.", "evolve.", "features.evaluator"))


class _Thread(SimpleNamespace):
    """A record's fields as attributes, which are many times quicker to read."""

    def __init__(self, record: ThreadData) -> None:
        self._record = record
        self._numbers = [name for name in record.dtype.names if not record.dtype[name].shape]
        self._numbers.remove("cancelled")
        vars(self).update({name: record[name] for name in record.dtype.names})
        vars(self).update({name: int(record[name]) for name in self._numbers})
        self.table = record["table"].view(np.recarray)

    @property
    def cancelled(self) -> int:
        return int(self._record["cancelled"])  # which another thread may set

    def write_back(self) -> None:
        for name in self._numbers:
            self._record[name] = getattr(self, name)


def _as_object(record: Any) -> Any:
    if record.dtype == THREAD_DATA:
        return _Thread(record)
    fields = {name: record[name].tolist() for name in record.dtype.names}
    return SimpleNamespace(**fields, record=record)
