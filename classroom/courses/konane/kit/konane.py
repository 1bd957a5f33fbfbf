"""Konane: the rules, a game loop and three simple players.

A board is a list of rows, top row first, of "B", "W" and "." for empty. A move is the list
[fromRow, fromColumn, toRow, toColumn], counted from 0; an opening removal has equal ends.
The empty list means "no move", and loses.
"""

from __future__ import annotations

# Players get their imports from `from konane import *`, so the unused ones are needed too.
import abc  # noqa: F401
import copy
import random
import signal  # noqa: F401
import time  # noqa: F401
from time import sleep  # noqa: F401
from typing import List, Sequence

from alarm import TimedOutException, timed_out  # noqa: F401

Board = List[List[str]]
Move = List[int]

JUMP_DIRECTIONS = ((-1, 0), (0, 1), (1, 0), (0, -1))  # up, right, down, left
REPLY_DIRECTIONS = ((0, -1), (1, 0), (0, 1), (-1, 0))  # left, down, right, up


class KonaneError(AttributeError):
    """A move cannot be made."""


class Konane:
    """The rules for an n x n board. Methods that take a board leave it unchanged."""

    def __init__(self, n: int) -> None:
        self.size = n
        self.reset()

    def reset(self) -> None:
        """Set out a full board, with a black stone in the top left corner."""
        squares = range(self.size)
        self.board: Board = [["BW"[(row + col) % 2] for col in squares] for row in squares]

    def __str__(self) -> str:
        return self.boardToStr(self.board)

    def boardToStr(self, board: Board) -> str:
        lines = [[" ", *map(str, range(self.size))]]
        lines += [[str(row), *board[row]] for row in range(self.size)]
        return "".join(" ".join(line) + " \n" for line in lines)

    def valid(self, row: int, col: int) -> bool:
        return 0 <= row < self.size and 0 <= col < self.size

    def contains(self, board: Board, row: int, col: int, symbol: str) -> bool:
        return self.valid(row, col) and board[row][col] == symbol

    def countSymbol(self, board: Board, symbol: str) -> int:
        return sum(row.count(symbol) for row in board)

    def opponent(self, player: str) -> str:
        return "W" if player == "B" else "B"

    def distance(self, r1: int, c1: int, r2: int, c2: int) -> int:
        """How far apart two squares in the same row or column are."""
        return abs(r1 - r2 + c1 - c2)

    def openingMove(self, board: Board) -> bool:
        """Whether stones are still being removed, not jumped."""
        return self.countSymbol(board, ".") <= 1

    def generateFirstMoves(self, board: Board) -> list[Move]:
        """Black's removals: two corners and two centre squares, all on the main diagonal."""
        half = self.size // 2
        return [[i, i, i, i] for i in (0, self.size - 1, half, half - 1)]

    def generateSecondMoves(self, board: Board) -> list[Move]:
        """White's removals: the neighbours of the square that Black emptied."""
        last, half = self.size - 1, self.size // 2
        hole = next((i for i in (0, last, half - 1) if board[i][i] == "."), half)
        steps = ((0, 1), (1, 0)) if hole == 0 else REPLY_DIRECTIONS
        neighbours = [(hole + rd, hole + cd) for rd, cd in steps]
        return [[r, c, r, c] for r, c in neighbours if self.valid(r, c)]

    def check(
        self, board: Board, r: int, c: int, rd: int, cd: int, factor: int, opponent: str
    ) -> list[Move]:
        """Jumps from (r, c) along (rd, cd), shortest first, over a stone `factor` steps away."""
        moves = []
        while self.contains(board, r + factor * rd, c + factor * cd, opponent):
            row, col = r + (factor + 1) * rd, c + (factor + 1) * cd
            if not self.contains(board, row, col, "."):
                break
            moves.append([r, c, row, col])
            factor += 2
        return moves

    def generateMoves(self, board: Board, player: str) -> list[Move]:
        """Every legal move. Each stopping point of a multiple jump is a move of its own."""
        if self.openingMove(board):
            if player == "B":
                return self.generateFirstMoves(board)
            return self.generateSecondMoves(board)
        opponent = self.opponent(player)
        moves = []
        for r in range(self.size):
            for c in range(self.size):
                if board[r][c] == player:
                    for rd, cd in JUMP_DIRECTIONS:
                        moves += self.check(board, r, c, rd, cd, 1, opponent)
        return moves

    def randomMove(self, board: Board, player: str) -> Move:
        moves = self.generateMoves(board, player)
        return moves[random.randrange(len(moves))] if moves else []

    def nextBoard(self, board: Board, player: str, move: Sequence[int]) -> Board:
        """The board after a move.

        Raises `KonaneError` for most illegal moves, but not all: only `generateMoves` is exact.
        """
        if len(move) != 4:
            raise KonaneError(f"a move is four numbers, not {move}")
        r1, c1, r2, c2 = move
        if not (self.contains(board, r1, c1, player) and self.valid(r2, c2)):
            raise KonaneError(f"{move} does not take a stone of {player} to a square")
        after = [list(row) for row in board]
        length = self.distance(r1, c1, r2, c2)
        if length == 0 and self.openingMove(board):
            after[r1][c1] = "."
            return after
        if length == 0 or board[r2][c2] != ".":
            raise KonaneError(f"{move} does not jump to an empty square")
        rd, cd = (r2 - r1) // length, (c2 - c1) // length
        for _ in range(length // 2):
            if not self.contains(after, r1 + rd, c1 + cd, self.opponent(player)):
                raise KonaneError(f"{move} does not jump over the opponent's stones")
            after[r1][c1] = after[r1 + rd][c1 + cd] = "."
            r1, c1 = r1 + 2 * rd, c1 + 2 * cd
            after[r1][c1] = player
        return after

    def makeMove(self, player: str, move: Sequence[int]) -> None:
        self.board = self.nextBoard(self.board, player, move)

    def playOneGame(self, p1: Player, p2: Player, show: bool = False) -> str:
        """Play p1 as Black against p2, and return the winning side."""
        self.reset()
        players = {"B": p1, "W": p2}
        for side, player in players.items():
            player.initialize(side)
        side = "B"
        while self._playTurn(players[side], side, show):
            side = self.opponent(side)
        if show:
            print("Game over")
        return self.opponent(side)

    def _playTurn(self, player: Player, side: str, show: bool) -> bool:
        """Ask for a move and make it. False means that the player has lost."""
        if show:
            print(self)
            print(f"player {side}'s turn")
        try:
            move = player.getMove(copy.deepcopy(self.board))
        except TimedOutException:
            print(player.name, "move took too long!")
            move = self.randomMove(self.board, side)
        if move == []:
            return False
        legal = self.generateMoves(self.board, side)
        if not isinstance(move, (list, tuple)) or list(move) not in legal:
            print("Game over: Invalid move by", player.name)
            print(move)
            print(self)
            return False
        if show:
            print(move)
        self.makeMove(side, move)
        return True

    def playNGames(self, n: int, p1: Player, p2: Player, show: bool = False) -> None:
        """Play n games, changing colours after each, and print who won."""
        black, white = p1, p2
        for game in range(n):
            print("Game", game)
            blackWon = self.playOneGame(black, white, show) == "B"
            winner, loser = (black, white) if blackWon else (white, black)
            winner.won()
            loser.lost()
            print(winner.name, "wins")
            black, white = white, black
        print(black.name, black.wins, white.name, white.wins)


class Player:
    """The base of all players. Subclasses need not call its constructor."""

    name = "Player"
    side = "B"
    wins = 0
    losses = 0

    def __init__(self) -> None:
        self.wins = self.losses = 0

    def initialize(self, side: str) -> None:
        """Get ready to play one game as "B" or "W"."""
        self.setSide(side)

    def getMove(self, board: Board) -> Move:
        """Choose a move, or return [] when there is none."""
        raise NotImplementedError(f"{type(self).__name__} must define getMove")

    def setSide(self, side: str) -> None:
        self.side = side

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


class SimplePlayer(Konane, Player):
    """Takes the first legal move."""

    name = "Simple"

    def getMove(self, board: Board) -> Move:
        moves = self.generateMoves(board, self.side)
        return moves[0] if moves else []


class RandomPlayer(Konane, Player):
    """Takes any legal move."""

    name = "Random"

    def getMove(self, board: Board) -> Move:
        return self.randomMove(board, self.side)


class HumanPlayer(Player):
    """Asks at the keyboard. The size is optional, because the board tells it."""

    name = "Human"

    def __init__(self, size: int | None = None) -> None:
        super().__init__()

    def getMove(self, board: Board) -> Move:
        moves = Konane(len(board)).generateMoves(board, self.side)
        if not moves:
            return []
        choices = {str(number): move for number, move in enumerate(moves)}
        for number, move in choices.items():
            print(f"{number}: {move}")
        choices["-1"] = []
        while True:
            answer = input(f"Your move (0 to {len(moves) - 1}, or -1 to resign): ").strip()
            if answer in choices:
                return choices[answer]
            print(f"{answer!r} is not on the list.")
