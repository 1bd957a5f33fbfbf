"""Konane's fast search. A stone's square tells its colour, so one bitboard holds them all."""

from functools import partial
from time import monotonic
from typing import Any

from games.bitboard import ALL_SQUARES, LEFT_COLUMN, TOP_ROW, count
from games.grid import squares_marked
from games.konane import BLACK_SQUARES
from games.konane.rules import Position, play
from reports.export.players.evaluation import fast_evaluator
from reports.export.search.alpha_beta import TABLE_SIZE, Lazy, Search, legal_moves
from reports.export.search.deepening import OutOfTime, log_seconds_left, share_of

WHITE_TO_MOVE = 1 << 64  # the search's position is the stones, and this bit
MOVE_CODES = 64 * 64  # a move is its starting square plus 64 times its landing square
SMALL_BOARD = 5  # up to this size the whole game can be solved
STONES_IN_A_SECOND = 29  # can mostly be solved; each two more take e times as long
FEW_MOVES = 14  # with no more between the two sides, a late position may be solved
LATE_STONES = 0.6  # of the squares


class Board:
    """The rules and the evaluator for one size of board, as tables and straight-line code."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.squares = squares_marked(["x" * size] * size, "x")
        self.changes = [0] * MOVE_CODES  # the bits that each move flips
        self.paths = [(0, 1)] * MOVE_CODES  # the bits that a jump depends on, and their values
        lines = [TOP_ROW << 8 * n for n in range(size)] + [LEFT_COLUMN << n for n in range(size)]
        # A jump stays on one row or column, so each side's are looked up by that line's stones.
        self.jumps = [
            [(line, Lazy(partial(self.by_the_rules, side=side))) for line in lines]
            for side in (0, 1)
        ]
        self.evaluators = [
            fast_evaluator(size, partial(self.position, side=side), stones=-1) for side in (0, 1)
        ]

    def position(self, stones: int, side: int) -> Position:
        own = (BLACK_SQUARES ^ ALL_SQUARES * side) & self.squares
        return Position(stones & own, stones & (self.squares ^ own), side, self.squares)

    def by_the_rules(self, stones: int, side: int) -> list[int]:
        """The legal moves, found the slow way. It notes what each one does."""
        position = self.position(stones, side)
        moves = legal_moves(position)
        for move in moves:
            after = play(position, move)
            change = position.own ^ position.enemy ^ after.own ^ after.enemy
            self.changes[move] = change | WHITE_TO_MOVE
            first, last = sorted((move & 63, move >> 6))
            if first != last:
                path = sum(1 << n for n in range(first, last + 1, 1 if last - first < 8 else 8))
                self.paths[move] = path | WHITE_TO_MOVE, stones & change | side * WHITE_TO_MOVE
        return moves


BOARDS = Lazy(Board)


class KonaneSearch(Search):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.board = BOARDS[size]

    def moves(self, position: int) -> list[int]:
        moves: list[int] = []
        for line, jumps in self.board.jumps[position >> 64]:
            moves += jumps[position & line]
        if not moves and count(self.board.squares & ~position) < 2:  # the opening
            moves += self.board.by_the_rules(position, position >> 64)
        return moves

    def play(self, position: int, move: int) -> Any:
        return position ^ self.board.changes[move]

    def evaluate(self, position: int) -> Any:
        return self.board.evaluators[position >> 64](position)

    def is_plainly_legal(self, position: int, move: int) -> Any:
        path, needed = self.board.paths[move]
        return position & path == needed

    def solve(self, position: int, deadline: float) -> Any:
        size, stones, moves = self.board.size, count(position & ALL_SQUARES), self.moves(position)
        is_late = stones < LATE_STONES * size * size
        is_quiet = is_late and len(moves + self.moves(position ^ WHITE_TO_MOVE)) <= FEW_MOVES
        is_in_reach = stones <= STONES_IN_A_SECOND + 2 * log_seconds_left(deadline)
        if size > SMALL_BOARD and not (is_quiet or is_in_reach):
            return None
        self.deadline = share_of(deadline, 0.3 if size > SMALL_BOARD else 0.9)
        try:
            return self.winning_move(position, moves)
        except OutOfTime:
            return None

    def winning_move(self, position: int, moves: list[int]) -> Any:
        """Search to the end, first along the moves that leave fewest replies. None if all lose."""
        if position in self.solved:
            return self.solved[position]
        self.nodes += 1
        if monotonic() > self.deadline:
            raise OutOfTime
        options, winner = [], None
        for move in moves:
            child = self.play(position, move)
            replies = self.moves(child)
            if not replies or self.solved.get(child, 0) is None:
                return move
            options.append((len(replies), move, child, replies))
        for _, move, child, replies in sorted(options):
            if self.winning_move(child, replies) is None:
                winner = move
                break
        if len(self.solved) < TABLE_SIZE:
            self.solved[position] = winner
        return winner


def search_from(position: Position, size: int) -> tuple[Search, Any]:
    return KonaneSearch(size), position.own | position.enemy | position.side * WHITE_TO_MOVE
