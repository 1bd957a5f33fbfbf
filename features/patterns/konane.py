"""Konane's patterns. A stone's square tells its colour, so a square is just full or empty.

A table is the same length on every board. A shape that has no place on a small one counts 0 there.
"""

from functools import partial
from itertools import product

from features.patterns.pattern import Parts, Pattern

_pattern = partial(Pattern, digits=(1, 1), parts=Parts.COLOUR)

PATTERNS = (
    _pattern(
        "corner_13",
        "A table of the stones on the 13 squares nearest each corner.",
        "xxxx/xxxx/xxx/xx",
    ),
    _pattern(
        "corner_2x6",
        "A table of the stones on the two 2 by 6 blocks in each corner.",
        "xxxxxx/xxxxxx",
    ),
    _pattern(
        "edge_3x4",
        "A table of the stones on each 3 by 4 block along an edge, corners apart.",
        "xxxx/xxxx/xxxx",
        offsets=lambda size: product([0], range(1, size - 4)),
    ),
    _pattern(
        "inner_3x4",
        "A table of the stones on each 3 by 4 block that touches no edge.",
        "xxxx/xxxx/xxxx",
        offsets=lambda size: product(range(1, size - 3), range(1, size - 4)),
    ),
    _pattern(
        "diamond",
        "A table of the stones within two steps of each square that is two or more from the edges.",
        "..x/.xxx/xxxxx/.xxx/..x",
        offsets=lambda size: product(range(size), range(size)),
    ),
)
EXTRA_PATTERNS = (
    _pattern(
        "corner_15",
        "A table of the stones within four steps of each corner.",
        "xxxxx/xxxx/xxx/xx/x",
    ),
    _pattern(
        "edge_wedge",
        "A table of the stones on each wedge that is five squares wide at an edge and four deep.",
        "xxxxx/xxxxx/.xxx/..x",
        offsets=lambda size: product([0], range(size)),
    ),
    _pattern(
        "edge_fan",
        "A table of the stones on seven squares of an edge, and on the five and three behind them.",
        "xxxxxxx/.xxxxx/..xxx",
    ),
)
