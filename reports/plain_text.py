"""A write-up as plain text that fits on two pages."""

import re
import textwrap

from reports.document import (
    Aside,
    Detail,
    Document,
    Listing,
    Paragraph,
    Section,
    one_line,
)

WIDTH = 80
MOST_WORDS, MOST_LINES = 1000, 120
INDENT = "    "
GLUE = "\N{NO-BREAK SPACE}"

Place = tuple[Paragraph, int]  # of a sentence


def as_text(document: Document) -> str:
    """Sentences are left out, the least needed first, until the rest fits."""
    sections = [section for section in document.sections if section.in_text]
    omitted: set[Place] = set()
    while not _fits(text := _lay_out(document, sections, omitted)):
        if not (place := _least_needed(sections, omitted)):
            break
        omitted.add(place)
    return text


def _fits(text: str) -> bool:
    return len(text.split()) <= MOST_WORDS and len(text.splitlines()) <= MOST_LINES


def _least_needed(sections: list[Section], omitted: set[Place]) -> Place | None:
    """The last of the least important sentences in the paragraph that has the most words."""
    needs = {}
    for paragraph in (b for each in sections for b in each.blocks if isinstance(b, Paragraph)):
        kept = _kept(paragraph, omitted)
        words = len(" ".join(kept.values()).split())
        for index, sentence in kept.items():
            is_spare = (isinstance(sentence, Detail), isinstance(sentence, Aside))
            needs[paragraph, index] = (*is_spare, words, index)
    return max(needs, key=needs.__getitem__, default=None)


def _kept(paragraph: Paragraph, omitted: set[Place]) -> dict[int, str]:
    numbered = enumerate(paragraph.sentences)
    return {index: sentence for index, sentence in numbered if (paragraph, index) not in omitted}


def _lay_out(document: Document, sections: list[Section], omitted: set[Place]) -> str:
    parts = [_wrap(document.byline), _wrap(document.title)]
    for section in sections:
        blocks = []
        for block in section.blocks:
            if isinstance(block, Listing):
                items = _kept(block, omitted).values()
                blocks.append("\n".join(_wrap(item, "  ", INDENT + "  ") for item in items))
            elif isinstance(block, Paragraph):
                blocks.append(_wrap(" ".join(_kept(block, omitted).values())))
        if body := "\n\n".join(filter(None, blocks)):
            parts.append(f"{section.title.upper()}\n{body}")
    return "\n\n".join(filter(None, parts)) + "\n"


def _wrap(text: str, first: str = "", later: str = "") -> str:
    glued = re.sub(r"(?<=\d) (?=Elo\b)|(?<=depth) (?=\d)", GLUE, one_line(text))
    lines = textwrap.wrap(
        glued, WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
    )
    return "\n".join(lines).replace(GLUE, " ")
