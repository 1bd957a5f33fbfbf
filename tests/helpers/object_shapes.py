"""Evaluators that want the program's own objects. `evaluator_shapes.py` explains the truths."""

from evaluator_shapes import Shape

OTHELLO_START = """
def opening():
    rows = [[0] * 8 for _ in range(8)]
    rows[3][4] = rows[4][3] = 1
    rows[3][3] = rows[4][4] = 2
    return rows
def corners(rows, colour):
    return sum(rows[r][c] == colour for r in (0, 7) for c in (0, 7))
def discs(rows, colour):
    return sum(row.count(colour) for row in rows)
def lead(rows, me, corner):
    you = 3 - me
    return discs(rows, me) - discs(rows, you) + corner * (corners(rows, me) - corners(rows, you))
"""

WEIGHTS_FROM_MAIN = f"""{OTHELLO_START}
class Agent:
    def __init__(self, colour, rates):
        self.colour, self.corner = colour, rates[1] / rates[0]
    def evaluate(self, board):
        return lead(board, self.colour, self.corner)
def hire(colour, numbers):
    return Agent(colour, numbers)
def main():
    chosen = [0.5, 7]
    hire(1, chosen)
"""

COUNTS_BY_COLOUR = f"""{OTHELLO_START}
class Board:
    def __init__(self):
        self.grid = opening()
        self.tally = {{2: 2, 1: 2}}
    def put(self, row, col, colour):
        self.grid[row][col] = colour
        self.tally[colour] += 1
def evaluate(board, me):
    edge = corners(board.grid, me) - corners(board.grid, 3 - me)
    return board.tally[me] - board.tally[3 - me] + 9 * edge
"""

COUNTS_BESIDE_A_GIVEN_BOARD = f"""{OTHELLO_START}
class State:
    def __init__(self, board):
        self.board = board
        self.size = len(board)
        self.num_black = 2
        self.num_white = 2
    def put(self, row, col):
        self.board[row][col] = 1
        self.num_black += 1
        self.num_white -= 1
    def evaluate(self):
        edge = corners(self.board, 1) - corners(self.board, 2)
        return self.num_black - self.num_white + 9 * edge
"""

WORKED_OUT = f"""{OTHELLO_START}
class Board:
    def __init__(self):
        self.grid = opening()
        self.balance = self.weigh()
        self.recount()
    def weigh(self):
        return lead(self.grid, 1, 0)
    def recount(self):
        self.edge = corners(self.grid, 1) - corners(self.grid, 2)
def evaluate(board):
    return board.balance + 9 * board.edge
"""

BITS_IN_A_NODE = """
class Position:
    def __init__(self):
        self.black, self.white = 0x0000000810000000, 0x0000001008000000
class Search:
    class Node:
        def __init__(self, parent, state, is_max):
            self.parent = parent
            self.state = state
def held(bits):
    return bin(bits).count("1") + 9 * bin(bits & 0x8100000000000081).count("1")
def evaluate(node):
    return held(node.state.black) - held(node.state.white)
"""

LISTED_PIECES = """
class Piece:
    def __init__(self, board, player, position):
        self.board, self.player, self.position = board, player, position
        self.king = False
class Board:
    def __init__(self):
        self.pieces = [Piece(self, 1, n) for n in range(1, 13)]
        self.pieces += [Piece(self, 2, n) for n in range(21, 33)]
def worth(p):
    row = (p.position - 1) // 4
    return (30 if p.king else 10 + (row if p.player == 1 else 7 - row)) + len(p.board.pieces) / 9
def evaluate(board):
    return sum(worth(p) if p.player == 1 else -worth(p) for p in board.pieces)
"""
LISTED_TRUTH = """sign * sum(
    (0, 17 - r, -10 - r, 30, -30)[x] + (0, 1, -1, 1, -1)[x] * sum(grid((0, 1, 1, 1, 1))[i].count(1)
    for i in range(8)) / 9 for r, row in enumerate(grid(range(5))) for x in row
)"""

KINGS_OF_THEIR_OWN_CLASS = """
class Man:
    value = 1
    def __init__(self, colour):
        self.colour = colour
class King(Man):
    value = 3
class Board:
    def __init__(self):
        self.rows = []
    def set_up(self, window):
        self.board = [
            [Man("red" if r > 4 else "white") if (r + c) % 2 and r not in (3, 4) else None
             for c in range(8)]
            for r in range(8)
        ]
def evaluate(state):
    men = [each for row in state.board for each in row if each]
    return sum(each.value if each.colour == "red" else -each.value for each in men)
"""

HEIGHTS = """
class Board:
    def __init__(self):
        self.grid = [[0] * 7 for _ in range(6)]
        self.next_row = [5] * 7
    def drop(self, col, piece):
        self.grid[self.next_row[col]][col] = piece
        self.next_row[col] -= 1
def evaluate(board, piece):
    return board.next_row[3] / 9 + sum(row[2:5].count(piece) for row in board.grid)
"""

RUNNING_SCORE = """
class Board:
    def __init__(self):
        self.grid, self.red_score = [[0] * 7 for _ in range(6)], 0
    def drop(self, row, col, piece):
        self.grid[row][col] = piece
        self.red_score += row == 5
    def evaluate(self, piece):
        return self.red_score + sum(row[2:5].count(piece) for row in self.grid)
"""

LETTERED_PITS = """
class Board:
    def __init__(self):
        self.board = dict.fromkeys("ABCDEFGHIJKL", 4) | {1: 0, 2: 0}
        way = [*"ABCDEF", 1, *"LKJIHG", 2, "A"]
        self.following = dict(zip(way, way[1:]))
    def evaluate(self):
        return self.board[1] - self.board[2] + self.board["B"] / 9 - self.board["G"] / 7
"""

PIT_OBJECTS = """
class Pit:
    def __init__(self, number, seeds):
        self.number, self.seeds = number, seeds
class Board:
    def __init__(self):
        self.pits = [Pit(n, 4 * (n % 7 < 6)) for n in range(14)]
def evaluate(board):
    return board.pits[6].seeds - board.pits[13].seeds + board.pits[8].seeds / 9
"""

PLAYERS_WITH_PITS = """
class Player:
    def __init__(self):
        self.pits, self.store = [4] * 6, 0
class Game:
    def __init__(self):
        self.players = [Player(), Player()]
def evaluate(game):
    one, two = game.players
    return one.store - two.store + two.pits[1] / 9
"""

FOR_BLACK = "sign * lead(grid((0, 1, 2)), 1, 9)"
FOR_SOUTH = "sign * (south[6] - north[6] + north[1] / 9)"

SHAPES = {
    "weights from main": Shape(
        "othello", "Agent.evaluate", WEIGHTS_FROM_MAIN, "lead(grid((0, 1, 2)), 1 + side, 14)"
    ),
    "counts by colour": Shape("othello", "evaluate", COUNTS_BY_COLOUR, FOR_BLACK),
    "counts beside a board": Shape("othello", "evaluate", COUNTS_BESIDE_A_GIVEN_BOARD, FOR_BLACK),
    "worked out": Shape("othello", "evaluate", WORKED_OUT, FOR_BLACK),
    "bits in a node": Shape("othello", "evaluate", BITS_IN_A_NODE + OTHELLO_START, FOR_BLACK),
    "listed pieces": Shape("checkers", "evaluate", LISTED_PIECES, LISTED_TRUTH),
    "kings of their own class": Shape(
        "checkers",
        "evaluate",
        KINGS_OF_THEIR_OWN_CLASS,
        "sign * sum(map(sum, grid((0, 1, -1, 3, -3))))",
    ),
    "heights": Shape(
        "connect-four",
        "evaluate",
        HEIGHTS,
        "(5 - sum(row[3] for row in grid((0, 1, 1)))) / 9"
        " + sum(row[2:5].count(1 + side) for row in grid((0, 1, 2)))",
    ),
    "lettered pits": Shape(
        "kalah",
        "evaluate",
        LETTERED_PITS,
        "sign * (south[6] - north[6] + south[1] / 9 - north[5] / 7)",
    ),
    "pit objects": Shape("kalah", "evaluate", PIT_OBJECTS, FOR_SOUTH),
    "players with pits": Shape("kalah", "evaluate", PLAYERS_WITH_PITS, FOR_SOUTH),
}
