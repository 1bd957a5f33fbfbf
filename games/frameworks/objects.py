"""Copying and describing the objects of someone else's rules."""

from copy import deepcopy
from enum import Enum
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any

DEEPEST = 8  # objects within objects, in a description


class Player:
    """One of the two that an easyAI game is given. It may keep its pieces or its score here."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


class Rival(Player):
    """One of the two that an Isolation board is given. Every copy of the board shares them."""

    agent: Any = None  # the program's own player, in which an evaluator may keep its tables

    def __getattr__(self, name: str) -> Any:
        if self.agent is None or name.startswith("__"):
            raise AttributeError(f"the player has no attribute {name!r}")
        return getattr(self.agent, name)

    def __deepcopy__(self, memo: object) -> "Rival":
        return self


def is_plain(value: Any) -> bool:
    """Whether it is a number or a string, or a tuple of them."""
    kind = type(value)
    return kind in (int, str) or (kind is tuple and all(map(is_plain, value)))


def copied(value: Any, memo: dict[int, Any]) -> Any:
    """What `deepcopy` gives, several times as fast, since it does not visit each number."""
    kind: Any = type(value)
    if _is_shared(kind):
        return value
    if id(value) in memo:
        return memo[id(value)]
    if kind is tuple:
        return value if _are_shared(value) else tuple(copied(each, memo) for each in value)
    if kind is list:
        copy = memo[id(value)] = value[:]
        if not _are_shared(value):
            copy[:] = [copied(each, memo) for each in value]
        return copy
    if kind is dict and (_are_shared(value) or all(map(is_plain, value))):
        copy = fields = memo[id(value)] = value.copy()
    elif _is_only_attributes(kind):
        copy = memo[id(value)] = object.__new__(kind)
        fields = vars(copy)
        fields.update(vars(value))
    else:
        return deepcopy(value, memo)
    for name, each in fields.items():
        if type(each) is not int:  # the commonest, which saves a call
            fields[name] = copied(each, memo)
    return copy


def _are_shared(values: Any) -> bool:
    return all(map(_is_shared, set(map(type, values))))


@lru_cache(maxsize=256)
def _is_shared(kind: type) -> bool:
    unchanging = (int, float, str, type(None), range, Enum, type, FunctionType, ModuleType, Rival)
    return issubclass(kind, unchanging)


@lru_cache(maxsize=256)
def _is_only_attributes(kind: type) -> bool:
    special = ("__new__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__")
    bases = [vars(each) for each in kind.__mro__[:-1]]
    is_special = any(name in base for base in bases for name in special)
    return bool(bases) and not is_special and not any(base.get("__slots__") for base in bases)


def attributes_of(value: Any) -> dict[str, Any]:
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return {name: getattr(value, name) for name in value._fields}
    slots = [name for name in getattr(type(value), "__slots__", ()) if hasattr(value, name)]
    return {**{name: getattr(value, name) for name in slots}, **getattr(value, "__dict__", {})}


def contents(value: Any, within: tuple[int, ...] = ()) -> Any:
    """All that it holds, as numbers, strings and tuples that are the same in every process."""
    if hasattr(type(value), "tolist"):  # numpy's
        value = value.tolist()
    if isinstance(value, (Enum, Rival)):
        return value.name
    if value is None or isinstance(value, (int, float, str)):
        return value
    if callable(value) or id(value) in within or len(within) > DEEPEST:
        return None
    within = (*within, id(value))
    if isinstance(value, (dict, set, frozenset)):
        members = value.items() if isinstance(value, dict) else value
        return tuple(sorted((contents(each, within) for each in members), key=repr))
    if hasattr(value, "__iter__") and not hasattr(value, "__next__"):
        return tuple(contents(each, within) for each in value)
    held = tuple(contents(each, within) for each in attributes_of(value).values())
    return held[0] if len(held) == 1 else held
