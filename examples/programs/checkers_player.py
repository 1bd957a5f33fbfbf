# A checkers player in a student's style, with guessed constants. In the course's project it is
# minimax/algorithm.py. Its evaluator is not linear in its constants. Try:
#     plytune tune checkers --program checkers_player.py --out tuned.py

from copy import deepcopy

RED = (255, 0, 0)
WHITE = (255, 255, 255)


def army(board, color, king=1.1):
    total = 0
    for piece in board.get_all_pieces(color):
        advance = piece.row if color == WHITE else 7 - piece.row
        factor = 1
        if piece.col in (0, 7):
            factor += 0.6
        if advance == 0 and not piece.king:
            factor -= 0.3
        worth = king if piece.king else 1 + 0.2 * advance**1.5
        total += factor * worth
    return total


def evaluate(board):
    if board.winner() is not None:
        return 1000 if board.winner() == WHITE else -1000
    return army(board, WHITE) - army(board, RED)


def minimax(position, depth, max_player, game):
    if depth == 0 or position.winner() is not None:
        return evaluate(position), position
    best_value, best_board = None, None
    for board in get_all_moves(position, WHITE if max_player else RED):
        value = minimax(board, depth - 1, not max_player, game)[0]
        if best_board is None or (value > best_value if max_player else value < best_value):
            best_value, best_board = value, board
    if best_board is None:  # blocked
        return (-1000 if max_player else 1000), position
    return best_value, best_board


def get_all_moves(board, color):
    boards = []
    for piece in board.get_all_pieces(color):
        for (row, col), skipped in board.get_valid_moves(piece).items():
            after = deepcopy(board)
            after.move(after.get_piece(piece.row, piece.col), row, col)
            after.remove(skipped)
            boards.append(after)
    return boards
