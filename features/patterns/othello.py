"""Othello's patterns: the eleven shapes of Buro's Logistello.

What an arrangement is worth depends on whose turn it is. The course's `heuristic` is not told that,
so the tables go by the number of discs, and their sum negates when the sides swap.
"""

from dataclasses import replace

from features.patterns.pattern import Parts, Pattern


def _pattern(name: str, squares: str, picture: str) -> Pattern:
    blind = Pattern(name, f"A table of the discs on {squares}.", picture, (1, 2), negates=True)
    return replace(blind, parts=Parts.SIDE, short_form=blind)


def _diagonal(length: int) -> Pattern:
    picture = "/".join("." * (8 - length + row) + "x" for row in range(length))
    return _pattern(f"diagonal_{length}", f"each diagonal of {length} squares", picture)


PATTERNS = (
    _pattern("edge_2x", "each edge and its two X-squares", "xxxxxxxx/.x....x."),
    _pattern("corner_3x3", "the 3 by 3 block in each corner", "xxx/xxx/xxx"),
    _pattern("corner_2x5", "the two 2 by 5 blocks in each corner", "xxxxx/xxxxx"),
    _pattern("line_2", "each second row or column from an edge", "/xxxxxxxx"),
    _pattern("line_3", "each third row or column from an edge", "//xxxxxxxx"),
    _pattern("line_4", "each fourth row or column from an edge", "///xxxxxxxx"),
    *map(_diagonal, (8, 7, 6, 5, 4)),
)
