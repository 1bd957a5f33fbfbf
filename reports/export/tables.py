"""The patterns' part of an exported evaluator: their shapes and their tables, as source."""

import zlib
from base64 import b85encode
from collections.abc import Sequence

import numpy as np

from features.evaluator import Evaluator
from features.patterns.pattern import Pattern
from features.patterns.pattern import planes as usual_planes
from reports.export.players.patterns import Patterns

HELPERS = {"Patterns": Patterns}


def pattern_source(evaluator: Evaluator, patterns: list[Pattern], sizes: Sequence[int]) -> str:
    """Defines PATTERNS. It follows POINTS."""
    # If no table tells kinds of piece apart, one board will do, with half the rows to look up.
    is_one_plane = evaluator.library.planes is usual_planes and all(
        len(set(pattern.digits)) == 1 for pattern in patterns
    )
    planes = "lambda position: (position.own | position.enemy,)" if is_one_plane else "planes"
    shapes = tables = ""
    for pattern in patterns:
        placements = {size: tuple(map(tuple, pattern.placements(size))) for size in sizes}
        shapes += f"    # {pattern.description}\n"
        digits = pattern.digits[:1] if is_one_plane else pattern.digits
        shapes += f'    "{pattern.name}": {(digits, pattern.folds, placements)},\n'
        entries = np.array(evaluator.tables[pattern.name], "<i2").tobytes()
        tables += f'    "{pattern.name}": "{b85encode(zlib.compress(entries)).decode()}",\n'
    return (
        "# Each pattern's digit for each kind of piece, its symmetries, and its places by size.\n"
        f"SHAPES = {{\n{shapes}}}\n\n"
        "# Each pattern's tables, phase after phase: 16-bit numbers, compressed.\n"
        f"TABLES = {{\n{tables}}}\n\n"
        f"PATTERNS = Patterns(SHAPES, TABLES, POINTS, {planes}, {evaluator.game.geometry.words})"
    )
