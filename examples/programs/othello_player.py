# An Othello heuristic in a student's style, with guessed constants. Try:
#     plytune tune othello --program othello_player.py --out tuned.py

CORNER = 5
NEXT_TO_CORNER = 2
EDGE = 4

CORNERS = {(1, 1): (2, 2), (1, 8): (2, 7), (8, 1): (7, 2), (8, 8): (7, 7)}


def squares(board):
    total = 0
    for (row, col), (x_row, x_col) in CORNERS.items():
        if board.array[row][col] != 0:
            total += CORNER * board.array[row][col]
        else:
            total += NEXT_TO_CORNER * board.array[x_row][x_col]
    for i in range(3, 7):
        rim = board.array[1][i] + board.array[8][i] + board.array[i][1] + board.array[i][8]
        total += EDGE * rim
    return total


def heuristic(board):
    """Positive when White is ahead."""
    black, white = board.scores()
    white_moves = len(board._legalMoves(1))
    black_moves = len(board._legalMoves(-1))
    if white_moves == 0 and black_moves == 0:
        return 10000 * (white - black)
    discs = white - black
    mobility = white_moves - black_moves
    return squares(board) + 3 * discs + 0.5 * mobility
