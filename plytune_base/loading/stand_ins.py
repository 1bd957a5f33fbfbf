"""Packages that accept any call and do nothing, so that a program needs no window."""

import re
from collections.abc import Iterator
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from plytune_base.loading.easyai import easyai_stand_in

WINDOWS = {
    *("pygame", "pygame_gui", "pygame_menu", "pyglet", "arcade", "kivy", "wx", "curses"),
    *("tkinter", "Tkinter", "customtkinter", "turtle", "easygui", "PySimpleGUI", "PIL", "cv2"),
    *("PyQt4", "PyQt5", "PyQt6", "PySide2", "PySide6", "matplotlib", "pylab", "seaborn"),
}
"""These are replaced even where they are installed."""
_HAND_BACK = {"termcolor", "tqdm", "icecream", "emoji"}  # their functions return what they get
_DISPLAYS = {*_HAND_BACK, "colorama", "graphics", "rich", "tabulate", "IPython", "ipywidgets"}
_WAITS = re.compile(r"event\.(get|poll|wait)$|\.(mainloop|exitonclick|done|exec_?|getMouse)$")


class Inert(int):
    """Any surface, function, class or constant. As the number 0 it survives pixel arithmetic."""

    _path = ""  # such as pygame.event.get

    def __getattr__(self, name: str) -> "Inert":
        return _member(self._path, name)

    def __call__(self, *args: object, **kwargs: object) -> object:
        if _WAITS.search(self._path):
            wait_for_window()
        return args[0] if args and self._path.partition(".")[0] in _HAND_BACK else self

    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __add__(self, other: Any) -> Any:
        return other  # a number, or text to be coloured

    __radd__ = __add__

    def __mro_entries__(self, bases: tuple[object, ...]) -> tuple[type, ...]:
        return (Widget,) if bases[-1] is self else ()


class Widget:
    """The base of a program's own window or sprite."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def __getattr__(self, name: str) -> Inert:
        return _member("", name)


class StandIn(ModuleType):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.__path__ = []

    def __getattr__(self, name: str) -> Inert:
        return _member(self.__name__, name)


class StandInFinder:
    """An import hook for `sys.meta_path`, which serves one package or else all that it can."""

    def __init__(self, only: str = "") -> None:
        self._only = only

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if self._only not in ("", name.partition(".")[0]) or stand_in(name) is None:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return stand_in(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


INERT = Inert()


def stand_in(name: str) -> ModuleType | None:
    """What replaces easyAI, a module that opens windows, or a missing one that only displays."""
    package = name.partition(".")[0]
    if package in WINDOWS or (package in _DISPLAYS and not PathFinder.find_spec(package)):
        return StandIn(name)
    return easyai_stand_in(name)


def wait_for_window() -> None:
    """A function of its own, so that a window's loop at the top level is known for a game."""


def _member(path: str, name: str) -> Inert:
    if name.startswith("__"):  # copy and import probe for special names
        raise AttributeError(name)
    member = Inert()
    member._path = f"{path[-100:]}.{name}"
    return member
