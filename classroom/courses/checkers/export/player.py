"""Minimax for checkers, with a tuned evaluator. Save this file as minimax/algorithm.py.

It needs only Python 3.8 or later. Read the weights first, then `minimax` at the end.
"""

from copy import deepcopy
from math import inf
from typing import Any

from classroom.courses.checkers.export.search import CheckersSearch, continued
from features.evaluator import MAX_EVALUATION
from games.checkers.board import Position, is_over, play
from games.grid import by_turn
from reports.export.players.evaluation import evaluate
from reports.export.players.support import PLAYS_BY_THE_CLOCK, TIME_LIMIT
from reports.export.search.alpha_beta import legal_moves
from reports.export.search.deepening import DEEPEST, deadline_for
from search.kernels.scores import final_score

RED = (255, 0, 0)
WHITE = (255, 255, 255)
PLAYED: list[Position] = []  # the game so far, since `minimax` is shown only its last position


def read_board(board: Any, white_to_move: bool) -> Position:
    """The course's Board as a Position. Its king counters drift, so the pieces are read."""
    pieces, crowned = {RED: 0, WHITE: 0}, 0
    for color in pieces:
        for piece in board.get_all_pieces(color):
            bit = 1 << 8 * piece.row + piece.col
            pieces[color] |= bit
            crowned |= bit if piece.king else 0
    return Position(*by_turn(pieces[RED], pieces[WHITE], int(white_to_move)), crowned, 0)


def minimax(position: Any, depth: int | None, max_player: object, game: Any) -> tuple[int, Any]:
    """The value of a position for White, and the board after the best move.

    White is to move if `max_player` is true, and otherwise Red. The last of equal moves wins.
    At depth 0, or when the game is over, the board returned is `position` itself. With depth None
    it searches for TIME_LIMIT seconds. A position's third appearance counts as a draw.
    """
    deadline = deadline_for(TIME_LIMIT)
    sign, color = (1, WHITE) if max_player else (-1, RED)
    root = read_board(position, color == WHITE)
    if not root.enemy:
        return -sign * final_score(root, 0), position
    if is_over(root):
        return sign * final_score(root, 0), position
    if depth is not None and depth <= 0:
        return sign * evaluate(root), position

    PLAYED[:] = continued(PLAYED, root)
    search, limit = CheckersSearch(PLAYED), None if PLAYS_BY_THE_CLOCK else depth
    moves = legal_moves(root)[::-1]
    move = search.best_move(PLAYED[-1], moves, limit, inf if limit else deadline)
    PLAYED.append(play(PLAYED[-1], move))
    value = search.value
    if abs(value) > MAX_EVALUATION:  # count the plies to the end from here
        value += (DEEPEST - search.depth) * (1 if value > 0 else -1)
    return sign * value, after_move(position, move, game)


def after_move(board: Any, move: int, game: Any) -> Any:
    """A new board, made by the course's own code."""
    after, landing = deepcopy(board), divmod(move >> 6 & 63, 8)
    piece = after.get_piece(*divmod(move & 63, 8))
    return simulate_move(piece, landing, after, game, after.get_valid_moves(piece)[landing])


def simulate_move(piece: Any, move: tuple[int, int], board: Any, game: Any, skip: Any) -> Any:
    """Make a move on `board` itself, capturing the pieces in `skip`."""
    board.move(piece, *move)
    board.remove(skip)
    return board


def get_all_moves(board: Any, color: tuple[int, int, int], game: Any) -> list[Any]:
    """A new board for each move that `color` can make."""
    boards = []
    for piece in board.get_all_pieces(color):
        for move, skip in board.get_valid_moves(piece).items():
            after = deepcopy(board)
            mover = after.get_piece(piece.row, piece.col)
            boards.append(simulate_move(mover, move, after, game, skip))
    return boards
