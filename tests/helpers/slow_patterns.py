"""Patterns read from the drawn board, by the rules in docs/patterns.md and nothing else."""

from functools import cache
from itertools import product

BLOCK_3X4 = list(product(range(3), range(4)))
DARK_BLOCK = [(r, c) for r, c in product(range(4), repeat=2) if (r + c) % 2]


def slid(cells, downs, rights):
    return [[(r + down, c + right) for r, c in cells] for down, right in product(downs, rights)]


def places(name, n):
    """Where a pattern lies on a board of size n, before the board is turned or reflected."""
    square = list(product(range(5), repeat=2))
    cross = [(0, 0), (0, 2), (1, 1), (2, 0), (2, 2)]
    every = {
        "edge_2x": [[*product([0], range(8)), (1, 1), (1, 6)]],
        "corner_3x3": [list(product(range(3), repeat=2))],
        "corner_2x5": [list(product(range(2), range(5)))],
        **{f"line_{k}": [list(product([k - 1], range(8)))] for k in (2, 3, 4)},
        **{f"diagonal_{k}": [[(r, 8 - k + r) for r in range(k)]] for k in range(4, 9)},
        "corner_13": [[(r, c) for r, c in square if r + c < 5 and max(r, c) < 4]],
        "corner_2x6": [list(product(range(2), range(6)))],
        "edge_3x4": slid(BLOCK_3X4, [0], range(1, n - 4)),
        "inner_3x4": slid(BLOCK_3X4, range(1, n - 3), range(1, n - 4)),
        "diamond": slid(
            [(r, c) for r, c in square if abs(r - 2) + abs(c - 2) < 3], *[range(n)] * 2
        ),
        "corner_15": [[(r, c) for r, c in square if r + c < 5]],
        "edge_wedge": slid([(r, c) for r, c in square if r + abs(c - 2) < 4], [0], range(n)),
        "edge_fan": [[(r, c) for r in range(3) for c in range(r, 7 - r)]],
        "home_men": slid(DARK_BLOCK, [4], [0, 2, 4]),
        "middle_men": slid(DARK_BLOCK, [2], [0, 2, 4]),
        "far_men": slid(DARK_BLOCK, [0], [0, 2, 4]),
        "king_blocks": slid(DARK_BLOCK, [0, 2, 4], [0, 2, 4]),
        "contact": [each for each in slid(cross, range(6), range(6)) if sum(each[0]) % 2],
        "piece_blocks": [e for e in slid(DARK_BLOCK, range(5), range(5)) if sum(e[0]) % 2],
        "men_bands": slid([(r, c) for r in (0, 1) for c in range(1 - r, 8, 2)], [0, 2, 4, 6], [0]),
    }
    every["local_contact"] = every["contact"]
    return [cells for cells in every[name] if max(map(max, cells)) < n]


def images(cells, n):
    for _ in range(4):
        cells = [(c, n - 1 - r) for r, c in cells]
        yield from (cells, [(c, r) for r, c in cells])


def index_of(digits, base):
    return sum(digit * base**k for k, digit in enumerate(digits))


@cache
def readings(name):
    """For each way of laying a shape on itself: the order of its squares, and any colour change."""
    first = places(name, 8)[0]
    alike = [i for cells in places(name, 8) for i in images(cells, 8) if set(i) == set(first)]
    return {(tuple(map(first.index, i)), (sum(i[0]) - sum(first[0])) % 2) for i in alike}


def lowest_image(name, digits, base, is_short=True):
    """The lowest index that shares an arrangement's entry, and the sign that relates them."""
    if base == 2:  # Konane, whose last digit is the colour
        ways = ([*(digits[k] for k in order), digits[-1] ^ flip] for order, flip in readings(name))
        return min(index_of(way, 2) for way in ways), 1
    same, swapped = (
        min(index_of([sign * digits[k] % 3 for k in order], 3) for order, _ in readings(name))
        for sign in (1, -1)
    )
    if not is_short:
        return same, 1
    return min(same, swapped), (same < swapped) - (same > swapped)


@cache
def stored_order(name, base, is_short=True):
    length = len(places(name, 8)[0]) + (base == 2)
    every = product(range(base), repeat=length)
    lowest = (lowest_image(name, digits, base, is_short) for digits in every)
    return {index: k for k, index in enumerate(sorted({index for index, sign in lowest if sign}))}


def checkers_value(name, table, rows, side):
    if side:
        rows = [row[::-1] for row in reversed(rows)]
    symbols = ".wrWR" if side else ".rwRW"
    if name == "piece_blocks":
        rows, symbols = [row.lower() for row in rows], symbols[:3]
    elif "contact" not in name:
        symbols = "." + (symbols[3:] if name == "king_blocks" else symbols[1:3])
    total = 0
    for part, cells in enumerate(places(name, 8)):
        digits = [max(symbols.find(rows[r][c]), 0) for r, c in cells]
        total += table[index_of([*digits, 0 if name == "contact" else part], len(symbols))]
    return total


def value(game, name, table, position):
    rows, side, n = game.rows(position), position.side, game.size
    if game.name.startswith("checkers"):
        return checkers_value(name, table, rows, side)
    total = 0
    everywhere = [i for each in places(name, n) for i in images(each, n)]
    # On 6x6 a 2 by 6 block reaches from corner to corner, and counts from both.
    # So does a fan on 7x7.
    once = {(frozenset(i), name in ("corner_2x6", "edge_fan") and i[0]): i for i in everywhere}
    is_short = game.name == "konane" or len(table) == len(stored_order(name, 3))
    is_out_of_turn = not is_short and (64 - "".join(rows).count(".")) % 2 != side
    side ^= is_out_of_turn
    for cells in once.values():
        if game.name == "konane":
            base = 2
            digits = [*(int(rows[r][c] != ".") for r, c in cells), (sum(cells[0]) + side) % 2]
        else:
            base, digits = 3, [(".WB" if side else ".BW").index(rows[r][c]) for r, c in cells]
        index, sign = lowest_image(name, digits, base, is_short)
        total += sign and sign * table[stored_order(name, base, is_short)[index]]
    return -total if is_out_of_turn else total
