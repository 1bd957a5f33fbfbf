"""What takes the place of easyAI: enough to define a game, in its old spellings and its new.

No one release has both. Here a program may use either, or mix them as tutorials of both ages do.
"""

from copy import deepcopy
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any, Self

PACKAGE = "easyAI"
_TURN_NAMES = ("current_player", "nplayer")


class _Game:
    players: Any
    turn_names: tuple[str, str]  # for the attribute that is 1 or 2, the usual one first

    @property
    def player(self) -> Any:
        return self.players[self._turn() - 1]

    @property
    def opponent(self) -> Any:
        return self.players[self._other() - 1]

    def _turn(self) -> int:
        return int(getattr(self, turn_name(self)))

    def _other(self) -> int:
        return 2 if self._turn() == 1 else 1

    def __getattr__(self, name: str) -> Any:
        if name in ("nopponent", "opponent_index"):
            return self._other()
        if name in self.turn_names and name != turn_name(self):
            return self._turn()
        return object.__getattribute__(self, name)  # which raises as it would have

    def switch_player(self) -> None:
        setattr(self, turn_name(self), self._other())

    def copy(self) -> Self:
        return deepcopy(self)

    def play_move(self, move: Any) -> Any:
        result = self.make_move(move)
        self.switch_player()
        return result

    def play(self, *arguments: Any, **named: Any) -> None:
        """The loader knows it by its name, and gives up the statement."""


class TwoPlayerGame(_Game):
    turn_names = _TURN_NAMES


class TwoPlayersGame(_Game):
    turn_names = ("nplayer", "current_player")


def turn_name(game: object) -> str:
    """The attribute in which a game keeps the turn."""
    usual, other = getattr(game, "turn_names", _TURN_NAMES)
    is_set = [name in vars(game) or hasattr(type(game), name) for name in (usual, other)]
    return other if is_set == [False, True] else usual


class Unused:
    """Any player, search or table."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        pass


def id_solve(*arguments: Any, **named: Any) -> None:
    """Any solver. The loader knows this too by its name."""


_UNUSED = ("AI_Player", "Human_Player", "Negamax", "SSS", "DUAL", "TT", "TranspositionTable")
NAMES = {"TwoPlayerGame": TwoPlayerGame, "TwoPlayersGame": TwoPlayersGame} | dict.fromkeys(
    _UNUSED, Unused
)


class _Module(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "games":
            raise AttributeError(name)
        if name in ("AI", "Player"):
            return self
        return NAMES.get(name, id_solve if "solve" in name else Unused)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in NAMES:  # importing easyAI.TwoPlayerGame would hide the class
            super().__setattr__(name, value)


def easyai_stand_in(name: str) -> ModuleType | None:
    """For easyAI or any part of it. Its example games still come from the installed package."""
    package, *parts = name.split(".")
    if package != PACKAGE or parts[:1] == ["games"]:
        return None
    module, installed = _Module(name), PathFinder.find_spec(PACKAGE)
    vars(module).update(
        __all__=[*NAMES, "id_solve"],
        __path__=list((installed and installed.submodule_search_locations) or ()),
    )
    return module
