"""Othello players: a person at the keyboard, and alpha-beta search with a heuristic."""

from __future__ import annotations

from typing import Callable

import othelloBoard

INFINITY = float("inf")
RETURN_CALL_COUNT = False  # one version of the scaffold needs (row, column, heuristic calls)


def heuristic(board: othelloBoard.OthelloBoard) -> float:
    """How good the position is for White. It must not search."""
    blackDiscs, whiteDiscs = board.scores()
    blackMoves = len(board._legalMoves(othelloBoard.black))
    whiteMoves = len(board._legalMoves(othelloBoard.white))
    if blackMoves == whiteMoves == 0:
        return 1000 * (whiteDiscs - blackDiscs)
    corners = sum(board.array[row][col] for row in (1, 8) for col in (1, 8))
    return 10 * corners + whiteMoves - blackMoves


class HumanPlayer:
    """Asks at the keyboard, and passes only when it must."""

    def __init__(self, name: str, color: int) -> None:
        self.name = name
        self.color = color

    def chooseMove(self, board: othelloBoard.OthelloBoard) -> tuple[int, int] | None:
        moves = {f"{row},{col}": (row, col) for row, col in board._legalMoves(self.color)}
        if not moves:
            return None
        while True:
            answer = input(f"{self.name}, your move as row,column ({' '.join(moves)}): ")
            square = ",".join(answer.strip("() ").replace(",", " ").split())
            if square in moves:
                return moves[square]
            print(f"{answer!r} is not one of your moves.")


class ComputerPlayer:
    """Searches `plies` moves ahead; one ply scores each of its own moves. White maximises."""

    def __init__(
        self,
        name: str,
        color: int,
        heuristic: Callable[[othelloBoard.OthelloBoard], float],
        plies: int,
    ) -> None:
        self.name = name
        self.color = color
        self.heuristic = heuristic
        self.plies = plies
        self.calls = 0

    def chooseMove(self, board: othelloBoard.OthelloBoard) -> tuple[int, ...] | None:
        """The best (row, column), or None to pass. Prints how often `self.heuristic` was called.

        Among equal moves the lowest row wins, and then the lowest column.
        """
        self.calls = 0
        _, move = self.alphaBeta(board, self.color, self.plies, -INFINITY, INFINITY)
        print("Number of heuristic calls =", self.calls)
        return (*move, self.calls) if move and RETURN_CALL_COUNT else move

    def alphaBeta(
        self, board: othelloBoard.OthelloBoard, color: int, plies: int, alpha: float, beta: float
    ) -> tuple[float, tuple[int, int] | None]:
        """The value of the board with `color` to move, and the first move that achieves it.

        A pass uses up a ply. A finished game is scored by the heuristic.
        """
        moves = board._legalMoves(color) if plies > 0 else []
        if not moves:
            if plies > 0 and board._legalMoves(-color):
                return self.alphaBeta(board, -color, plies - 1, alpha, beta)[0], None
            self.calls += 1
            return self.heuristic(board), None
        maximising = color == othelloBoard.white
        bestMove = moves[0]
        for move in moves:
            after = board.makeMove(*move, color)
            assert after is not None
            value, _ = self.alphaBeta(after, -color, plies - 1, alpha, beta)
            if maximising and value > alpha:
                alpha, bestMove = value, move
            elif not maximising and value < beta:
                beta, bestMove = value, move
            if alpha >= beta:
                break
        return (alpha if maximising else beta), bestMove
