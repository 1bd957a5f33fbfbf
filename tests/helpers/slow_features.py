"""Every feature again, square by square, sharing no code with the kernels."""

from itertools import product

STRAIGHT = [(-1, 0), (0, 1), (1, 0), (0, -1)]
DIAGONAL = [(-1, -1), (-1, 1), (1, -1), (1, 1)]


class Board:
    """One side's view: `own` and `enemy` are sets of (row, column)."""

    def __init__(self, rows, own, enemy):
        self.last = len(rows) - 1
        self.cells = {(r, c): rows[r][c] for r, c in product(range(len(rows)), repeat=2)}
        self.own, self.enemy, self.empty = (
            {square for square, symbol in self.cells.items() if symbol in symbols}
            for symbols in (own, enemy, ".")
        )
        self.corners = set(product((0, self.last), repeat=2))
        self.rim = {square for square in self.cells if {0, self.last} & set(square)}


def step(square, direction, times=1):
    return square[0] + times * direction[0], square[1] + times * direction[1]


def near(square, directions):
    return {step(square, direction) for direction in directions}


def differences(own, enemy):
    return {name: own[name] - enemy[name] for name in own}


def share(own, enemy):
    return 1000 * own // (own + enemy) if own else 0


def konane_jumps(board):
    """Each jump as (start, end, the stones taken)."""
    jumps = []
    for start, direction in product(board.own, STRAIGHT):
        at, taken = start, []
        while step(at, direction) in board.enemy and step(at, direction, 2) in board.empty:
            at, taken = step(at, direction, 2), [*taken, step(at, direction)]
            jumps.append((start, at, taken))
    return jumps


def konane_side(board, other):
    jumps, replies = konane_jumps(board), konane_jumps(other)
    threatened = {stone for *_, taken in replies for stone in taken}
    can_flee = {start for start, *_ in replies}

    def is_safe(stone):
        ends = [near(stone, line) for line in (STRAIGHT[::2], STRAIGHT[1::2])]
        return all(pair - board.cells.keys() or not pair & board.empty for pair in ends)

    assert not any(map(is_safe, threatened))
    return {
        "mobility": len(jumps),
        "corners": len(board.own & board.corners),
        "piece_count": len(board.own),
        "stability": sum(map(is_safe, board.own)),
        "edge_control": len(board.own & board.rim - board.corners),
        "movable_stones": len({start for start, *_ in jumps}),
        "landing_squares": len({end for _, end, _ in jumps}),
        "multi_jumps": sum(len(taken) > 1 for *_, taken in jumps),
        "threatened_stones": len(threatened),
        "safe_moves": sum(
            start not in threatened and not can_flee & set(taken) for start, _, taken in jumps
        ),
        "isolated_stones": sum(
            not near(stone, STRAIGHT) & (board.own | board.enemy) for stone in board.own
        ),
        "centre": sum(all(2 <= x <= board.last - 2 for x in stone) for stone in board.own),
    }


def konane(rows, side):
    board, other = Board(rows, "BW"[side], "WB"[side]), Board(rows, "WB"[side], "BW"[side])
    own, enemy = konane_side(board, other), konane_side(other, board)
    jumps = own["mobility"], enemy["mobility"]
    return differences(own, enemy) | {
        "own_mobility": jumps[0],
        "enemy_mobility": jumps[1],
        "mobility_ratio": share(*jumps) - 500 if any(jumps) else 0,
        "parity": 1 if (own["movable_stones"] + enemy["movable_stones"]) % 2 else -1,
    }


def othello_stable(board):
    def is_safe(disc, direction, stable):
        line = {step(disc, direction, times) for times in range(-7, 8)}
        sides = {step(disc, direction), step(disc, direction, -1)}
        return not line & board.empty or sides - board.cells.keys() or sides & stable

    stable, lines = set(), [(0, 1), (1, 0), (1, 1), (1, -1)]
    while True:
        grown = {disc for disc in board.own if all(is_safe(disc, d, stable) for d in lines)}
        if grown == stable:
            return stable
        stable = grown


def othello_side(board, side):
    def brackets(square, direction):
        """The number of discs."""
        length = 1
        while step(square, direction, length) in board.enemy:
            length += 1
        return length - 1 if step(square, direction, length) in board.own else 0

    every_way, open_corners = STRAIGHT + DIAGONAL, board.corners & board.empty
    moves = {square for square in board.empty if any(brackets(square, d) for d in every_way)}
    most_flips = max((sum(brackets(square, d) for d in every_way) for square in moves), default=-1)
    stable = othello_stable(board)
    classes = [sorted(min(x, 7 - x) for x in disc) for disc in board.own]
    return {
        "mobility": len(moves),
        "corners": len(board.own & board.corners),
        "piece_count": len(board.own),
        "stability": len(stable),
        "edge_control": len(board.own & board.rim - board.corners),
        "potential_mobility": sum(bool(near(s, every_way) & board.enemy) for s in board.empty),
        "frontier": sum(bool(near(disc, every_way) & board.empty) for disc in board.own),
        "x_squares": sum(bool(near(disc, DIAGONAL) & open_corners) for disc in board.own),
        "c_squares": sum(bool(near(disc, STRAIGHT) & open_corners) for disc in board.own),
        "corner_access": len(moves & board.corners),
        "edge_stability": len(stable & board.rim),
        "scarcity": max(8 - len(board.own), 0) ** 2,
        "wipeout": int(most_flips == len(board.enemy) <= 8 and len(board.empty) % 2 == side),
        **{
            f"square_{'abcd'[column]}{row + 1}": classes.count([row, column])
            for row in range(4)
            for column in range(row, 4)
        },
    }


def with_mobility_ratio(own, enemy):
    moves = own["mobility"], enemy["mobility"]
    return differences(own, enemy) | {"mobility_ratio": share(*moves) - share(*moves[::-1])}


def othello(rows, side):
    colours = "BW"[side], "WB"[side]
    return with_mobility_ratio(
        othello_side(Board(rows, *colours), side),
        othello_side(Board(rows, *colours[::-1]), 1 - side),
    )


def checkers_side(board, home_row):
    forward = DIAGONAL[:2] if home_row else DIAGONAL[2:]
    kings = {piece for piece in board.own if board.cells[piece].isupper()}
    men, double_corners = board.own - kings, {(0, 1), (1, 0), (6, 7), (7, 6)}
    ways = [(p, d) for p in board.own for d in (DIAGONAL if p in kings else forward)]
    steps = [(p, d) for p, d in ways if step(p, d) in board.empty]
    hops = [(p, d) for p, d in ways if step(p, d) in board.enemy and step(p, d, 2) in board.empty]
    movable = {piece for piece, _ in steps + hops}

    def runs_home(square, steps_left):
        free = [
            s for s in near(square, forward) & board.empty if not near(s, DIAGONAL) & board.enemy
        ]
        return steps_left > 0 and any(
            s[0] == 7 - home_row or runs_home(s, steps_left - 1) for s in free
        )

    return {
        "mobility": len(steps) + len(hops),
        "corners": len(board.own & double_corners),
        "piece_count": len(board.own),
        "stability": sum(p in board.rim or not near(p, DIAGONAL) & board.empty for p in board.own),
        "edge_control": len(board.own & board.rim - double_corners),
        "men": len(men),
        "kings": len(kings),
        "back_rank": sum(row == home_row for row, _ in men),
        "advancement": sum(abs(row - home_row) for row, _ in men),
        "centre": sum(2 <= row <= 5 and 2 <= column <= 5 for row, column in board.own),
        "runaway_men": sum(runs_home(man, 3) for man in men),
        "trapped_kings": len(kings - movable),
        "threats": len({step(*hop) for hop in hops}),
        "movable_pieces": len(movable),
    }


def checkers(rows, side):
    boards = Board(rows, "rR", "wW"), Board(rows, "wW", "rR")
    sides = checkers_side(boards[0], home_row=7), checkers_side(boards[1], home_row=0)
    values = with_mobility_ratio(sides[side], sides[1 - side])
    pieces, lead = boards[0].own | boards[0].enemy, values["piece_count"]
    movers_system = (0, 2, 4, 6) if side else (7, 5, 3, 1)
    has_the_move = sum(row in movers_system for row, _ in pieces) % 2
    return values | {
        "trade_down": lead * (24 - len(pieces)),
        "the_move": 0 if lead else 1 if has_the_move else -1,
    }
