"""Stones step ahead or take diagonally, on bitboards. A capture is searched past the depth."""

from plytune.plugin import BitboardGame, Stones, count, feature, lowest_square, without_lowest

BOARD = 0x0F0F0F0F0F
GOALS = 0x0F0000000F


class Sliders(BitboardGame):
    name = "sliders"
    height, width = 5, 4
    opening_plies = 4
    letters = "abcd"

    def start(self):
        return Stones(0x0F000000, 0x0F00, 0)

    def format_move(self, move):
        return "".join(f"{self.letters[each % 8]}{each // 8}" for each in divmod(move, 64))


def generate_moves(position, moves):
    stones, total = 0 if position.enemy & GOALS else position.own, 0
    while stones:
        start, stones = lowest_square(stones), without_lowest(stones)
        ahead = start + 8 if position.side else start - 8
        for end in range(max(ahead - 1, 0), ahead + 2):
            allowed = BOARD & ~(position.own | position.enemy) if end == ahead else position.enemy
            if allowed >> end & 1:
                moves[total] = 64 * start + end
                total += 1
    return total


def play(position, move):
    start, end = 1 << move // 64, 1 << move % 64
    return Stones(position.enemy & ~end, position.own ^ start | end, 1 - position.side)


def captures(position):
    ahead = position.own << 8 if position.side else position.own >> 8
    return (ahead << 1 | ahead >> 1) & position.enemy


def is_over(position):
    ahead = position.own << 8 if position.side else position.own >> 8
    free = ahead & BOARD & ~(position.own | position.enemy)
    return position.enemy & GOALS != 0 or free | captures(position) == 0


def is_unsettled(position):
    return count(captures(position)) > 2


@feature("sliders", minus_opponent=True)
def in_column_b(board, side):
    return [row[1] for row in board].count(side)
