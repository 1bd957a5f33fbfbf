"""Checkers files: `minimax(position, depth, max_player, game)` returns a value and a board."""

import importlib
import inspect
import math
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from classroom.courses import Rows
from classroom.outcomes import Fault
from classroom.protocol import Setup
from classroom.worker import inert_pygame
from classroom.worker.adapters.base import CourseAdapter
from classroom.worker.diagnosis import BadAnswer
from classroom.worker.imports import Scaffold, private_kit_module

RED, WHITE = COLORS = (255, 0, 0), (255, 255, 255)
PIECES = {"r": (RED, False), "R": (RED, True), "w": (WHITE, False), "W": (WHITE, True)}
SYMBOLS = {piece: symbol for symbol, piece in PIECES.items()}


class CheckersAdapter(CourseAdapter):
    scaffold = Scaffold(
        others=("checkers", "minimax"),
        game_functions=("minimax", inert_pygame.read_window_events.__name__),
    )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        inert_pygame.install()
        self.kit = private_kit_module(self.course.kit_folder, "minimax.algorithm")

    def find_player(self, module: ModuleType) -> None:
        searches = {
            name: value
            for name, value in vars(module).items()
            if callable(value) and (name in ("minimax", self.setup.name) or _is_search(value))
        }
        search = self.pick(searches, "minimax", self.lack_of("function", "minimax"))
        self.search = self.bound(
            search, ("board", "depth", "max_player", "game"), ("alpha", "beta")
        )
        self.board_class = importlib.import_module("checkers.board").Board
        self.piece_class = importlib.import_module("checkers.piece").Piece
        self.game_class = importlib.import_module("checkers.game").Game

    def begin(self, side: int) -> None:
        super().begin(side)
        self.game = self.game_class(inert_pygame.INERT)

    def new_board(self, rows: Rows) -> Any:
        return _board(rows, self.board_class, self.piece_class)

    def read_board(self, value: Any) -> Rows | None:
        if isinstance(value, self.board_class):
            with suppress(AttributeError, IndexError):  # one that is still being built
                return _rows(value)
        return None

    def legal_moves(self, rows: Rows) -> Mapping[Hashable, Rows]:
        board = _board(rows, self.kit.Board, self.kit.Piece)
        successors = map(_rows, self.kit.get_all_moves(board, COLORS[self.side], None))
        return {tuple(after): after for after in successors}

    def question(self, rows: Rows) -> Callable[[], object]:
        self.game.board = self.board = self.new_board(rows)
        self.game.turn = COLORS[self.side]
        return partial(
            self.search,
            board=self.game.board,
            depth=self.depth,
            max_player=self.game.turn == WHITE,
            game=self.game,
            alpha=-math.inf,
            beta=math.inf,
        )

    def read_move(self, answer: Any) -> Hashable:
        _, board = answer
        if board is None:
            raise BadAnswer(Fault.NO_MOVE, "it returned no board although it has a legal move")
        return tuple(_rows(board))


def _is_search(value: object) -> bool:
    """Whether it is a function that looks like `minimax` under another name."""
    if not inspect.isfunction(value):
        return False
    parameters = inspect.signature(value).parameters
    required = [name for name, p in parameters.items() if p.default is p.empty]
    return len(required) == 4 and required[1] == "depth"


def _board(rows: Rows, board_class: Any, piece_class: Any) -> Any:
    """Rows carry no history, so the king counters start from the true counts."""
    board = board_class()
    for row, line in enumerate(rows):
        for col, symbol in enumerate(line):
            board.board[row][col] = 0
            if symbol in PIECES:
                color, king = PIECES[symbol]
                piece = board.board[row][col] = piece_class(row, col, color)
                if king:
                    piece.make_king()
    count = "".join(rows).count
    board.red_left, board.red_kings = count("r") + count("R"), count("R")
    board.white_left, board.white_kings = count("w") + count("W"), count("W")
    return board


def _rows(board: Any) -> Rows:
    return [
        "".join(SYMBOLS[tuple(piece.color), bool(piece.king)] if piece else "." for piece in row)
        for row in board.board
    ]
