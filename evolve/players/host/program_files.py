"""A program is everything that it loads: its file, its own modules, and the data that they name.

They are found by reading the source, so nothing is run and a crowded folder costs one listing.
"""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.machinery import PathFinder, all_suffixes
from itertools import chain, islice, product
from pathlib import Path

from evolve.players.host.named_files import named_files, named_folders, quoted_texts
from evolve.players.host.scaffold import SCAFFOLDS, project_folder
from plytune_base import PACKAGES

MODULE_SUFFIXES = tuple(all_suffixes())
MOST_FOLDERS_UP = 3
MOST_NEIGHBOURS = 30  # a folder with more modules is no one program's

_IMPORT = re.compile(
    r"(?m)(?:^|[;:\r])[ \t]*(?:from[ \t]*([\w.]+)[ \t]+)?import\b[ \t]*"
    r"(\([^)]*\)|(?:[\w., \t]|\\\r?\n)*)"
)
_IMPORTS_BY_NAME = re.compile(r"import_module|__import__|__all__")
_DEFINED = re.compile(r"\b(?:def\s+|self\.(?=\w+ *=[^=]))(\w+)")
_BOARD_CLASS = re.compile(
    r"(?msi)^class\s+\w*(?:board|state|game|position|node|othello|reversi|connect\w+|checkers"
    r"|mancala)\b.*?(?=^\w|\Z)"
)
_LOOKS_ABOVE = re.compile(
    r"""["']\.\.["'/]|\.parent\.parent|parents\[1|pardir|dirname\([\w.]*dirname"""
)


def contents(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""  # loading it gives the verdict


def _text(file: Path) -> str:
    return contents(file).decode("utf-8-sig", errors="replace")


@dataclass(frozen=True)
class ProgramFiles:
    """The files of the program whose player is `main`. All paths are absolute."""

    main: Path
    imported: tuple[Path, ...]  # `main`, and what its import statements lead to
    modules: tuple[Path, ...]  # those, and the ones that are loaded with no such statement
    data: tuple[Path, ...]
    above: tuple[Path, ...] = ()  # the folders above `main` from which it imports, nearest first
    companions: tuple[Path, ...] = ()  # modules that it does not load, which may make its boards

    @classmethod
    def of(
        cls,
        file: Path,
        source_of: Callable[[Path], str] = _text,
        suffixes: Sequence[str] = MODULE_SUFFIXES,
    ) -> "ProgramFiles":
        """`source_of` and `suffixes` are for code that is not yet in .py files."""
        main = file.resolve()
        sources: dict[Path, str] = {}
        roots = [main.parent, project_folder(main)]
        above: set[Path] = set()

        def follow(modules: list[Path]) -> list[Path]:
            for module in modules:  # the list grows as it is read
                if module not in sources:
                    sources[module] = source = source_of(module)
                    if _LOOKS_ABOVE.search(source):
                        roots.append(main.parent.parent)
                    if "sys.path" in source:
                        roots.extend(named_folders(module.parent, source))
                    elif module.parent == main.parent:
                        above.update(folders := _folders_above(module, source, suffixes, roots))
                        roots.extend(folders)
                    found = imported_modules(module, source, suffixes, roots)
                    modules += [each for each in found if each not in modules]
            return modules

        imported = follow([main])
        for scaffold in SCAFFOLDS.values():
            follow(list(filter(os.path.isfile, scaffold.unimported_files(main, sources[main]))))
        while True:
            data = named_files([*roots, *(m.parent for m in sources)], sources.values())
            if not follow([f for f in data if f.suffix == ".py" and f not in sources]):
                break
        modules, data = tuple(sources), [f for f in data if f not in sources]
        folders = sorted(above, reverse=True)
        companions = _companions(main, sources, [main.parent, *folders], source_of)
        if cousins := _cousins(main, {f: sources[f] for f in imported}, source_of):
            folders = sorted({*folders, main.parent.parent}, reverse=True)
            roots.append(main.parent.parent)
            companions += [each for each in cousins if each not in companions]
        follow(companions)
        others = (f for f in sources if f not in modules or f in cousins)
        return cls(main, tuple(imported), modules, tuple(data), tuple(folders), tuple(others))

    @property
    def package(self) -> str:
        """The dotted name of the package that `main` is imported from, if it is."""
        for folder in self.above:
            parts = self.main.parent.relative_to(folder).parts
            names = (name for each in self.imported for name in _imported_names(_text(each)))
            if any(name.startswith((".", f"{parts[0]}.")) for name in names):
                return ".".join(parts)
        return ""

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self.modules, *self.data)

    @property
    def root(self) -> Path:
        """The folder that a copy stands for. A file elsewhere is read where it is."""
        root = min([project_folder(self.main), *self.above])
        above = (f for f in self.files if f.is_relative_to(root.parent))
        return root if all(f.is_relative_to(root) for f in above) else root.parent

    def fingerprint(self) -> str:
        """Text that changes when any of the files does. A copy has the same.

        Stored runs hold the part before the `+` alone, so it may cover no other files.
        """
        modules = [f for f in self.imported if f == self.main or f.name != "__init__.py"]
        beside = [f for f in self.data if f.parent == self.main.parent]
        joined = b"\0".join(map(contents, modules)) + b"".join(map(contents, beside))
        first = hashlib.sha256(joined.decode("latin-1").encode()).hexdigest()
        others = [f for f in self.files if f not in {*modules, *beside}]
        digests = b"".join(hashlib.sha256(contents(f)).digest() for f in others)
        return f"{first}+{hashlib.sha256(digests).hexdigest()}" if others else first

    def place_in(self, folder: Path, file: Path) -> Path:
        """Where `copy_to(folder)` puts one of the files."""
        return folder / file.relative_to(self.root)

    def copy_to(self, folder: Path) -> Path:
        """Make a copy that plays by itself, and return its `main`."""
        root = self.root
        for file in (*self.files, *self.companions):
            if file.is_relative_to(root):
                copy = folder / file.relative_to(root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                with suppress(FileNotFoundError, PermissionError):  # loading gives the verdict
                    shutil.copyfile(file, copy)
        return self.place_in(folder, self.main)


def imported_modules(
    file: Path, source: str, suffixes: Sequence[str], roots: Iterable[Path] = ()
) -> Iterator[Path]:
    """The modules and packages that a file imports from its own project, or from `roots`."""
    roots = list(dict.fromkeys([file.parent, project_folder(file), *roots]))
    for name in _imported_names(source):
        parts = [part for part in name.split(".") if part]
        dots = len(name) - len(name.lstrip("."))
        homes = file.parents[dots - 1 : dots] if dots else roots
        for home, suffix in product(homes, suffixes):
            steps = [home.joinpath(*parts[:n]) for n in range(0 if dots else 1, len(parts) + 1)]
            module = home.joinpath(*parts[:-1], parts[-1] + suffix) if parts else file
            found = [*(step / f"__init__{suffix}" for step in steps), module]
            # Unlike Path's, this test accepts any name.
            yield from (each for each in found if each != file and os.path.isfile(each))  # noqa: PTH113
            if module != file and os.path.isfile(module):  # noqa: PTH113
                break


def _folders_above(
    file: Path, source: str, suffixes: Sequence[str], roots: Sequence[Path]
) -> list[Path]:
    """Where a file in a package or a subfolder finds the modules that are not beside it."""

    def holds(folder: Path, name: str) -> bool:
        path = folder.joinpath(*name.split("."))
        files = [f"{stem}{end}" for stem in (path, path / "__init__") for end in suffixes]
        return any(map(os.path.isfile, files))

    parents = [
        folder
        for folder in file.parents[1 : 1 + MOST_FOLDERS_UP]
        if not holds(folder, "plytune_base")
    ]
    found: list[Path] = []
    for name in _imported_names(source):
        package, dots = name.partition(".")[0], len(name) - len(name.lstrip("."))
        if dots:
            found += parents[dots - 1 : dots]
        elif not (package in sys.stdlib_module_names or any(holds(r, name) for r in roots)):
            holders = [folder for folder in parents if holds(folder, name)][:1]
            if holders and not _is_installed(name) and not _may_be_the_kits(name, source):
                found += holders
    return found


def _is_installed(name: str) -> bool:
    """A project's folder may have the name of a package that it imports, as `chess` may."""
    spec = None if "." in name or name in PACKAGES else PathFinder.find_spec(name)
    return bool(spec and "-packages" in (spec.origin or ""))


def _may_be_the_kits(name: str, source: str) -> bool:
    """Whether a course's player imports a module that its kit supplies."""
    file = f"{name.replace('.', '/')}.py"
    courses = (each for each in SCAFFOLDS.values() if (each.kit_folder / file).is_file())
    return any(each.defines_player(source) for each in courses)


def _companions(
    main: Path, sources: dict[Path, str], folders: list[Path], source_of: Callable[[Path], str]
) -> list[Path]:
    source = sources[main]
    if any(_may_be_the_kits(name, source) for name in _imported_names(source)):
        return []
    return _belonging(_modules_in(folders), main, sources, folders, source_of)


def _cousins(main: Path, sources: dict[Path, str], source_of: Callable[[Path], str]) -> list[Path]:
    """Companions in the other folders of a project that imports `main` from a package."""
    top, package = main.parent.parent, main.parent.name
    if (top / "plytune_base").is_dir():
        return []
    modules = _modules_in([top, *islice(top.glob("[!.]*/"), MOST_NEIGHBOURS)])
    names = (name for each in modules for name in _imported_names(source_of(each)))
    if (main.parent / package).exists() or f"{package}.{main.stem}" not in names:
        return []
    own = imported_modules(main, sources[main], (".py",), [top])
    found = [*own, *_belonging(modules, main, sources, [top], source_of)]
    return [each for each in found if each not in sources]


def _modules_in(folders: list[Path]) -> list[Path]:
    found = sorted(islice(chain(*(f.glob("[!.]*.py") for f in folders)), MOST_NEIGHBOURS + 1))
    return found if len(found) <= MOST_NEIGHBOURS else []


def _belonging(
    nearby: list[Path],
    main: Path,
    sources: dict[Path, str],
    folders: list[Path],
    source_of: Callable[[Path], str],
) -> list[Path]:
    """Those that import `main`, or have a class of board with members that it uses."""
    lacking = set(re.findall(r"\.(\w+)", sources[main]))
    lacking -= {name for each in sources.values() for name in _DEFINED.findall(each)}
    lacking -= {*dir(list), *dir(dict), *dir(str), *dir(set)}

    def belongs(file: Path) -> bool:
        source = source_of(file)
        classes = "".join(_BOARD_CLASS.findall(source))
        return not lacking.isdisjoint(_DEFINED.findall(classes)) or main in imported_modules(
            file, source, (".py",), folders
        )

    return [f for f in nearby if f not in sources and "test" not in f.stem and belongs(f)]


def _imported_names(source: str) -> Iterator[str]:
    for package, names in _IMPORT.findall(source):
        members = re.findall(r"[\w.]+", re.sub(r"\bas\s+\w+|#.*", "", names))
        if package:
            yield package
        prefix = package if package.endswith(".") or not package else f"{package}."
        yield from (prefix + member for member in members)
    if _IMPORTS_BY_NAME.search(source):
        yield from (text for text in quoted_texts(source) if re.fullmatch(r"[\w.]+", text))
