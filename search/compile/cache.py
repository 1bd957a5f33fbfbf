"""Compiled kernels on disk, one file each.

numba's own cache runs whatever bytes it finds, so a damaged file can crash or give wrong answers.
These files begin with a checksum. Each is written in one step, so processes can share them.
"""

import hashlib
import logging
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from plytune_base.writing import read_sealed, write_sealed

# The command line replaces this, to say why nothing seems to happen.
compile_notice: Callable[[], None] = lambda: None  # noqa: E731


def cache_folder() -> Path:
    return Path(os.environ.get("PLYTUNE_CACHE") or user_cache_path("plytune", appauthor=False))


def keep_in_cache(path: Path, data: bytes) -> None:
    try:
        write_sealed(path, data)
    except OSError as error:
        _warn_once(
            f"Compiled code cannot be kept in {cache_folder()}: {error.strerror}. "
            "Set PLYTUNE_CACHE to another folder, or it is compiled every time."
        )


class KernelCache(NullCache):  # type: ignore[misc]
    """What a numba dispatcher asks before it compiles. `name` must change when the code does."""

    def __init__(self, name: str) -> None:
        self._name = name

    def exists(self) -> bool:
        return any(cache_folder().glob(f"{self._name}-*.bin"))

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if saved := read_sealed(self._path(context)):
            with suppress(Exception):  # it may name something that a library has since dropped
                return CompileResult._rebuild(context, *pickle.loads(saved))
        compile_notice()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        keep_in_cache(self._path(compiled.target_context), dumps(compiled._reduce()))

    def _path(self, context: Any) -> Path:
        """Machines with different processors may share a home folder."""
        processor = hashlib.sha256(repr(context.codegen().magic_tuple()).encode()).hexdigest()[:8]
        return cache_folder() / f"{self._name}-{processor}.bin"


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)
