"""Othello files: a `heuristic(board)` and, usually, a `ComputerPlayer` that searches with it."""

import importlib
import sys
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from types import ModuleType
from typing import Any

from classroom.courses.othello.heuristic_sign import sign_evidence
from evolve.players.host.outcomes import LoadProblem
from evolve.players.host.protocol import Rows, Setup
from evolve.players.host.scaffold import Scaffold
from evolve.players.worker.adapter import CourseAdapter, own_modules, whole_numbers
from evolve.players.worker.imports import private_kit_module

COLORS = (-1, 1)
DISCS = {"B": -1, "W": 1, ".": 0}
SYMBOLS = {disc: symbol for symbol, disc in DISCS.items()}
TIMED_PLAYER = "TimedPlayer"  # an exported file has it too, and it plays only when asked for


class OthelloAdapter(CourseAdapter):
    def __init__(self, scaffold: Scaffold, setup: Setup) -> None:
        super().__init__(scaffold, setup)
        self.kit = private_kit_module(self.scaffold.kit_folder, "othelloPlayers")

    def find_player(self, module: ModuleType) -> None:
        self.board_class = (
            _own_board(module) or importlib.import_module("othelloBoard").OthelloBoard
        )
        self.move_maker = self.board_class, "makeMove"
        named = getattr(module, self.setup.name or "", None)
        names_heuristic = callable(named) and not isinstance(named, type)
        heuristic_name = self.setup.name if self.setup.name and names_heuristic else "heuristic"
        self.heuristic: Any = getattr(module, heuristic_name, None)
        classes = self.player_classes(module, "chooseMove")
        if not callable(self.heuristic):
            lack = self.lack_of("function", "heuristic")
            if classes and sys.modules[self.board_class.__module__] in own_modules(
                self.file.parent
            ):
                reason = f"{lack}; its own board may give its player another"
                raise self.refusal(LoadProblem.INCOMPATIBLE_SCAFFOLD, reason)
            raise self.refusal(LoadProblem.NO_PLAYER, lack)
        if "ComputerPlayer" in classes and self.setup.name != TIMED_PLAYER:
            classes.pop(TIMED_PLAYER, None)
        if not self.setup.heuristic_only and classes and not names_heuristic:
            self.player_class = self.pick(classes, "ComputerPlayer", "")
        else:
            self.pick({heuristic_name: self.heuristic}, heuristic_name, "")
            own_search = None if self.setup.heuristic_only else classes.get("ComputerPlayer")
            self.player_class = own_search or self.kit.ComputerPlayer
            if not self.setup.heuristic_only and not own_search:
                lack = self.lack_of("ComputerPlayer with", "chooseMove")
                self.notes.append(f"{lack}, so the kit's search uses its heuristic")
        self.module = module
        self.build = self.bound(self.player_class, ("name", "color", "heuristic", "depth"))

    def review(self) -> list[str]:
        evidence = sign_evidence(lambda rows: float(self.heuristic(self.new_board(rows))))
        if evidence is None or evidence.for_white > evidence.for_black:
            return []
        return ["the sign of its heuristic looks reversed: it should be positive for White"]

    def new_board(self, rows: Rows) -> Any:
        return self.board_class(_array(rows))

    def read_board(self, value: Any) -> Rows | None:
        is_board = hasattr(type(value), "makeMove") and hasattr(value, "array")
        return _rows(value.array) if is_board else None

    def begin(self, side: int) -> None:
        super().begin(side)
        self.player = self.build(
            name=self.file.stem, color=COLORS[side], heuristic=self.heuristic, depth=self.depth
        )
        self.offer_clock(self.player)

    def legal_moves(self, rows: Rows) -> Mapping[Hashable, Rows]:
        board, color = self.kit.othelloBoard.OthelloBoard(_array(rows)), COLORS[self.side]
        return {move: _rows(board.makeMove(*move, color).array) for move in board.legalMoves(color)}

    def question(self, rows: Rows) -> Callable[[], object]:
        self.board = self.new_board(rows)
        return partial(self.player.chooseMove, self.board)

    def read_move(self, answer: Any) -> Hashable:
        return whole_numbers(answer[:2], 2)  # some versions of the course add a count of calls


def _own_board(module: ModuleType) -> Any:
    """The board class that a file defines or imports, though its module may be renamed."""
    imported = [each for each in vars(module).values() if isinstance(each, ModuleType)]
    boards = (vars(each).get("OthelloBoard") for each in (module, *imported))
    return next((board for board in boards if isinstance(board, type)), None)


def _array(rows: Rows) -> list[list[int]]:
    return [[DISCS[symbol] for symbol in f".{row}."] for row in ["." * 8, *rows, "." * 8]]


def _rows(array: list[list[int]]) -> Rows:
    return ["".join(SYMBOLS[disc] for disc in row[1:-1]) for row in array[1:-1]]
