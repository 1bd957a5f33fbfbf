"""Running a module's top level without the games that it plays there."""

import __future__

import ast
import builtins
import inspect
import io
import os
import re
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout
from functools import lru_cache
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

from plytune_base.loading import stand_ins
from plytune_base.loading.stand_ins import Inert, StandIn

SKIPPED = "__skipped__"  # in each module that is run here: by line, why it was cut short
MOST_WRITES, MOST_WINDOW_CALLS = 1000, 20_000  # by one statement; any more and it is a game
SEARCH_NAME = re.compile(r"(?i)mini?_?max|nega_?(max|scout)|alpha_?beta")
_GAME_NAME = re.compile(
    r"(?i)main(_?loop|_?menu|_?game)?|game_?loop|(play|run|start)(_?(game|match)e?s?)?"
    r"|ask_move|(id|df)_solve|solve_with_\w+"
)
_OUTSIDE_WORLD = {"socket", "subprocess", "multiprocessing", "threading", "webbrowser", "unittest"}
_DEFINITIONS = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef


class GameStarted(BaseException):
    """Code began a game, or waits for a person. It passes through `except Exception`."""


class NoKeyboard(io.TextIOBase):
    """Stands in for stdin."""

    def read(self, size: int | None = -1, /) -> NoReturn:
        _abandon("it waits for keyboard input")

    readline = read


class _NoScreen(io.TextIOWrapper):
    """Stands in for stdout."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO(), encoding="utf-8", errors="replace")
        self.writes = 0

    def write(self, text: str, /) -> int:
        self.writes += 1
        return len(text)


def run_without_games(
    module: ModuleType, source: str | bytes, code_name: str, game_functions: Collection[str] = ()
) -> list[int]:
    """Run source in `module`, a statement at a time, and return the lines that were cut short.

    A statement is abandoned when it begins a game, reads the keyboard or exits. Later statements
    may need its result, so their errors are forgiven too, unless they are imports or definitions.
    A course names its `game_functions`. Any other program is run `quietly`, and may also lack
    packages, its command line and its display.
    """
    names = vars(module)
    skipped: dict[int, str] = names.setdefault(SKIPPED, {})
    with nullcontext() if game_functions else quietly(code_name):
        for statement, code in _statements(source, code_name):
            try:
                with stopping_games(game_functions):
                    exec(code, names)
            except GameStarted as game:
                skipped[statement.lineno] = str(game)
            except SystemExit:
                skipped[statement.lineno] = "it exits"
            except MemoryError:
                raise
            except Exception as error:
                is_excused = not game_functions and _is_excused(error, statement, names)
                if not is_excused and (not skipped or isinstance(statement, _DEFINITIONS)):
                    raise
                skipped[statement.lineno] = f"{type(error).__name__}: {error}"
            else:
                _fill_star_import(statement, source, names)
    return list(skipped)


def own_modules() -> list[ModuleType]:
    """Those in `sys.modules` that were run here, and so are the user's own."""
    modules = (each for each in list(sys.modules.values()) if isinstance(each, ModuleType))
    return [each for each in modules if SKIPPED in vars(each)]


@contextmanager
def quietly(program: str = "") -> Iterator[None]:
    """With no keyboard, no screen and no command line."""
    changes = [
        (sys, "argv", [program]),
        (sys, "stdin", keyboard := NoKeyboard()),
        (builtins, "input", lambda *_: keyboard.read()),  # a notebook's ignores stdin
        (time, "sleep", _in_python(time.sleep)),
        (os, "system", _in_python(os.system)),
    ]
    with redirect_stdout(_NoScreen()), ExitStack() as undo:
        for owner, name, value in changes:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        yield


@contextmanager
def stopping_games(game_functions: Collection[str] = ()) -> Iterator[None]:
    """Raise GameStarted at a call of one of these, or if none is named, at any sign of a game."""
    screen, window_calls = sys.stdout, 0
    most_writes = getattr(screen, "writes", 0) + MOST_WRITES

    # Tracing calls, unlike patching the scaffold, also catches a loop that the file itself defines.
    def on_call(frame: FrameType, event: str, arg: object) -> None:
        nonlocal window_calls
        code = frame.f_code
        window_calls += frame.f_globals is vars(stand_ins)
        if code is stand_ins.wait_for_window.__code__ or window_calls > MOST_WINDOW_CALLS:
            _abandon("it waits for its window")
        if code.co_name in game_functions or (not game_functions and _begins_game(frame)):
            _abandon(f"it calls {code.co_name}")
        if code is _NoScreen.write.__code__ and getattr(screen, "writes", 0) > most_writes:
            _abandon("it prints on and on")

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(previous)


def _begins_game(frame: FrameType) -> bool:
    code = frame.f_code
    if not code.co_flags & inspect.CO_NEWLOCALS or SKIPPED not in frame.f_back.f_globals:  # type: ignore[union-attr]
        return False  # only a function that the program itself calls
    if SKIPPED in frame.f_globals:
        return _is_game_name(code.co_name)
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    if package == "threading":
        return code.co_name == "start"
    is_easyai = "easyai" in code.co_filename.lower() and _is_game_name(code.co_name)
    return package in _OUTSIDE_WORLD or code.co_name == "_sleep_or_shell" or is_easyai


@lru_cache(maxsize=4096)
def _is_game_name(name: str) -> bool:
    return bool(_GAME_NAME.fullmatch(name) or SEARCH_NAME.search(name))


def _in_python(function: Callable[..., Any]) -> Callable[..., Any]:
    """A built-in function as one that a trace sees. For other threads it works as ever."""

    def _sleep_or_shell(*arguments: Any) -> Any:
        return function(*arguments)

    return _sleep_or_shell


def _abandon(reason: str) -> NoReturn:
    """Raise GameStarted, and once more in any bare `except:` that would ask again for ever."""

    def on_line(frame: FrameType, event: str, arg: object) -> Any:
        if event == "line":
            raise GameStarted(reason)
        return on_line

    frame = inspect.currentframe()
    while sys.gettrace() and frame and frame.f_code is not run_without_games.__code__:
        if SKIPPED in frame.f_globals:
            frame.f_trace = on_line
        frame = frame.f_back
    raise GameStarted(reason)


@lru_cache(maxsize=64)  # a tune loads a program again for each trial
def _statements(source: str | bytes, code_name: str) -> list[tuple[ast.stmt, CodeType]]:
    whole = compile(source, code_name, "exec", dont_inherit=True)
    flags = whole.co_flags & __future__.annotations.compiler_flag
    statements: list[ast.stmt] = []
    for each in ast.parse(source, code_name).body:
        if isinstance(each, ast.Import):  # one package may be missing
            statements += [ast.copy_location(ast.Import([name]), each) for name in each.names]
        else:
            statements.append(each)
    return [
        (each, compile(ast.Module([each], []), code_name, "exec", flags, dont_inherit=True))
        for each in statements
    ]


def _is_excused(error: Exception, statement: ast.stmt, names: dict[str, Any]) -> bool:
    """Whether it failed for want of a package, a command line or a display."""
    if isinstance(error, ModuleNotFoundError) or (isinstance(error, NameError) and names[SKIPPED]):
        return True
    used = [node.id for node in ast.walk(statement) if isinstance(node, ast.Name)]
    needs_display = any(isinstance(names.get(name), Inert | StandIn) for name in used)
    return needs_display or "argv" in ast.unparse(statement)


def _fill_star_import(statement: ast.stmt, source: str | bytes, names: dict[str, Any]) -> None:
    """A stand-in has no list of names, so it gives those that the file uses and never sets."""
    match statement:
        case ast.ImportFrom(module=str(name), names=[ast.alias(name="*")], level=0):
            if isinstance(module := stand_ins.stand_in(name), StandIn):
                nodes = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Name)]
                stored = {n.id for n in nodes if isinstance(n.ctx, ast.Store)}
                for lacking in {n.id for n in nodes} - {*stored, *names, *vars(builtins)}:
                    names[lacking] = getattr(module, lacking, None)
