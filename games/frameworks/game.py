"""A user's class in a framework's style, as one of plytune's games."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import ModuleType
from typing import Any, ClassVar

from games import rules as slots
from games.frameworks.boards import find_board
from games.frameworks.building import arguments_for, build, read_spelling
from games.frameworks.classes import METHODS_WANTED, game_name, hyphenated
from games.frameworks.objects import Player, Rival, attributes_of, contents, copied
from games.frameworks.printing import own_drawing
from games.frameworks.state import FrameworkState
from games.frameworks.styles import Aima, EasyAi, Rules, style_with
from games.frameworks.trial import Unplayable, asking_changes_nothing, trial_games
from games.game import Slot
from games.plain import PlainGame, Position
from games.plain_board import PlainBoardGame
from games.states import State
from plytune_base.errors import InputError
from plytune_base.loading.easyai import NAMES as EASYAI_NAMES
from plytune_base.loading.top_level import GameStarted, own_modules, quietly

# The names in the rules' module, when it is run with some modules that are loaded already.
Rerun = Callable[[tuple[ModuleType, ...]], Mapping[str, Any]]


class AdoptedRules:
    """The rules as an evaluator sees them: made of the classes in its own copy of the program."""

    def __init__(self, start: FrameworkState, is_pure: bool) -> None:
        self.start, self._is_pure, rules = start, is_pure, start.rules
        self.style, self.players, self.instance = rules.style, rules.players, rules.instance

    def native(self, position: Position) -> Any:
        """The framework's own state. Where its moves are made in place, it is a copy."""
        state = position.state
        if state.rules is not self.start.rules:
            state = self._replayed(state)
        if not self._is_pure:
            state.is_over()  # which may leave something for the evaluator
        is_kept = isinstance(state.rules, Aima) and not state.rules.changes_states
        return state.native if is_kept else copied(state.native, {})

    def _replayed(self, state: FrameworkState) -> FrameworkState:
        """A fit scores the same positions with many sets of constants."""
        states = []
        while state.parent:
            states.append(state)
            state = state.parent
        state = self.start
        for each in reversed(states):
            state = state.followed_by(each) if self._is_pure else state.play(each.move)
        return state


class FrameworkGame(PlainGame):
    """A position is known by its moves, as a state may hold any object."""

    state_class = FrameworkState
    side_names = ("First", "Second")
    has_literal_fields = False
    may_compile = False

    first_state: ClassVar[FrameworkState]
    arguments: ClassVar[dict[str, Any]]  # of their class, other than the players
    is_pure: ClassVar[bool]  # whether listing moves and testing for the end leave a state as it is
    class_beside: ClassVar[Callable[[tuple[ModuleType, ...]], type]]  # theirs, by a Rerun

    def start(self) -> Position:
        return Position(self.first_state, 0)

    def rule(self, slot: Slot) -> Slot:
        return _is_over if slot is slots.is_over else super().rule(slot)  # type: ignore[return-value]

    def identity(self, position: Position) -> str:
        return repr(contents(position.state.native))

    def draw(self, position: Position) -> str:
        return own_drawing(position.state) or "\n".join(self.rows(position))

    def rows(self, position: Position) -> list[str]:
        """With no board to draw, it shows what the state holds."""
        fields = attributes_of(position.state.native) or {"state": position.state.native}
        return [f"{name}: {contents(value)}" for name, value in fields.items()]

    def adopt(self, module: ModuleType, owner: type | None = None) -> AdoptedRules:
        """Play on with that copy of the program's classes, whose constants may have been edited.

        `owner` is the class that has the evaluator. A program that does not hold the rules, as an
        Isolation agent does not, may still share a module of classes with them.
        """
        loaded = type(self).first_state.rules
        name, style = loaded.theirs.__name__, type(loaded)
        namesakes = [each for each in _classes_in(module) if each.__name__ == name]
        is_heir = owner and name in _lineage(owner)
        choices = [owner, *namesakes] if is_heir else [*namesakes, owner]
        theirs: Any = next((each for each in choices if style_of(each) is style), None)
        theirs = theirs or type(self).class_beside(tuple(filter(_defines_class, own_modules())))
        if theirs is not self.first_state.rules.theirs:
            vars(self)["first_state"] = _first_state(theirs, self.arguments)
            self.first_state.rules.game = type(self)
            self._replayed.clear()
        for player in self.first_state.rules.players:
            if isinstance(player, Rival):
                player.agent = _agent_of(module, owner)
        return AdoptedRules(self.first_state, self.is_pure)


class FrameworkBoardGame(FrameworkGame, PlainBoardGame):
    board_field = None  # another board cannot be put into a state, which holds more than that

    def rows(self, position: Position) -> list[str]:
        return PlainBoardGame.rows(self, position)

    def draw(self, position: Position) -> str:
        return own_drawing(position.state) or self.drawn_cells(position)

    def codes_of(self, state: State) -> Any:
        """Its author cannot name the pieces, so one that no random game showed counts as none."""
        with suppress(InputError):
            return super().codes_of(state)
        return bytes(self._code_of.get(value, 0) for value in self.values_of(state))


def _is_over(position: Position) -> bool:
    return position.state.is_over()  # type: ignore[no-any-return]


def style_of(theirs: Any) -> type[Rules] | None:
    return style_with(lambda method: callable(getattr(theirs, method, None)))


def _agent_of(module: ModuleType, owner: type | None) -> Any:
    """One of the module's own Isolation players, if any can be made with no arguments."""
    own = (each for each in _classes_in(module) if each.__module__ == module.__name__)
    for kind in (each for each in (owner, *own) if each and hasattr(each, "get_move")):
        with suppress(Exception, SystemExit, GameStarted), quietly():
            return kind()
    return None


def _lineage(kind: type) -> list[str]:
    return [each.__name__ for each in kind.__mro__]


def _classes_in(module: ModuleType) -> Iterator[type]:
    """Its own and those that it imports, and then those of the program's other modules."""
    modules = [module, *own_modules()]
    return (each for home in modules for each in vars(home).values() if isinstance(each, type))


def _defines_class(module: ModuleType) -> bool:
    classes = (each for each in vars(module).values() if isinstance(each, type))
    return any(each.__module__ == module.__name__ for each in classes)


def _first_state(theirs: type, arguments: dict[str, Any]) -> FrameworkState:
    style = style_of(theirs)
    assert style
    if style is EasyAi:  # a program may import these only to play its own game
        for name, value in EASYAI_NAMES.items():
            getattr(theirs.__init__, "__globals__", {}).setdefault(name, value)  # type: ignore[misc]
    rules = style(theirs, lambda kind, players: build(kind, copied(arguments, {}), players))
    return FrameworkState(rules, rules.start)


def framework_game(names: Mapping[str, Any], written: str, rerun: Rerun) -> type[FrameworkGame]:
    """The game of a class among a module's names, which is `written` as `Class(size=4)`."""
    spelling = read_spelling(written)
    theirs = names.get(spelling.name)
    if not isinstance(theirs, type) or not (style := style_of(theirs)):
        raise Unplayable(f"it has no class {spelling.name} that is a game. {METHODS_WANTED}", None)
    if chances := getattr(theirs, "chances", None):
        raise Unplayable(f"{spelling.name} has chance, which plytune cannot play.", chances)
    try:
        players = [] if issubclass(style, Aima) else [Player(""), Player("")]
        arguments = arguments_for(theirs, spelling, players)
    except TypeError as error:
        raise Unplayable(
            f"{spelling.name} cannot be made: {error}. Give its arguments after the file's name, "
            f'as in "FILE.py:{spelling.name}(size=4)".',
            theirs.__init__,  # type: ignore[misc]
        ) from None
    start = _first_state(theirs, arguments)
    lines = trial_games(start, _first_state(theirs, arguments))
    members: dict[str, Any] = {"first_state": start, "arguments": arguments}
    members["class_beside"] = lambda modules: rerun(modules)[spelling.name]
    members["is_pure"] = asking_changes_nothing(lines[0], _first_state(theirs, arguments))
    natives = [state.native for line in lines for state in line]
    second = [start.play(move).native for move in start.moves()]
    if cells := find_board(natives, second):
        members |= _board_members(cells, start)
    game: Any = type(spelling.name, (FrameworkBoardGame if cells else FrameworkGame,), members)
    settings = hyphenated(" ".join(f"{name} {value}" for name, value in arguments.items()))
    game.name = "-".join(filter(None, [game_name(spelling.name, style), settings]))
    start.rules.game = game
    return game  # type: ignore[no-any-return]


def _board_members(cells: Callable[[Any], Any], start: FrameworkState) -> dict[str, Any]:
    def cells_of(state: FrameworkState) -> Any:
        return cells(state.native)

    shape = len(rows := cells_of(start)), len(rows[0])
    return {"shape": shape, "sizes": (max(shape),), "cells_of": staticmethod(cells_of)}
