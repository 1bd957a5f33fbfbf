"""A Konane player: alpha-beta search with a tuned evaluator. Save it as minimax.py.

MinimaxPlayer(size, depthLimit) looks that many moves ahead, or as far as time allows if no depth
is given. It needs only Python 3.8 or later. Read the weights first, then the player at the end.
"""

from collections import defaultdict
from time import monotonic
from typing import Any

from features.evaluator import MAX_EVALUATION
from games.grid import by_turn, squares_marked
from games.konane.rules import Position, generate_moves, is_over, play
from games.rules import MAX_MOVES
from reports.export.players.support import evaluate
from search.alphabeta import INFINITY, final_score

TIME_LIMIT = 5.0
LONGEST_GAME = 64  # in moves, since each takes a stone
TABLE_SIZE = 300_000  # positions in each of two tables, which together stay under 150 MB


def read_board(board: list[Any], player: str) -> Position:
    """The course's list of rows as a Position, with "B" or "W" to move."""
    black, white = squares_marked(board, "B"), squares_marked(board, "W")
    return Position(*by_turn(black, white, "BW".index(player)), squares_marked(board, "BW."))


class OutOfTime(Exception):
    """Ends a search from deep inside it."""


class Search:
    """The search for one move. Every score is for the side to move (negamax)."""

    def __init__(self, size: int, deadline: float) -> None:
        self.size = size
        self.deadline = deadline
        self.nodes = 0
        self.depth = 0  # of the last pass that finished
        self.best_move = 0
        # The transposition table: (depth, lower bound, upper bound, best move) by position.
        self.table: dict[int, tuple[int, int, int, int]] = {}
        self.leaves: dict[int, int] = {}  # evaluations by position
        self.cutoffs: dict[int, int] = defaultdict(int)  # how well each move has done so far
        self.buffer = [0] * MAX_MOVES

    def legal_moves(self, position: Position) -> list[int]:
        """Each move is its starting square plus 64 times its landing square."""
        return self.buffer[: generate_moves(position, self.buffer)]

    def deepen(self, position: Position, limit: int) -> int:
        """Look one move ahead, then two, up to the limit or the deadline. Returns the best move."""
        moves = self.legal_moves(position)
        self.best_move = moves[0]
        try:
            while self.depth < limit and len(moves) > 1:
                score = self.search_root(position, moves, self.depth + 1)
                self.depth += 1
                if abs(score) > MAX_EVALUATION:  # the game is decided
                    break
        except OutOfTime:
            pass
        return self.best_move

    def search_root(self, position: Position, moves: list[int], depth: int) -> int:
        """Set `best_move`, the first of equals. The last pass's choice is tried first."""
        best = -INFINITY
        for move in sorted(moves, key=lambda each: each != self.best_move):
            is_earlier = moves.index(move) < moves.index(self.best_move)
            to_beat = best - 1 if is_earlier else best
            score = -self.alpha_beta(play(position, move), depth - 1, -INFINITY, -to_beat)
            if score > best or (score == best and is_earlier):
                best, self.best_move = score, move
        return best

    def alpha_beta(self, position: Position, depth: int, alpha: int, beta: int) -> int:
        """The position's value if it lies between alpha and beta, and otherwise a bound on it."""
        self.nodes += 1
        key = position.own << 64 | position.enemy  # the stones' squares tell whose turn it is

        # Step 1. At the depth limit, evaluate.
        if depth == 0:
            score = self.leaves.get(key)
            if score is None:
                if is_over(position):
                    return final_score(position, LONGEST_GAME)
                score = evaluate(position, self.size)
                if len(self.leaves) < TABLE_SIZE:
                    self.leaves[key] = score
            return score
        if monotonic() > self.deadline:
            raise OutOfTime

        # Step 2. Reuse what is known. Only the same depth counts, so the limit is never passed.
        known_depth, lower, upper, best_move = self.table.get(key, (0, 0, 0, 0))
        if known_depth == depth:
            if lower >= beta or lower == upper:
                return lower
            if upper <= alpha:
                return upper

        # Step 3. List the moves, the likeliest first. With none, the game is lost.
        moves = self.legal_moves(position)
        if not moves:
            return final_score(position, LONGEST_GAME - depth)
        moves.sort(key=self.cutoffs.__getitem__, reverse=True)
        if known_depth:
            moves.remove(best_move)
            moves.insert(0, best_move)

        # Step 4. Try them, until one is so good that the opponent would avoid this position.
        best, floor = -INFINITY, alpha
        for move in moves:
            score = -self.alpha_beta(play(position, move), depth - 1, -beta, -floor)
            if score > best:
                best, best_move = score, move
                if best >= beta:
                    self.cutoffs[move] += depth * depth
                    break
                if best > floor:
                    floor = best

        # Step 5. Remember the result.
        if known_depth or len(self.table) < TABLE_SIZE:
            lower = best if best > alpha else -INFINITY
            upper = best if best < beta else INFINITY
            self.table[key] = depth, lower, upper, best_move
        return best


class MinimaxPlayer:
    """Plays in any version of the scaffold. It answers within `timeLimit` seconds."""

    def __init__(self, size: int, depthLimit: int | None = None) -> None:
        if not 4 <= size <= 8:
            raise ValueError(f"size must be from 4 to 8, not {size}")
        if depthLimit is not None and depthLimit < 1:
            raise ValueError(f"depthLimit must be at least 1, not {depthLimit}")
        self.size = size
        self.limit = depthLimit
        self.timeLimit = TIME_LIMIT
        self.name = f"MinimaxDepth{depthLimit or 'Unlimited'}"
        self.side = "B"
        self.wins = self.losses = 0
        self.nodes = self.depthReached = 0  # of the last move's search

    def initialize(self, side: str) -> None:
        self.side = side

    setSide = initialize

    def getMove(self, board: list[list[str]]) -> list[int]:
        """[fromRow, fromColumn, toRow, toColumn], or [] when there is no move."""
        # The spare time covers a busy machine, and freeing the tables.
        search = Search(self.size, monotonic() + 0.9 * self.timeLimit - 0.03)
        position = read_board(board, self.side)
        if is_over(position):
            return []
        move = search.deepen(position, min(self.limit or LONGEST_GAME, LONGEST_GAME))
        self.nodes, self.depthReached = search.nodes, search.depth
        return [*divmod(move & 63, 8), *divmod(move >> 6, 8)]

    def staticEval(self, node: Any) -> int:
        """How good a MinimaxNode is for Black. A finished game outweighs everything else."""
        position = read_board(node.state, node.player)
        is_finished = is_over(position)
        score = final_score(position, node.depth) if is_finished else evaluate(position, self.size)
        return score if node.player == "B" else -score

    def won(self) -> None:
        self.wins += 1

    def lost(self) -> None:
        self.losses += 1

    def reset(self) -> None:
        self.wins = self.losses = 0

    def score(self) -> int:
        return self.wins - self.losses

    def results(self) -> str:
        return f"{self.name} Wins:{self.wins} Losses:{self.losses}"


if __name__ == "__main__":
    try:
        from konane import Konane  # type: ignore[import-not-found]
    except (ImportError, SyntaxError):  # that scaffold is missing, or is for Python 2
        from updatedKonane import Konane  # type: ignore[import-not-found]

    Konane(8).playNGames(2, MinimaxPlayer(8, 2), MinimaxPlayer(8, 1), False)
