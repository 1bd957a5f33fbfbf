"""Sample positions, and a picture of one with the terms of its score."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from experiments.studies.plots import AGAINST, CENTRED, COLOUR, UNDECIDED, as_png, tidy
from features.evaluator import Evaluator
from games import rules
from games.bitboard import has
from games.game import Game
from games.rules import Position

SAMPLE_GAMES = 60
LONGEST_GAME = 70  # plies
STRIDE = 5  # plies between samples; odd, so that both sides are to move
MOST_CANDIDATES = 200  # for the position that is shown
GROOVE: dict[str, Any] = {"color": "black", "alpha": 0.2, "linewidth": 0.5}
MARK: dict[str, Any] = {"linewidth": 3, "markersize": 11, "markeredgecolor": "white"}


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

    return max(positions[:: 1 + len(positions) // MOST_CANDIDATES], key=interest)


def example(
    game: Game, position: Position, terms: Mapping[str, float], positions: Sequence[Position]
) -> bytes:
    """The other `positions` show which cells of a game of seeds are pits."""
    is_large = max(game.geometry.rows, game.geometry.columns) > 10
    height = max(4.2 if is_large else 3.3, 0.8 + 0.22 * len(terms))
    figure = Figure(figsize=(7, height), layout="constrained")
    board, bars = figure.subplots(1, 2, width_ratios=(1.9 if is_large else 1.3, 1))
    _draw(board, game, position, positions)
    mover = game.side_names[position.side]
    board.set_title(f"{mover} to move", parse_math=False)

    colours = [COLOUR if points > 0 else AGAINST for points in terms.values()]
    bars.barh(list(terms), list(terms.values()), color=colours)
    bars.axvline(0, color="0.4", linewidth=0.8)
    bars.invert_yaxis()
    bars.locator_params(axis="x", nbins=4)
    bars.set_xlabel(f"Points for {mover}", parse_math=False)
    tidy(bars, "x")
    return as_png(figure)


def diagrams(
    game: Game, positions: Sequence[str], captions: Sequence[str], moves: Sequence[str] = ()
) -> bytes:
    """Boards side by side. `moves` are a bad one and a good one, to be marked on the first."""
    side = 4.2 if max(game.geometry.rows, game.geometry.columns) > 10 else 3.3
    height = side * game.geometry.rows / game.geometry.columns + (0.8 if moves else 0.4)
    figure = Figure(figsize=(side * len(positions), height), layout="constrained")
    boards = figure.subplots(1, len(positions), squeeze=False)[0]
    others = sample_positions(game) if game.geometry.counts else []
    for board, text, caption in zip(boards, positions, captions, strict=True):
        _draw(board, game, game.parse_position(text), others)
        board.set_title(caption, size=10, parse_math=False)
    if game.is_built_in and not game.geometry.counts:  # whose moves have paths
        for move, word, colour in zip(moves, ("played", "better"), (AGAINST, COLOUR), strict=False):
            path = game.path(game.parse_move(game.parse_position(positions[0]), move))
            rows, columns = np.reshape([*map(game.geometry.place, path)], (-1, 2)).T
            label = f"{word}: {move}"
            boards[0].plot(columns, rows, "o-", color=colour, markevery=[-1], label=label, **MARK)
        if moves:
            figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return as_png(figure)


def has_crowns(game: Game) -> bool:
    return type(game).kings is not Game.kings


def label_board(axes: Axes, game: Game) -> None:
    rows, columns = game.axes or ("", "")
    rows, columns = rows[: game.geometry.rows], columns[: game.geometry.columns]
    size = 10 if len(columns) <= 10 else 8
    axes.set_xticks(range(len(columns)), list(columns), size=size)
    axes.set_yticks(range(len(rows)), list(rows), size=size)
    axes.tick_params(length=0)


def _draw(axes: Axes, game: Game, position: Position, positions: Sequence[Position]) -> None:
    if game.geometry.counts:
        _draw_pits(axes, game, position, positions)
    else:
        _draw_pieces(axes, game, position)
    label_board(axes, game)


def _draw_pieces(axes: Axes, game: Game, position: Position) -> None:
    """Where pieces are of several kinds, each wears a crown or its symbol."""
    geometry, cells = game.geometry, np.array(game.cells(position))
    chequer = np.indices(cells.shape).sum(axis=0) % 2
    axes.imshow(chequer, cmap=ListedColormap(list(game.square_colours)), vmin=0, vmax=1)
    axes.hlines(np.arange(geometry.rows) + 0.5, -0.5, geometry.columns - 0.5, **GROOVE)
    axes.vlines(np.arange(geometry.columns) + 0.5, -0.5, geometry.rows - 0.5, **GROOVE)
    size = 80 / max(cells.shape)
    for row, column in np.argwhere(cells).tolist():
        side = geometry.owner(code := cells[row, column])
        colour = UNDECIDED if side is None else game.piece_colours[side]
        axes.add_patch(Circle((column, row), 0.38, facecolor=colour, edgecolor="0.2", lw=0.6))
        if has(game.kings(position), geometry.square(row, column)):
            axes.plot(column, row, "*", color="goldenrod", markersize=size)
        elif side is None or (geometry.kinds[1:] and not has_crowns(game)):
            ink = "white" if side is None else game.piece_colours[1 - side]
            axes.text(column, row, geometry.symbols[code], color=ink, size=size, **CENTRED)


def _draw_pits(axes: Axes, game: Game, position: Position, positions: Sequence[Position]) -> None:
    seeds, is_pit = np.array(game.cells(position)), np.any([*map(game.cells, positions)], axis=0)
    axes.imshow(np.zeros(seeds.shape), cmap=ListedColormap([game.square_colours[0]]))
    for row, column in np.argwhere(is_pit).tolist():
        axes.add_patch(Circle((column, row), 0.42, facecolor=game.piece_colours[1], lw=0))
        axes.text(column, row, str(seeds[row, column]), **CENTRED)
