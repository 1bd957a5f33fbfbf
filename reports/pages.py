"""A write-up as Markdown, and as one HTML page that needs no other file."""

import base64
import html
import re
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from reports.document import Block, Commands, Document, Figure, Listing, Paragraph, Table, one_line

# An underscore inside a word, as in a feature's name, is no markup.
_MARKUP = re.compile(r"[\\`*\[\]|~#$]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?=\s)")
_FIGURES = re.compile(r"[-+]?\d[\d,.]*( ?\S{1,2})?( \(.*\))?|-?")


def as_markdown(document: Document) -> str:
    parts = [f"# {_escape(document.title)}", _escape(document.byline)]
    for section in document.sections:
        parts += [f"## {section.title}", *map(_markdown_block, section.blocks)]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_html(document: Document) -> str:
    environment = Environment(
        loader=PackageLoader("reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "line": one_line,
        "kind": lambda block: type(block).__name__,
        "base64": lambda data: base64.b64encode(data).decode(),
        "numeric_columns": _numeric_columns,
    }
    return environment.get_template("report.html").render(document=document)


def _markdown_block(block: Block) -> str:
    match block:
        case Listing():
            return ""
        case Paragraph():
            return _escape(" ".join(block.sentences))
        case Figure():
            return f"![{block.name}]({block.file_name})\n\n*{_escape(block.caption)}*"
        case Commands():
            lines = "\n".join(block.lines).splitlines()
            lines = lines if block.is_verbatim else [*map(one_line, block.lines)]
            return "\n".join(f"    {line}".rstrip() for line in lines)
        case Table():
            rule = "".join("|--:" if each else "|---" for each in _numeric_columns(block)) + "|"
            lines = [_markdown_row(block.headings), rule, *map(_markdown_row, block.rows)]
            return "\n".join([*lines, "", f"*{_escape(block.caption)}*"])


def _markdown_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_escape, cells))} |"


def _escape(text: str) -> str:
    return html.escape(_MARKUP.sub(r"\\\g<0>", one_line(text)), quote=False)


def _numeric_columns(table: Table) -> list[bool]:
    columns = range(len(table.headings))
    return [all(_FIGURES.fullmatch(row[column]) for row in table.rows) for column in columns]
