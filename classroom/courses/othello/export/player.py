"""Othello players with a tuned heuristic. Save this file as othelloPlayers.py.

It needs only Python 3.8 or later. Read the weights first, then the players at the end.
"""

from typing import Any

from classroom.courses.othello.export.search import EVALUATORS, OthelloSearch
from games.othello.rules import PASS, Position, swap_sides
from reports.export.players.support import TIME_LIMIT
from reports.export.search.alpha_beta import legal_moves
from reports.export.search.deepening import deadline_for
from search.kernels.scores import final_score

RETURN_CALL_COUNT: Any = None  # a slot for the form's switch


def read_board(board: Any) -> Position:
    """The course's board as a Position from White's point of view."""
    discs = {1: 0, -1: 0, 0: 0}  # white, black and empty
    for line in range(8):
        for place, disc in enumerate(board.array[line + 1][1:9]):
            discs[disc] |= 1 << 8 * line + place
    return Position(discs[1], discs[-1], 1)


def heuristic(board: Any) -> Any:
    """How good the position is for White, whoever is to move. A win outweighs everything else."""
    position = read_board(board)
    score = EVALUATORS[position.side](*position)
    return final_score(position, 0) if score is None else score


class TimedPlayer:
    """Searches for `timeLimit` seconds, and plays the last empty squares perfectly.

    It is built like ComputerPlayer, but always uses this file's evaluator and ignores `plies`.
    """

    def __init__(self, name: str, color: int, heuristic: Any = None, plies: Any = None) -> None:
        self.name = name
        self.color = color
        self.heuristic = heuristic
        self.plies = plies
        self.timeLimit = TIME_LIMIT
        self.search = OthelloSearch()

    def chooseMove(self, board: Any) -> tuple[int, ...] | None:
        """The best (row, column), or None to pass. Prints how many positions it evaluated."""
        deadline, position = deadline_for(self.timeLimit), read_board(board)
        position = position if self.color == 1 else swap_sides(position)
        moves = legal_moves(position) or [PASS]
        move, calls = moves[0], 0
        if len(moves) > 1:
            move = self.search.best_move(position, moves, None, deadline)
            calls = self.search.evaluations
        print("Number of heuristic calls =", calls)
        square = move // 8 + 1, move % 8 + 1
        return None if move == PASS else (*square, calls) if RETURN_CALL_COUNT else square
