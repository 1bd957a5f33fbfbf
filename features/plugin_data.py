"""The files that a plugin reads: noticing them, and answering later reads from its own copies."""

import builtins
import io
import os
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from plytune_base import PACKAGES
from plytune_base.errors import InputError
from plytune_base.reading import MAX_FILE_BYTES

CODE_NAME = "__code_name__"  # among the names of a plugin's module, and of no other
SYSTEM_FOLDERS = ("/proc", "/sys", "/dev", "/etc", "/usr/share", sysconfig.get_path("stdlib"))

_real_open = io.open
_lock = threading.RLock()
_watchers: list[dict[str, bytes]] = []
# The files as they were first imported, since Python does not load a module twice.
_modules_behind: dict[str, dict[str, bytes]] = {}


@contextmanager
def watching() -> Iterator[dict[str, bytes]]:
    """The files that plugins read from the disk during the block, by the path that they gave."""
    _listen()
    read: dict[str, bytes] = {}
    with _lock:
        _watchers.append(read)
        try:
            yield read
        finally:
            _watchers.pop()


@contextmanager
def serving(data: Mapping[str, bytes]) -> Iterator[None]:
    """Answer reads from `data`. A library that gets round this must find the same on the disk."""
    if not data:
        yield
        return
    with watching() as read:
        usual = builtins.open, io.open
        builtins.open = io.open = opener(data)
        try:
            yield
        finally:
            builtins.open, io.open = usual
    for path, content in read.items():
        if content != data.get(path):
            raise InputError(f"{path} is not the file that the plugin was measured with.")


def opener(data: Mapping[str, bytes]) -> Callable[..., Any]:
    def open_copy(file: Any, mode: str = "r", buffering: int = -1, *more: Any, **named: Any) -> Any:
        content = data.get(_spelling(file)) if set(mode) <= set("rbt") else None
        if content is None:
            return _real_open(file, mode, buffering, *more, **named)
        copy = io.BytesIO(content)
        return copy if "b" in mode else io.TextIOWrapper(copy, *more, **named)

    return open_copy


def import_noted(name: str, fromlist: Any) -> ModuleType:
    """A user's module from elsewhere on `sys.path` is part of the plugin, like its data."""
    package, before = name.partition(".")[0], set(sys.modules)
    module = __import__(name, fromlist=fromlist)
    if package not in (*PACKAGES, "__main__", *sys.stdlib_module_names):
        loaded = _modules_behind.setdefault(name, {})
        for each in sorted({name, *sys.modules.keys() - before}):
            file = _spelling(getattr(sys.modules.get(each), "__file__", None))
            if file not in loaded and each.partition(".")[0] not in PACKAGES and _is_users(file):
                loaded[file] = _on_disk(file)
        for read in _watchers[-1:]:
            read.update(loaded)
    return module


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not _watchers:
        return
    path, flags = _spelling(arguments[0]), arguments[2]
    is_read = not flags & (os.O_WRONLY | os.O_RDWR) and not path.endswith(".pyc")
    if is_read and _is_for_a_plugin(sys._getframe(1)) and _is_users(path):
        _watchers[-1][path] = _on_disk(path)


def _is_for_a_plugin(frame: FrameType | None) -> bool:
    """Not for an import, for a traceback, or for this module's own reading."""
    while frame and frame.f_code is not _on_disk.__code__:
        if CODE_NAME in frame.f_globals:
            return True
        if frame.f_globals.get("__name__", "").startswith(("importlib._bootstrap", "linecache")):
            break
        frame = frame.f_back
    return False


def _on_disk(path: str) -> bytes:
    with io.FileIO(path) as file:  # which `serving` leaves alone
        if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
        return file.readall()


def _is_users(file: str) -> bool:
    path = Path(file).absolute()
    is_installed = {"site-packages", "dist-packages"} & {*path.parts}
    return not (is_installed or any(map(path.is_relative_to, SYSTEM_FOLDERS))) and path.is_file()


def _spelling(file: Any) -> str:
    is_path = isinstance(file, str | bytes | os.PathLike)
    return Path(os.fsdecode(file)).as_posix() if is_path else ""
