"""Kalah kernels. A side's seeds are one integer: a byte for each pit from 1 to 6, then its store.

A move is the number of a pit. The search wants the sides to alternate, so when one sows again
the other passes in between.
"""

from collections.abc import Sequence
from typing import NamedTuple

from games.rules import IntBuffer

PASS, PITS, STORE = 0, 6, 7  # a side's store is the place after its pits
RING = 2 * PITS + 1  # the places that a side sows into: all but the other's store
SEEDS = 2 * PITS * 4
ONE_IN_EACH = 0x01_0101_0101_0101
IN_PITS = 0xFFFF_FFFF_FFFF


class Position(NamedTuple):
    own: int
    enemy: int
    side: int
    sower: int  # the side that sows next; if that is not `side`, it has to pass


def seeds_in(row: int, place: int) -> int:
    return row >> 8 * (place - 1) & 255


def packed(seeds: Sequence[int]) -> int:
    return int.from_bytes(bytes(seeds), "little")


def unpacked(row: int) -> list[int]:
    return [seeds_in(row, place) for place in range(1, STORE + 1)]


def cells(position: Position) -> list[list[int]]:
    """North's store and pits, and under them South's pits and store. The other two ends are 0."""
    own, enemy = unpacked(position.own), unpacked(position.enemy)
    south, north = (enemy, own) if position.side else (own, enemy)
    south.insert(0, 0)
    north.insert(0, 0)
    return [north[::-1], south]


def from_cells(rows: Sequence[Sequence[int]], side: int, sower: int) -> Position:
    south, north = packed(rows[1][1:]), packed(rows[0][-2::-1])
    return Position(north, south, side, sower) if side else Position(south, north, side, sower)


def total_of(row: int) -> int:
    return row % 255  # the sum of its bytes, as casting out nines gives the sum of digits


def one_each_up_to(place: int) -> int:
    return ONE_IN_EACH >> 8 * (STORE - max(0, min(place, STORE)))


def last_place(row: int, pit: int) -> int:
    """Where a pit's last seed falls. The other side's pits are the places from 8 to 13."""
    return (pit + seeds_in(row, pit) - 1) % RING + 1


def sown(position: Position, pit: int) -> tuple[int, int]:
    """Both rows once the pit's seeds have been dropped, and before any capture."""
    seeds = seeds_in(position.own, pit)
    laps, reach = seeds // RING * ONE_IN_EACH, pit + seeds % RING
    near = one_each_up_to(reach) - one_each_up_to(pit) + one_each_up_to(reach - RING)
    far = laps + one_each_up_to(reach - STORE) & IN_PITS
    return position.own - (seeds << 8 * (pit - 1)) + laps + near, position.enemy + far


def prey(own: int, enemy: int, last: int) -> int:
    """The seeds that are captured opposite the place in which the last seed has just fallen."""
    return seeds_in(enemy, STORE - last) if last <= PITS and seeds_in(own, last) == 1 else 0


def generate_moves(position: Position, moves: IntBuffer) -> int:
    if is_over(position):
        return 0
    if position.side != position.sower:
        moves[0] = PASS
        return 1
    total = 0
    for pit in range(1, PITS + 1):
        moves[total] = pit
        total += seeds_in(position.own, pit) > 0
    return total


def count_moves(position: Position) -> int:
    """The pits that hold seeds, whoever is to sow."""
    total = 0
    for pit in range(1, PITS + 1):
        total += seeds_in(position.own, pit) > 0
    return total


def play(position: Position, move: int) -> Position:
    if move == PASS:
        return swap_sides(position)
    last, other = last_place(position.own, move), 1 - position.side
    own, enemy = sown(position, move)
    captured = prey(own, enemy, last)
    if captured:
        own += (captured + 1 << 8 * PITS) - (1 << 8 * (last - 1))
        enemy -= captured << 8 * (PITS - last)
    return Position(enemy, own, other, position.side if last == STORE else other)


def is_over(position: Position) -> bool:
    return position.own & IN_PITS == 0 or position.enemy & IN_PITS == 0


def final_margin(position: Position) -> int:
    """Each side keeps the seeds that are left in its pits."""
    return total_of(position.own) - total_of(position.enemy)


def swap_sides(position: Position) -> Position:
    return Position(position.enemy, position.own, 1 - position.side, position.sower)


def progress(position: Position) -> int:
    """Seeds in the stores."""
    return seeds_in(position.own, STORE) + seeds_in(position.enemy, STORE)


def history_matters(position: Position, recent: int, depth: int) -> bool:
    return False


def urgency(position: Position, move: int) -> int:
    """Extra turns from the store backward, as that keeps the others, and then large captures."""
    if move == PASS:
        return 0
    last = last_place(position.own, move)
    if last == STORE:
        return 9 + move
    own, enemy = sown(position, move)
    return min(prey(own, enemy, last), 9)


def moves_left(position: Position) -> int:
    """Each move either stores a seed, or takes some nearer to the store on the same side."""
    in_pits = SEEDS - progress(position)
    return PITS * in_pits * in_pits


def likely_moves_left(position: Position) -> int:
    return SEEDS - progress(position)


def largest_margin(position: Position) -> int:
    return SEEDS


def margin_ceiling(position: Position, target: int) -> int:
    return SEEDS - 2 * seeds_in(position.enemy, STORE)
