"""`FILE.py[:Class(arguments)]` as a plugin, where the class is in a framework's style."""

import ast
import re
from collections.abc import Iterable
from functools import cache
from os.path import commonpath
from pathlib import Path

from classroom.submissions.notebooks import outside_colab
from classroom.submissions.sources import program_files, source_of
from evolve.players.host.program_files import MOST_NEIGHBOURS
from evolve.players.python2.conversion import from_python_2, parse
from features.plugin_code import Plugin
from games.frameworks.building import read_spelling
from games.frameworks.classes import (
    MAY_HOLD_RULES,
    METHODS_WANTED,
    GameClass,
    as_called,
    calls_of,
    game_classes,
    game_name,
)
from plytune_base.errors import InputError, tidy
from plytune_base.reading import read_text

_IMPORTS_PLYTUNE = re.compile(r"(?m)^\s*(from|import)\s+(plytune|features\.plugins)\b")


def read_rules(path: Path, written: str, game: str) -> Plugin | None:
    """The file that has the game's class, with what it imports. None if there is no such class.

    An agent's own file is thus no part of the rules, unless it defines them. Of several classes,
    the one that is `written` is taken, or else the one that has the name `game`.
    """
    source, main = read_text(path), path.resolve()
    if not written and _IMPORTS_PLYTUNE.search(source):
        return None
    trees = _trees_of([main])
    if main not in trees and not written and not MAY_HOLD_RULES.search(source):
        return None  # it is no Python, which is for the reader of plugins to explain
    name = _class_name(written) if written else ""
    found = _candidates(main, trees, name) or _candidates(main, trees := _nearby(main), name)
    if not found:  # a class that is named may yet be made as the file runs
        return _plugin(main, written or "Game") if written or main not in trees else None
    chosen = _chosen(found, path, trees.get(main), game)
    return _plugin(chosen.file, written if "(" in written else as_called(chosen, trees))


def no_rules_in(path: Path) -> InputError:
    return InputError(
        f"{path.name} has no class with the rules of a game, nor has any file that it imports or "
        f"that lies beside it. {METHODS_WANTED} A game written with @game is given as "
        f"NAME --plugin {path.name}."
    )


def _class_name(written: str) -> str:
    try:
        return read_spelling(written).name
    except (SyntaxError, ValueError):
        raise InputError(
            f"After the colon comes a class, with any arguments as in Board(width=5), not "
            f"{written!r}."
        ) from None


def _trees_of(files: Iterable[Path]) -> dict[Path, ast.Module]:
    imported = dict.fromkeys(each for file in files for each in _modules_of(file))
    return {file: tree for file in imported if (tree := parse(_source_of(file)))}


def _nearby(main: Path) -> dict[Path, ast.Module]:
    """An agent is handed its board, so it need not import the rules."""
    own, packages = ([*main.parent.glob(pattern)] for pattern in ("*.py", "*/*.py"))
    files = sorted(each for group in (own, packages) for each in group[: 4 * MOST_NEIGHBOURS])
    return _trees_of([main, *(each for each in files if MAY_HOLD_RULES.search(read_text(each)))])


def _candidates(main: Path, trees: dict[Path, ast.Module], name: str) -> list[GameClass]:
    found = [each for each in game_classes(trees) if name in ("", each.name)]
    return [each for each in found if each.file == main] or found


def _chosen(found: list[GameClass], path: Path, tree: ast.Module | None, game: str) -> GameClass:
    named = [each for each in found if game_name(each.name, each.style) == tidy(game)]
    made = [each for each in found if tree and calls_of(each.name, tree)]
    found = named or made or found
    found = [
        each for each in found if not any(each.name in other.bases for other in found)
    ] or found
    if len({each.name for each in found}) > 1:
        choices = ", ".join(f"{path}:{each.name}" for each in found)
        raise InputError(f"{path.name} leads to several games. Choose one of {choices}.")
    if len(found) > 1 and len({_source_of(each.file) for each in found}) > 1:
        files = " and in ".join(str(each.file) for each in found)
        raise InputError(f"There is a {found[0].name} in {files}. Give one of those files.")
    return found[0]


def _plugin(file: Path, written: str) -> Plugin:
    """Its files are named from the project's folder, as a command that is run there names them."""
    sources = {each: _source_of(each) for each in _modules_of(file)}
    if (package := file.with_name("__init__.py")).is_file():
        sources.setdefault(package, "")  # the rules do not need what it runs
    folders = (each.parents[each.name == package.name] for each in sources)
    root = Path(commonpath([*folders, *program_files(file).above]))
    names = (each.relative_to(root).with_suffix(".py").as_posix() for each in sources)
    main, *modules = map(Plugin, names, sources.values())
    spelled = ast.unparse(ast.parse(written))
    return Plugin(main.file_name, main.source, tuple(modules), (), str(root), spelled)


def _modules_of(file: Path) -> list[Path]:
    imported = dict.fromkeys(program_files(file).imported)
    return [each for each in imported if each == file or each.suffix in (".py", ".ipynb")]


def _source_of(file: Path) -> str:
    return _as_python_3(outside_colab(source_of(file)))


@cache
def _as_python_3(source: str) -> str:
    return from_python_2(source) or source
