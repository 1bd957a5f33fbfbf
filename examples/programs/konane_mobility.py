# A Konane player that counts only moves. Try:
#     plytune pipeline konane --program konane_mobility.py

from konane import Konane, Player

WIN = 10000


class MinimaxNode:
    def __init__(self, state, operator, depth, player):
        self.state = state
        self.operator = operator
        self.depth = depth
        self.player = player


class MinimaxPlayer(Konane, Player):
    def __init__(self, size, depthLimit):
        Konane.__init__(self, size)
        self.limit = depthLimit

    def initialize(self, side):
        self.side = side
        self.name = "Mobility"

    def getMove(self, board):
        root = MinimaxNode(board, [], 0, self.side)
        return self.alphaBeta(root, -float("inf"), float("inf"))[1]

    def staticEval(self, node):
        """My moves minus my opponent's."""
        opponent = self.opponent(self.side)
        myMoves = len(self.generateMoves(node.state, self.side))
        theirMoves = len(self.generateMoves(node.state, opponent))
        if node.player == self.side and myMoves == 0:
            return -WIN
        if node.player == opponent and theirMoves == 0:
            return WIN
        return myMoves - theirMoves

    def alphaBeta(self, node, alpha, beta):
        moves = self.generateMoves(node.state, node.player) if node.depth < self.limit else []
        if not moves:
            return self.staticEval(node), []
        best = moves[0]
        for move in moves:
            board = self.nextBoard(node.state, node.player, move)
            child = MinimaxNode(board, move, node.depth + 1, self.opponent(node.player))
            value = self.alphaBeta(child, alpha, beta)[0]
            if node.player == self.side and value > alpha:
                alpha, best = value, move
            if node.player != self.side and value < beta:
                beta, best = value, move
            if alpha >= beta:
                break
        return (alpha if node.player == self.side else beta), best
