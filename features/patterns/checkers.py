"""Checkers' patterns, for both rule sets. They see the board with the mover at the bottom."""

from collections.abc import Iterable
from itertools import product

from features.patterns.pattern import Parts, Pattern
from games.checkers.board import Position

MEN, KINGS, ALL_PIECES = (1, 2, 0, 0), (0, 0, 1, 2), (1, 2, 3, 4)
EITHER_KIND = (1, 2, 1, 2)
BLOCK, CROSS = ".x.x/x.x./.x.x/x.x.", "x.x/.x./x.x"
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


def _by_place(
    name: str, what: str, picture: str, digits: tuple[int, ...], offsets: Iterable[tuple[int, int]]
) -> Pattern:
    places = list(offsets)
    description = f"A table of the {what}."
    return Pattern(name, description, picture, digits, lambda _: places, False, parts=Parts.PLACE)


def _blocks(name: str, what: str, digits: tuple[int, ...], rows: tuple[int, ...]) -> Pattern:
    return _by_place(name, what, BLOCK, digits, product(rows, BLOCK_OFFSETS))


def _diagonal_offsets(span: int, parity: int) -> list[tuple[int, int]]:
    return [each for each in product(range(span), range(span)) if sum(each) % 2 == parity]


PATTERNS = (
    _blocks("home_men", "men on three 4 by 4 blocks across the mover's half", MEN, (4,)),
    _blocks("middle_men", "men on three 4 by 4 blocks across the middle rows", MEN, (2,)),
    _blocks("far_men", "men on three 4 by 4 blocks across the opponent's half", MEN, (0,)),
    _blocks("king_blocks", "kings on nine 4 by 4 blocks that cover the board", KINGS, (0, 2, 4)),
    Pattern(
        "contact",
        "A table of the men and kings on each inner square and its four neighbours.",
        CROSS,
        ALL_PIECES,
        offsets=lambda size: _diagonal_offsets(6, 1),
        turns=False,
    ),
)
EXTRA_PATTERNS = (
    _by_place(
        "piece_blocks",
        "pieces, men and kings alike, on thirteen 4 by 4 blocks that overlap",
        BLOCK,
        EITHER_KIND,
        _diagonal_offsets(5, 0),
    ),
    _by_place(
        "men_bands",
        "men on each two rows, across the whole board",
        ".x.x.x.x/x.x.x.x.",
        MEN,
        product((0, 2, 4, 6), [0]),
    ),
    _by_place(
        "local_contact",
        "men and kings on each inner square and its four neighbours, by place",
        CROSS,
        ALL_PIECES,
        _diagonal_offsets(6, 1),
    ),
)
