"""The form that a game's exported files take. The layers above fill in the table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any


@dataclass(frozen=True)
class Form:
    """Its modules are copied into exported files, so they must run on Python 3.8."""

    player: ModuleType
    """Its docstring heads the file."""
    names: Mapping[ModuleType, tuple[str, ...]]
    """What the file must define, by the module that each is taken from."""
    plain: ModuleType | None = None
    """The features again, on the user's own board. `reports.export.plain` says what it holds."""
    stand_ins: ModuleType | None = None
    """Classes for a file that runs alone, and `from_scaffold`, which prefers the real ones."""
    switches: Mapping[str, str] = field(default_factory=dict)
    """Settings of its own that are True or False, each with the comment above it."""
    ending: str = ""
    """The file's last lines, as they are. They may read the settings."""
    search: ModuleType | None = None
    """Its `search_from(position, size)` gives a new `Search`, and the position as that holds it."""
    values: Mapping[str, Any] = field(default_factory=dict)
    """What fills further slots of `support`."""
    swaps: Mapping[Any, Any] = field(default_factory=dict)
    """What takes the place of some functions, or of a module."""
    is_alone: bool = False
    """Whether it is for no course. It then plays one size, and may hold any Python of a user's."""


FORMS: dict[str, Callable[[], Form]] = {}
"""By game. A form imports its game's kernels, so it is made only when it is wanted."""
