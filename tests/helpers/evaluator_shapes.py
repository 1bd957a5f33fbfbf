"""Evaluators in the shapes that students write, each with the true way to call it.

`truth` is an expression for the score of `side` (0 or 1), written from the source alone. It may use
the program's names, `mover`, `sign` (1 for the first side), `grid(codes)` (our rows from the top,
in those codes), and in Kalah `south` and `north` (six pits and a store).
"""

from typing import NamedTuple


class Shape(NamedTuple):
    game: str
    member: str
    source: str
    truth: str


# No flip or turn of the board leaves these scores the same.
LOW_AND_CENTRAL = "(1 + min(c, 6 - c)) * (6 + {height})"
CORNERS = "(20 if r in (0, 7) and c in (0, 7) else 1)"

TUTORIAL = """
import numpy as np
ROWS, COLUMNS = 6, 7
PLAYER, AI = 0, 1
EMPTY, PLAYER_PIECE, AI_PIECE = 0, 1, 2
def create_board():
    return np.zeros((ROWS, COLUMNS))
def next_open_row(board, col):
    return next(r for r in range(ROWS) if board[r][col] == EMPTY)
def score_grid(board, piece):
    other = PLAYER_PIECE if piece == AI_PIECE else AI_PIECE
    score = 3 * list(board[:, 3]).count(piece)
    for r in range(ROWS):
        for c in range(COLUMNS - 3):
            window = list(board[r, c:c + 4])
            score += (6 - r) * (window.count(piece) == 2 and window.count(EMPTY) == 2)
            score -= 4 * (window.count(other) == 3)
    return score
"""

NO_RULES = f"""
def evaluate(grid, token):
    worth = {{token: 1, ' ': 0}}
    return sum(
        worth.get(grid[r][c], -1) * {LOW_AND_CENTRAL.format(height="r")}
        for r in range(6) for c in range(7)
    )
TOKENS = ['X', 'O']
"""

STACKS = f"""
class Board:
    def __init__(self):
        self.columns = [[] for _ in range(7)]
        self.board = self.columns
    def drop(self, column, token):
        self.board[column].append(token)
def heuristic(state, me):
    return sum(
        (1 if token == me else -1) * {LOW_AND_CENTRAL.format(height="-r")}
        for c, column in enumerate(state.board) for r, token in enumerate(column)
    )
"""

BY_COLUMNS = f"""
RED, BLACK, EMPTY = 'red', 'black', None
def get_new_board():
    return [[EMPTY] * 6 for _ in range(7)]
def is_valid_move(board, column):
    return board[column][0] is EMPTY
def evaluate(board, tile):
    enemy = RED if tile == BLACK else BLACK
    return sum(
        ((board[c][r] == tile) - 2 * (board[c][r] == enemy)) * {LOW_AND_CENTRAL.format(height="r")}
        for r in range(6) for c in range(7)
    )
"""

ENUM_CLASS = f"""
import enum
class Disc(enum.Enum):
    ONE = enum.auto()
    TWO = enum.auto()
class Position:
    def __init__(self):
        self._grid = [[None] * 7 for _ in range(6)]
        self.to_move = Disc.ONE
    def legal_moves(self):
        return [c for c in range(7) if self._grid[0][c] is None]
def evaluate(node):
    assert isinstance(node, Position)
    cells = [(r, c, node._grid[r][c]) for r in range(6) for c in range(7) if node._grid[r][c]]
    other = Disc.TWO if node.to_move is Disc.ONE else Disc.ONE
    return sum(
        ((disc is node.to_move) - (disc is other)) * {LOW_AND_CENTRAL.format(height="r")}
        for r, c, disc in cells
    )
def made(rows, mover):
    node = Position()
    node._grid, node.to_move = rows, [Disc.ONE, Disc.TWO][mover]
    return node
"""

BITBOARDS = """
def pairs(stones):
    return sum(bin(stones & stones >> step).count('1') for step in (1, 6, 7, 8))
def evaluate(position, mask):
    return pairs(position) - 2 * pairs(position ^ mask) + (position >> 21 & 1)
def bits(rows, wanted):
    return sum(1 << 7 * c + 5 - r for r in range(6) for c in range(7) if rows[r][c] in wanted)
"""

PADDED = f"""
BLACK, WHITE, EMPTY, RIM = '@o.?'
SQUARES = [i for i in range(11, 89) if 1 <= i % 10 <= 8]
def weight(r, c):
    return {CORNERS} + c / 8
def table_score(player, board):
    other = BLACK if player is WHITE else WHITE
    return sum(
        weight(i // 10 - 1, i % 10 - 1) * ((board[i] == player) - (board[i] == other))
        for i in SQUARES
    )
def padded(rows):
    return [RIM] * 10 + [x for row in rows for x in (RIM, *row, RIM)] + [RIM] * 10
"""

ONLY_TUPLES = """
def placed(board, r, c, color):
    return tuple(
        tuple(color if (i, j) == (r, c) else x for j, x in enumerate(row))
        for i, row in enumerate(board)
    )
def evaluate_board(board, color):
    score = sum(row.count(color) - row.count(3 - color) for row in board)
    for r, c in (0, 0), (0, 7), (7, 0), (7, 7):
        if placed(board, r, c, color) == board:
            score += 30
    return score
"""

AGENT = f"""
class Agent:
    def __init__(self, depth, color):
        self.depth, self.color = depth, color
    def heuristic(self, board):
        return self.color * sum(board[r][c] * {CORNERS} for r in range(8) for c in range(8))
"""

TOLD_LATER = f"""
class Agent:
    color, enemy = 1, 2
    def begin(self, color):
        self.color, self.enemy = color, 3 - color
    def evaluate(self, board):
        cells = [(r, c, board[r][c]) for r in range(8) for c in range(8)]
        return sum({CORNERS} * (2 * (x == self.color) - (x == self.enemy)) for r, c, x in cells)
def begun(color):
    agent = Agent()
    agent.begin(color)
    return agent
"""

FOR_WHITE = f"""
class Helper:
    MAX, MIN = 'w', 'b'
class AI:
    @staticmethod
    def white_heuristic(board, depth):
        cells = [(r, c, board[r][c]) for r in range(8) for c in range(8) if board[r][c] != ' ']
        return depth * sum({CORNERS} * (2 if x == Helper.MAX else -1) for r, c, x in cells)
"""

NEGAMAX = """
def evaluate(board, player):
    return board.count(player) + 20 * sum(board[i] == player for i in (0, 7, 56, 63))
def search(board, player, depth):
    return max(-search(board, 3 - player, depth - 1)) if depth else evaluate(board, player)
"""

FLAG = f"""
def evaluate(board, is_white):
    mine, theirs = ('W', 'B') if is_white else ('B', 'W')
    cells = [(r, c, board[r][c]) for r in range(8) for c in range(8)]
    return sum({CORNERS} * (2 * (x == mine) - (x == theirs)) for r, c, x in cells)
"""

GLOBALS = f"""
board = {{(r, c): 0 for r in range(8) for c in range(8)}}
board.update({{(3, 3): 2, (4, 4): 2, (3, 4): 1, (4, 3): 1}})
turn = 1
def evaluate():
    return sum({CORNERS} * (2 * (x == turn) - (x == 3 - turn)) for (r, c), x in board.items())
def truly(rows, mover):
    global board, turn
    board, turn = {{(r, c): rows[r][c] for r in range(8) for c in range(8)}}, 1 + mover
    return evaluate()
"""

PLAYER_OBJECT = f"""
class Player:
    def __init__(self, name, symbol):
        self.name, self.symbol = name, symbol
def evaluate(board, player):
    cells = [(r, c, board[r][c]) for r in range(8) for c in range(8) if board[r][c] != '-']
    return sum({CORNERS} * (2 if x == player.symbol else -1) for r, c, x in cells)
players = [Player('Ann', 'X'), Player('Bo', 'O')]
"""

PIECE_OBJECTS = """
RED, WHITE = (255, 0, 0), (255, 255, 255)
class Piece:
    def __init__(self, row, col, color):
        self.row, self.col, self.color, self.king = row, col, color, False
class Board:
    def __init__(self):
        self.red_left = self.white_left = 12
        self.board = [
            [Piece(r, c, RED if r > 4 else WHITE) if (r + c) % 2 and r not in (3, 4) else 0
             for c in range(8)] for r in range(8)
        ]
    def remove(self, piece):
        self.board[piece.row][piece.col] = 0
        self.red_left -= piece.color == RED
        self.white_left -= piece.color == WHITE
    def evaluate(self):
        whites = [p for row in self.board for p in row if p and p.color == WHITE]
        extras = sum(p.row + p.col / 2 + 20 * p.king for p in whites)
        return 100 * (self.white_left - self.red_left) + extras
def truly(rows):
    cells = [(r, c, x) for r, row in enumerate(rows) for c, x in enumerate(row) if x != '.']
    return sum(100 + r + c / 2 + 20 * (x == 'W') if x in 'wW' else -100 for r, c, x in cells)
"""

DARK_SQUARES = """
class State:
    def __init__(self):
        self.spots = [[x] * 4 for x in (1, 1, 1, 0, 0, 2, 2, 2)]
def evaluation(state, agent=True):
    worth = {0: 0, 1: 10, 2: -10, 3: 25, 4: -25}
    total = sum(worth[x] + (x == 1) * r / 4 for r, row in enumerate(state.spots) for x in row)
    return total if agent else 1 - total
def made(rows):
    state = State()
    state.spots = [row[r % 2::2] for r, row in enumerate(rows[::-1])]
    return state
"""

SIGNED_KINGS = """
def new_board():
    men = (-1, -1, -1, 0, 0, 1, 1, 1)
    return [[men[r] * ((r + c) % 2) for c in range(8)] for r in range(8)]
def evaluate(board):
    score = 0
    for r, row in enumerate(board):
        for x in row:
            if abs(x) == 2:
                score += 8 * x
            elif x:
                score += 10 * x + (7 - r if x == 1 else -r) / 8
    return score
"""

LIGHT_SQUARES = """
def initial_board():
    men = 'xxx..ooo'
    return [''.join(men[r] if (r + c) % 2 else '#' for c in range(8)) for r in range(8)]
def evaluate(board):
    worth = {'x': 3, 'X': 7, 'o': -3, 'O': -6, '.': 0, '#': 0}
    return sum(worth[x] + (x == 'x') * r / 8 for r, row in enumerate(board) for x in row)
"""

BY_PARITY = """
def make_board(size):
    return [[1] * size for _ in range(size)]
def evaluate(board, player):
    stones = [(r + c) % 2 for r in range(8) for c in range(8) if board[r][c] == 1]
    return 2 * stones.count(player) - stones.count(1 - player)
"""

EMPTY_LIST = """
class Board:
    def __init__(self):
        self.pieces = [['XO'[(r + c) % 2] for c in range(8)] for r in range(8)]
        self.empty, self.known = [], {}
    def take(self, r, c):
        self.pieces[r][c] = '.'
        self.empty.append((r, c))
        self.known = {}
    def jumps(self, player):
        return sum(
            0 <= r + 2 * i < 8 and 0 <= c + 2 * j < 8
            and self.pieces[r + 2 * i][c + 2 * j] == player and self.pieces[r + i][c + j] != '.'
            for r, c in self.empty for i, j in ((0, 1), (1, 0), (0, -1), (-1, 0))
        )
    def static_evaluation(self, player):
        if player not in self.known:
            self.known[player] = self.jumps(player) - self.jumps('O' if player == 'X' else 'X')
        return self.known[player]
def made(rows):
    board = Board()
    for r, c in ((r, c) for r in range(8) for c in range(8) if rows[r][c] == '.'):
        board.take(r, c)
    return board
"""

POINTS = """
list1, list2 = [], []
def evaluation(is_ai):
    mine, theirs = (list1, list2) if is_ai else (list2, list1)
    def pairs(stones):
        return sum((x + i, y + j) in stones for x, y in stones for i, j in ((0, 1), (1, 0), (1, 1)))
    return pairs(mine) - pairs(theirs) / 10
def truly(rows, side):
    for stones, code in (list1, 1), (list2, 2):
        stones[:] = [(r, c) for r in range(15) for c in range(15) if rows[r][c] == code]
    return evaluation(side == 0)
list1.clear()
"""

RING = """
def utility(board, player):
    mine, theirs = (board[:7], board[7:]) if player == 1 else (board[7:], board[:7])
    return 4 * (mine[6] - theirs[6]) + sum(mine[:6]) + mine[5] / 2
"""

SIDES_DICT = """
class Game:
    def __init__(self, players):
        self.board = {1: [4] * 6 + [0], 2: [4] * 6 + [0]}
class Minimax:
    def __init__(self):
        self.player = None
    def evaluate(self, game):
        mine, theirs = game.board[self.player], game.board[3 - self.player]
        return 2 * mine[6] - theirs[6] + mine[0] / 4
"""

PITS_AND_STORES = """
class Mancala:
    def __init__(self, pits, stones):
        self.board, self.scores = [[stones] * pits, [stones] * pits], [0, 0]
    def evaluate(self, player):
        return 3 * (self.scores[player] - self.scores[1 - player]) + sum(self.board[player])
"""

CUPS = """
class KalahBoard:
    def __init__(self):
        self.south_holes, self.north_holes, self.stores = [4] * 6, [4] * 6, [0, 0]
class Player:
    def __init__(self, player_number, kind, lookahead=0):
        self.num, self.opp, self.type = player_number, 3 - player_number, kind
    def score(self, board):
        cups = board.south_holes if self.num == 1 else board.north_holes
        return 3 * (board.stores[self.num - 1] - board.stores[self.opp - 1]) + cups[5]
"""

TWO_BITBOARDS = """
class State:
    def __init__(self):
        self.black, self.white = 0x0000000810000000, 0x0000001008000000
    def evaluate(self):
        return worth(self.black) - worth(self.white)
def worth(bits):
    return bin(bits).count('1') + 9 * bin(bits & 0x8100000000000081).count('1')
def truly(rows, code):
    return worth(sum(1 << 8 * r + c for r in range(8) for c in range(8) if rows[r][c] == code))
"""

FALLS_IN_THE_SEARCH = """
def search(grid, depth, token):
    for col in range(7):
        for row in range({rows}):
            if grid[row][col] == ' ':
                grid[row][col] = token
                break
"""

CHESS = """
import chess
board = chess.Board()
def material(board, colour):
    return sum(len(board.pieces(kind, colour)) * kind for kind in range(1, 6))
def for_white(board):
    return material(board, chess.WHITE) - 2 * material(board, chess.BLACK)
def for_the_mover():
    return material(board, board.turn) - material(board, not board.turn)
def for_a_colour(board, colour):
    return 2 * material(board, colour) - material(board, not colour)
def by_name(board, colour):
    return for_a_colour(board, colour == 'white') if colour in ('white', 'black') else 0
class Game:
    def __init__(self):
        self.board = chess.Board()
        self.name = input('Your name? ')
    def evaluate(self):
        return -for_white(self.board)
"""

OWN_CHESS = """
class GameState:
    def __init__(self):
        back = 'RNBQKBNR'
        self.board = [['b' + x for x in back], ['bp'] * 8, *(['--'] * 8 for _ in range(4)),
                      ['wp'] * 8, ['w' + x for x in back]]
        self.whiteToMove, self.checkmate = True, False
    def makeMove(self, move):
        self.board[move[0]][move[1]], self.whiteToMove = '--', not self.whiteToMove
        self.checkmate = False
def scoreBoard(gs):
    return 0 if gs.checkmate else tally(gs.board) + gs.whiteToMove / 2
def tally(rows):
    worth = {'p': 1, 'N': 3, 'B': 4, 'R': 5, 'Q': 9, 'K': 0}
    cells = [(r, x) for r, row in enumerate(rows) for x in row if x != '--']
    return sum((worth[x[1]] - r / 64) * (1 if x[0] == 'w' else -1) for r, x in cells)
CODES = ['--'] + [colour + kind for kind in 'pNBRQK' for colour in 'wb']
"""

FEATURE = """
def evaluate(board, side):
    return sum((r + 1) * (c + 1) * (x == side) for r, row in enumerate(board)
               for c, x in enumerate(row) if x != ".")
def perverse(board, side):
    return -evaluate(board, side)
def nothing_yet(board, side):
    return 0
"""

MOVERS = "(1 if side == mover else -1) * "

SHAPES = {
    "numpy from the bottom": Shape(
        "connect-four", "", TUTORIAL, "score_grid(np.array(grid((0, 1, 2))[::-1]), 1 + side)"
    ),
    "told which way up": Shape(
        "connect-four",
        "evaluate,origin=bottom-left",
        NO_RULES,
        "evaluate(grid(' XO')[::-1], 'XO'[side])",
    ),
    "falls down in its search": Shape(
        "connect-four",
        "evaluate",
        NO_RULES + FALLS_IN_THE_SEARCH.format(rows="5, -1, -1"),
        "evaluate(grid(' XO'), 'XO'[side])",
    ),
    "falls up in its search": Shape(
        "connect-four",
        "evaluate",
        NO_RULES + FALLS_IN_THE_SEARCH.format(rows="6"),
        "evaluate(grid(' XO')[::-1], 'XO'[side])",
    ),
    "cups": Shape(
        "kalah", "score", CUPS, "(lambda a, b: 3 * (a[6] - b[6]) + a[5])(*(south, north)[::sign])"
    ),
    "two bitboards": Shape(
        "othello", "", TWO_BITBOARDS, "sign * (truly(grid('.01'), '0') - truly(grid('.01'), '1'))"
    ),
    "stacks": Shape(
        "connect-four",
        "heuristic",
        STACKS + "def made(rows):\n    made = Board()\n"
        "    [made.drop(c, x) for row in rows[::-1] for c, x in enumerate(row) if x]\n"
        "    return made",
        "heuristic(made(grid((0, 1, 2))), 1 + side)",
    ),
    "columns of words": Shape(
        "connect-four",
        "evaluate",
        BY_COLUMNS,
        "evaluate([*zip(*grid((None, RED, BLACK)))], (RED, BLACK)[side])",
    ),
    "own class and enum": Shape(
        "connect-four", "", ENUM_CLASS, MOVERS + "evaluate(made(grid((None, *Disc)), mover))"
    ),
    "bitboards": Shape(
        "connect-four",
        "evaluate",
        BITBOARDS,
        "evaluate(bits(grid('.01'), str(side)), bits(grid('.01'), '01'))",
    ),
    "padded": Shape(
        "othello",
        "table_score",
        PADDED,
        "table_score((BLACK, WHITE)[side], padded(grid('.@o')))",
    ),
    "tuples alone": Shape(
        "othello", "", ONLY_TUPLES, "evaluate_board((*map(tuple, grid((0, 1, 2))),), 1 + side)"
    ),
    "colour of self": Shape(
        "othello", "heuristic", AGENT, "Agent(1, sign).heuristic(grid((0, 1, -1)))"
    ),
    "side told later": Shape(
        "othello", "evaluate", TOLD_LATER, "begun(1 + side).evaluate(grid((0, 1, 2)))"
    ),
    "side with a default": Shape(
        "othello",
        "heuristic",
        AGENT.replace("depth, color)", "depth, color=1)").replace("return ", "return 5 + "),
        "Agent(1, sign).heuristic(grid((0, 1, -1)))",
    ),
    "for white": Shape("othello", "", FOR_WHITE, "-sign * AI.white_heuristic(grid(' bw'), 1)"),
    "flat under negamax": Shape(
        "othello", "evaluate", NEGAMAX, MOVERS + "evaluate(sum(grid((0, 1, 2)), []), 1 + mover)"
    ),
    "flag": Shape("othello", "evaluate", FLAG, "evaluate(grid('.BW'), side == 1)"),
    "globals": Shape("othello", "evaluate", GLOBALS, MOVERS + "truly(grid((0, 1, 2)), mover)"),
    "player object": Shape(
        "othello", "evaluate", PLAYER_OBJECT, "evaluate(grid('-XO'), players[side])"
    ),
    "piece objects": Shape("checkers", "evaluate", PIECE_OBJECTS, "-sign * truly(grid('.rwRW'))"),
    "dark squares": Shape(
        "checkers", "evaluation", DARK_SQUARES, "evaluation(made(grid(range(5))), side == 0)"
    ),
    "signed kings": Shape(
        "checkers", "evaluate", SIGNED_KINGS, "sign * evaluate(grid((0, 1, -1, 2, -2)))"
    ),
    "light squares": Shape(
        "checkers",
        "evaluate",
        LIGHT_SQUARES,
        "sign * evaluate([row[::-1] for row in grid('.xoXO')[::-1]])",
    ),
    "colour by parity": Shape("konane", "evaluate", BY_PARITY, "evaluate(grid((0, 1, 1)), side)"),
    "list of empties": Shape(
        "konane", "", EMPTY_LIST, "made(grid('.XO')).static_evaluation('XO'[side])"
    ),
    "lists of points": Shape("gomoku", "evaluation", POINTS, "truly(grid((0, 1, 2)), side)"),
    "ring": Shape("kalah", "utility", RING, "utility(south + north, 1 + side)"),
    "dictionary of sides": Shape(
        "kalah",
        "evaluate",
        SIDES_DICT,
        "(lambda a, b: 2 * a[6] - b[6] + a[0] / 4)(*(south, north)[::sign])",
    ),
    "pits and stores": Shape(
        "kalah",
        "Mancala.evaluate",
        PITS_AND_STORES,
        "(lambda a, b: 3 * (a[6] - b[6]) + sum(a[:6]))(*(south, north)[::sign])",
    ),
    "chess for white": Shape("chess", "for_white", CHESS, "sign * for_white(chess.Board(fen))"),
    "chess in a global": Shape(
        "chess",
        "for_the_mover",
        CHESS,
        "material(chess.Board(fen), not side) - material(chess.Board(fen), bool(side))",
    ),
    "chess for a colour": Shape(
        "chess", "for_a_colour", CHESS, "for_a_colour(chess.Board(fen), not side)"
    ),
    "chess by name": Shape("chess", "by_name", CHESS, "for_a_colour(chess.Board(fen), not side)"),
    "chess in self": Shape("chess", "Game.evaluate", CHESS, "-sign * -for_white(chess.Board(fen))"),
    "chess of its own": Shape(
        "chess", "scoreBoard", OWN_CHESS, "sign * (tally(grid(CODES)) + (1 - mover) / 2)"
    ),
    "feature": Shape("connect-four", "evaluate", FEATURE, "evaluate(grid('.BW'), 'BW'[side])"),
    "perverse feature": Shape(
        "checkers", "perverse", FEATURE, "perverse(grid('.rwRW'), 'rw'[side])"
    ),
    "feature in Kalah": Shape(
        "kalah",
        "",
        "def evaluate(board, side):\n    return board[1 - side][(7, 0)[side]] + sum(board[1]) / 9",
        "(south, north)[side][6] + sum(south) / 9",
    ),
    "constant feature": Shape("othello", "nothing_yet", FEATURE, "0"),
}
