"""Checkers files: `minimax(position, depth, max_player, game)` returns a value and a board."""

import importlib
import inspect
import math
import re
import sys
from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from classroom.courses.checkers.board import CheckersBoards, own_board_classes
from evolve.players.host.outcomes import Fault, LoadProblem
from evolve.players.host.program_files import contents
from evolve.players.host.protocol import Rows, Setup
from evolve.players.host.scaffold import Scaffold, project_folder
from evolve.players.worker.adapter import CourseAdapter
from evolve.players.worker.binding import bind, has_role
from evolve.players.worker.diagnosis import BadAnswer
from evolve.players.worker.imports import private_kit_module
from plytune_base.loading.stand_ins import INERT, StandInFinder

ROLES, WINDOW = ("board", "depth", "max_player", "game"), ("alpha", "beta")
WHITE_AHEAD = ["." * 8] * 2 + [".w.w.w.w", "." * 8, "." * 8, "r......."] + ["." * 8] * 2
# Red to move, where the course's rules are odd: a jump to row 0, a triple jump, a king's return.
ODD_RULES = (
    "......../..w...../......../....w.../.....r../......../......../r.......",
    "......../......../.w....../......../...w..../......../.....w../......r.",
    "......../......../......../..w.w.../.R....../......../......../........",
)


class CheckersAdapter(CourseAdapter):
    def __init__(self, scaffold: Scaffold, setup: Setup) -> None:
        super().__init__(scaffold, setup)
        sys.meta_path.insert(0, StandInFinder("pygame"))
        self.kit = private_kit_module(self.scaffold.kit_folder, "minimax.algorithm")
        self.rules = CheckersBoards(self.kit.Board)

    def find_player(self, module: ModuleType) -> None:
        searches = {
            name: value
            for name, value in vars(module).items()
            if callable(value) and (name in ("minimax", self.setup.name) or _is_search(value))
        }
        usual = self._called_by_main(searches) or "minimax"
        search = self.pick(searches, usual, self.lack_of("function", "minimax"))
        self.search = self.bound(search, ROLES, WINDOW)
        self._takes_color = self._compares_player_with_color()
        self.boards = self._own_boards()
        self.move_maker = self.boards.board_class, self.boards.names["move"]
        self.game = self._new_game()
        with suppress(Exception):  # its games will show what is wrong
            if self._plays_from_the_bottom():
                self.boards = CheckersBoards(self.boards.board_class, is_upside_down=True)
            self.notes += self._differences()

    def begin(self, side: int) -> None:
        super().begin(side)
        self.game = self._new_game()

    def new_board(self, rows: Rows) -> Any:
        return self.boards.new(rows)

    def read_board(self, value: Any) -> Rows | None:
        if isinstance(value, self.boards.board_class):
            with suppress(AttributeError, IndexError, ValueError):  # one that is being built
                return self.boards.rows(value)
        return None

    def legal_moves(self, rows: Rows) -> Mapping[Hashable, Rows]:
        return {tuple(after): after for after in self.rules.successors(rows, self.side)}

    def question(self, rows: Rows) -> Callable[[], object]:
        self.board = self.new_board(rows)
        return self.search_from(self.board, self.side, self.depth)

    def search_from(self, board: Any, side: int, depth: int) -> Callable[[], Any]:
        self.game.board, self.game.turn = board, self.boards.colors[side]
        return partial(
            self.search,
            board=board,
            depth=depth,
            max_player=self.game.turn if self._takes_color else bool(side),
            game=self.game,
            alpha=-math.inf,
            beta=math.inf,
        )

    def read_move(self, answer: Any) -> Hashable:
        _, board = answer
        if board is None:
            raise BadAnswer(Fault.NO_MOVE, "it returned no board although it has a legal move")
        return tuple(self.boards.rows(board))

    def _called_by_main(self, searches: Collection[str]) -> str | None:
        """The one search that the program's own game calls, if none has the course's name."""
        source = contents(project_folder(self.file) / "main.py").decode("latin-1")
        called = [name for name in searches if re.search(rf"(?m)^[^#\n]*\b{name}\(", source)]
        return called[0] if len(called) == 1 and "minimax" not in searches else None

    def _own_boards(self) -> CheckersBoards:
        """The board holds the evaluator, so the kit's serves only a program that has none."""
        root = project_folder(self.file)
        classes = own_board_classes(root) or [importlib.import_module("checkers.board").Board]
        classes = [cls for cls in classes if not any(cls in c.__mro__[1:] for c in classes)]
        shown = [f"{cls.__module__}.{cls.__name__}" for cls in classes]
        if len(classes) > 1:
            reason = f"it has several boards ({', '.join(shown)}); import only the one to play on"
            raise self.refusal(LoadProblem.INCOMPATIBLE_SCAFFOLD, reason)
        try:
            return CheckersBoards(classes[0])
        except ValueError as error:
            reason = f"its own board, {shown[0]}, {error}, so it cannot be played on"
            raise self.refusal(LoadProblem.INCOMPATIBLE_SCAFFOLD, reason) from None

    def _new_game(self) -> Any:
        """A search uses it only to draw, so the kit's may stand in for one that does not load."""
        package = self.boards.board_class.__module__.rpartition(".")[0]
        with suppress(Exception):
            return importlib.import_module(f"{package}.game".lstrip(".")).Game(INERT)
        return self.kit.Game(INERT)

    def _compares_player_with_color(self) -> bool:
        """The course's `main.py` passes WHITE, so some write `if max_player == WHITE`."""
        name = self.search.parameter("max_player")
        code = getattr(inspect.unwrap(self.search.target), "__code__", None)
        source = Path(code.co_filename if code else self.file).read_bytes().decode("latin-1")
        return bool(name and re.search(rf"\b{name} *[=!]= *[\w.]*\b[A-Z_]{{3,}}\b", source))

    def _plays_from_the_bottom(self) -> bool:
        """Whether its evaluator and its maximiser both take the side that starts at the bottom."""
        red_ahead = [row[::-1].translate(str.maketrans("rw", "wr")) for row in WHITE_AHEAD[::-1]]
        if self.new_board(WHITE_AHEAD).evaluate() >= self.new_board(red_ahead).evaluate():
            return False
        _, after = self.search_from(self.new_board(WHITE_AHEAD), 1, 1)()
        return self.boards.rows(after) in self.rules.successors(WHITE_AHEAD, 0)

    def _differences(self) -> list[str]:
        notes = []
        if self.boards.colors != self.rules.colors:
            red, white = self.boards.colors
            notes.append(f"its colours differ from the course's: {red} is Red, and {white} White")
        if any(
            sorted(self.boards.successors(rows, 0)) != sorted(self.rules.successors(rows, 0))
            for rows in (text.split("/") for text in ODD_RULES)
        ):
            notes.append("the rules of its own board differ from the course's")
        return notes


def _is_search(value: object) -> bool:
    """Whether it is a function that looks like `minimax` under another name."""
    if not inspect.isfunction(value) or bind(value, ROLES, WINDOW) is None:
        return False
    names = list(inspect.signature(value).parameters)
    is_told_side = any(has_role(name, role) for name in names for role in ("max_player", "color"))
    has_depth = any(has_role(name, "depth") for name in names)
    return has_depth and (is_told_side or (len(names) == len(ROLES) and "alpha" not in names))
