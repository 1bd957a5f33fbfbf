"""Kalah with six pits a side and four seeds in each, as a plain Python class."""

from typing import NamedTuple

from plytune.plugin import feature, game

PITS = 6
STORES = (PITS, 2 * PITS + 1)  # each side's store follows its pits


@game("kalah", baseline={"store": 1}, sides=("South", "North"))
class Kalah(NamedTuple):
    seeds: tuple = ((4,) * PITS + (0,)) * 2
    side: int = 0

    def pits(self, side):
        return self.seeds[STORES[side] - PITS : STORES[side]]

    def moves(self):
        """The pits that can be sown, from 1. The game ends when either side's are all empty."""
        if not any(self.pits(1 - self.side)):
            return []
        return [number for number, seeds in enumerate(self.pits(self.side), start=1) if seeds]

    def play(self, move):
        seeds, store = list(self.seeds), STORES[self.side]
        place = store - PITS + move - 1
        hand, seeds[place] = seeds[place], 0
        while hand:
            place = (place + 1) % len(seeds)
            if place != STORES[1 - self.side]:
                seeds[place] += 1
                hand -= 1
        if place == store:  # the last seed fell in the mover's store, so they move again
            return Kalah(tuple(seeds), self.side)
        opposite = 2 * PITS - place
        if store - PITS <= place < store and seeds[place] == 1 and seeds[opposite]:
            seeds[store] += 1 + seeds[opposite]
            seeds[place] = seeds[opposite] = 0
        return Kalah(tuple(seeds), 1 - self.side)

    def outcome(self):
        """South's seeds less North's. Each side keeps those that are left in its pits."""
        return sum(self.seeds[: PITS + 1]) - sum(self.seeds[PITS + 1 :])

    def __str__(self):
        north, south = (
            " ".join(f"{seeds:2}" for seeds in pits) for pits in (self.pits(1)[::-1], self.pits(0))
        )
        return f"   {north}\n{self.seeds[STORES[1]]:2}{self.seeds[STORES[0]]:21}\n   {south}"


@feature("kalah", minus_opponent=True)
def store(position, side):
    """Seeds in the store."""
    return position.seeds[STORES[side]]


@feature("kalah", minus_opponent=True)
def hoard(position, side):
    """Seeds in the pits."""
    return sum(position.pits(side))


@feature("kalah", minus_opponent=True)
def empty_pits(position, side):
    """Pits with no seed, from which a capture can be made."""
    return position.pits(side).count(0)


@feature("kalah", minus_opponent=True)
def has_the_move(position, side):
    """1 for the side that sows next."""
    return int(position.side == side)
