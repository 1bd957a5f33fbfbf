"""How a file is laid out and how it names things, so that added code can look the same."""

import ast
import re
from dataclasses import dataclass, field
from typing import Self

from evolve.players.constants.source import Source

USUAL_WIDTH, MOST_WIDTH = 88, 100


@dataclass(frozen=True)
class Style:
    indent: str = "    "
    quote: str = '"'
    docstring_quotes: str = '"""'
    is_camel_case: bool = False
    width: int = MOST_WIDTH
    hints: dict[str, str] = field(default_factory=dict)  # the evaluator's, by parameter

    @classmethod
    def of(cls, source: Source, function: ast.FunctionDef, lines: list[str]) -> Self:
        text = "".join(lines)
        outer, inner = (margin(lines[each.lineno - 1]) for each in (function, function.body[-1]))
        defined = [each.name for each in source.nodes if isinstance(each, ast.FunctionDef)]
        names = [*defined, *[function.name] * 2]  # its neighbour counts the most
        snakes, camels = (
            sum(bool(re.search(joint, name)) for name in names)
            for joint in ("[a-z]_[a-z]", "[a-z][A-Z]")
        )
        code = re.sub(r"(?s)('''|\"\"\").*?\1|#[^\n]*", "", text)
        parameters = (each for each in function.args.args if each.annotation)
        return cls(
            inner.removeprefix(outer) or cls.indent,
            max("\"'", key=code.count),
            max(('"""', "'''"), key=text.count),
            camels > snakes,
            min(max(USUAL_WIDTH, *map(len, lines)), MOST_WIDTH),
            {each.arg: ast.unparse(each.annotation or each) for each in parameters},
        )

    @property
    def has_tabs(self) -> bool:
        """A Python 2 file runs with eight spaces for each."""
        return self.indent.expandtabs(8) == " " * 8

    def cased(self, name: str) -> str:
        if not self.is_camel_case:
            return name
        return re.sub("(?<=[a-z])_([a-z0-9])", lambda found: found[1].upper(), name)

    def quoted(self, code: str) -> str:
        return re.sub(r"'([^'\"\\]*)'", rf"{self.quote}\1{self.quote}", code)

    def laid_out(self, line: str, room: int) -> list[str]:
        """A line that was indented by four spaces. A set that is too long for it gets several."""
        lines, lead = [line], margin(line)
        if len(line) > room and (found := re.fullmatch(r"(.*\{)(.* for .*)\}", line)):
            clauses = re.split(" (?=for |if |and )", found[2])
            lines = [found[1], *(f"{lead}    {each}" for each in clauses), f"{lead}}}"]
        return [self.indent * (len(margin(each)) // 4) + each.lstrip(" ") for each in lines]


def margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]
