"""A picture of what pattern tables have learnt: each one's best and worst arrangements."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from experiments.studies.plots import AGAINST, CENTRED, COLOUR, UNDECIDED, as_png
from features.evaluator import Evaluator
from features.library import Library
from features.patterns.pattern import Parts, Pattern, Squares, marked
from features.weights import Weights
from games import rules
from games.bitboard import has
from games.game import Game
from games.geometry import Geometry
from games.rules import Position
from reports.boards import sample_positions

SHOWN = 3  # at each end
GAP = 1.6  # squares between two boards
WINDOW = 8  # squares across, unless a shape needs more


class Sighting(NamedTuple):
    points: float  # above the table's average
    squares: Squares
    planes: Sequence[int]  # as `rules.pieces` gives them, or the binary digits of counts


def sightings(
    evaluator: Evaluator, pattern: Pattern, positions: Sequence[Position]
) -> list[Sighting]:
    """One for each distinct score, best first, by the table of the middle phase."""
    phase, size = len(evaluator.whole_weights) // 2, evaluator.game.size
    table = evaluator.tables[pattern.name][phase]
    scale = evaluator.whole_weights[phase][pattern.name] * evaluator.unit
    seen = [
        Sighting(scale * entry, squares, planes)
        for position in positions
        for side in [evaluator.game.rule(rules.pattern_side)(position)]
        if not (side and Parts.SIDE in pattern.parts)  # so that ahead is one way
        for planes in [evaluator.library.planes(position)]
        for squares, entry in pattern.entries(table, planes, side, size)
    ]
    average = fmean([each.points for each in seen] or [0])
    distinct = {each.points: each._replace(points=each.points - average) for each in seen}
    return sorted(distinct.values(), reverse=True)


def best_and_worst(game: Game, library: Library, weights: Weights) -> bytes:
    evaluator = Evaluator.of(weights, game, library)
    patterns = [*evaluator.patterns.values()]
    everything = sample_positions(game)
    middle = len(weights.starts) // 2
    positions = [each for each in everything if evaluator.phase(each) == middle] or everything
    boards = [pattern.board(game.size) for pattern in patterns]
    shapes = [marked(pattern.picture) for pattern in patterns]
    side = max(WINDOW, *(1 + max(map(max, cells)) for cells in shapes))
    width = min(side, max(each.columns for each in boards))
    height = min(side, max(each.rows for each in boards))
    across, down = width + GAP, height + GAP + 1
    inches = 0.3 + min(down / across, 1.5) * len(patterns)
    figure = Figure(figsize=(7, inches), layout="constrained")
    axes = figure.subplots()
    for row, pattern in enumerate(patterns):
        found, top = sightings(evaluator, pattern, positions), row * down
        axes.text(-GAP / 2, top + height / 2, pattern.name, ha="right", va="center", fontsize=9)
        best, worst = found[:SHOWN], found[SHOWN:][-SHOWN:]
        for column, sighting in (*enumerate(best), *enumerate(worst, 2 * SHOWN - len(worst))):
            left = column * across + GAP * (column >= SHOWN)
            _draw(axes, game, pattern, sighting, Rectangle((left, top), width, height))
    for column, title in ((1, "Best for the side to move"), (SHOWN + 1, "Worst")):
        left = column * across + GAP * (column >= SHOWN)
        axes.text(left + width / 2, -1, title, ha="center", fontweight="bold")
    axes.set(xlim=(-across, 2 * SHOWN * across + GAP), ylim=(len(patterns) * down, -2))
    axes.set_aspect("equal")
    axes.set_axis_off()
    return as_png(figure)


def _draw(axes: Axes, game: Game, pattern: Pattern, seen: Sighting, window: Rectangle) -> None:
    """Of a board that is larger than the window, the part around the shape."""
    board, (left, top) = pattern.board(game.size), window.get_xy()
    places = np.array([*map(board.place, seen.squares)])
    view = np.array([window.get_height(), window.get_width()])
    centred = (places.min(axis=0) + places.max(axis=0) + 1 - view) // 2
    corner = np.minimum(centred, (board.rows, board.columns) - view).clip(0)
    window.set(facecolor="0.96", edgecolor="none")
    axes.add_artist(window)
    edges = Rectangle((left - corner[1], top - corner[0]), board.columns, board.rows, fill=False)
    edges.set(edgecolor="0.6", zorder=2)
    axes.add_artist(edges).set_clip_path(window)
    for square, (row, column) in zip(seen.squares, places - corner, strict=True):
        x, y = left + column, top + row
        axes.add_artist(Rectangle((x, y), 1, 1, facecolor="#e3d5b8", edgecolor="0.6", lw=0.4))
        planes = [plane for plane, each in enumerate(seen.planes) if has(each, square)]
        _draw_content(axes, game.geometry, pattern, planes, (x + 0.5, y + 0.5))
    label = f"{seen.points:+z,.0f}"
    axes.text(left + view[1] / 2, top + view[0] + 0.3, label, ha="center", va="top", fontsize=8)


def _draw_content(
    axes: Axes, geometry: Geometry, pattern: Pattern, planes: list[int], centre: tuple[float, float]
) -> None:
    if geometry.counts:
        axes.text(*centre, str(sum(pattern.digits[each] for each in planes)), size=6, **CENTRED)
        return
    for kind, is_enemys in (divmod(plane, 2) for plane in planes if pattern.digits[plane]):
        is_owned = kind < len(geometry.kinds)
        colour = (AGAINST if is_enemys else COLOUR) if is_owned else UNDECIDED
        axes.add_artist(Circle(centre, 0.38, color=colour, lw=0))
        if is_owned and geometry.kinds[2:]:
            axes.text(*centre, geometry.kinds[kind][0], color="white", size=5, **CENTRED)
        elif is_owned and kind:
            axes.add_artist(Circle(centre, 0.16, color="gold", lw=0))
