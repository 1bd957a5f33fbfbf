"""Konane files: a class with `initialize(side)` and `getMove(board)`."""

import ast
import sys
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from evolve.players.host.outcomes import LoadProblem
from evolve.players.host.protocol import Rows, Setup
from evolve.players.host.scaffold import Scaffold
from evolve.players.worker.adapter import CourseAdapter, whole_numbers
from evolve.players.worker.imports import private_kit_module

SYMBOLS = "BW."  # Black, White and an empty square
STOCK_PLAYERS = ("SimplePlayer", "RandomPlayer")


class KonaneAdapter(CourseAdapter):
    def __init__(self, scaffold: Scaffold, setup: Setup) -> None:
        super().__init__(scaffold, setup)
        self.rules = private_kit_module(self.scaffold.kit_folder, "konane").Konane(setup.size)
        sys.modules["alarm"] = self._alarm_under_our_clock()

    def _alarm_under_our_clock(self) -> ModuleType:
        """The event's limit replaces one on `getMove`. Others stay: a search may end by them."""
        alarm: Any = private_kit_module(self.scaffold.kit_folder, "alarm")
        real = alarm.timed_out

        def timed_out(seconds: int) -> Callable[[Any], Any]:
            return lambda method: method if method.__name__ == "getMove" else real(seconds)(method)

        alarm.timed_out = timed_out
        module: ModuleType = alarm
        return module

    def find_player(self, module: ModuleType) -> None:
        nodes = list(ast.walk(ast.parse(self.file.read_bytes())))
        self.symbols = SYMBOLS if self._imports_scaffold() else _symbols_in(nodes)
        spellings = ("getMove",) if self.symbols == SYMBOLS else ("getMove", "get_move", "getmove")
        self.method = next((m for m in spellings if self.player_classes(module, m)), "getMove")
        classes, lack = self.player_classes(module, self.method), self.lack_of("method", "getMove")
        if self.setup.name is None:
            original = {name: cls for name, cls in classes.items() if name not in STOCK_PLAYERS}
            if classes and not original and not self._imports_scaffold():
                lack = (
                    f"it has only the scaffold's own players ({', '.join(classes)}), and no "
                    "MinimaxPlayer with a getMove"
                )
            # Stock names count only as a last resort, and never in a copy of the scaffold.
            classes = original if original or not self._imports_scaffold() else classes
        self.player_class = self.pick(classes, "MinimaxPlayer", lack)
        if getattr(self.player_class, self.method).__qualname__ == "Player.getMove":
            raise self.refusal(LoadProblem.NO_PLAYER, lack)  # it has only the scaffold's blank
        self.move_maker = self.player_class, "nextBoard"
        own_choice = ("depth",) if self.setup.depth is None else ()  # its default is then best
        self.build = self.bound(self.player_class, ("size", "depth"), ("color", *own_choice))
        reads_side = any(isinstance(node, ast.Attribute) and node.attr == "side" for node in nodes)
        if not (
            hasattr(self.player_class, "initialize") or self.build.takes("color") or reads_side
        ):
            reason = f"{self.name} has no initialize(side), so it cannot be told its colour"
            raise self.refusal(LoadProblem.INCOMPATIBLE_SCAFFOLD, reason)
        if self.symbols != SYMBOLS:
            self.notes.append("its stones are X and O, so it plays Black as X and White as O")

    def _imports_scaffold(self) -> bool:
        return any(name in sys.modules for name in self.scaffold.rules)

    def begin(self, side: int) -> None:
        super().begin(side)
        stone = self.symbols[side]
        self.player = self.build(size=self.setup.size, depth=self.depth, color=stone)
        if hasattr(self.player, "initialize"):
            self.player.initialize(stone)
        else:  # as in the scaffolds that are built on `Game`
            self.player.side = stone
        self.offer_clock(self.player)

    def new_board(self, rows: Rows) -> Any:
        theirs = str.maketrans(SYMBOLS, self.symbols)
        return [list(row.translate(theirs)) for row in rows]

    def read_board(self, value: Any) -> Rows | None:
        if isinstance(value, list | tuple) and len(value) == self.setup.size:
            with suppress(TypeError, ValueError):
                ours = str.maketrans(self.symbols, SYMBOLS)
                rows = ["".join(row).translate(ours) for row in value]
                self.scaffold.check_board(rows, self.setup.size)
                return rows
        return None

    def legal_moves(self, rows: Rows) -> Mapping[Hashable, Rows]:
        board, stone = [list(row) for row in rows], SYMBOLS[self.side]
        return {
            tuple(move): ["".join(row) for row in self.rules.nextBoard(board, stone, move)]
            for move in self.rules.generateMoves(board, stone)
            if board[move[0]][move[1]] == stone  # out of turn, the opening offers empty squares
        }

    def question(self, rows: Rows) -> Callable[[], object]:
        self.board = self.new_board(rows)
        if self.symbols != SYMBOLS and "".join(rows).count(".") < 2:
            return partial(self._fixed_removal, rows)
        return partial(getattr(self.player, self.method), self.board)

    def _fixed_removal(self, rows: Rows) -> object:
        """The X and O scaffolds never ask for a removal: they open in the centre."""
        centre = self.setup.size // 2 - 1
        moves, usual = self.legal_moves(rows), (centre, centre + self.side) * 2
        return usual if usual in moves else next(iter(moves))

    def read_move(self, answer: Any) -> Hashable:
        return whole_numbers(answer, 4)


def _symbols_in(nodes: list[ast.AST]) -> str:
    """Those that a file with a scaffold of its own writes on the board."""
    texts = {node.value for node in nodes if isinstance(node, ast.Constant)}
    if {"X", "O"} <= texts and not {"B", "W"} <= texts:
        return "XO " if " " in texts and "." not in texts else "XO."
    return SYMBOLS
