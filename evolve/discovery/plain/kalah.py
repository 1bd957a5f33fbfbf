"""Kalah's features in plain code. It has no planes."""

from evolve.discovery.plain.grid import RISING, Board, Side, get_opponent

SOUTH_PITS = NORTH_PITS = [4] * 6
SOUTH_STORE = NORTH_STORE = 0
PLANES: dict[str, str] = {}


def get_pits(board: Board, side: Side) -> list[int]:
    """The seeds in this side's six pits, in the order of sowing."""
    return SOUTH_PITS if side == RISING else NORTH_PITS


def count_store(board: Board, side: Side) -> int:
    """Seeds in the store."""
    return SOUTH_STORE if side == RISING else NORTH_STORE


def count_mobility(board: Board, side: Side) -> int:
    """Pits that hold seeds."""
    return sum(seeds > 0 for seeds in get_pits(board, side))


def count_stability(board: Board, side: Side) -> int:
    """Seeds in the pits that sowing would not take past the store."""
    return sum(min(seeds, 6 - pit) for pit, seeds in enumerate(get_pits(board, side)))


def count_extra_turns(board: Board, side: Side) -> int:
    """Pits whose last seed would fall in the store."""
    return sum((pit + seeds) % 13 == 6 for pit, seeds in enumerate(get_pits(board, side)))


def count_best_capture(board: Board, side: Side) -> int:
    """The most seeds that one move could take from the opponent."""
    own, enemy = get_pits(board, side), get_pits(board, get_opponent(side))
    best = 0
    for pit, seeds in enumerate(own):
        laps, last = divmod(pit + seeds, 13)
        if 0 < seeds <= 13 and last < 6 and (own[last] == 0 or last == pit):
            best = max(best, enemy[5 - last] + laps)
    return best


def count_spare_moves(board: Board, side: Side) -> int:
    """Steps to the last pit, for all seeds that sowing would leave in the pits."""
    pits = enumerate(get_pits(board, side))
    return sum(seeds * (5 - pit) for pit, seeds in pits if pit + seeds < 6)


def count_first_pit(board: Board, side: Side) -> int:
    """Seeds in the pit that is farthest from the store."""
    return get_pits(board, side)[0]


def count_last_pit(board: Board, side: Side) -> int:
    """Seeds in the pit beside the store."""
    return get_pits(board, side)[5]
