"""Turns plain Python kernels into machine code for one game.

A kernel is an ordinary function of integers. Linking copies it, and everything that it calls,
with three changes: slots become the game's own kernels, bitboard constants become signed, and
each callee becomes its compiled copy. The originals stay plain Python, for tests and for export.
"""

import hashlib
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import numba
import numpy as np

from games.rules import move_buffer
from games.wide import field_words
from search.compile import callbacks, flexible_array, inner, positions, primitives, simd, wide
from search.compile.cache import KernelCache

Kernel = Callable[..., Any]
AnyKernel = TypeVar("AnyKernel", bound=Kernel)

OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}

_lock = threading.RLock()
_out_of_line: set[Kernel] = set()
_allocating: set[Kernel] = set()


class Switch:
    """A constant that each linker sets. The compiler drops the code under one that is off."""

    def __init__(self, name: str) -> None:
        self.name = name


def out_of_line(kernel: AnyKernel) -> AnyKernel:
    """Mark a kernel that is too large, or too seldom needed, to copy into each of its callers."""
    _out_of_line.add(kernel)
    return kernel


def allocating(kernel: AnyKernel) -> AnyKernel:
    """Mark a kernel that may use lists and strings, as may all that it calls. That is slower."""
    _allocating.add(kernel)
    return kernel


def signed(value: Any, words: int = 1) -> Any:
    """A constant as compiled code holds it: integers of 64 bits wrap round to negative.

    Where a set of squares has more `words`, they become wide instead.
    """
    if isinstance(value, CodeType):
        return value.replace(co_consts=tuple(signed(each, words) for each in value.co_consts))
    if words > 1:
        return wide.widened(value, words)
    if type(value) is int and 2**63 <= value < 2**64:
        return value - 2**64
    if type(value) is tuple:
        return tuple(map(signed, value))
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map(signed, value))
    return value


class Linker:
    """Compiles kernels against one filling of the slots."""

    def __init__(
        self,
        slots: Mapping[Kernel, Kernel],
        position_type: type,
        switched_on: Collection[Switch] = (),
        allocates: bool = False,
        is_checked: bool = False,
    ) -> None:
        """If it `is_checked`, a bad index or a division by zero raises an error, as in Python."""
        self._slots, self._switched_on = slots, switched_on
        self._position_type, self._words = position_type, field_words(position_type)[0]
        self._options = OPTIONS | {"_nrt": allocates}  # without it, no references are counted
        self._options |= {"boundscheck": True, "error_model": "python"} if is_checked else {}
        self._allocator = None if allocates else Linker(slots, position_type, allocates=True)
        self._linked: dict[Kernel, Any] = {
            **flexible_array.INSTRUCTIONS,
            **callbacks.INSTRUCTIONS,
            **simd.INSTRUCTIONS,
            **primitives.INSTRUCTIONS,
            **wide.instructions(self._words),
            primitives.load_position: primitives.position_loader(position_type),
        }
        self._entries: dict[Kernel, Kernel] = {}

    def call(self, kernel: Kernel, *arguments: Any) -> Any:
        """Run a kernel compiled, with the GIL released. Argument types must not vary."""
        self.prepare(kernel, *arguments)
        return self._entries[kernel](*arguments)

    def prepare(self, kernel: Kernel, *arguments: Any) -> None:
        if kernel not in self._entries:
            with _lock:
                if kernel not in self._entries:
                    self._entries[kernel] = self._load(kernel, _types_of(arguments))

    def address_of(self, kernel: Kernel, *arguments: Any) -> int:
        """Where other compiled code can call the kernel, for as long as this linker lives."""
        self.prepare(kernel, *arguments)
        [compiled] = self._entries[kernel].overloads.values()  # type: ignore[attr-defined]
        return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))

    def is_cached(self, kernel: Kernel, *arguments: Any) -> bool:
        return self._cache(kernel, _types_of(arguments)).exists()

    def _cache(self, kernel: Kernel, signature: tuple[Any, ...]) -> KernelCache:
        return KernelCache(f"{kernel.__name__}-{self.fingerprint(kernel, signature)}")

    def _load(self, kernel: Kernel, signature: tuple[Any, ...]) -> Kernel:
        """The kernel from the cache, or freshly compiled if it is missing or damaged there."""
        copy = self._copy(kernel)
        self._link_names(kernel, copy)
        entry = numba.njit(**self._options)(copy)
        entry._cache = self._cache(kernel, signature)
        # Loops here are a few turns long, and vectorising them costs more than it saves.
        with _numba_config(LOOP_VECTORIZE=False):
            entry.compile(signature)
        entry.disable_compile()
        if entry.stats.cache_misses:
            inner.adopt_inner_kernels(entry)
        return entry  # type: ignore[no-any-return]

    def _copy(self, kernel: Kernel) -> FunctionType:
        namespace = {"__name__": kernel.__module__}
        code, defaults = signed(kernel.__code__, self._words), signed(kernel.__defaults__)
        cells = tuple(CellType() for _ in code.co_freevars)
        copy = FunctionType(code, namespace, kernel.__name__, defaults, cells)
        # Symbols are global to the process, so two games' copies of a kernel need two names.
        copy.__qualname__ = f"{kernel.__name__}_{self.fingerprint(kernel)}"
        return copy

    def _link_names(self, kernel: Kernel, copy: FunctionType) -> None:
        names = names_in(kernel.__code__)
        for name, value in _look_up(names, kernel):
            copy.__globals__[name] = self._link(value, names)
        for cell, original in zip(copy.__closure__ or (), kernel.__closure__ or (), strict=True):
            cell.cell_contents = self._link(original.cell_contents, names)

    def _link(self, value: Any, attributes: list[str]) -> Any:
        if isinstance(value, ModuleType) and not _is_library(value):
            stand_in = ModuleType(value.__name__)
            for name, member in _members(value, attributes):
                setattr(stand_in, name, self._link(member, _without(name, attributes)))
            return stand_in
        if isinstance(value, list) and not self._allocator:  # numba takes a constant as a tuple
            return tuple(self._link(item, attributes) for item in value)
        if isinstance(value, Switch):
            return value in self._switched_on
        if not isinstance(value, FunctionType):
            return signed(value, self._words)
        kernel = self._slots.get(value, value)
        if kernel in _allocating and self._allocator:
            return self._allocator._link(kernel, attributes)
        if kernel not in self._linked:
            copy = self._copy(kernel)
            is_recursive = kernel.__name__ in kernel.__code__.co_names
            has_large_frame = move_buffer.__name__ in kernel.__code__.co_names
            is_apart = is_recursive or has_large_frame or kernel in _out_of_line
            is_inlined = not is_apart and bool(self._allocator or self._options.get("boundscheck"))
            self._linked[kernel] = inner.InnerKernel(copy, **self._options, forceinline=is_inlined)
            self._link_names(kernel, copy)
        return self._linked[kernel]

    def fingerprint(self, kernel: Kernel, *extras: Any) -> str:
        """A hash of all the code and constants that a kernel reaches, so no edit goes unseen."""
        toolchain = [sys.version, numba.__version__, _OWN_SOURCE, self._options, *extras]
        toolchain += [self._position_type, self._position_type.__annotations__]
        parts = [*map(repr, toolchain), *self._describe(kernel, [], set())]
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]

    def _describe(self, value: Any, attributes: list[str], seen: set[Kernel]) -> Iterator[str]:
        if isinstance(value, FunctionType):
            kernel = self._slots.get(value, value)
            yield kernel.__qualname__
            if kernel not in seen and kernel not in callbacks.INSTRUCTIONS:
                seen.add(kernel)
                names = names_in(kernel.__code__)
                cells = [cell.cell_contents for cell in kernel.__closure__ or ()]
                referents = [referent for _, referent in _look_up(names, kernel)]
                for part in (kernel.__code__, kernel.__defaults__, *cells, *referents):
                    yield from self._describe(part, names, seen)
        elif isinstance(value, CodeType):
            yield repr((value.co_code, value.co_names, value.co_argcount))
            for constant in value.co_consts:
                yield from self._describe(constant, [], seen)
        elif isinstance(value, ModuleType):
            yield value.__name__
            for name, member in [] if _is_library(value) else _members(value, attributes):
                yield from self._describe(member, _without(name, attributes), seen)
        elif isinstance(value, Switch):
            yield f"{value.name} {value in self._switched_on}"
        elif isinstance(value, np.ndarray):
            yield repr((value.dtype, value.shape, value.tobytes()))
        else:  # a tuple may hold arrays, which numpy would shorten and round
            with np.printoptions(threshold=sys.maxsize, floatmode="unique"):
                text = repr(value)
            yield text


def _types_of(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """A type may be given in place of a value."""
    return tuple(
        each if isinstance(each, numba.types.Type) else numba.typeof(each) for each in arguments
    )


@contextmanager
def _numba_config(**settings: Any) -> Iterator[None]:
    """Change numba's settings for our kernels alone: the program may have its own."""
    usual = {name: getattr(numba.config, name) for name in settings}
    vars(numba.config).update(settings)
    try:
        yield
    finally:
        vars(numba.config).update(usual)


def names_in(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for nested in inner for name in names_in(nested))]


def _look_up(names: list[str], kernel: Kernel) -> list[tuple[str, Any]]:
    return [(name, kernel.__globals__[name]) for name in names if name in kernel.__globals__]


def _members(module: ModuleType, names: list[str]) -> list[tuple[str, Any]]:
    return [(name, getattr(module, name)) for name in names if hasattr(module, name)]


def _without(name: str, names: list[str]) -> list[str]:
    """The attributes still to follow. Modules can refer to each other, so each is followed once."""
    return [other for other in names if other != name]


def _is_library(module: ModuleType) -> bool:
    """Whether numba has its own implementation of the module's functions."""
    return module.__name__.partition(".")[0] in {"numpy", *sys.stdlib_module_names}


_OWN_MODULES = (callbacks, flexible_array, inner, positions, primitives, simd, wide)
_OWN_SOURCE = hashlib.sha256(
    b"".join(Path(m.__file__ or "").read_bytes() for m in (sys.modules[__name__], *_OWN_MODULES))
).hexdigest()
