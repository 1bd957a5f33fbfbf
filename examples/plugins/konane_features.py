"""Try: plytune tune konane --plugin examples/plugins/konane_features.py --features core,buried"""

from plytune.plugin import beside, count, feature
from plytune.plugin.konane import Position, empty_squares


@feature("konane", minus_opponent=True)
def buried(position: Position) -> int:
    """Stones with no empty square beside them."""
    return count(position.own & ~beside(empty_squares(position)))
