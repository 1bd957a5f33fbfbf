"""The code that a kind of player file is written against, described as data.

Players' processes import this module, so it imports only the standard library.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

MOVE_SECONDS, MEMORY_MB = 5.0, 512
"""The limits on a player file, unless an event sets its own."""

_STOCK_PLAYER = r"(?:Simple|Random|Human)?Player\b"


@dataclass(frozen=True, kw_only=True, eq=False)
class Scaffold:
    package: str
    """The package that holds this as `COURSE`, with a folder `kit`. It gives the name."""
    adapter: str
    probe: str = ""
    """These run in the player's process. Each is `module:Class`, within the package."""
    game: str
    """plytune's name for the rules that it plays."""
    symbols: str
    sizes: range
    student_file: str
    player_marks: tuple[str, ...]
    """Patterns for the functions or methods of which a file with a player defines one."""
    fallback_depth: int
    """The depth for a player that needs one in an event that sets none."""
    rules: Mapping[str, bytes] = field(default_factory=dict)
    """Modules that hold the rules, each with a pattern that tells a true copy from a namesake."""
    rules_classes: tuple[str, ...] = ("Game",)
    """Classes that are no evaluator's home, though a player's file may hold them too."""
    others: Collection[str] = ()
    """Other modules and packages that the kit supplies when the player's folder does not."""
    game_functions: Collection[str] = ()
    """Calling one of these at the top level means that a game has begun."""
    opening_plies: int = 0
    """Plies at the start that are unlike all later ones."""
    allows_passing: bool = False
    has_heuristic: bool = False
    """Whether a file's evaluator can play alone, under the kit's search."""
    kit_folder: Path = field(init=False)

    def __post_init__(self) -> None:
        """Once a player is loaded, its process can no longer import the package."""
        object.__setattr__(self, "kit_folder", Path(import_module(self.package).__path__[0], "kit"))

    @property
    def name(self) -> str:
        return self.package.rpartition(".")[2]

    @property
    def scaffold_files(self) -> list[str]:
        """The kit's modules, other than the student's, by their path within it."""
        paths = (path.relative_to(self.kit_folder) for path in self.kit_folder.rglob("*.py"))
        return sorted({path.as_posix() for path in paths} - {self.student_file})

    def part(self, address: str) -> Any:
        """Import `module:name` from the package."""
        module, name = address.split(":")
        return getattr(import_module(f"{self.package}.{module}"), name)

    def has_package(self, name: str) -> bool:
        return name in self.others and (self.kit_folder / name).is_dir()

    def defines_player(self, source: str) -> bool:
        """Whether a text, in Python 2 or 3, seems to hold a player that no scaffold has."""
        mark = rf"\bdef\s+(?:{'|'.join(self.player_marks)})\b"
        heir = rf"\Aclass\s+\w+\s*\([^)]*\b(?!{_STOCK_PLAYER})\w+Player\b"
        return any(
            re.search(f"{mark}|{heir}", block)
            for block in re.split(r"(?m)^(?=class\s|def\s)", source)
            if not re.match(rf"class\s+{_STOCK_PLAYER}", block)
        )

    def unimported_files(self, main: Path, source: str) -> Iterable[Path]:
        """Where its rules may lie. A player is handed its board, so it need not import them."""
        names = list(self.rules)[:1] if self.defines_player(source) else []
        return [project_folder(main) / f"{name}.py" for name in names]

    def check_board(self, rows: Sequence[str], size: int) -> None:
        if len(rows) != size or any(len(row) != size or row.strip(self.symbols) for row in rows):
            raise ValueError(
                f"a {self.name} board is {size} rows of {size} characters from"
                f" {self.symbols!r}, not {rows!r}"
            )


SCAFFOLDS: dict[str, Scaffold] = {}
"""By name. The layers above fill it in."""


def find_scaffold(name: str) -> Scaffold:
    """The one with this name, or the one that plays this game."""
    for scaffold in SCAFFOLDS.values():
        if name in (scaffold.name, scaffold.game):
            return scaffold
    raise ValueError(f"there is no course for {name!r}; choose from {', '.join(SCAFFOLDS)}")


def project_folder(file: Path) -> Path:
    """A file in one of a kit's packages belongs to a project that starts one folder up."""
    is_in_package = any(each.has_package(file.parent.name) for each in SCAFFOLDS.values())
    return file.parent.parent if is_in_package else file.parent
