"""A Konane player: alpha-beta search with a tuned evaluator. Save it as minimax.py.

MinimaxPlayer(size, depthLimit) looks that many moves ahead, or as far as time allows if no depth
is given. It needs only Python 3.8 or later. Read the weights first, then the player at the end.
"""

from math import inf
from time import monotonic
from typing import Any

from classroom.courses.konane.export.scaffold import Konane, Player
from classroom.courses.konane.export.search import WHITE_TO_MOVE, KonaneSearch
from games.bitboard import has
from games.grid import by_colour, by_turn, squares_marked
from games.konane.rules import Position, is_over, play
from reports.export.players.evaluation import evaluate
from reports.export.players.support import TIME_LIMIT
from reports.export.search.alpha_beta import legal_moves
from reports.export.search.deepening import DEEPEST, OutOfTime, deadline_for
from search.kernels.scores import final_score

QUICK_DEPTH = 4  # even a slow evaluator gets this far in time


def read_board(board: list[Any], player: str) -> Position:
    """The course's list of rows as a Position, with "B" or "W" to move."""
    black, white = squares_marked(board, "B"), squares_marked(board, "W")
    return Position(*by_turn(black, white, "BW".index(player)), squares_marked(board, "BW."))


def write_board(position: Position, size: int) -> list[list[str]]:
    black, white = by_colour(position)
    cells = [".BW"[has(black, square) + 2 * has(white, square)] for square in range(8 * size)]
    return [cells[8 * row : 8 * row + size] for row in range(size)]


def write_move(move: int) -> list[int]:
    return [*divmod(move & 63, 8), *divmod(move >> 6, 8)]


class MinimaxNode:
    """A board, the move that led to it, its depth below the root and who moves next."""

    def __init__(self, state: Any, operator: list[int], depth: int, player: str) -> None:
        self.state = state
        self.operator = operator
        self.depth = depth
        self.player = player


class MinimaxPlayer(Konane, Player):
    """Plays in any version of the scaffold. It answers within `timeLimit` seconds.

    `alphaBetaMinimax` is the search as the course teaches it. `KonaneSearch` finds the same move
    sooner, so it is used unless you override `staticEval`, `eval`, `successors` or that method.
    Override them in a subclass: an edit to their text here is not noticed.
    """

    def __init__(self, size: int, depthLimit: int | None = None) -> None:
        if not 4 <= size <= 8:
            raise ValueError(f"size must be from 4 to 8, not {size}")
        if depthLimit is not None and depthLimit < 1:
            raise ValueError(f"depthLimit must be at least 1, not {depthLimit}")
        Konane.__init__(self, size)
        Player.__init__(self)
        self.limit = depthLimit
        self.timeLimit = TIME_LIMIT
        self.name = f"MinimaxDepth{depthLimit or 'Unlimited'}"
        self.side = "B"
        self.wins = self.losses = 0
        self.bestMove: list[int] = []
        self.nodes = self.depthReached = 0  # of the last move's search
        self.deadline = inf
        self.fastSearch = KonaneSearch(size)

    def initialize(self, side: str) -> None:
        self.side = side

    setSide = initialize

    def getMove(self, board: list[list[str]]) -> list[int]:
        """[fromRow, fromColumn, toRow, toColumn], or [] when there is no move."""
        deadline = deadline_for(self.timeLimit)
        root = MinimaxNode(board, [], 0, self.side)
        position = read_board(root.state, root.player)
        moves, stones = legal_moves(position), position.own | position.enemy
        is_chequered = self.fastSearch.board.position(stones, position.side) == position
        self.nodes = self.depthReached = 0
        if len(moves) < 2:
            self.bestMove = write_move(moves[0]) if moves else []
        elif is_chequered and not any(map(self.isReplaced, self.originals)):
            self.bestMove = self.searchBitboards(stones, position.side, deadline)
        else:
            self.bestMove = self.searchNodes(root, deadline)
        return self.bestMove

    def eval(self, board: list[list[str]]) -> Any:
        """How good a board is for this player, if it is this player's turn."""
        position = read_board(board, self.side)
        return final_score(position, 0) if is_over(position) else evaluate(position, self.size)

    def staticEval(self, node: MinimaxNode) -> Any:
        """How good a node is for Black. A finished game outweighs everything else."""
        position, player = read_board(node.state, node.player), node.player
        if is_over(position):
            score = final_score(position, node.depth)
        elif self.isReplaced("eval"):
            score, player = self.eval(node.state), self.side
        else:
            score = evaluate(position, self.size)
        return score if player == "B" else -score

    def successors(self, node: MinimaxNode) -> list[MinimaxNode]:
        """One node for each legal move."""
        position, replier = read_board(node.state, node.player), "W" if node.player == "B" else "B"
        children = []
        for move in legal_moves(position):
            state = write_board(play(position, move), self.size)
            children.append(MinimaxNode(state, write_move(move), node.depth + 1, replier))
        return children

    def alphaBetaMinimax(self, node: MinimaxNode, alpha: float, beta: float) -> Any:
        """The node's value for Black, if between alpha and beta. At the root, sets `bestMove`."""
        self.nodes += 1
        if monotonic() > self.deadline:
            raise OutOfTime
        children = self.successors(node) if node.depth < (self.limit or DEEPEST) else []
        if not children:
            return self.staticEval(node)
        for child in children:
            value = self.alphaBetaMinimax(child, alpha, beta)
            is_better = value > alpha if node.player == "B" else value < beta
            if is_better:
                alpha, beta = (value, beta) if node.player == "B" else (alpha, value)
            if node.depth == 0 and (is_better or child is children[0]):
                self.bestMove = child.operator
            if alpha >= beta:
                break
        return alpha if node.player == "B" else beta

    def searchNodes(self, root: MinimaxNode, deadline: float) -> list[int]:
        """Run `alphaBetaMinimax`. A deep search gets there by steps, in case time runs out."""
        limit, move = self.limit, self.successors(root)[0].operator
        last = min(limit or DEEPEST, DEEPEST)
        self.deadline = deadline
        try:
            for depth in range(last if last <= QUICK_DEPTH else 1, last + 1):
                self.limit = depth
                self.alphaBetaMinimax(root, -inf, inf)
                move, self.depthReached = self.bestMove, depth
        except OutOfTime:
            pass
        finally:
            self.limit, self.deadline = limit, inf
        return move

    def searchBitboards(self, stones: int, side: int, deadline: float) -> list[int]:
        search = self.fastSearch
        moves = search.board.by_the_rules(stones, side)
        move = search.best_move(stones | side * WHITE_TO_MOVE, moves, self.limit, deadline)
        self.nodes, self.depthReached = search.nodes, search.depth
        return write_move(move)

    originals = {each.__name__: each for each in (eval, staticEval, successors, alphaBetaMinimax)}  # noqa: RUF012

    def isReplaced(self, method: str) -> bool:
        return bool(getattr(self, method) != self.originals[method].__get__(self))

    # Not every version of the scaffold keeps all these tallies.

    def won(self) -> None:
        self.wins += 1

    def lost(self) -> None:
        self.losses += 1

    def reset(self) -> None:
        Konane.reset(self)
        self.wins = self.losses = 0

    def score(self) -> int:
        return self.wins - self.losses

    def results(self) -> str:
        return f"{self.name} Wins:{self.wins} Losses:{self.losses}"


if __name__ == "__main__":
    Konane(8).playNGames(2, MinimaxPlayer(8, 2), MinimaxPlayer(8, 1), False)
