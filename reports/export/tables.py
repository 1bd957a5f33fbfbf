"""The patterns' part of an exported evaluator: their shapes and their tables, as source."""

import zlib
from base64 import b85encode

import numpy as np

from features.evaluator import Evaluator
from features.patterns.pattern import Pattern
from reports.export.players.patterns import pattern_reader, pattern_sum, scaled_entries

HELPERS = {each.__name__: each for each in (pattern_reader, pattern_sum, scaled_entries)}


def pattern_source(evaluator: Evaluator, patterns: list[Pattern]) -> str:
    """Defines ENTRIES, by phase, and READERS, by board size. It follows POINTS."""
    sizes = evaluator.game.sizes
    shapes = tables = ""
    for pattern in patterns:
        placements = {size: tuple(map(tuple, pattern.placements(size))) for size in sizes}
        shapes += f"    # {pattern.description}\n"
        shapes += f'    "{pattern.name}": {(pattern.digits, pattern.folds, placements)},\n'
        entries = np.array(evaluator.tables[pattern.name], "<i2").tobytes()
        tables += f'    "{pattern.name}": "{b85encode(zlib.compress(entries)).decode()}",\n'
    points = "POINTS" if evaluator.whole_weights[1:] else "[POINTS]"
    return (
        "# Each pattern's digit for each kind of piece, its symmetries, and its places by size.\n"
        f"SHAPES = {{\n{shapes}}}\n\n"
        "# Each pattern's tables, phase after phase: 16-bit numbers, compressed.\n"
        f"TABLES = {{\n{tables}}}\n\n"
        f"ENTRIES = scaled_entries(SHAPES, TABLES, {points})\n"
        f"READERS = {{size: pattern_reader(SHAPES, size) for size in {sizes}}}"
    )


def pattern_term(size: str, phase: str) -> str:
    """What the patterns add to the score, as an expression."""
    return f"pattern_sum(planes(position), position.side, READERS[{size}], ENTRIES[{phase}])"
