"""Where a player's imports come from: its own folder, then the kit, and never plytune."""

import importlib
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from evolve.players.host.program_files import ProgramFiles
from evolve.players.host.scaffold import Scaffold
from plytune_base import PACKAGES
from plytune_base.loading.old_chess import allow_old_chess
from plytune_base.loading.stand_ins import StandInFinder
from plytune_base.loading.top_level import SKIPPED, run_without_games


def private_kit_module(kit: Path, name: str) -> ModuleType:
    """A copy of a kit module that no player can import, and so none can patch."""
    known = set(sys.modules)
    sys.path.insert(0, str(kit))
    try:
        return importlib.import_module(name)
    finally:
        del sys.path[0]
        for added in set(sys.modules) - known:
            if Path(getattr(sys.modules[added], "__file__", None) or "").is_relative_to(kit):
                del sys.modules[added]


class PlayerImports:
    """An import hook for one player file. `notes` tells what it skipped or replaced.

    A file that is written for no course also gets the folders above it from which it imports,
    stand-ins for its display, and what it lacks from the `kit` of its game's course.
    """

    def __init__(
        self, file: Path, scaffold: Scaffold, edits: Mapping[str, str], kit: str = ""
    ) -> None:
        self.edits = edits
        self.file = file
        self.kit = scaffold.kit_folder
        self.scaffold = scaffold
        self.notes: list[str] = []
        self._in_package = scaffold.has_package(file.parent.name)
        self.folders = [file.parent.parent, file.parent] if self._in_package else [file.parent]
        self.loaded: set[str] = set()  # the names of the player's own modules
        self._hooks: list[Any] = [self]
        self._package = ""
        self._root: Path | None = None
        self._last_resort = [Path(kit)] if kit else []
        if not scaffold.game_functions:
            program = ProgramFiles.of(file)
            self.folders = [*reversed(program.above), file.parent]
            self._hooks.append(StandInFinder())
            self._package, self._root = program.package, program.root

    def import_player(self) -> ModuleType:
        """Install the hook, then run the player's file. Another call runs its modules afresh."""
        for name in list(sys.modules):
            if name.partition(".")[0] in PACKAGES or name in self.loaded:
                del sys.modules[name]
        self.notes.clear()
        if self not in sys.meta_path:
            self._install()
        sys.argv = [str(self.file)]
        name = self.file.stem
        if self._package and name.isidentifier():
            return importlib.import_module(f"{self._package}.{name}")
        if self._in_package:
            name = f"{self.file.parent.name}.{name}"
        elif name in {*self.scaffold.rules, *sys.modules, *sys.stdlib_module_names} or "." in name:
            name = "hosted_player"
        loader = _OwnLoader(name, self.file, self)
        module = sys.modules[name] = module_from_spec(loader.spec())
        loader.exec_module(module)
        return module

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """For importing a library, which must not get the player's namesakes of its modules."""
        own = {name: sys.modules.pop(name) for name in self.loaded & set(sys.modules)}
        sys.path[:] = [each for each in sys.path if Path(each) not in self.folders]
        sys.meta_path[:] = [each for each in sys.meta_path if each not in self._hooks]
        try:
            yield
        finally:
            self._install()
            sys.modules.update(own)

    def _install(self) -> None:
        sys.path[:0] = map(str, self._search_order())
        place = sys.meta_path.index(PathFinder)
        sys.meta_path[place:place] = self._hooks

    def _search_order(self) -> list[Path]:
        """Beside a file that is run as a script, or else from the top of its project."""
        folders = self.folders if self._in_package or self._package else self.folders[::-1]
        added = (Path(each).resolve() for each in sys.path if "-packages" not in each)
        own = (each for each in added if self._root and each.is_relative_to(self._root))
        return list(dict.fromkeys([*folders, *own]))  # it may add to `sys.path` itself

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in self.scaffold.rules:
            return self._find_rules(name)
        package = name.partition(".")[0]
        folders = self._search_order()
        # Python would prefer the kit's package to the program's own, if that has no __init__.py.
        if not any(any((folder / package).glob("*.py")) for folder in folders):
            folders += self._last_resort
        if path is not None and not any((folder / package).is_dir() for folder in folders):
            return None
        spec = PathFinder.find_spec(name, path or list(map(str, folders)))
        origin = Path((spec and spec.origin) or "")
        if name == package and any(map(origin.is_relative_to, self._last_resort)):
            self.notes.append(f"the course's kit supplies {name}")
        if spec and spec.loader is None and len(self._hooks) > 1:
            self.loaded.add(name)  # a folder with no __init__.py keeps its modules as attributes
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _OwnLoader(name, Path(spec.origin), self)
        if name in self.scaffold.others:
            return self._backed_by_kit(name, spec)
        if name in PACKAGES:
            if spec is None:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            return _pinned(spec)
        return spec if spec and spec.loader else None

    def _find_rules(self, name: str) -> ModuleSpec | None:
        for folder in self.folders:
            beside = folder / f"{name}.py"
            if (
                beside != self.file
                and beside.is_file()
                and re.search(self.scaffold.rules[name], beside.read_bytes(), re.DOTALL)
            ):
                return _RulesLoader(name, beside, self).spec()
        return PathFinder.find_spec(name, [str(self.kit)])

    def _backed_by_kit(self, name: str, own: ModuleSpec | None) -> ModuleSpec | None:
        """The player's own module or package, with the kit's filling any gap."""
        kit_package = self.kit / name
        if own and own.submodule_search_locations is not None:
            return _pinned(own, str(kit_package))
        if own and not kit_package.is_dir():
            return own
        return PathFinder.find_spec(name, [str(self.kit)])


def _pinned(spec: ModuleSpec, *more_folders: str) -> ModuleSpec:
    """Fix a package's folders, which without an `__init__.py` would follow `sys.path`."""
    if spec.submodule_search_locations is not None:
        spec.submodule_search_locations = [*spec.submodule_search_locations, *more_folders]
    return spec


class _OwnLoader(SourceFileLoader):
    """Loads one of the player's own files."""

    def __init__(self, name: str, file: Path, imports: PlayerImports) -> None:
        super().__init__(name, str(file))
        self.file = file
        self.imports = imports

    def spec(self) -> ModuleSpec:
        spec = spec_from_file_location(self.name, self.file, loader=self)
        assert spec is not None
        return spec

    def exec_module(self, module: ModuleType) -> None:
        imports, games = self.imports, self.imports.scaffold.game_functions
        imports.loaded.add(self.name)
        edited = imports.edits.get(str(self.file), "").encode("latin-1")
        source = edited or self.file.read_bytes()
        allow_old_chess(source)
        skipped = run_without_games(module, source, str(self.file), games)
        if skipped and games:
            place = f"{self.file.name}:{skipped[0]}"
            imports.notes.append(f"skipped the game or exit at the top level of {place}")
        elif skipped:
            why = vars(module)[SKIPPED][skipped[0]]
            more = f", and {len(skipped) - 1} more after it" if skipped[1:] else ""
            imports.notes.append(f"skipped line {skipped[0]} of {self.file.name} ({why}){more}")


class _RulesLoader(_OwnLoader):
    """Loads the scaffold beside the player, and adds what other versions of it have."""

    def exec_module(self, module: ModuleType) -> None:
        blank = dict(vars(module))
        try:
            super().exec_module(module)
        except Exception as error:
            vars(module).clear()
            vars(module).update(blank)
            self.imports.notes.append(
                f"the kit replaces {self.file.name}, which fails with {type(error).__name__}"
            )
        kit_module = ModuleType(self.name)
        kit_file = self.imports.kit / self.file.name
        run_without_games(kit_module, kit_file.read_bytes(), str(kit_file))
        _add_missing(module, kit_module)


def _add_missing(target: object, source: object) -> None:
    for name, value in vars(source).items():
        if name.startswith("__"):
            continue
        if not hasattr(target, name):
            setattr(target, name, value)
        elif isinstance(value, type) and isinstance(getattr(target, name), type):
            _add_missing(getattr(target, name), value)
