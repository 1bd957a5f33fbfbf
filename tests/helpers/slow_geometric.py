"""The geometry's features and patterns, read from rows of codes by the rules in the manual.

A map takes a row and a column to another. Code 0 is empty, then come each kind's two sides.
"""

from itertools import product

DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def features(cells, kinds, side, forward, line, takers_at):
    """One side's counts. `takers_at` has, by side, the offsets from which its pieces are taken."""
    height, width = len(cells), len(cells[0])
    board = {(r, c): code for r, row in enumerate(cells) for c, code in enumerate(row)}
    own, enemy = (
        {cell for cell, code in board.items() if 0 < code <= 2 * kinds and (code - 1) % 2 == each}
        for each in (side, 1 - side)
    )
    corners = set(product((0, height - 1), (0, width - 1)))
    gone = [{(1, 0): r, (-1, 0): height - 1 - r}[forward[side]] for r, _ in own]

    def is_reached(square, takers, victim_side):
        return any((square[0] + a, square[1] + b) in takers for a, b in takers_at[victim_side])

    def lines(length):
        for (r, c), (down, right) in product(board, DIRECTIONS):
            squares = [(r + k * down, c + k * right) for k in range(length)]
            if squares[-1] in board:
                yield sum(each in own for each in squares), sum(not board[k] for k in squares)

    found = {
        "corners": len(own & corners),
        "piece_count": len(own),
        "edge_control": sum(r in (0, height - 1) or c in (0, width - 1) for r, c in own - corners),
        "centre": sum(min(abs(r - a) + abs(c - b) for a, b in corners) for r, c in own),
        "stability": sum(not is_reached(each, enemy, side) for each in own),
        "free_captures": sum(
            is_reached(each, own, 1 - side) and not is_reached(each, enemy, side) for each in enemy
        ),
        "advance": sum(gone),
        "front_runner": max(gone, default=0),
        "home_row": gone.count(0),
    }
    for n in range(2, line or 4):
        found[f"lines_of_{n}"] = list(lines(line or n)).count((n, (line or n) - n))
    for kind in range(kinds if kinds > 1 else 0):
        found[f"kind_{kind + 1}"] = list(board.values()).count(1 + 2 * kind + side)
    return found


def slid_home(squares):
    top, left = min(r for r, _ in squares), min(c for _, c in squares)
    return [(r - top, c - left) for r, c in squares]


class Table:
    """`maps` keep the sides, and `swaps` exchange them."""

    def __init__(self, picture, base, shape, by_place, by_side, maps, swaps):
        rows = enumerate(picture.split("/"))
        self.marks = [(r, c) for r, row in rows for c, mark in enumerate(row) if mark == "x"]
        self.by_place, self.by_side = by_place, by_side
        self.maps = [(each, 0) for each in maps] + [(each, 1) for each in swaps if by_side]
        offsets = product(*map(range, shape))
        slid = ([(r + down, c + right) for r, c in self.marks] for down, right in offsets)
        places = [each for each in slid if all(r < shape[0] and c < shape[1] for r, c in each)]
        self.everywhere = {frozenset(way(*k) for k in each) for each in places for way in maps}
        self.numbers = {}
        for side, place in product(range(1 + by_side), places if by_place else places[:1]):
            for digits in product(range(base), repeat=len(self.marks)):
                key = self.key(dict(zip(place, digits[::-1], strict=True)), side)
                self.numbers.setdefault(key, len(self.numbers))

    def key(self, digits, side):
        """What an arrangement shares with those of its images that lie as the picture does."""
        keys = []
        for way, swap in self.maps:
            squares, codes = zip(*sorted((way(*k), d) for k, d in digits.items()), strict=True)
            if slid_home(squares) == self.marks:
                keys.append((self.by_side and side ^ swap, self.by_place and squares[0], codes))
        return min(keys)

    def value(self, entries, cells, kinds, side):
        def digit(code):
            return 1 + (code - 1 ^ side) if 0 < code <= 2 * kinds else code

        arrangements = ({(r, c): digit(cells[r][c]) for r, c in each} for each in self.everywhere)
        return sum(entries[self.numbers[self.key(each, side)]] for each in arrangements)
