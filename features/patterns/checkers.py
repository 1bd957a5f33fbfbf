"""Checkers' patterns, for both rule sets. They see the board with the mover at the bottom."""

from itertools import product

from features.patterns.pattern import Parts, Pattern
from games.checkers.board import Position

MEN, KINGS, ALL_PIECES = (1, 2, 0, 0), (0, 0, 1, 2), (1, 2, 3, 4)
BLOCK_OFFSETS = (0, 2, 4)


def swap_runs(board: int, length: int, lower_runs: int) -> int:
    return board >> length & lower_runs | (board & lower_runs) << length


def turned(board: int) -> int:
    """The board as the player opposite sees it."""
    board = swap_runs(board, 1, 0x5555_5555_5555_5555)
    board = swap_runs(board, 2, 0x3333_3333_3333_3333)
    board = swap_runs(board, 4, 0x0F0F_0F0F_0F0F_0F0F)
    board = swap_runs(board, 8, 0x00FF_00FF_00FF_00FF)
    board = swap_runs(board, 16, 0x0000_FFFF_0000_FFFF)
    return swap_runs(board, 32, 0x0000_0000_FFFF_FFFF)


def planes(position: Position) -> tuple[int, ...]:
    """Own men, enemy men, own kings and enemy kings, with the mover at the bottom."""
    own, enemy, kings = position.own, position.enemy, position.kings
    if position.side:
        own, enemy, kings = turned(own), turned(enemy), turned(kings)
    return own & ~kings, enemy & ~kings, own & kings, enemy & kings


def _blocks(name: str, what: str, digits: tuple[int, ...], rows: tuple[int, ...]) -> Pattern:
    return Pattern(
        name,
        f"A table of the {what}.",
        ".x.x/x.x./.x.x/x.x.",
        digits,
        offsets=lambda size: product(rows, BLOCK_OFFSETS),
        turns=False,
        parts=Parts.PLACE,
    )


PATTERNS = (
    _blocks("home_men", "men on three 4 by 4 blocks across the mover's half", MEN, (4,)),
    _blocks("middle_men", "men on three 4 by 4 blocks across the middle rows", MEN, (2,)),
    _blocks("far_men", "men on three 4 by 4 blocks across the opponent's half", MEN, (0,)),
    _blocks("king_blocks", "kings on nine 4 by 4 blocks that cover the board", KINGS, (0, 2, 4)),
    Pattern(
        "contact",
        "A table of the men and kings on each inner square and its four neighbours.",
        "x.x/.x./x.x",
        ALL_PIECES,
        offsets=lambda size: (each for each in product(range(6), range(6)) if sum(each) % 2),
        turns=False,
    ),
)
