"""Discovered features as a term to add to a user's own evaluator."""

from collections.abc import Mapping

from features.library import Library
from features.shapes.shape import Shape
from features.weights import Weights
from games.game import Game
from reports.export.definitions import Scope
from reports.export.evaluator import phase_starts
from reports.export.plain.function import plain_module, self_contained
from reports.export.plain.shapes import board_function

FORM = '''def addition(rows, board):
    """For the side that begins."""
    board = {board}
    phase = sum(progress(board) >= start for start in {starts})
    return {terms}
'''


def addition_source(
    game: Game, library: Library, shapes: Mapping[str, Shape], weights: Weights
) -> str:
    """`addition(rows, board)`, made of the very functions that a write-up gives to paste."""
    module = plain_module(game)
    board, first, second = module.VIEW
    phases = [weights.in_phase(phase) for phase in range(len(weights.starts))]
    terms = " + ".join(
        f"{[each[name] for each in phases]}[phase] * "
        f"({name}(board, {first!r}) - {name}(board, {second!r}))"
        for name in shapes
    )
    starts = phase_starts(weights, game, library)[game.size][1:]
    addition = FORM.format(board=board, starts=starts, terms=terms)
    functions = (board_function(game, *each) for each in shapes.items())
    return "\n\n".join([*functions, self_contained(addition, Scope.of(module))])
