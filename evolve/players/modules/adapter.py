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
        function = self.pick(found, FUNCTION, self.lack_of("function", name))
        limits = {"depth": self.setup.depth, "seconds": self.setup.seconds}
        taken = inspect.signature(function).parameters
        if self.setup.depth and "depth" not in taken:
            self.notes.append(f"{name} takes no depth, so it chooses its own")
        self._choose = partial(function, **{k: v for k, v in limits.items() if v and k in taken})

    def new_board(self, rows: Rows) -> Any:
        return ast.literal_eval(rows[0])

    def read_board(self, value: Any) -> Rows | None:
        return None

    def legal_moves(self, rows: Rows) -> Mapping[Hashable, Rows]:
        return {self.read_move(move): [move] for move in rows[2:]}

    def question(self, rows: Rows) -> Callable[[], object]:
        return partial(self._choose, self.new_board(rows), ast.literal_eval(rows[1]))

    def read_move(self, answer: Any) -> Hashable:
        return "".join(str(answer).lower().split())
