"""Putting the functions of `evolve.discovery.plain` into one file's words."""

import ast
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count
from string import Template
from typing import Any

from evolve.discovery.plain import grid
from evolve.discovery.writing.style import Style


@dataclass(frozen=True)
class Dialect:
    """How one program speaks of its board.

    `words` has its own code for names of `plain`. In that for a function, `$side` stands for the
    argument `side`, and so on. A function that has no word is written out.
    """

    words: Mapping[str, str]
    style: Style = field(default_factory=Style)
    owner: str = ""  # `self`, if the functions are to be methods
    taken: frozenset[str] = frozenset()  # names that the program uses
    move_form: str | None = None  # how a move of its own `get_moves` unpacks
    flips: tuple[int, int] = (1, 1)  # -1 if its rows run upward, and if its columns run leftward


def filled(word: str, board: str, side: str) -> str:
    return Template(word).safe_substitute(board=board, side=side)


def numbered(name: str) -> Iterator[str]:
    """The name, and then NAME_2, NAME_3 and so on."""
    return (f"{name}_{number}" if number > 1 else name for number in count(1))


def size_words(
    rows: str | int, columns: str | int, first: int = 0, down: int = 1
) -> dict[str, str]:
    """For a board of these sizes, whose rows and columns are numbered from `first`."""

    def before_end(size: str | int, steps: int) -> str:
        return f"{size} - {steps}" if isinstance(size, str) else str(first + size - steps)

    words = {"FIRST": str(first), "UP": str(-down), "DOWN": str(down)}
    for name, size in (("ROW", rows), ("COLUMN", columns)):
        words[f"{name}S"] = f"range(1, {before_end(size, 0)})" if first else f"range({size})"
        words[f"INNER_{name}S"] = f"range({first + 2}, {before_end(size, 2)})"
        words[f"LAST_{name}"] = before_end(size, 1)
    middle = f"{columns} // 2" if isinstance(columns, str) else str(first + columns // 2)
    top, bottom = (words["FIRST"], words["LAST_ROW"])[::down]
    return words | {"MIDDLE_COLUMN": middle, "TOP": top, "BOTTOM": bottom}


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: list[str]  # those of the plain function that it still needs
    lines: list[str]


class Translation:
    """It gathers a definition for every function that its code has called."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect, self._style = dialect, dialect.style
        self.definitions: dict[str, Definition] = {}  # by plain name; a callee before its caller

    def call(self, source: str, scope: Mapping[str, Any], arguments: Sequence[str]) -> str:
        """A call of the plain function that has this source and sees these names."""
        function = ast.parse(source).body[0]
        assert isinstance(function, ast.FunctionDef)
        given = dict(zip((each.arg for each in function.args.args), arguments, strict=True))
        if word := self.dialect.words.get(function.name):
            return Template(word).safe_substitute(given)
        if function.name not in self.definitions:
            self.definitions[function.name] = self._define(source, scope, function.name, [*given])
        written, owner = self.definitions[function.name], self.dialect.owner
        passed = ", ".join(given[each] for each in written.parameters)
        return f"{owner}{'.' * bool(owner)}{written.name}({passed})"

    def opponent_of(self, side: str) -> str:
        return self.call(inspect.getsource(grid.get_opponent), vars(grid), [side])

    def new_name(self, plain: str) -> str:
        names = map(self._style.cased, numbered(plain))
        return next(each for each in names if each not in self.dialect.taken)

    def _define(
        self, source: str, scope: Mapping[str, Any], name: str, parameters: list[str]
    ) -> Definition:
        if form := self.dialect.move_form:
            source = re.sub(r"(?<=for )[\w, ]+(?= in get_moves\()", form, source)
        function, style = ast.parse(source).body[0], self._style
        assert isinstance(function, ast.FunctionDef)
        docstring, *statements = function.body
        code = _Code(source, scope, self).between(statements).replace("+ -1", "- 1")
        words = {each: self.word_for(each) for each in parameters}
        used = re.findall(r"(?<![\w.])\w+", code)
        kept = [each for each in parameters if each != "board" or words[each] in used]
        listed = [self.dialect.owner, *(self._hinted(words[each]) for each in kept)]
        result = "int" if name.startswith("count") else "set" if " -> Squares" in source else ""
        name, hint = self.new_name(name), f" -> {result}" if style.hints and result else ""
        lines = [
            f"def {name}({', '.join(filter(None, listed))}){hint}:",
            *source.splitlines()[docstring.lineno - 1 : docstring.end_lineno],
            *f"    {code}".splitlines(),
        ]
        quoted = (each.replace('"""', style.docstring_quotes) for each in lines)
        room = style.width - 4 * bool(self.dialect.owner)
        return Definition(name, kept, [x for line in quoted for x in style.laid_out(line, room)])

    def word_for(self, name: str) -> str:
        words = self.dialect.words
        word = words.get(name) or self._style.cased(name)
        return Template(word).safe_substitute(board=words.get("board", "board"))

    def _hinted(self, parameter: str) -> str:
        hint = self._style.hints.get(parameter)
        return f"{parameter}: {hint}" if hint else parameter


class _Code:
    """A plain function's text, which keeps its layout and its comments as its words change."""

    def __init__(self, source: str, scope: Mapping[str, Any], translation: Translation) -> None:
        self._source, self._scope, self._translation = source, scope, translation
        self._starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def between(self, statements: Sequence[ast.stmt]) -> str:
        return self._spliced(statements, self._span(statements[0])[0], len(self._source))

    def _translated(self, node: ast.expr | ast.stmt) -> str:
        match node:
            case ast.Call(func=ast.Name(id=name)) if inspect.isfunction(self._scope.get(name)):
                callee, arguments = self._scope[name], [*map(self._translated, node.args)]
                source = inspect.getsource(callee)
                return self._translation.call(source, callee.__globals__, arguments)
            case ast.Name(id=name):
                return self._translation.word_for(name)
        return self._spliced(_parts(node), *self._span(node))

    def _spliced(self, parts: Sequence[ast.expr | ast.stmt], start: int, end: int) -> str:
        text = ""
        for part in sorted(parts, key=self._span):
            text += self._source[start : self._span(part)[0]] + self._translated(part)
            start = self._span(part)[1]
        return text + self._source[start:end]

    def _span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        end = self._starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
        return self._starts[node.lineno - 1] + node.col_offset, end


def _parts(node: ast.AST) -> list[ast.expr | ast.stmt]:
    """Its nearest descendants that have a place in the text."""
    return [
        part
        for child in ast.iter_child_nodes(node)
        for part in ([child] if isinstance(child, ast.expr | ast.stmt) else _parts(child))
    ]
