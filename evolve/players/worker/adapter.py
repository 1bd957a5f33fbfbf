"""A program in its process, and one course's interface adapted to boards written as rows."""

import inspect
import numbers
import re
import reprlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType
from typing import Any

from evolve.players.host.outcomes import Fault, LoadError, LoadProblem
from evolve.players.host.protocol import Rows, Setup
from evolve.players.host.scaffold import Scaffold
from evolve.players.worker.binding import Binding, bind
from evolve.players.worker.diagnosis import BadAnswer


class ProgramAdapter(ABC):
    """Built before the player's file runs, so that it can take the rules from the kit."""

    # The worker's way to import a large library once the program has been loaded.
    library_imports: Callable[[], AbstractContextManager[None]]

    def __init__(self, scaffold: Scaffold, setup: Setup) -> None:
        self.setup = setup
        self.scaffold = scaffold
        self.file = Path(setup.path)
        self.depth = setup.depth or self.scaffold.fallback_depth
        self.side = 0
        self.name = ""
        self.players: list[str] = []
        self.notes: list[str] = []

    @abstractmethod
    def find_player(self, module: ModuleType) -> None:
        """Settle what in the file plays, or raise `LoadError`."""

    def review(self) -> list[str]:
        """Try the player out for a mistake that would only show as weak play."""
        return []

    def begin(self, side: int) -> None:
        """Get ready for a game."""
        self.side = side


class CourseAdapter(ProgramAdapter):
    """For a program that chooses its own moves."""

    move_maker: tuple[type, str]  # the class and the method by which a search makes a position
    board: Any = None  # the one in the last `question`
    player: Any = None  # if it is an object

    def allow(self, seconds: float) -> None:
        """Give the next moves so long."""
        self.setup = replace(self.setup, seconds=seconds)
        self.offer_clock(self.player)

    @abstractmethod
    def new_board(self, rows: Rows) -> Any:
        """A board as the player's own code knows it."""

    @abstractmethod
    def read_board(self, value: Any) -> Rows | None:
        """The rows of any value that is such a board."""

    @abstractmethod
    def legal_moves(self, rows: Rows) -> Mapping[Hashable, Rows]:
        """Each of the kit's moves, with the board that it leads to."""

    @abstractmethod
    def question(self, rows: Rows) -> Callable[[], object]:
        """The call to be timed, with its own copy of the board."""

    @abstractmethod
    def read_move(self, answer: Any) -> Hashable:
        """An answer in the form of `legal_moves`' keys. May raise on anything that is no move."""

    def judge(self, answer: object, legal: Mapping[Hashable, Rows]) -> Rows:
        """The board after the answer, or a `BadAnswer`."""
        said = f"it returned {reprlib.repr(answer)}"
        if answer is None or (isinstance(answer, list | tuple) and not answer):
            raise BadAnswer(Fault.NO_MOVE, f"{said} although it has a legal move")
        try:
            move = self.read_move(answer)
        except (TypeError, ValueError, AttributeError, LookupError):
            raise BadAnswer(Fault.NOT_A_MOVE, f"{said}, which is not a move") from None
        if move not in legal:
            raise BadAnswer(Fault.ILLEGAL_MOVE, f"{said}, which is not a legal move")
        return legal[move]

    def pick(self, candidates: Mapping[str, Any], usual: str, lack: str) -> Any:
        """The candidate that was asked for, or has the usual name, or is the only one."""
        self.players = list(candidates)
        listing = ", ".join(candidates)
        if not candidates:
            raise self.refusal(LoadProblem.NO_PLAYER, lack)
        if self.setup.name:
            if self.setup.name not in candidates:
                reason = f"it has no player called {self.setup.name}, only {listing}"
                raise self.refusal(LoadProblem.NO_PLAYER, reason)
            self.name = self.setup.name
        elif len(set(map(id, candidates.values()))) == 1:  # one player may have several names
            self.name = usual if usual in candidates else self.players[0]
        elif usual in candidates:
            self.name = usual
            self.notes.append(f"it holds several players ({listing}); {usual} plays")
        else:
            reason = f"it holds {listing}; choose one, as in {self.file.name}:{self.players[0]}"
            raise self.refusal(LoadProblem.SEVERAL_PLAYERS, reason)
        return candidates[self.name]

    def lack_of(self, kind: str, name: str) -> str:
        """Words for a missing function or method, with any that may be a misspelling of it."""
        defined = re.findall(r"\bdef\s+(\w+)", self.file.read_bytes().decode("latin-1"))
        others = {each.lower(): each for each in defined if each != name}
        near = get_close_matches(name.lower(), others, n=1, cutoff=0.8)
        hint = f", but it has {others[near[0]]}: the course calls {name}" if near else ""
        return f"it has no {kind} {name}{hint}"

    def player_classes(self, module: ModuleType, method: str) -> dict[str, Any]:
        """The file's computer players: its own, or else those that it imports from its folder.

        Any other class with the method counts only when it is asked for by name.
        """
        classes = {
            name: value
            for name, value in vars(module).items()
            if isinstance(value, type) and hasattr(value, method) and not inspect.isabstract(value)
        }
        computers = {
            name: cls for name, cls in classes.items() if name != "Player" and "Human" not in name
        }
        own = {name: cls for name, cls in computers.items() if cls.__module__ == module.__name__}
        stock = (*self.scaffold.rules, *self.scaffold.others)
        found = own or {name: cls for name, cls in computers.items() if cls.__module__ not in stock}
        return found | {name: cls for name, cls in classes.items() if name == self.setup.name}

    def bound(
        self, target: Callable[..., Any], usual: Sequence[str], on_demand: Collection[str] = ()
    ) -> Binding:
        """How to call the player, or a refusal that gives the course's signature."""
        if (binding := bind(target, usual, on_demand)) is None:
            name = getattr(target, "__name__", self.name)
            reason = (
                f"{name}({', '.join(inspect.signature(target).parameters)}) needs more than the "
                f"course passes. Write {name}({', '.join(usual)}), and give any others a default"
            )
            raise self.refusal(LoadProblem.NO_PLAYER, reason)
        if self.setup.depth is not None and not binding.takes("depth"):
            self.notes.append(f"{self.name} takes no depth, so it chooses its own")
        return binding

    def offer_clock(self, player: Any) -> None:
        """Tell a player that keeps its own time how much it has."""
        if self.setup.seconds is not None and hasattr(player, "timeLimit"):
            player.timeLimit = self.setup.seconds

    def refusal(self, problem: LoadProblem, reason: str, line: int | None = None) -> LoadError:
        return LoadError(problem, reason, str(self.file), line, self.players)


def own_modules(project: Path) -> list[ModuleType]:
    """Those that have been loaded from a program's folder."""
    return [
        module
        for module in list(sys.modules.values())
        if Path(getattr(module, "__file__", None) or "").is_relative_to(project)
    ]


def whole_numbers(values: Any, count: int) -> tuple[int, ...]:
    """Exactly `count` integers, or a TypeError or ValueError. The scaffolds take 3.0 for 3."""
    if len(values) != count or any(not isinstance(n, numbers.Real) or n % 1 for n in values):
        raise ValueError(f"expected {count} whole numbers")
    return tuple(map(int, values))
