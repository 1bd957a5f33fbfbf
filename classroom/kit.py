"""A course's project as text, ready to be written to a folder."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence

from classroom.courses import find_course


def kit_files(
    course: str, *, authors: Sequence[str] = (), starter: bool = False, player: str | None = None
) -> dict[str, str]:
    """The kit's files as {relative path: text}. Write them as UTF-8.

    `authors` head every file. `starter` leaves the students' parts blank. `player` is a text
    that replaces the student's file whole.
    """
    chosen = find_course(course)
    if starter and player is not None:
        raise ValueError("a starter kit leaves the player blank, so it cannot take a player too")
    files = {
        path.relative_to(chosen.kit_folder).as_posix(): path.read_text(encoding="utf-8")
        for path in [chosen.kit_folder / "README.md", *sorted(chosen.kit_folder.rglob("*.py"))]
    }
    if starter:
        files[chosen.student_file] = _blank(files[chosen.student_file], chosen.student_parts)
    if player is not None:
        files[chosen.student_file] = player
    return {path: _signed(path, text, authors) for path, text in files.items()}


def author_header(authors: Sequence[str]) -> str:
    """The comment that heads a Python file. No name can escape from it."""
    if not authors:
        return ""
    # Python obeys the first "coding:" in the top two lines, so ours precedes any in a name.
    return f"# -*- coding: utf-8 -*-\n# {_byline(authors)}\n"


def _byline(authors: Sequence[str]) -> str:
    if isinstance(authors, str):
        raise TypeError(f"authors is a list of names, not the single string {authors!r}")
    printable = ("".join(c if c.isprintable() else " " for c in name) for name in authors)
    names = [" ".join(name.split()) for name in printable]
    if not all(names):
        raise ValueError("an author's name is blank")
    return f"{'Author' if len(names) == 1 else 'Authors'}: {', '.join(names)}"


def _signed(path: str, text: str, authors: Sequence[str]) -> str:
    if not authors:
        return text
    if path.endswith(".md"):
        return re.sub(r"[\\`*_<\[&~]", r"\\\g<0>", _byline(authors)) + "\n\n" + text
    header = author_header(authors)
    return header + text.removeprefix(header)


def _blank(source: str, parts: Collection[str]) -> str:
    """The source with the named functions cut down to their signatures and docstrings."""
    lines = source.splitlines(keepends=True)
    # From the bottom up, so that a cut leaves the line numbers above it valid.
    for name, function in reversed(list(_functions(ast.parse(source).body))):
        if name in parts:
            docstring = function.body[0]
            placeholder = f'{" " * docstring.col_offset}raise NotImplementedError("write {name}")\n'
            lines[docstring.end_lineno : function.end_lineno] = [placeholder]
    return "".join(lines)


def _functions(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in body:
        if isinstance(node, ast.FunctionDef):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from _functions(node.body, f"{prefix}{node.name}.")
