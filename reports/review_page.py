"""A review with its boards, for a terminal and for a notebook."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import zip_longest

from experiments.review.findings import Review, to_move
from experiments.runs.result import as_image
from games.game import Game

WIDTH, GAP = 100, 6  # characters


@dataclass(frozen=True)
class _Section:
    heading: str
    text: str
    positions: Sequence[str] = ()
    captions: Sequence[str] = ()
    moves: Sequence[str] = ()


def review_text(game: Game, review: Review) -> str:
    parts = []
    for section in _sections(game, review):
        parts.append(textwrap.fill(f"{section.heading} {section.text}", WIDTH))
        boards = [
            [*game.draw(game.parse_position(position)).splitlines(), caption]
            for position, caption in zip(section.positions, section.captions, strict=True)
        ]
        if boards:
            width = max(len(line) for board in boards for line in board) + GAP
            rows = zip_longest(*boards, fillvalue="")
            lines = ["".join(each.ljust(width) for each in row).rstrip() for row in rows]
            parts.append(textwrap.indent("\n".join([*lines, f'"{section.positions[0]}"']), "  "))
    return "\n\n".join(parts)


def review_html(game: Game, review: Review) -> str:
    from reports.boards import diagrams  # only a notebook waits for matplotlib

    parts = []
    for section in _sections(game, review):
        parts.append(f"<p><b>{escape(section.heading)}</b> {escape(section.text)}</p>")
        if section.positions and game.has_cells:
            png = diagrams(game, section.positions, section.captions, section.moves)
            parts.append(as_image(png, "; ".join(section.positions), 300 * len(section.positions)))
        elif section.positions:
            drawn = (game.draw(game.parse_position(each)) for each in section.positions)
            parts += (f"<pre>{escape(each)}</pre>" for each in drawn)
    return "\n".join([*parts, *(f"<p>{escape(note)}</p>" for note in review.notes)])


def _sections(game: Game, review: Review) -> Iterator[_Section]:
    if not review.bugs:
        yield _Section("No bug", f"was found in {review.player}.")
    for number, bug in enumerate(review.bugs, start=1):
        yield _Section(f"Bug {number}.", bug.text, bug.positions, bug.captions)
    if review.judged:
        verdict = "A loss of 1 is all the way from a won game to a lost one."
        yield _Section(
            f"{review.judged:,} of its moves",
            f"were judged by {review.teacher}. "
            + (verdict if review.mistakes else "None lost much, in a game that was still open."),
        )
    for number, each in enumerate(review.mistakes, start=1):
        heading = f"Mistake {number}, a loss of {each.loss:.2f}."
        caption = to_move(game, game.parse_position(each.position))
        yield _Section(heading, each.text, [each.position], [caption], [each.played, each.better])
