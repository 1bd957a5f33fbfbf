"""A picture of what pattern tables have learnt: each one's best and worst arrangements."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from experiments.studies.plots import AGAINST, COLOUR, as_png
from features.evaluator import Evaluator
from features.library import Library
from features.patterns.pattern import Pattern, Squares
from features.weights import Weights
from games.bitboard import has
from games.game import Game
from games.rules import Position
from reports.boards import sample_positions

SHOWN = 3  # at each end
GAP = 1.6  # squares between two boards


class Sighting(NamedTuple):
    points: float  # above the table's average
    squares: Squares
    planes: Sequence[int]  # the mover's and the opponent's men, and then any kings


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
        for planes in [evaluator.library.planes(position)]
        for squares, entry in pattern.entries(table, planes, position.side, size)
    ]
    average = fmean([each.points for each in seen] or [0])
    distinct = {each.points: each._replace(points=each.points - average) for each in seen}
    return sorted(distinct.values(), reverse=True)


def best_and_worst(game: Game, library: Library, weights: Weights) -> bytes:
    evaluator = Evaluator.of(weights, game, library)
    patterns = library.patterns_among(weights.tables)
    everything = sample_positions(game)
    middle = len(weights.starts) // 2
    positions = [each for each in everything if evaluator.phase(each) == middle] or everything
    step = game.size + GAP
    figure = Figure(figsize=(7, 0.3 + 1.2 * len(patterns)), layout="constrained")
    axes = figure.subplots()
    for row, pattern in enumerate(patterns):
        found, top = sightings(evaluator, pattern, positions), row * (step + 1)
        axes.text(-GAP / 2, top + game.size / 2, pattern.name, ha="right", va="center", fontsize=9)
        best, worst = found[:SHOWN], found[SHOWN:][-SHOWN:]
        for column, sighting in (*enumerate(best), *enumerate(worst, 2 * SHOWN - len(worst))):
            left = column * step + GAP * (column >= SHOWN)
            _draw(axes, game.size, pattern, sighting, left, top)
    for column, title in ((1, "Best for the side to move"), (SHOWN + 1, "Worst")):
        left = column * step + GAP * (column >= SHOWN)
        axes.text(left + game.size / 2, -1, title, ha="center", fontweight="bold")
    axes.set(xlim=(-step, 2 * SHOWN * step + GAP), ylim=(len(patterns) * (step + 1), -2))
    axes.set_aspect("equal")
    axes.set_axis_off()
    return as_png(figure)


def _draw(axes: Axes, size: int, pattern: Pattern, seen: Sighting, left: float, top: float) -> None:
    axes.add_artist(Rectangle((left, top), size, size, facecolor="0.96", edgecolor="0.75"))
    for square in seen.squares:
        x, y = left + square % 8, top + square // 8
        axes.add_artist(
            Rectangle((x, y), 1, 1, facecolor="#e3d5b8", edgecolor="0.6", linewidth=0.4)
        )
        for plane, (board, digit) in enumerate(zip(seen.planes, pattern.digits, strict=True)):
            if digit and has(board, square):
                centre = (x + 0.5, y + 0.5)
                axes.add_artist(Circle(centre, 0.38, color=AGAINST if plane % 2 else COLOUR, lw=0))
                if plane > 1:
                    axes.add_artist(Circle(centre, 0.16, color="gold", lw=0))
    label = f"{seen.points:+z,.0f}"
    axes.text(left + size / 2, top + size + 0.3, label, ha="center", va="top", fontsize=8)
