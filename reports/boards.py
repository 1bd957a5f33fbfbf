"""Pictures of the board. The features run as plain Python here, so nothing is compiled."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from experiments.studies.plots import AGAINST, COLOUR, as_png, tidy
from features.evaluator import Evaluator
from games import rules
from games.bitboard import has, squares_of
from games.game import Game
from games.rules import Position

SAMPLE_GAMES = 60
LONGEST_GAME = 70  # plies
STRIDE = 5  # plies between samples; odd, so that both sides are to move
FEWEST_SIGHTINGS = 5  # of a piece on a square


def sample_positions(game: Game) -> list[Position]:
    """Always the same ones, past the opening, and such as a search would score."""
    chooser, positions = random.Random(0), []
    for number in range(SAMPLE_GAMES):
        position = game.start()
        for ply in range(LONGEST_GAME):
            if not (moves := game.legal_moves(position)):
                break
            is_due = ply >= game.opening_plies // 2 and (ply + number) % STRIDE == 0
            if is_due and not game.rule(rules.is_unsettled)(position):
                positions.append(position)
            position = game.play(position, chooser.choice(moves))
    return positions


def telling_position(evaluator: Evaluator, positions: Sequence[Position]) -> Position:
    """One in which many features count, as near to the middle of the game as may be."""
    game = evaluator.game

    def interest(position: Position) -> tuple[int, float]:
        active = sum(term != 0 for term in evaluator.terms(position).values())
        return active, -abs(game.rule(rules.progress)(position) - game.full_length / 2)

    return max(positions, key=interest)


def square_worth(evaluator: Evaluator, positions: Sequence[Position]) -> dict[int, float]:
    """The mean fall in the mover's score when its piece is lifted, with the phase held fixed."""
    game = evaluator.game
    falls: dict[int, list[float]] = {}
    for position in positions:
        if game.has_home_rows and position.side:
            continue
        phase, score = evaluator.phase(position), evaluator.score(position)
        weights = evaluator.whole_weights[phase]
        for square in squares_of(position.own & ~game.kings(position)):
            lifted = position._replace(own=position.own ^ 1 << square)
            rest = sum(w * evaluator.value(name, lifted, phase) for name, w in weights.items())
            falls.setdefault(square, []).append((score - rest) * evaluator.unit)
    return {s: float(np.mean(each)) for s, each in falls.items() if len(each) >= FEWEST_SIGHTINGS}


def heat_map(evaluator: Evaluator, positions: Sequence[Position]) -> bytes:
    game, worth = evaluator.game, square_worth(evaluator, positions)
    grid = np.full((game.size, game.size), np.nan)
    average = float(np.mean([*worth.values()] or [0]))
    reach = max((abs(value - average) for value in worth.values()), default=0)
    reach = max(reach, abs(average) / 100) or 1  # equal squares must not show rounding as colour
    figure = Figure(figsize=(4.4, 4.6), layout="constrained")
    axes = figure.subplots()
    for square, points in worth.items():
        row, column = divmod(square, 8)
        grid[row, column] = value = points - average
        colour = "white" if abs(value) > 0.6 * reach else "black"
        label = f"{value:z.{0 if reach >= 10 else 1}f}"
        axes.text(column, row, label, ha="center", va="center", color=colour, fontsize=9)
    axes.imshow(grid, cmap="RdBu", vmin=-reach, vmax=reach)
    _label_board(axes, game)
    home = f" ({game.side_names[0]} moves up)" if game.has_home_rows else ""
    axes.set_title(f"A piece's worth by square{home}")
    axes.set_xlabel(f"Points above the average square's {average:+z.1f}")
    return as_png(figure)


def example(game: Game, position: Position, terms: Mapping[str, float]) -> bytes:
    figure = Figure(figsize=(7, max(3.3, 0.8 + 0.22 * len(terms))), layout="constrained")
    board, bars = figure.subplots(1, 2, width_ratios=(1.15, 1))
    chequer = np.indices((game.size, game.size)).sum(axis=0) % 2
    board.imshow(chequer, cmap=ListedColormap(list(game.square_colours)))
    for side, pieces in ((position.side, position.own), (1 - position.side, position.enemy)):
        for square in squares_of(pieces):
            row, column = divmod(square, 8)
            colour = game.piece_colours[side]
            board.add_patch(Circle((column, row), 0.38, facecolor=colour, edgecolor="0.2"))
            if has(game.kings(position), square):
                board.plot(column, row, "*", color="goldenrod", markersize=10)
    _label_board(board, game)
    board.set_title(f"{game.side_names[position.side]} to move")

    colours = [COLOUR if points > 0 else AGAINST for points in terms.values()]
    bars.barh(list(terms), list(terms.values()), color=colours)
    bars.axvline(0, color="0.4", linewidth=0.8)
    bars.invert_yaxis()
    bars.set_xlabel(f"Points for {game.side_names[position.side]}")
    tidy(bars, "x")
    return as_png(figure)


def _label_board(axes: Axes, game: Game) -> None:
    rows, columns = (labels[: game.size] for labels in game.axes or ("", ""))
    axes.set_xticks(range(len(columns)), list(columns))
    axes.set_yticks(range(len(rows)), list(rows))
    axes.tick_params(length=0)
