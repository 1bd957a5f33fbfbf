"""What a program keeps in its modules and classes from one move to the next."""

import copy
from abc import ABCMeta
from pathlib import Path
from typing import Any

from evolve.players.worker.adapter import own_modules


class Memory:
    """A search's table of values would otherwise answer one question from another's."""

    def __init__(self, project: Path) -> None:
        modules = own_modules(project)
        classes = [
            value
            for module in modules
            for value in vars(module).values()
            if type(value) in (type, ABCMeta) and value.__module__ == module.__name__
        ]
        self._saved: list[tuple[object, str, Any, Any]] = [
            (owner, name, value, copy.copy(value))
            for owner in (*modules, *classes)
            for name, value in vars(owner).items()
            if isinstance(value, dict | set | list | int | None) and not name.startswith("__")
        ]

    def restore(self) -> None:
        for owner, name, value, contents in self._saved:
            setattr(owner, name, value)
            if isinstance(value, list):
                value[:] = contents
            elif isinstance(value, dict | set):
                value.clear()
                value.update(contents)
