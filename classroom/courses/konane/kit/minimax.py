"""A Konane player that searches with minimax and alpha-beta pruning."""

from __future__ import annotations

from konane import Board, Konane, Move, Player

INFINITY = float("inf")
WIN = 1_000_000  # more than any unfinished game can score


class MinimaxNode:
    """A position in the search tree."""

    def __init__(self, state: Board, operator: Move, depth: int, player: str) -> None:
        """Keep the board, the move that led to it, its depth below the root and who moves next."""
        self.state = state
        self.operator = operator
        self.depth = depth
        self.player = player


class MinimaxPlayer(Konane, Player):
    """Looks `depthLimit` moves ahead. Black maximises and White minimises."""

    def __init__(self, size: int, depthLimit: int) -> None:
        if depthLimit < 1:
            raise ValueError(f"depthLimit must be at least 1, not {depthLimit}")
        Konane.__init__(self, size)
        Player.__init__(self)
        self.limit = depthLimit
        self.bestMove: Move = []

    def initialize(self, side: str) -> None:
        self.side = side
        self.name = f"MinimaxDepth{self.limit}"

    def getMove(self, board: Board) -> Move:
        """The best move for `self.side`, or [] when there is none."""
        self.bestMove = []
        self.alphaBetaMinimax(MinimaxNode(board, [], 0, self.side), -INFINITY, INFINITY)
        return self.bestMove

    def staticEval(self, node: MinimaxNode) -> float:
        """How good the position is for Black. A finished game outweighs everything else."""
        moves = {side: len(self.generateMoves(node.state, side)) for side in "BW"}
        if moves[node.player] == 0:
            victory = WIN - node.depth  # win soon, lose late
            return victory if node.player == "W" else -victory
        return moves["B"] - moves["W"]

    def successors(self, node: MinimaxNode) -> list[MinimaxNode]:
        """One node for each legal move."""
        replier = self.opponent(node.player)
        return [
            MinimaxNode(
                self.nextBoard(node.state, node.player, move), move, node.depth + 1, replier
            )
            for move in self.generateMoves(node.state, node.player)
        ]

    def alphaBetaMinimax(self, node: MinimaxNode, alpha: float, beta: float) -> float:
        """The node's value, if it lies between alpha and beta. At the root, sets `bestMove`."""
        children = self.successors(node) if node.depth < self.limit else []
        if not children:
            return self.staticEval(node)
        maximising = node.player == "B"
        for child in children:
            value = self.alphaBetaMinimax(child, alpha, beta)
            if maximising and value > alpha:
                alpha = value
            elif not maximising and value < beta:
                beta = value
            else:
                continue
            if node.depth == 0:
                self.bestMove = child.operator
            if alpha >= beta:
                break
        return alpha if maximising else beta


if __name__ == "__main__":
    Konane(8).playNGames(2, MinimaxPlayer(8, 2), MinimaxPlayer(8, 1), False)
