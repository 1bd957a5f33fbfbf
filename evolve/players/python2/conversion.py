"""Python 2 source as Python 3, with every line where it was."""

import ast
import re
import warnings
from functools import cache
from typing import Any

from evolve.players.copies import scratch_folder
from evolve.players.python2.line_numbers import on_original_lines
from evolve.players.worker.diagnosis import PYTHON_2_MODULES, PYTHON_2_NAMES

PYTHON_2_METHODS = ("has_key", "iteritems", "iterkeys", "itervalues", "maxint")
# Spelt out at each use, because a definition at the top would move every line down.
OLD_DIVISION = "(lambda a, b: a // b if isinstance(a, int) and isinstance(b, int) else a / b)"
LONGEST_SOURCE = 500_000  # characters; fissix takes seconds for that many
# These would make imports relative, or respell what Python 3 accepts.
_UNWANTED_FIXES = ("import", "idioms", "set_literal", "ws_comma", "buffer", "sorted")


def parse(source: str | bytes) -> ast.Module | None:
    """The source's tree, if it is Python 3. Nothing is run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def from_python_2(source: str) -> str | None:
    """The converted source, or None if it is not Python 2."""
    tree = parse(source)
    if len(source) > LONGEST_SOURCE or (tree and not _uses_python_2_names(tree, source)):
        return None
    converter = _converter()
    spaced = re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(8), source)
    try:
        converted = converter.refactor_string(spaced + "\n", "submission")
    except Exception:  # besides its parser's errors, its fixes raise many kinds on odd code
        return None
    if converted is None:
        return None
    if converted.was_changed and "division" not in converted.future_features:
        _keep_whole_division(converted)
    text = on_original_lines(converted, source)
    return text if parse(text) else None


def _uses_python_2_names(tree: ast.Module, source: str) -> bool:
    if re.search(r"NameError|ImportError|version_info", source):
        return False  # it provides for Python 3
    used, defined = set(), set()
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id=name)) if name in PYTHON_2_NAMES:
                used.add(name)
            case ast.Attribute(attr=name) if name in PYTHON_2_METHODS:
                used.add(name)
            case ast.alias(name=name) if name in PYTHON_2_MODULES:
                used.add(name)
            case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name):
                defined.add(name)
            case ast.arg(arg=name) | ast.alias(name=name):
                defined.add(name)
    return bool(used - defined)


@cache
def _converter() -> Any:
    import fissix

    fissix.CACHE_DIR = scratch_folder()  # it fails if it cannot write to the user's cache
    from fissix.refactor import RefactoringTool, get_fixers_from_package

    fixes = get_fixers_from_package("fissix.fixes")
    return RefactoringTool([f for f in fixes if f.partition(".fix_")[2] not in _UNWANTED_FIXES])


def _keep_whole_division(tree: Any) -> None:
    """In Python 2, 7 / 2 is 3. Programs index boards with it, and fissix leaves it alone."""
    for leaf in list(tree.leaves()):
        if leaf.value not in ("/", "/="):
            continue
        first, divisor = leaf.parent.children[0], leaf.next_sibling
        *_, last = divisor.leaves()
        if leaf.value == "/":
            start = next(first.leaves())
            start.value, leaf.value = f"{OLD_DIVISION}({start.value}", ","
        else:
            leaf.value = f"= {OLD_DIVISION}({str(first)[len(first.prefix) :]},"
        last.value += ")"
