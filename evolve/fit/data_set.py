"""A folder of labelled positions, which runs add to and which is read a block at a time."""

import hashlib
import io
import json
import math
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray
from pydantic import BaseModel

from evolve.fit.labels import Positions
from plytune_base.errors import InputError, found_in
from plytune_base.parsing import Whole, known_fields, parse_json, validated
from plytune_base.reading import read_text
from plytune_base.writing import write_bytes, write_text
from search.engine import Engine, IntArray

FORMAT_VERSION = 1
INDEX, LOCK = "positions.json", ".lock"
BLOCK_POSITIONS = 250_000  # at most
USUAL_POSITIONS = 45  # new ones in a game
LABEL_BYTES = 16  # of all that a position has besides its row
FILTER_WORDS = 2**24  # 128 MB, which mistakes 1 new position in 100 for an old one at 70 million


class Index(BaseModel):
    format_version: Whole = FORMAT_VERSION
    game: str
    rules_version: Whole
    row_words: Whole
    games: Whole = 0
    blocks: list[Whole] = []  # the number of positions in each


class SeenKeys:
    """A Bloom filter: it never takes an old key for a new one, and its size is fixed."""

    def __init__(self) -> None:
        self._words = np.zeros(FILTER_WORDS, np.int64)

    def add(self, keys: IntArray) -> NDArray[np.bool_]:
        """Returns which of these distinct keys were new."""
        places = keys >> 24 & FILTER_WORDS - 1
        marks = 1 << (keys >> 6 & 63) | 1 << (keys >> 12 & 63) | 1 << (keys >> 18 & 63)
        is_new: NDArray[np.bool_] = self._words[places] & marks != marks
        np.bitwise_or.at(self._words, places, marks)
        return is_new


class DataSet:
    """No two of its positions are images of each other. The first label that it got is kept."""

    def __init__(self, engine: Engine, folder: Path) -> None:
        """The folder may be new or empty."""
        game, self.folder = engine.game, folder
        words = engine.pack([game.start()]).shape[1]
        blank = self._index = Index(
            game=str(game), rules_version=game.rules_version, row_words=words
        )
        if (folder / INDEX).exists():
            self._index = _read_index(folder / INDEX)
        elif folder.exists() and not (folder.is_dir() and _is_empty(folder)):
            raise InputError(f"{folder} is not a data set, since it has no {INDEX}.")
        if self._index.game != blank.game:
            raise InputError(f"{folder} holds positions of {self._index.game}, not {game}.")
        if (self._index.rules_version, self._index.row_words) != (blank.rules_version, words):
            raise InputError(f"{folder} holds positions of {game} under other rules.")

    @classmethod
    @contextmanager
    def to_add_to(cls, engine: Engine, folder: Path) -> Iterator[Self]:
        """Runs may read a data set together, but only one at a time adds to it."""
        cls(engine, folder)  # to refuse a stranger's folder before anything is put in it
        try:
            lock = FileLock(folder / LOCK).acquire(timeout=0)
        except Timeout:
            raise InputError(f"Another run is adding to {folder}. Wait for it to end.") from None
        with lock:
            yield cls(engine, folder)

    def __len__(self) -> int:
        return sum(self._index.blocks)

    @property
    def blocks(self) -> range:
        return range(len(self._index.blocks))

    @property
    def sizes(self) -> list[int]:
        return self._index.blocks

    @property
    def games(self) -> int:
        return self._index.games

    @property
    def digest(self) -> str:
        """It changes when positions are added."""
        return hashlib.sha256(self._index.model_dump_json().encode()).hexdigest()[:12]

    def read(self, block: int) -> Positions:
        return Positions(*self._columns(block, Positions._fields))

    def add(self, positions: Positions, games: int) -> None:
        """Keep what is new among the distinct positions of so many games."""
        if not (blocks := as_blocks(positions.chosen(self._seen.add(positions.keys)))):
            return
        sizes = [*self.sizes]
        if not sizes:
            self._write_index()  # so that a crash leaves no block in a folder without one
        for block in blocks:
            np.savez(archive := io.BytesIO(), **block._asdict())
            write_bytes(self._path(len(sizes)), archive.getvalue())
            sizes.append(len(block.keys))
        self._index = self._index.model_copy(update={"blocks": sizes, "games": self.games + games})
        self._write_index()

    @cached_property
    def _seen(self) -> SeenKeys:
        seen = SeenKeys()
        for block in self.blocks:
            seen.add(*self._columns(block, ["keys"]))
        return seen

    def _columns(self, block: int, names: Iterable[str]) -> list[np.ndarray]:
        try:
            with np.load(self._path(block)) as archive:
                return [archive[name] for name in names]
        except (BadZipFile, EOFError, FileNotFoundError, KeyError, ValueError) as error:
            raise InputError(f"{self._path(block)} is missing or damaged: {error}") from None

    def _path(self, block: int) -> Path:
        return self.folder / f"{block + 1:06}.npz"

    def _write_index(self) -> None:
        write_text(self.folder / INDEX, json.dumps(self._index.model_dump()) + "\n")


def check_room(engine: Engine, games: int, folder: Path) -> None:
    """Refuse at once a number of games whose positions would fill the disk."""
    row = engine.pack([engine.game.start()]).nbytes
    needed = games * min(engine.game.usual_plies, USUAL_POSITIONS) * (row + LABEL_BYTES)
    place = next(each for each in (folder.absolute(), *folder.absolute().parents) if each.exists())
    if needed > (free := shutil.disk_usage(place).free):
        raise InputError(
            f"The positions of {games:,} games need about {needed / 1e9:,.1f} GB, and the disk of "
            f"{folder} has {free / 1e9:,.1f} GB free. Give fewer --games, or --data elsewhere."
        )


def as_blocks(positions: Positions) -> list[Positions]:
    count = len(positions.keys)
    bounds = np.linspace(0, count, math.ceil(count / BLOCK_POSITIONS) + 1, dtype=int)
    return [positions.chosen(slice(*each)) for each in pairwise(bounds)]


def _is_empty(folder: Path) -> bool:
    """Hidden files do not count: macOS leaves one in any folder that it has shown."""
    return all(path.name.startswith(".") for path in folder.iterdir())


def _read_index(path: Path) -> Index:
    text = read_text(path)
    with found_in(path):
        if not isinstance(data := parse_json(text), dict):
            raise InputError("It is not the index of a data set.")
        return validated(Index, known_fields(Index, data, FORMAT_VERSION))
