"""Kalah's pits as sets of squares. The mover's are in row 1, and its store is on their right."""

from games.kalah.rules import PITS, STORE, last_place, seeds_in


def pits_with(seeds: int, fewest: int, most: int) -> int:
    """Given `position.own`, the mover's pits that hold so many seeds."""
    squares = 0
    for pit in range(1, PITS + 1):
        squares |= int(fewest <= seeds_in(seeds, pit) <= most) << 8 + pit
    return squares


def pits_ending_in_store(seeds: int) -> int:
    """Given `position.own`, the mover's pits that give an extra turn."""
    squares = 0
    for pit in range(1, PITS + 1):
        squares |= int(last_place(seeds, pit) == STORE) << 8 + pit
    return squares


def across(pits: int) -> int:
    """Where the opponent's pits of the same numbers lie. It is for those of `position.enemy`."""
    squares = 0
    for pit in range(1, PITS + 1):
        squares |= (pits >> 8 + pit & 1) << STORE - pit
    return squares
