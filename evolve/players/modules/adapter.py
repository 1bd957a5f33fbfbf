"""Asking a module's `choose_move`, in the player's process."""

import ast
import inspect
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from types import ModuleType
from typing import Any

from evolve.players.host.protocol import Rows
from evolve.players.worker.adapter import CourseAdapter

FUNCTION = "choose_move"


class ModuleAdapter(CourseAdapter):
    def find_player(self, module: ModuleType) -> None:
        name = self.setup.name or FUNCTION
        found = {name: getattr(module, name)} if callable(getattr(module, name, None)) else {}
        self._choose = self.pick(found, FUNCTION, self.lack_of("function", name))
        self._taken = inspect.signature(self._choose).parameters
        if self.setup.depth and "depth" not in self._taken:
            self.notes.append(f"{name} takes no depth, so it chooses its own")

    def new_board(self, rows: Rows) -> Any:
        return ast.literal_eval(rows[0])

    def read_board(self, value: Any) -> Rows | None:
        return None

    def legal_moves(self, rows: Rows) -> Mapping[Hashable, Rows]:
        return {self.read_move(move): [move] for move in rows[2:]}

    def question(self, rows: Rows) -> Callable[[], object]:
        limits = {"depth": self.setup.depth, "seconds": self.setup.seconds}
        given = {name: limit for name, limit in limits.items() if limit and name in self._taken}
        return partial(self._choose, self.new_board(rows), ast.literal_eval(rows[1]), **given)

    def read_move(self, answer: Any) -> Hashable:
        return "".join(str(answer).lower().split())
