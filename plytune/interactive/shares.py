"""A position's score, taken apart by feature."""

from typing import NamedTuple

from features.evaluator import Evaluator
from games.rules import Position
from search.engine import Engine
from search.player import Player


class Share(NamedTuple):
    name: str
    points: float  # in the weights' own units, for the first player
    fraction: float  # of all the features' points, whomever they favour


class Shares:
    def __init__(self, engine: Engine, player: Player) -> None:
        assert player.weights
        self._evaluator = Evaluator.of(player.weights, engine.game, engine.library)

    def of(self, position: Position, most: int | None = None) -> list[Share]:
        """In the weights' order. To keep to `most` rows, the smallest are added up as one."""
        unit = self._evaluator.unit * (-1 if position.side else 1)
        points = {name: term * unit for name, term in self._evaluator.terms(position).items()}
        whole = sum(map(abs, points.values())) or 1
        shares = [Share(name, each, abs(each) / whole) for name, each in points.items()]
        if most is None or len(shares) <= most:
            return shares
        small = sorted(shares, key=lambda share: -share.fraction)[most - 1 :]
        others = Share(f"{len(small)} others", total(small), sum(each.fraction for each in small))
        return [*(share for share in shares if share not in small), others]


def total(shares: list[Share]) -> float:
    return sum(share.points for share in shares)


def format_points(points: float) -> str:
    if points == 0:
        return "0"
    return f"{points:+,.0f}" if abs(points) >= 100 else f"{points:+.3g}"
