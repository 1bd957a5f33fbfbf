"""A write-up before it has a format: sections of prose, tables, figures and commands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self


class Aside(str):
    """A sentence that the two-page text gives up if it must. No other may depend on it."""


class Detail(Aside):
    """An aside of the kind that goes first."""


class Link(str):
    """A table's cell that leads to another page."""

    target: str

    def __new__(cls, text: str, target: str) -> Self:
        link = super().__new__(cls, text)
        link.target = target
        return link


class Paragraph:
    def __init__(self, *sentences: str | None) -> None:
        self.sentences = [sentence for sentence in sentences if sentence]


class Listing(Paragraph):
    """A line for each sentence, in the text alone: the other formats have a table instead."""


@dataclass(frozen=True)
class Table:
    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    draw: Callable[[], bytes]

    @property
    def file_name(self) -> str:
        return f"{self.name}.png"

    @cached_property
    def png(self) -> bytes:
        return self.draw()


@dataclass(frozen=True)
class Commands:
    lines: Sequence[str]
    is_verbatim: bool = False  # its spaces matter, as in a diagram


Block = Paragraph | Table | Figure | Commands


class Section:
    def __init__(self, title: str, *blocks: Block | None, in_text: bool = True) -> None:
        self.title, self.in_text = title, in_text
        self.blocks = [
            block
            for block in blocks
            if block and (not isinstance(block, Paragraph) or block.sentences)
        ]


@dataclass(frozen=True)
class Document:
    title: str
    authors: Sequence[str]
    sections: Sequence[Section]
    advice: Sequence[str] = ()  # for its author, and no part of it

    @property
    def byline(self) -> str:
        label = "Author" if len(self.authors) == 1 else "Authors"
        return f"{label}: {', '.join(self.authors)}" if self.authors else ""

    @property
    def figures(self) -> list[Figure]:
        blocks = (block for section in self.sections for block in section.blocks)
        return [block for block in blocks if isinstance(block, Figure)]


def one_line(text: str) -> str:
    """Line breaks and control characters, which users' names may hold, become spaces."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
