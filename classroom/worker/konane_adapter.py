"""Konane files: a class with `initialize(side)` and `getMove(board)`."""

import ast
import inspect
import sys
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from classroom.courses import Rows
from classroom.outcomes import LoadProblem
from classroom.protocol import Setup
from classroom.worker.adapter import CourseAdapter, whole_numbers
from classroom.worker.imports import Scaffold, private_kit_module

SIDES = "BW"
STOCK_PLAYERS = ("SimplePlayer", "RandomPlayer")


class KonaneAdapter(CourseAdapter):
    scaffold = Scaffold(
        rules=dict.fromkeys(("konane", "updatedKonane"), rb"""\bclass Konane\b.*['"]B['"]"""),
        game_functions=("playNGames", "playOneGame", "getMove"),
    )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.rules = private_kit_module(self.course.kit_folder, "konane").Konane(setup.size)
        sys.modules["alarm"] = self._alarm_under_our_clock()

    def _alarm_under_our_clock(self) -> ModuleType:
        """The event's limit replaces one on `getMove`. Others stay: a search may end by them."""
        alarm: Any = private_kit_module(self.course.kit_folder, "alarm")
        real = alarm.timed_out

        def timed_out(seconds: int) -> Callable[[Any], Any]:
            return lambda method: method if method.__name__ == "getMove" else real(seconds)(method)

        alarm.timed_out = timed_out
        module: ModuleType = alarm
        return module

    def find_player(self, module: ModuleType) -> None:
        self._reject_foreign_scaffold()
        classes = self.player_classes(module, "getMove")
        if self.setup.name is None:
            original = {name: cls for name, cls in classes.items() if name not in STOCK_PLAYERS}
            # Stock names count only as a last resort, and never in a copy of the scaffold.
            classes = original if original or not self._imports_scaffold() else classes
        self.player_class = self.pick(classes, "MinimaxPlayer", "class with a getMove method")
        if not hasattr(self.player_class, "initialize"):
            reason = f"{self.name} has no initialize(side), so it cannot be told its colour"
            raise self.refusal(LoadProblem.INCOMPATIBLE_SCAFFOLD, reason)
        self.arguments = self._constructor_arguments()

    def _imports_scaffold(self) -> bool:
        return any(name in sys.modules for name in self.scaffold.rules)

    def _reject_foreign_scaffold(self) -> None:
        if self._imports_scaffold():
            return
        nodes = list(ast.walk(ast.parse(self.file.read_bytes())))
        texts = {node.value: node.lineno for node in nodes[::-1] if isinstance(node, ast.Constant)}
        classes = {node.name: node.lineno for node in nodes if isinstance(node, ast.ClassDef)}
        if {"X", "O"} <= texts.keys() and not {"B", "W"} <= texts.keys():
            reason = "its stones are X and O, not B and W"
            raise self.refusal(LoadProblem.INCOMPATIBLE_SCAFFOLD, reason, texts["X"])
        if {"Game", "GameError"} <= classes.keys() and "Konane" not in classes:
            reason = "it is built on Game and GameError, not on Konane and its game loop"
            raise self.refusal(LoadProblem.INCOMPATIBLE_SCAFFOLD, reason, classes["Game"])

    def _constructor_arguments(self) -> tuple[int, ...]:
        """Size and depth, as far as it takes them. With no set depth, its own default is best."""
        size = self.setup.size
        choices = [(size, self.depth), (size,), ()]
        if self.setup.depth is None:
            choices.insert(0, (size,))
        signature = inspect.signature(self.player_class)
        for arguments in choices:
            try:
                signature.bind(*arguments)
            except TypeError:
                continue
            if self.setup.depth is not None and len(arguments) < 2:
                self.notes.append(f"{self.name} takes no depth, so it chooses its own")
            return arguments
        reason = f"{self.name}{signature} cannot be built from a size and a depth"
        raise self.refusal(LoadProblem.NO_PLAYER, reason)

    def begin(self, side: int) -> None:
        super().begin(side)
        self.player = self.player_class(*self.arguments)
        self.player.initialize(SIDES[side])
        self.offer_clock(self.player)

    def new_board(self, rows: Rows) -> Any:
        return [list(row) for row in rows]

    def read_board(self, value: Any) -> Rows | None:
        if isinstance(value, list) and len(value) == self.setup.size:
            with suppress(TypeError, ValueError):
                rows = ["".join(row) for row in value]
                self.course.check_board(rows, self.setup.size)
                return rows
        return None

    def legal_moves(self, rows: Rows) -> Mapping[Hashable, Rows]:
        board, stone = self.new_board(rows), SIDES[self.side]
        return {
            tuple(move): ["".join(row) for row in self.rules.nextBoard(board, stone, move)]
            for move in self.rules.generateMoves(board, stone)
            if board[move[0]][move[1]] == stone  # out of turn, the opening offers empty squares
        }

    def question(self, rows: Rows) -> Callable[[], object]:
        return partial(self.player.getMove, self.new_board(rows))

    def read_move(self, answer: Any) -> Hashable:
        return whole_numbers(answer, 4)
