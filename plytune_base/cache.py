"""The user's cache folder, for what is slow to make and can always be made again."""

import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from plytune_base.writing import write_sealed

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


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)
