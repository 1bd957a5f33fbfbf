"""Minimax for checkers, with a tuned evaluator. Save this file as minimax/algorithm.py.

It needs only Python 3.8 or later. Read the weights first, then `minimax` at the end.
"""

from copy import deepcopy
from typing import Any

from games.checkers.board import Position, is_over, play
from games.checkers.classroom import generate_moves
from games.grid import by_turn
from games.rules import MAX_MOVES
from reports.export.players.support import evaluate
from search.alphabeta import INFINITY, final_score

RED = (255, 0, 0)
WHITE = (255, 255, 255)


def read_board(board: Any, white_to_move: bool) -> Position:
    """The course's Board as a Position. Its king counters drift, so the pieces are read."""
    pieces, crowned = {RED: 0, WHITE: 0}, 0
    for color in pieces:
        for piece in board.get_all_pieces(color):
            bit = 1 << 8 * piece.row + piece.col
            pieces[color] |= bit
            crowned |= bit if piece.king else 0
    return Position(*by_turn(pieces[RED], pieces[WHITE], int(white_to_move)), crowned, 0)


def alpha_beta(position: Position, depth: int, ply: int, alpha: int, beta: int) -> int:
    """The value for the side to move if it is between alpha and beta, and otherwise a bound."""
    if is_over(position):
        return final_score(position, ply)
    if depth <= 0:
        return evaluate(position)
    moves = [0] * MAX_MOVES
    children = [play(position, move) for move in moves[: generate_moves(position, moves)]]
    if depth > 2:  # good moves first make for more pruning
        children.sort(key=evaluate)
    best = -INFINITY
    for child in children:
        best = max(best, -alpha_beta(child, depth - 1, ply + 1, -beta, -max(alpha, best)))
        if best >= beta:
            break
    return best


def minimax(position: Any, depth: int, max_player: object, game: Any) -> tuple[int, Any]:
    """The value of a position for White, and the board after the best move.

    White is to move if `max_player` is true, and otherwise Red. The last of equal moves wins.
    At depth 0, or when the game is over, the board returned is `position` itself.
    """
    sign, color = (1, WHITE) if max_player else (-1, RED)
    root = read_board(position, color == WHITE)
    if not root.enemy:
        return -sign * final_score(root, 0), position
    if depth <= 0 or is_over(root):
        return sign * alpha_beta(root, 0, 0, -INFINITY, INFINITY), position
    best, best_board = -INFINITY, position
    for board in reversed(get_all_moves(position, color, game)):
        value = -alpha_beta(read_board(board, color != WHITE), depth - 1, 1, -INFINITY, -best)
        if value > best:
            best, best_board = value, board
    return sign * best, best_board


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
