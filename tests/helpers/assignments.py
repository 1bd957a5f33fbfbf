"""Solutions to the three assignments: right ones in several styles, and ones with one mistake."""

# ruff: noqa: E501  # students' lines are long

from dataclasses import dataclass

from kit_support import write_files

from classroom.courses import find_course
from classroom.kit import kit_files

AUTHORS = ["Ada Lovelace"]
DESCRIPTION = "The evaluator counts the moves of each side. " * 60


@dataclass(frozen=True)
class Solution:
    """The kit's own file, with each `edits[0::2]` replaced by the text after it, and `more` added."""

    course: str
    name: str
    fails: str | None
    edits: tuple[str, ...] = ()
    more: str = ""
    description: str | None = DESCRIPTION

    @property
    def files(self):
        file = find_course(self.course).student_file
        source = kit_files(self.course, authors=AUTHORS)[file].partition("if __name__")[0]
        for old, new in zip(self.edits[::2], self.edits[1::2], strict=True):
            assert old in source, old
            source = source.replace(old, new)
        wants_text = self.course == "konane" and self.description
        return {file: source + self.more} | (
            {"evalDescription.txt": self.description} if wants_text else {}
        )

    def write(self, folder):
        return write_files(folder / self.name, self.files)

    def __str__(self):
        return f"{self.course}-{self.name}"


def _maker(course):
    return lambda name, fails, *edits, **rest: Solution(course, name, fails, edits, **rest)


konane, othello, checkers = map(_maker, ("konane", "othello", "checkers"))

NO_TERMINAL = "if moves[node.player] == 0:", "if False:"
GET_MOVE = "self.bestMove = []\n        self.alpha"
OTHELLO_BEST = "alphaBeta(board, self.color, self.plies,"
CHECKERS_LEAF = "return position.evaluate(), position"

MUTANTS = [
    konane("syntax", "loads", "if not children:", "if not children"),
    konane("resigns_when_lost", "legal_moves", "WIN = 1_000_000", "WIN = INFINITY"),
    konane(
        "none_when_blocked", "legal_moves", "return self.bestMove", "return self.bestMove or None"
    ),
    konane(
        "mutates",
        "legal_moves",
        "return self.bestMove",
        "board[0].clear()\n        return self.bestMove",
    ),
    konane(
        "no_player_base", "inherits", "(Konane, Player)", "(Konane)", "Player.__init__(self)", ""
    ),
    konane(
        "wrong_sign",
        "minimax_value",
        'maximising = node.player == "B"',
        'maximising = node.player == "W"',
    ),
    konane("too_deep", "minimax_value", "node.depth < self.limit", "node.depth <= self.limit"),
    konane("too_shallow", "minimax_value", "< self.limit", "< max(self.limit - 1, 1)"),
    konane(
        "always_max",
        "minimax_value",
        'maximising = node.player == "B"',
        'maximising = self.side == "B"',
    ),
    konane("bad_cut_off", "minimax_value", "if alpha >= beta:", "if node.depth and alpha <= beta:"),
    konane("eager_cut_off", "minimax_value", "if alpha >= beta:", "if alpha + 2 >= beta:"),
    konane("equal_bound", "minimax_value", "value > alpha", "value >= alpha"),
    konane("no_pruning", "prunes", "if alpha >= beta:", "if False:"),
    konane("no_end_states", "end_states", *NO_TERMINAL),
    konane(
        "reversed_wins",
        "end_states",
        'victory if node.player == "W"',
        'victory if node.player == "B"',
    ),
    konane("small_wins", "end_states", "WIN - node.depth", "3"),
    konane("fixed_depth", "depth_helps", "self.limit = depthLimit", "self.limit = 2"),
    konane(
        "slow",
        "in_time",
        GET_MOVE,
        "import time; time.sleep(60 * (self.limit > 3))\n        " + GET_MOVE,
    ),
    konane("unsigned", "names", "# Author: Ada Lovelace", ""),
    konane("undescribed", "description", description=None),
    konane("terse", "description", description="It counts moves."),
    othello("never_passes", "legal_moves", "else move", "else move or (1, 1)"),
    othello("own_heuristic", "uses_heuristic", "self.heuristic(board)", "heuristic(board)"),
    othello("fixed_plies", "uses_heuristic", OTHELLO_BEST, "alphaBeta(board, self.color, 2,"),
    othello(
        "wrong_sign", "minimax_value", "color == othelloBoard.white", "color == othelloBoard.black"
    ),
    othello("always_white", "minimax_value", "color == othelloBoard.white", "color == self.color"),
    othello(
        "too_deep", "minimax_value", OTHELLO_BEST, "alphaBeta(board, self.color, self.plies + 1,"
    ),
    othello("bad_cut_off", "minimax_value", "if alpha >= beta:", "if alpha + 20 >= beta:"),
    othello("last_tie", "tie_break", "for move in moves:", "for move in reversed(moves):"),
    othello(
        "column_first",
        "tie_break",
        "for move in moves:",
        "for move in sorted(moves, key=lambda m: m[::-1]):",
    ),
    othello("no_pruning", "prunes", "if alpha >= beta:", "if False:"),
    othello("cumulative", "call_count", "self.calls = 0\n        _,", "_,"),
    othello(
        "counts_nodes", "call_count", "bestMove = moves[0]", "bestMove = moves[0]; self.calls += 1"
    ),
    othello(
        "silent",
        "call_count",
        'print("Number',
        'str("Number',
        ", self.calls)\n        return",
        ")\n        return",
    ),
    othello(
        "for_black",
        "heuristic_sign",
        "return 10 * corners + whiteMoves - blackMoves",
        "return blackMoves - whiteMoves - 10 * corners",
    ),
    othello(
        "searches",
        "no_search",
        "return 10 * corners",
        "return max((board.makeMove(*m, 1).scores()[1] for m in board._legalMoves(1)), default=0) + 10 * corners",
    ),
    checkers("wrong_sign", "minimax_value", CHECKERS_LEAF, "return -position.evaluate(), position"),
    checkers("too_deep", "minimax_value", "depth == 0", "depth < 0"),
    checkers("too_shallow", "minimax_value", "board, depth - 1,", "board, max(depth - 2, 0),"),
    checkers("same_side", "minimax_value", "depth - 1, True", "depth - 1, False"),
    checkers(
        "last_board",
        "minimax_value",
        "return best_value, best_board",
        "return best_value, locals().get('board')",
    ),
    checkers(
        "mutates",
        "board_unchanged",
        "return best_value, best_board",
        "position.board = deepcopy(best_board.board)\n    return best_value, best_board",
    ),
]

KONANE_NEGAMAX = """
class MinimaxPlayer(Konane, Player):
    def __init__(self, size, depthLimit):
        Konane.__init__(self, size)
        self.limit = depthLimit

    def judge(self, board, side):
        return len(self.generateMoves(board, side)) / (1 + len(self.generateMoves(board, self.opponent(side))))

    def negamax(self, board, side, depth, alpha, beta):
        moves = self.generateMoves(board, side)
        if not moves:
            return -1e9 - depth, []
        if depth == 0:
            return self.judge(board, side), None
        best = -INFINITY, None
        for move in moves:
            after = self.nextBoard(board, side, move)
            value = -self.negamax(after, self.opponent(side), depth - 1, -beta, -max(alpha, best[0]))[0]
            if value > best[0]:
                best = value, move
            if value >= beta:
                break
        return best

    def getMove(self, board):
        return self.negamax(board, self.side, self.limit, -INFINITY, INFINITY)[1]
"""
KONANE_MAX_AND_MIN = """
class MinimaxPlayer(Player, Konane):
    def __init__(self, size, depthLimit):
        Konane.__init__(self, size)
        self.limit = depthLimit

    def eval(self, board):
        movable = lambda side: len({tuple(move[:2]) for move in self.generateMoves(board, side)})
        return movable(self.side) - 1.5 * movable(self.opponent(self.side))

    def maxValue(self, board, depth, alpha, beta):
        moves = self.generateMoves(board, self.side)
        if not moves or depth == self.limit:
            return self.eval(board) if moves else -INFINITY
        for move in moves:
            alpha = max(alpha, self.minValue(self.nextBoard(board, self.side, move), depth + 1, alpha, beta))
            if alpha >= beta:
                return beta
        return alpha

    def minValue(self, board, depth, alpha, beta):
        other = self.opponent(self.side)
        moves = self.generateMoves(board, other)
        if not moves or depth == self.limit:
            return self.eval(board) if moves else INFINITY
        for move in moves:
            beta = min(beta, self.maxValue(self.nextBoard(board, other, move), depth + 1, alpha, beta))
            if alpha >= beta:
                return alpha
        return beta

    def getMove(self, board):
        import random
        moves = self.generateMoves(board, self.side)
        random.shuffle(moves)
        worth = lambda move: self.minValue(self.nextBoard(board, self.side, move), 1, -INFINITY, INFINITY)
        return max(moves, key=worth, default=[])
"""
OTHELLO_NEGAMAX = """
class ComputerPlayer:
    def __init__(self, name, color, heuristic, plies):
        self.color, self.heuristic, self.plies = color, heuristic, plies

    def negamax(self, board, color, plies, alpha, beta):
        moves = board._legalMoves(color)
        if plies == 0 or not moves:
            self.count += 1
            return color * self.heuristic(board)
        best = -64000
        for move in reversed(moves):
            best = max(best, -self.negamax(board.makeMove(*move, color), -color, plies - 1, -beta, -max(alpha, best)))
            if best >= beta:
                break
        return best

    def chooseMove(self, board):
        self.count, color = 0, self.color
        worth = lambda move: -self.negamax(board.makeMove(*move, color), -color, self.plies - 1, -64000, 64000)
        move = max(board._legalMoves(color), key=worth, default=None)
        print(f"I looked at {self.count:,} boards, and play {move}.")
        return move
"""
OTHELLO_TWO_CLASSES = """
ComputerPlayerPruning = ComputerPlayer

class ComputerPlayer(ComputerPlayerPruning):
    def alphaBeta(self, board, color, plies, alpha, beta):
        return super().alphaBeta(board, color, plies, -INFINITY, INFINITY)
"""
CHECKERS_ALPHA_BETA = """
def worth(board):
    advance = sum(piece.row for piece in board.get_all_pieces(WHITE) + board.get_all_pieces(RED))
    return 10 * (board.white_left - board.red_left) + advance / 10

def minimax(position, depth, alpha, beta, max_player):
    if depth == 0 or position.winner():
        return worth(position), position
    best = (-INFINITY if max_player else INFINITY), None
    for board in get_all_moves(position, WHITE if max_player else RED, None):
        value = minimax(board, depth - 1, alpha, beta, not max_player)[0]
        if best[1] is None or (value > best[0] if max_player else value < best[0]):
            best = value, board
        alpha, beta = (max(alpha, value), beta) if max_player else (alpha, min(beta, value))
        if alpha >= beta:
            break
    return best
"""

CORRECT = [
    konane("node_objects", None),
    konane("negamax_fail_soft", None, more=KONANE_NEGAMAX),
    konane("max_and_min_shuffled", None, more=KONANE_MAX_AND_MIN),
    konane(
        "move_ordering",
        None,
        "for child in children:",
        "for child in sorted(children, key=self.staticEval, reverse=maximising):",
    ),
    konane(
        "iterative_deepening",
        None,
        GET_MOVE,
        "self.bestMove = []\n        for self.limit in range(1, self.limit + 1):\n            self.alpha",
    ),
    konane(
        "noisy",
        None,
        'return moves["B"] - moves["W"]',
        'import random; return moves["B"] - moves["W"] + random.random() / 2',
    ),
    othello("fail_hard", None),
    othello(
        "free_pass_and_triple",
        None,
        "-color, plies - 1, alpha, beta)[0]",
        "-color, plies, alpha, beta)[0]",
        "COUNT = False",
        "COUNT = True",
    ),
    othello("negamax_pass_is_leaf", None, more=OTHELLO_NEGAMAX),
    othello("two_classes", None, more=OTHELLO_TWO_CLASSES),
    othello(
        "shuns_x_squares",
        None,
        "10 * corners +",
        "10 * corners - 12 * sum(board.array[r][c] for r in (1, 2, 7, 8) for c in (1, 2, 7, 8) if {r, c} - {1, 8}) +",
    ),
    checkers("plain", None),
    checkers("alpha_beta_own_evaluator", None, more=CHECKERS_ALPHA_BETA),
]
