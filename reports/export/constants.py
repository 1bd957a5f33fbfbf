"""Values as source."""

import dataclasses
from collections.abc import Iterable
from enum import Enum
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from games.states import fields_of

GAP = "\0"  # stands for a name that is chosen later. No `repr` holds it.


def literal(value: Any) -> str | None:
    """Source for a constant that a kernel reads, or None if it has none. Arrays become tuples."""
    if hasattr(value, "_fields"):
        return None
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple | list):
        return _enclosed("(", map(literal, value), ",)" if len(value) == 1 else ")")
    if isinstance(value, Enum):
        return None
    if isinstance(value, bool | str | bytes | range | None):
        return repr(value)
    if isinstance(value, int):
        return f"0x{value:019_X}" if value >= 2**24 else str(int(value))
    if isinstance(value, float):
        return repr(value) if value - value == 0 else f'float("{value}")'
    return None


def replica(value: Any, named: list[Any]) -> str | None:
    """Source for an equal value of the same type, or None if it has none.

    It has a GAP for each class, function or module that it adds to `named`.
    """

    def inside(opening: str, items: Iterable[Any], closing: str) -> str | None:
        return _enclosed(opening, (replica(item, named) for item in items), closing)

    if isinstance(value, type | FunctionType):
        named.append(value)
        return GAP
    if isinstance(value, np.ndarray):
        named.append(np)
        rows = inside(f"{GAP}.array(", [value.tolist()], "")
        named.append(np)
        return rows and f"{rows}, {GAP}.{value.dtype.name}{'_' * (value.dtype == bool)})"
    if isinstance(value, Enum):
        named.append(type(value))
        return f"{GAP}.{value.name}"
    if hasattr(value, "_fields") or dataclasses.is_dataclass(value):
        named.append(type(value))
        derived = [
            f.name for f in getattr(value, "__dataclass_fields__", {}).values() if not f.init
        ]
        given = ((k, replica(v, named)) for k, v in fields_of(value).items() if k not in derived)
        return _enclosed(f"{GAP}(", (text and f"{name}={text}" for name, text in given), ")")
    if isinstance(value, SimpleNamespace):
        named.append(SimpleNamespace)
        return f"{GAP}(**{replica(vars(value), named)})"
    if type(value) is dict:
        pairs = ([replica(part, named) for part in pair] for pair in value.items())
        return _enclosed("{", (key and item and f"{key}: {item}" for key, item in pairs), "}")
    if type(value) in (set, frozenset):
        return inside(f"{type(value).__name__}([", sorted(value, key=repr), "])")
    if type(value) is tuple:
        return inside("(", value, ",)" if len(value) == 1 else ")")
    return inside("[", value, "]") if type(value) is list else literal(value)


def _enclosed(opening: str, items: Iterable[str | None], closing: str) -> str | None:
    texts = list(items)
    return None if None in texts else f"{opening}{', '.join(map(str, texts))}{closing}"
