"""Running a module's top level without the games that it plays there."""

import __future__

import ast
import io
import sys
from collections.abc import Collection
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import NoReturn


class GameStarted(BaseException):
    """Code began a game, or waits for a person. It passes through `except Exception`."""


class NoKeyboard(io.TextIOBase):
    """Stands in for stdin."""

    def read(self, size: int | None = -1, /) -> NoReturn:
        raise GameStarted("it waits for keyboard input")

    readline = read


def run_without_games(
    module: ModuleType, path: Path, game_functions: Collection[str], edited: bytes = b""
) -> list[int]:
    """Run a file in `module`, a statement at a time, and return the lines that were cut short.

    A statement is abandoned when it calls a function named in `game_functions`, reads the
    keyboard or exits. Later statements may need its result, so their errors are forgiven too,
    unless they are imports or definitions.
    """
    source = edited or path.read_bytes()
    whole = compile(source, path, "exec", dont_inherit=True)
    flags = whole.co_flags & __future__.annotations.compiler_flag
    skipped: list[int] = []
    for statement in ast.parse(source, path).body:
        code = compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
        try:
            _run_until_game(code, module, game_functions)
        except (GameStarted, SystemExit):
            skipped.append(statement.lineno)
        except MemoryError:
            raise
        except Exception:
            essential = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef
            if not skipped or isinstance(statement, essential):
                raise
            skipped.append(statement.lineno)
    return skipped


def _run_until_game(code: CodeType, module: ModuleType, game_functions: Collection[str]) -> None:
    # Tracing calls, unlike patching the scaffold, also catches a loop that the file itself defines.
    def on_call(frame: FrameType, event: str, arg: object) -> None:
        if frame.f_code.co_name in game_functions:
            raise GameStarted(f"it calls {frame.f_code.co_name}")

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        exec(code, vars(module))
    finally:
        sys.settrace(previous)
