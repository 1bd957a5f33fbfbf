"""A Konane course file, with places for its imports, its score and its test of a move."""

KONANE = """\
from konane import Konane, Player
{imports}

class MinimaxPlayer(Konane, Player):
    def __init__(self, size, depthLimit):
        Konane.__init__(self, size)
        self.limit = depthLimit

    def initialize(self, side):
        self.side, self.name = side, "mine"

    def eval(self, board):
        foe = self.opponent(self.side)
        stones = self.countSymbol(board, self.side) - self.countSymbol(board, foe)
        mine, theirs = (len(self.generateMoves(board, each)) for each in (self.side, foe))
        {score}

    def value(self, board, side, depth, low, high):
        if depth == 0:
            return self.eval(board)
        is_mine = side == self.side
        best = -10**6 if is_mine else 10**6
        for move in self.generateMoves(board, side):
            after = self.nextBoard(board, side, move)
            value = self.value(after, self.opponent(side), depth - 1, low, high)
            best = max(best, value) if is_mine else min(best, value)
            low, high = (max(low, value), high) if is_mine else (low, min(high, value))
            if low >= high:
                break
        return best

    def getMove(self, board):
        choice, low = [], -10**9
        for move in self.generateMoves(board, self.side):
            after = self.nextBoard(board, self.side, move)
            value = self.value(after, self.opponent(self.side), self.limit - 1, low, 10**9)
            if {is_better}:
                choice, low = move, value
        return choice
"""
