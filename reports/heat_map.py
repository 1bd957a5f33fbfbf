"""What a piece is worth on each square. The features run as plain Python here."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from random import Random
from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from experiments.studies.plots import CENTRED, as_png
from features.evaluator import Evaluator
from games.game import Game
from games.geometry import EMPTY, Symmetry
from games.rules import Position
from reports.boards import has_crowns, label_board

MOST_LIFTS, MOST_LIFTS_WITH_TABLES = 6000, 1500  # tables are slow to read
FEWEST_SIGHTINGS = 5  # of a piece on a square

Worths = dict[int, dict[int, float]]  # by kind of piece, and then by square


def shows_first_side(game: Game) -> bool:
    """Whether a square means one thing to the first side, and another to the second."""
    geometry = game.geometry
    return bool(geometry.counts or geometry.forward or geometry.second_view != geometry.identity)


def shared_symmetries(evaluator: Evaluator) -> Sequence[Symmetry]:
    """Those under which squares share one average. A user's feature may not respect any."""
    is_users = any(map(evaluator.library.is_from_a_plugin, evaluator.whole_weights[0]))
    return evaluator.game.geometry.symmetries[: 1 if is_users else None]


def square_worth(evaluator: Evaluator, positions: Sequence[Position]) -> Worths:
    """The mean fall in the mover's score when its piece is lifted, with the phase held fixed."""
    game, symmetries = evaluator.game, shared_symmetries(evaluator)
    positions = [each for each in positions if not (each.side and shows_first_side(game))]
    sightings: dict[tuple[int, frozenset[int]], list[tuple[int, int]]] = {}
    for number, position in enumerate(positions):
        for square, kind in _liftable(game, position).items():
            images = frozenset(symmetry[square] for symmetry in symmetries)
            sightings.setdefault((kind, images), []).append((number, square))

    @cache
    def score(number: int) -> int:
        return evaluator.score(positions[number])

    lifts = MOST_LIFTS_WITH_TABLES if evaluator.tables else MOST_LIFTS
    most = max(lifts // max(len(sightings), 1), FEWEST_SIGHTINGS)
    chooser, worths = Random(0), Worths()
    for (kind, images), seen in sightings.items():
        falls = []
        for number, square in chooser.sample(seen, min(len(seen), most)):
            with suppress(Exception):  # a user's rules may fail on a board that no game reaches
                falls.append(score(number) - _score_without(evaluator, positions[number], square))
        if len(falls) >= FEWEST_SIGHTINGS:
            worths.setdefault(kind, {}).update(dict.fromkeys(images, fmean(falls) * evaluator.unit))
    return dict(sorted(worths.items()))


def _liftable(game: Game, position: Position) -> dict[int, int]:
    """The squares of the mover's pieces, or of any seeds, each with its kind."""
    geometry = game.geometry
    return {
        geometry.square(row, column): 0 if geometry.counts else (code - 1) // 2
        for row, codes in enumerate(game.cells(position))
        for column, code in enumerate(codes)
        if (code if geometry.counts else geometry.owner(code) == position.side)
    }


def _score_without(evaluator: Evaluator, position: Position, square: int) -> int:
    game, phase = evaluator.game, evaluator.phase(position)
    cells, (row, column) = [*map(list, game.cells(position))], game.geometry.place(square)
    cells[row][column] = cells[row][column] - 1 if game.geometry.counts else EMPTY
    if (lifted := game.with_cells(position, cells)) is None:
        raise ValueError("The game cannot make a position from its cells.")
    weights = evaluator.whole_weights[phase]
    return sum(weight * evaluator.value(name, lifted, phase) for name, weight in weights.items())


def heat_map(game: Game, worths: Worths) -> bytes:
    geometry = game.geometry
    square = min(max(3.8 / max(geometry.rows, geometry.columns), 0.4), 0.7)  # inches
    across = min(len(worths), 2 if geometry.columns * square < 5 else 1)
    down = math.ceil(len(worths) / across)
    size = across * (geometry.columns * square + 0.5), down * (geometry.rows * square + 0.8)
    figure = Figure(figsize=(max(size[0], 4), size[1]), layout="constrained")
    whose = f" to {game.side_names[0]}" if shows_first_side(game) else ""
    for place, (kind, worth) in enumerate(worths.items(), start=1):
        axes = figure.add_subplot(down, across, place)
        _paint(axes, game, worth)
        axes.set_title(f"What a {_piece_name(game, kind)} is worth{whose}", parse_math=False)
    return as_png(figure)


def _piece_name(game: Game, kind: int) -> str:
    if has_crowns(game):
        return ("man", "king")[kind]
    if kinds := game.geometry.kinds:
        return f"piece ({kinds[kind][0]})" if kinds[1:] else "piece"
    return "seed"


def _paint(axes: Axes, game: Game, worth: Mapping[int, float]) -> None:
    """Blue is a gain and red a loss. If all squares agree in that, the shades tell them apart."""
    low, high = min(worth.values()), max(worth.values())
    reach = max(-low, high) or 1
    nearest = max(low, -high, 0)  # to zero
    span = max(reach - nearest, reach / 20)  # or equal squares would show rounding as colour
    shades = np.full((game.geometry.rows, game.geometry.columns), np.nan)
    decimals = 0 if reach >= 10 else 1 if reach >= 1 else 2
    for square, points in worth.items():
        row, column = game.geometry.place(square)
        faintest = 0.15 if nearest else 0
        depth = faintest + (1 - faintest) * (abs(points) - nearest) / span
        shades[row, column] = math.copysign(depth, points)
        ink, size = "white" if depth > 0.6 else "black", 9 if reach < 1000 else 7
        axes.text(column, row, f"{points:z.{decimals}f}", color=ink, size=size, **CENTRED)
    axes.imshow(shades, cmap="RdBu", vmin=-1.05, vmax=1.05)
    label_board(axes, game)
