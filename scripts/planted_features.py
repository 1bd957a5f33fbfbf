"""Two worthless Konane features, for `false_verdicts.py` and the tests."""

from plytune.plugin import feature
from plytune.plugin.konane import Position, mobility


@feature("konane")
def noise(position: Position) -> int:
    """A hash of the position, from -5 to 5."""
    stones = (position.own | position.enemy) & 0x7FFF_FFFF_FFFF_FFFF
    return stones % 1_000_003 * 7919 % 10_007 % 11 - 5


@feature("konane", minus_opponent=True)
def mobility_again(position: Position) -> int:
    """A copy of mobility."""
    return mobility(position)
