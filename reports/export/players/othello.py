"""Othello players with a tuned heuristic. Save this file as othelloPlayers.py.

It needs only Python 3.8 or later. Read the weights first, then the players at the end.
"""

from typing import Any

from games.othello.rules import Position, is_over
from reports.export.players.support import evaluate
from search.alphabeta import final_score


def read_board(board: Any) -> Position:
    """The course's board as a Position from White's point of view."""
    discs = {1: 0, -1: 0, 0: 0}  # white, black and empty
    for line in range(8):
        for place, disc in enumerate(board.array[line + 1][1:9]):
            discs[disc] |= 1 << 8 * line + place
    return Position(discs[1], discs[-1], 1)


def heuristic(board: Any) -> int:
    """How good the position is for White, whoever is to move. A win outweighs everything else."""
    position = read_board(board)
    return final_score(position, 0) if is_over(position) else evaluate(position)
