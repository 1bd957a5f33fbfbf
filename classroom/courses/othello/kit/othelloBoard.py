"""Othello: the board and an interactive game. Run this file to play.

Squares are (row, column), counted from 1 at the top left. A ring of empty squares surrounds the
board, so a walk in any direction stops without a range check.
"""

from __future__ import annotations

from typing import Protocol, Sequence

white = 1
black = -1
empty = 0
size = 10

LINES = range(1, size - 1)
DIRECTIONS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]
SYMBOLS = {white: "W", black: "B", empty: "-"}
NAMES = {black: "Black", white: "White"}


class Player(Protocol):
    def chooseMove(self, board: OthelloBoard) -> Sequence[int] | None:
        """(row, column), optionally followed by a count of heuristic calls; None passes."""


class OthelloBoard:
    """The discs, as `array[row][column]`. A board does not know whose turn it is."""

    def __init__(self, array: list[list[int]] | None = None) -> None:
        if array is None:
            array = [[empty] * size for _ in range(size)]
            array[4][4] = array[5][5] = white
            array[4][5] = array[5][4] = black
        self.array = array

    def display(self) -> None:
        print(" ", *LINES)
        for row in LINES:
            print(row, *(SYMBOLS[self.array[row][col]] for col in LINES))

    def scores(self) -> list[int]:
        """The number of black discs, then of white discs."""
        return [sum(row.count(color) for row in self.array) for color in (black, white)]

    def makeMove(self, row: int, col: int, piece: int) -> OthelloBoard | None:
        """A new board with the move made, or None if the move is illegal."""
        if piece not in (black, white) or row not in LINES or col not in LINES:
            return None
        flipped = self._flips(row, col, piece)
        if not flipped:
            return None
        array = [list(line) for line in self.array]
        for r, c in [(row, col), *flipped]:
            array[r][c] = piece
        return OthelloBoard(array)

    def _legalMoves(self, color: int) -> list[tuple[int, int]]:
        """The squares where `color` may play, by row and then column."""
        return [(row, col) for row in LINES for col in LINES if self._flips(row, col, color)]

    legalMoves = _legalMoves

    def _flips(self, row: int, col: int, color: int) -> list[tuple[int, int]]:
        """The discs that playing on a square would turn over."""
        if self.array[row][col] != empty:
            return []
        flipped = []
        for dr, dc in DIRECTIONS:
            run = []
            r, c = row + dr, col + dc
            while self.array[r][c] == -color:
                run.append((r, c))
                r, c = r + dr, c + dc
            if self.array[r][c] == color:
                flipped += run
        return flipped

    def playGame(self) -> None:
        """Ask who plays each colour, then play from this board until two passes in a row."""
        players = {color: _askForPlayer(color) for color in (black, white)}
        invalidPasses = dict.fromkeys(players, 0)
        illegalMoves = dict.fromkeys(players, 0)
        board, color, passes = self, black, 0
        while passes < 2:
            board.display()
            for side, score in zip(players, board.scores()):
                print(
                    f"{NAMES[side]}: score {score}, invalid passes {invalidPasses[side]},"
                    f" illegal moves {illegalMoves[side]}"
                )
            print("Turn:", NAMES[color])
            move = players[color].chooseMove(board)
            if move is None:
                passes += 1
                print(NAMES[color], "passes.")
                if board._legalMoves(color):
                    invalidPasses[color] += 1
                    print("That pass is invalid: there was a legal move.")
            else:
                passes = 0
                print(f"{NAMES[color]} chooses {(move[0], move[1])}.")
                if len(move) > 2:
                    print("Number of heuristic calls =", move[2])
                after = board.makeMove(move[0], move[1], color)
                if after is None:
                    illegalMoves[color] += 1
                    print("That move is illegal, and costs the turn.")
                board = after or board
            color = -color
        print(_verdict(*board.scores()))


def _verdict(blackDiscs: int, whiteDiscs: int) -> str:
    if blackDiscs == whiteDiscs:
        return "Tie game!"
    return "Black wins!" if blackDiscs > whiteDiscs else "White wins!"


def _askForPlayer(color: int) -> Player:
    import othelloPlayers  # not at the top, because that module imports this one

    kind = ""
    while kind not in ("h", "c"):
        kind = input(f"Is {NAMES[color]} a (h)uman or a (c)omputer? ").strip().lower()
    if kind == "h":
        return othelloPlayers.HumanPlayer(input("Name: "), color)
    plies = ""
    while not plies.isdecimal() or int(plies) < 1:
        plies = input("How many plies does it look ahead (1 or more)? ").strip()
    name = "compy" + NAMES[color].lower()
    return othelloPlayers.ComputerPlayer(name, color, othelloPlayers.heuristic, int(plies))


if __name__ == "__main__":
    try:
        OthelloBoard().playGame()
    except (EOFError, KeyboardInterrupt):
        raise SystemExit("\nThe game was abandoned.") from None
