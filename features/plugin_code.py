"""A user's file as text: reading it and the modules beside it, running it, and blaming a line."""

import ast
import builtins
import hashlib
import linecache
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.util import resolve_name
from itertools import accumulate
from pathlib import Path
from types import ModuleType
from typing import Any

from features.plugin_data import CODE_NAME, import_noted, opener, serving
from games.frameworks.printing import print_to_page
from plytune_base import PACKAGES
from plytune_base.errors import InputError
from plytune_base.loading.stand_ins import stand_in
from plytune_base.loading.top_level import run_without_games
from plytune_base.reading import read_text

MODULE = "features.plugins"  # the `__name__` under which a plugin runs
NAMES_BY_PLUGIN: dict["Plugin", dict[str, Any]] = {}


@dataclass(frozen=True)
class Plugin:
    """A user's file of features, with all that it loads. Any edit makes another plugin."""

    file_name: str  # of a module, from the plugin's folder
    source: str
    modules: tuple["Plugin", ...] = ()  # the files beside it that it imports, directly or not
    data: tuple[tuple[str, bytes], ...] = ()  # the other files that it reads, as it names them
    folder: str = field(default="", compare=False)  # where its `__file__` is
    rules: str = ""  # its class that is a game in a framework's style, as `Board(width=5)`

    @property
    def files(self) -> tuple["Plugin", ...]:
        return (self, *self.modules)

    @cached_property
    def digest(self) -> str:
        texts = (each.source.encode() for each in self.files)
        parts = [*texts, *(content for _, content in self.data)]
        parts += [self.rules.encode()] if self.rules else []
        return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]

    @property
    def code_name(self) -> str:
        """The file name that its code carries in tracebacks and compiler messages."""
        arguments = [self.rules] if "(" in self.rules else []  # which a command must repeat
        return ":".join([self.file_name, *arguments, self.digest])

    @property
    def module_name(self) -> str:
        return ".".join(Path(self.file_name).with_suffix("").parts).removesuffix(".__init__")


def read_plugin(path: Path) -> Plugin:
    """Its code. `features.plugins.with_its_data` runs it to find the rest."""
    files = [Plugin(path.name, read_text(path))]
    for file in files:  # the list grows as it is read
        for name in _imported_names(file):
            found = _file_of(name, path.parent)
            if found and all(each.file_name != found for each in files):
                files.append(Plugin(found, read_text(path.parent / found)))
    return Plugin(path.name, files[0].source, tuple(files[1:]), (), str(path.absolute().parent))


def run_plugin(plugin: Plugin) -> dict[str, Any]:
    """Its names. It runs once in a process."""
    if plugin not in NAMES_BY_PLUGIN:
        NAMES_BY_PLUGIN.setdefault(plugin, run_afresh(plugin))  # another thread may be first
    return NAMES_BY_PLUGIN[plugin]


@lru_cache(maxsize=1)  # an evaluator is tried in many ways, with the same modules
def run_beside(plugin: Plugin, modules: tuple[ModuleType, ...]) -> dict[str, Any]:
    """Its names, where those of a program's modules that are its own too are not run again.

    A class in such a module, as an Enum of colours may be, is then one class to both.
    """
    by_words = {tuple(read_text(Path(each.__file__ or "")).split()): each for each in modules}
    found = {each.module_name: by_words.get(tuple(each.source.split())) for each in plugin.modules}
    shared = {name: module for name, module in found.items() if module}
    return run_afresh(plugin, shared) if shared else run_plugin(plugin)


def run_afresh(plugin: Plugin, shared: Mapping[str, ModuleType] | None = None) -> dict[str, Any]:
    try:
        with serving(dict(plugin.data)):
            importer = _RulesImporter if plugin.rules else _Importer
            return vars(importer(plugin, shared or {}).load(plugin.module_name))
    except (Exception, SystemExit) as error:
        raise explain([plugin], error) or complaint(plugin, None, str(error)) from None


class _Importer:
    """A plugin's modules are its own, so they clash with no others of the same name."""

    def __init__(self, plugin: Plugin, shared: Mapping[str, ModuleType]) -> None:
        self._folder, self._shared = Path(plugin.folder), shared
        self._files = {each.module_name: each for each in plugin.files}
        # A package needs no file of its own.
        self._names = {parent for each in plugin.modules for parent in _lineage(each.module_name)}
        self._names.add(plugin.module_name)
        self._loaded: dict[str, ModuleType] = {}
        own = {"__import__": self._import, "open": opener(dict(plugin.data))}
        self._builtins = vars(builtins) | own

    def load(self, name: str) -> ModuleType:
        parent, _, last = name.rpartition(".")
        package = self.load(parent) if parent in self._names else None
        if name not in self._loaded:
            self._loaded[name] = module = self._shared.get(name) or ModuleType(MODULE)
            if name not in self._shared and (file := self._files.get(name)):
                self._execute(file, module)
            if package:
                setattr(package, last, module)
        return self._loaded[name]

    def _execute(self, file: Plugin, module: ModuleType) -> None:
        # From its text, not by import: a cached .pyc could be stale, and a worker has no file.
        name, lines = file.code_name, file.source.splitlines(keepends=True)
        linecache.cache[name] = (len(file.source), None, lines, name)
        vars(module).update(
            __builtins__=self._builtins,
            __file__=str(self._folder / file.file_name),
            __package__=_package_of(file),
        )
        setattr(module, CODE_NAME, name)
        self._run(file, module)

    def _run(self, file: Plugin, module: ModuleType) -> None:
        exec(compile(file.source, file.code_name, "exec"), vars(module))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        whole = _absolute(name, level, (globals or {}).get("__package__"))
        if whole not in self._names:
            return import_noted(whole, fromlist)
        module = self.load(whole)
        for member in fromlist or ():
            if f"{whole}.{member}" in self._names and not hasattr(module, member):
                self.load(f"{whole}.{member}")
        return module if fromlist else self.load(whole.partition(".")[0])


class _RulesImporter(_Importer):
    """For a program that was not written for plytune, and may play a game as it loads."""

    def __init__(self, plugin: Plugin, shared: Mapping[str, ModuleType]) -> None:
        super().__init__(plugin, shared)
        self._builtins["print"] = print_to_page
        self._names.update(_lineage(plugin.module_name))
        packages = sorted({name.rpartition(".")[0] for name in self._names})
        # The folders from which it may have been run, or which it may add to `sys.path`.
        self._roots = [*_lineage(_package_of(plugin))[::-1], *packages]

    def _run(self, file: Plugin, module: ModuleType) -> None:
        search_path = sys.path[:]
        try:
            with chdir(Path.cwd()):
                run_without_games(module, file.source, file.code_name)
        finally:
            sys.path[:] = search_path

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        package = name.partition(".")[0]
        if level:
            return super()._import(name, globals, locals, fromlist, level)
        for root in self._roots if package not in sys.stdlib_module_names else ():
            if (whole := f"{root}.{name}".lstrip(".")) in self._names:
                module = super()._import(whole, fromlist=fromlist or ["*"])
                return module if fromlist else self.load(f"{root}.{package}".lstrip("."))
        if package in PACKAGES and package != "plytune":  # it means its own, which is missing
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return stand_in(name if fromlist else package) or import_noted(name, fromlist)


def complaint(plugin: Plugin, line: int | None, cause: str) -> InputError:
    return InputError(f"{plugin.file_name}{f', line {line}' if line else ''}: {cause}")


def file_called(code_name: str | None, plugins: Sequence[Plugin]) -> Plugin | None:
    files = (file for plugin in plugins for file in plugin.files)
    return next((file for file in files if file.code_name == code_name), None)


def explain(plugins: Sequence[Plugin], error: BaseException) -> InputError | None:
    """An exception as a message that gives its line, if it came from the plugins' code."""
    if isinstance(error, SyntaxError) and (file := file_called(error.filename, plugins)):
        return complaint(file, error.lineno, f"{error.msg}.")
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if notes := getattr(error, "__notes__", None):
        cause = " ".join([cause.rstrip(".") + ".", *notes])
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if file := file_called(frame.filename, plugins):
            return complaint(file, frame.lineno, cause)
    return None


@contextmanager
def blaming(plugins: Sequence[Plugin]) -> Iterator[None]:
    """Turn an exception from the plugins' code into an InputError."""
    try:
        yield
    except Exception as error:
        if explained := explain(plugins, error):
            raise explained from None
        raise


def _imported_names(file: Plugin) -> list[str]:
    """Every name that may be a module."""
    names = []
    with suppress(SyntaxError, ValueError, ImportError):  # running it gives the verdict
        for node in ast.walk(ast.parse(file.source)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                origin = _absolute(node.module or "", node.level, _package_of(file))
                names += [f"{origin}.{alias.name}" for alias in node.names]
    return [parent for name in names for parent in _lineage(name)]


def _file_of(module: str, folder: Path) -> str | None:
    package, path = module.partition(".")[0], module.replace(".", "/")
    is_our_own = package in PACKAGES and (folder / "plytune_base").is_dir()  # in a clone
    if is_our_own or not package:
        return None
    options = (f"{path}/__init__.py", f"{path}.py")
    return next((each for each in options if (folder / each).is_file()), None)


def _absolute(module: str, level: int, package: str | None) -> str:
    return resolve_name("." * level + module, package) if package else module


def _package_of(file: Plugin) -> str:
    return ".".join(Path(file.file_name).parent.parts)


def _lineage(module: str) -> list[str]:
    """`a`, `a.b` and `a.b.c` for the last of those."""
    return list(accumulate(module.split("."), "{}.{}".format))
