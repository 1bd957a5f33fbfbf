"""A `pygame` that accepts any call and does nothing, so checkers files need no window."""

import sys
from collections.abc import Iterator
from types import ModuleType

SUBMODULES = "display draw event font gfxdraw image locals mixer mouse sprite time transform"


class Inert(int):
    """Any surface, function, class or constant. As the number 0 it survives pixel arithmetic."""

    def __getattr__(self, name: str) -> "Inert":
        return _anything(name)

    def __call__(self, *args: object, **kwargs: object) -> "Inert":
        return self

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __mro_entries__(self, bases: object) -> tuple[()]:
        return ()


INERT = Inert()


def read_window_events(*args: object, **kwargs: object) -> Inert:
    """A function of its own, so that a window loop at the top level is known for a game."""
    return INERT


def install() -> None:
    pygame = _inert_module("pygame")
    for name in SUBMODULES.split():
        setattr(pygame, name, _inert_module(f"pygame.{name}"))
    vars(pygame.event).update(dict.fromkeys(("get", "poll", "wait"), read_window_events))


def _inert_module(name: str) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(__getattr__=_anything, __path__=[])
    return module


def _anything(name: str) -> Inert:
    if name.startswith("__"):  # copy and import probe for special names
        raise AttributeError(name)
    return INERT
