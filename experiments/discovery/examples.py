"""A real position in which a feature changes the move."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from games import rules
from games.rules import Position
from search.engine import Engine
from search.player import Player


@dataclass(frozen=True)
class Example:
    """The moves are the best one move ahead, and the values are the feature's for their mover."""

    position: str
    move: str
    value: int
    move_without: str
    value_without: int


def find_example(
    engine: Engine, positions: Sequence[Position], name: str, whole: Player, without: Player
) -> Example | None:
    """Of the moves that it changes, one where its own value differs the most."""
    game, found = engine.game, []
    for position in positions:
        moves = game.legal_moves(position)
        children = [game.play(position, move) for move in moves]
        rows = engine.pack(children)
        is_unsettled = any(map(game.rule(rules.is_unsettled), children))
        if len(moves) < 2 or is_unsettled or engine.are_over(rows).any():
            continue
        scores, other_scores = (engine.evaluate(rows, player) for player in (whole, without))
        best, other = int(np.argmin(scores)), int(np.argmin(other_scores))
        values = (-engine.measure(rows)[0][:, engine.columns[name]]).tolist()
        if scores[best] < scores[other] and other_scores[other] < other_scores[best]:
            texts = game.format_move(moves[best]), game.format_move(moves[other])
            place = game.format_position(position)
            found.append(Example(place, texts[0], values[best], texts[1], values[other]))
    telling = [each for each in found if each.value != each.value_without]
    return max(telling, key=lambda each: abs(each.value - each.value_without), default=None)
