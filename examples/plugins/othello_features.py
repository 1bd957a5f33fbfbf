"""Try: plytune tune othello --plugin examples/plugins/othello_features.py --features core,wedges"""

from plytune.plugin import at, feature
from plytune.plugin.othello import Position


@feature("othello", minus_opponent=True)
def wedges(position: Position) -> int:
    """Edge discs with an enemy disc on both sides."""
    own, enemy = position.own, position.enemy
    total = 0
    for edge in (0, 7):
        for along in range(1, 7):
            if at(own, edge, along) and at(enemy, edge, along - 1) and at(enemy, edge, along + 1):
                total += 1
            if at(own, along, edge) and at(enemy, along - 1, edge) and at(enemy, along + 1, edge):
                total += 1
    return total
