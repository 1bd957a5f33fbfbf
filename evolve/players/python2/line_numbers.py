"""A tree that fissix has changed, written so that each statement keeps its line number.

Its fixes add statements, such as the import of `reduce`, and shorten or remove others.
"""

import re
import token
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass
class _Statement:
    """A logical line: a simple statement, or the heading of a block."""

    indent: str
    code: str
    comment: str
    last_line: int  # 0 if a fix added it
    is_simple: bool

    @property
    def height(self) -> int:
        return self.code.count("\n") + 1

    def can_join(self, other: "_Statement") -> bool:
        is_added = not (self.last_line and other.last_line)
        return is_added and self.is_simple and other.is_simple and self.indent == other.indent


def on_original_lines(tree: Any, original: str) -> str:
    statements: list[_Statement] = []
    for each in _statements(tree):
        if statements and (before := statements[-1]).can_join(each):
            before.code += f"; {each.code}"
            before.comment += each.comment
            before.last_line += each.last_line
        else:
            statements.append(each)
    # An added statement that could join no other moves those above it up to the nearest gap.
    lines = original.split("\n")
    ceiling = len(lines)
    for each in reversed(statements):
        each.last_line = min(each.last_line or ceiling, ceiling)
        ceiling = each.last_line - each.height
    comments = [line if line.lstrip().startswith("#") else "" for line in lines]
    written: list[str] = []
    for each in statements:
        written += comments[len(written) : max(each.last_line - each.height, 0)]
        written += (each.indent + each.code + each.comment).split("\n")
    return "\n".join([*written, *comments[len(written) :]])


def _statements(tree: Any) -> Iterator[_Statement]:
    from fissix.pygram import python_symbols as symbols

    text = ""
    for leaf in tree.leaves():
        if leaf.type != token.NEWLINE:
            text += str(leaf)
            continue
        if found := re.search(r"(?ms)^([ \t]*)([^\s#].*)", text.replace("\f", "")):
            holder = leaf.parent.parent if leaf.parent.type == symbols.simple_stmt else None
            is_simple = holder is not None and holder.type in (symbols.suite, symbols.file_input)
            yield _Statement(found[1], found[2], leaf.prefix, leaf.lineno, is_simple)
        text = ""
