"""Compiled kernels on disk, one file each.

numba's own cache runs whatever bytes it finds, so a damaged file can crash or give wrong answers.
These files begin with a checksum. Each is written in one step, so processes can share them.
"""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from plytune_base import cache
from plytune_base.cache import cache_folder, keep_in_cache
from plytune_base.writing import read_sealed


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
        cache.compile_notice()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        keep_in_cache(self._path(compiled.target_context), dumps(compiled._reduce()))

    def _path(self, context: Any) -> Path:
        """Machines with different processors may share a home folder."""
        processor = hashlib.sha256(repr(context.codegen().magic_tuple()).encode()).hexdigest()[:8]
        return cache_folder() / f"{self._name}-{processor}.bin"
