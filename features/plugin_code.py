"""A user's file as text: reading it and the modules beside it, running it, and blaming a line."""

import ast
import builtins
import hashlib
import linecache
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from plytune_base.errors import InputError
from plytune_base.reading import read_text

MODULE = "features.plugins"  # the `__name__` under which a plugin runs


@dataclass(frozen=True)
class Plugin:
    """A user's file of features. Its text is its identity, so an edit makes another plugin."""

    file_name: str
    source: str
    modules: tuple["Plugin", ...] = ()  # the files beside it that it imports, directly or not

    @property
    def files(self) -> tuple["Plugin", ...]:
        return (self, *self.modules)

    @property
    def digest(self) -> str:
        text = "\0".join(each.source for each in self.files)
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    @property
    def code_name(self) -> str:
        """The file name that its code carries in tracebacks and compiler messages."""
        return f"{self.file_name}:{self.digest}"


def read_plugin(path: Path) -> Plugin:
    paths, sources = [path], []
    for each in paths:  # the list grows as it is read
        sources.append(read_text(each))
        beside = (path.with_name(f"{name}.py") for name in _imported_names(sources[-1]))
        paths += [module for module in beside if module not in paths and module.is_file()]
    own, *modules = (Plugin(each.name, text) for each, text in zip(paths, sources, strict=True))
    return Plugin(own.file_name, own.source, tuple(modules))


@cache
def run_plugin(plugin: Plugin) -> dict[str, Any]:
    """Its names. Its modules are its own, so they clash with no others of the same name."""
    files = {Path(each.file_name).stem: each for each in plugin.files}
    main = ModuleType(MODULE)
    loaded = {Path(plugin.file_name).stem: main}

    def own_import(name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        if name not in files:
            return __import__(name, *arguments, **keywords)
        if name not in loaded:
            loaded[name] = ModuleType(MODULE)
            loaded[name].__file__ = files[name].code_name
            execute(files[name], loaded[name])
        return loaded[name]

    def execute(file: Plugin, module: ModuleType) -> None:
        # From its text, not by import: a cached .pyc could be stale, and a worker has no file.
        name, lines = file.code_name, file.source.splitlines(keepends=True)
        linecache.cache[name] = (len(file.source), None, lines, name)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": own_import}
        exec(compile(file.source, name, "exec"), vars(module))

    try:
        execute(plugin, main)
    except (Exception, SystemExit) as error:
        raise explain([plugin], error) or complaint(plugin, None, str(error)) from None
    return vars(main)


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


def _imported_names(source: str) -> list[str]:
    names = []
    with suppress(SyntaxError, ValueError):  # running it gives the verdict
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                names.append(node.module)
    return list(dict.fromkeys(names))
