"""The search of a game that is known only by its rules."""

from typing import Any

from games.rules import (
    HISTORY_SIZE,
    Position,
    history_matters,
    is_drawn,
    is_over,
    is_unsettled,
    play,
)
from reports.export.module.bitboards import moves_in, new_table, score_of
from reports.export.search.alpha_beta import Search
from reports.export.search.deepening import DEEPEST
from search.kernels.scores import INFINITY, final_score


class GameSearch(Search):
    """For one move, from `root`."""

    stops_at_a_win = False  # a deeper search may find a larger one

    def __init__(self, root: Position) -> None:
        super().__init__()
        self.table, self.leaves = new_table(), new_table()
        self.past, self.ply = [0] * HISTORY_SIZE, 0
        is_drawn(root, self.past, 0)  # which records it

    def moves(self, position: Position) -> list[Any]:
        return moves_in(position, only_sensible=self.is_timed)

    def play(self, position: Position, move: Any) -> Position:
        return play(position, move)

    def evaluate(self, position: Position) -> Any:
        return score_of(position)

    def history_matters(self, position: Position, depth: int) -> bool:
        return history_matters(position, self.ply - 1, depth)

    def alpha_beta(self, position: Position, depth: int, alpha: int, beta: int) -> Any:
        self.ply += 1
        if is_drawn(position, self.past, self.ply) and not is_over(position):
            value = 0
        elif depth < 0 and is_over(position):
            value = final_score(position, DEEPEST - depth)
        elif depth <= 0 and is_unsettled(position) and not is_over(position):
            value = self.settle(position, depth, alpha, beta)
        else:
            value = super().alpha_beta(position, depth, alpha, beta)
        self.ply -= 1
        return value

    def settle(self, position: Position, depth: int, alpha: int, beta: int) -> Any:
        """Search on past the depth, because the position is not yet fit to be scored."""
        best = -INFINITY
        for move in self.moves(position):
            child = play(position, move)
            best = max(best, -self.alpha_beta(child, depth - 1, -beta, -max(alpha, best)))
            if best >= beta:
                break
        return best
