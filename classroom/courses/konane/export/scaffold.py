"""The Konane scaffold's two classes. An exported file has `@from_scaffold` on each."""

from contextlib import suppress
from importlib import import_module
from typing import Any


def from_scaffold(stand_in: type) -> Any:
    """The course's class of this name, from konane.py or updatedKonane.py, if either is there."""
    found = []
    for module in ("konane", "updatedKonane"):
        with suppress(ImportError, SyntaxError, AttributeError):  # missing, or for Python 2
            found.append(getattr(import_module(module), stand_in.__name__))
    if len(set(found)) > 1:  # each module has its own, and either may be the one in use
        found.sort(key=lambda base: -len(base.__mro__))  # one may extend the other
        return type(stand_in.__name__, tuple(found), {})
    return found[0] if found else stand_in


class Konane:
    """Stands in for the course's rules when this file runs by itself."""

    def __init__(self, n: int) -> None:
        self.size = n

    def reset(self) -> None:
        pass

    def playNGames(self, *arguments: Any) -> None:
        raise SystemExit("To play games, put the course's konane.py beside this file.")


class Player:
    """Stands in for the course's base class of players."""
