"""How each framework spells a game's rules. A `native` is one of its own states."""

from collections.abc import Callable
from typing import Any

from games.frameworks.objects import Player, Rival, contents, copied
from plytune_base.loading.easyai import turn_name

Build = Callable[[type, list[Any]], Any]  # makes an instance of a class, for those players

LONGEST_TURN = 100  # moves in a row by the first side


class Rules:
    """One of a user's classes, ready to play."""

    style = ""
    marks: tuple[str, ...] = ()  # the methods by which such a class is known
    drawings: tuple[str, ...] = ()  # those that may print or return a picture of a state
    instance: Any = None  # the object that has the rules, if the states do not
    game: Any = None  # the class of plytune's that plays by them
    changes_states = False  # in a method that should return a new one

    def __init__(self, theirs: Any, build: Build) -> None:
        self.theirs = theirs
        self.start: Any = self.begin(build)
        self.players = self.mover(self.start), self._second_player()

    def _second_player(self) -> Any:
        """What stands for it is known only once it is to move. Until then it is None."""
        native = copied(self.start, {})
        for _ in range(LONGEST_TURN):
            if self.ending(native)[0] or not (moves := self.moves(native)):
                break
            before, after = contents(native), self.after(native, moves[0])
            self.changes_states |= contents(native) != before
            if self.mover(native := after) != self.mover(self.start):
                return self.mover(native)
        return None

    def begin(self, build: Build) -> Any:
        raise NotImplementedError

    def mover(self, native: Any) -> Any:
        raise NotImplementedError

    def moves(self, native: Any) -> list[Any]:
        raise NotImplementedError

    def ending(self, native: Any) -> tuple[bool, Any]:
        """Whether the game is over, and the moves if they were listed to find that out."""
        raise NotImplementedError

    def after(self, native: Any, move: Any) -> Any:
        raise NotImplementedError

    def turned(self, native: Any) -> Any:
        """The same board, with the other side to move."""
        raise NotImplementedError

    def passed(self, native: Any) -> Any:
        return self.turned(native)

    def lead(self, native: Any) -> Any:
        """In a finished game, a number that is above 0 if the first side has won."""
        raise NotImplementedError

    def judge(self) -> Any:
        """The method that `lead` relies on last."""
        raise NotImplementedError

    def taken(self, native: Any, side: int) -> Any:
        """A state that their own program has made, with that side to move, as one of ours."""
        return native

    def side(self, native: Any) -> int:
        return int(self.mover(native) != self.players[0])


class Aima(Rules):
    style = "aima"
    marks: tuple[str, ...] = ("actions", "result", "utility")
    drawings: tuple[str, ...] = ("display",)

    def begin(self, build: Build) -> Any:
        self.instance = game = build(self.theirs, [])
        start = first_of(game, ("initial", "initial_state", "start_state", "state"))
        if start is None:
            raise AttributeError(f"{self.theirs.__name__} has no first state, self.initial")
        self._utility = game.utility
        self._to_move = first_of(game, ("to_move", "player"), callable)
        self._is_terminal = first_of(game, ("terminal_test", "is_terminal", "terminal"), callable)
        return start() if callable(start) else start

    def mover(self, native: Any) -> Any:
        return self._to_move(native) if self._to_move else native.to_move

    def moves(self, native: Any) -> list[Any]:
        return _as_list(self.instance.actions(native))

    def ending(self, native: Any) -> tuple[bool, Any]:
        if self._is_terminal:
            return bool(self._is_terminal(native)), None
        moves = self.moves(native)
        return not moves, moves

    def after(self, native: Any, move: Any) -> Any:
        return self.instance.result(copied(native, {}) if self.changes_states else native, move)

    def turned(self, native: Any) -> Any:
        if self.instance.actions(native) is getattr(native, "moves", None):
            raise ValueError("the state holds the moves of one side only")
        return native._replace(to_move=self.players[1 - self.side(native)])

    def passed(self, native: Any) -> Any:
        return self.after(native, None)

    def lead(self, native: Any) -> Any:
        """Some give the loser 0, and others each side's own count."""
        first, second = (self._utility(native, each) for each in self.players)
        return int(first > second) - int(first < second)

    def judge(self) -> Any:
        return self._utility


class AimaState(Aima):
    """The same methods on the state itself, as in Udacity's later Isolation."""

    marks = (*Aima.marks, "terminal_test", "player")
    drawings = ()

    def begin(self, build: Build) -> Any:
        kind = self.theirs
        self._to_move, self._is_terminal = kind.player, kind.terminal_test
        self._utility = kind.utility
        return build(self.theirs, [])

    def moves(self, native: Any) -> list[Any]:
        return _as_list(native.actions())

    def after(self, native: Any, move: Any) -> Any:
        return (copied(native, {}) if self.changes_states else native).result(move)

    def turned(self, native: Any) -> Any:
        raise ValueError("the turn cannot be handed over")


class EasyAi(Rules):
    style = "easyAI"
    marks = ("possible_moves", "make_move", "is_over")
    drawings = ("show",)

    def begin(self, build: Build) -> Any:
        self._listed: tuple[Any, Any, Any] = (None, None, None)
        players = [Player("Player 1"), Player("Player 2")]
        game = build(self._watched(), players)
        game.players = getattr(game, "players", None) or players
        game.nmove = 1  # which the framework's own loop counts
        self._turn = turn_name(game)
        if not hasattr(game, self._turn):
            raise AttributeError(f"{self.theirs.__name__} sets neither current_player nor nplayer")
        return game

    def _watched(self) -> Any:
        """Their class, noting the moves that it lists, as `is_over` so often does."""
        theirs = self.theirs

        def possible_moves(game: Any, *arguments: Any, **named: Any) -> Any:
            moves = theirs.possible_moves(game, *arguments, **named)
            if type(moves) is list and not arguments and not named:
                self._listed = game, vars(game).get(getattr(self, "_turn", "")), moves[:]
            return moves

        return type(theirs)(theirs.__name__, (theirs,), {"possible_moves": possible_moves})

    def mover(self, native: Any) -> Any:
        return getattr(native, self._turn)

    def moves(self, native: Any) -> list[Any]:
        return _as_list(native.possible_moves())

    def ending(self, native: Any) -> tuple[bool, Any]:
        is_over = bool(native.is_over())
        game, mover, moves = self._listed
        return is_over, moves if game is native and mover == self.mover(native) else None

    def after(self, native: Any, move: Any) -> Any:
        """No `unmake_move` is needed, as a position is kept and never changed."""
        game = copied(native, {})
        game.make_move(move)
        game.nmove = getattr(native, "nmove", 1) + 1
        return self._switched(game)

    def turned(self, native: Any) -> Any:
        return self._switched(copied(native, {}))

    def _switched(self, game: Any) -> Any:
        if hasattr(game, "switch_player"):
            game.switch_player()
        else:
            setattr(game, self._turn, 3 - self.mover(game))
        return game

    def lead(self, native: Any) -> Any:
        return self._movers_lead(copied(native, {})) * (-1 if self.side(native) else 1)

    def _movers_lead(self, game: Any) -> Any:
        """Authors differ on whom `win` is about, so `scoring` has a say."""
        lose, win = _test_of(game, LOSE), _test_of(game, WIN)
        if lose and lose():
            return -1
        has_won = win and win()
        score = game.scoring() if hasattr(game, "scoring") else None
        if has_won:
            return -1 if (score or 0) < 0 else 1
        if not (lose or win):
            return score or 0
        other = self.turned(game)
        lead = bool(lose and _test_of(other, LOSE)()) - bool(win and _test_of(other, WIN)())
        return lead if score is None or lead * score > 0 else 0

    def judge(self) -> Any:
        game = self.start
        return _test_of(game, (*LOSE, *WIN, "scoring")) or game.is_over


LOSE = ("lose", "lost", "loss", "loss_condition", "has_lost")
WIN = ("win", "won", "win_condition", "has_won")


def _test_of(game: Any, names: tuple[str, ...]) -> Any:
    """The first of those methods that needs no argument."""

    def needs_none(method: Any) -> bool:
        code = getattr(method, "__code__", None)
        return code is not None and code.co_argcount - len(method.__defaults__ or ()) <= 1

    return first_of(game, names, needs_none)


class Isolation(Rules):
    style = "Isolation"
    marks = ("get_legal_moves", "apply_move", "forecast_move", "is_winner")
    drawings = ("to_string", "print_board")

    def begin(self, build: Build) -> Any:
        return build(self.theirs, [Rival("Player 1"), Rival("Player 2")])

    def mover(self, native: Any) -> Any:
        return native.active_player

    def moves(self, native: Any) -> list[Any]:
        return _as_list(native.get_legal_moves())

    def ending(self, native: Any) -> tuple[bool, Any]:
        moves = self.moves(native)
        return not moves, moves

    def after(self, native: Any, move: Any) -> Any:
        """As `forecast_move` does, but some versions of that call `deepcopy`."""
        board = copied(native, {})
        board.apply_move(move)
        return board

    def turned(self, native: Any) -> Any:
        board, (mover, waiter) = copied(native, {}), (native.active_player, native.inactive_player)
        for name, value in vars(native).items():
            if "active" in name and isinstance(value, Rival):
                setattr(board, name, waiter if value is mover else mover)
        return board

    def taken(self, native: Any, side: int) -> Any:
        theirs = native.active_player, native.inactive_player
        return copied(native, {id(theirs[n]): self.players[n ^ side] for n in (0, 1)})

    def lead(self, native: Any) -> Any:
        first, second = (bool(native.is_winner(each)) for each in self.players)
        return first - second

    def judge(self) -> Any:
        return self.start.is_winner


STYLES = (AimaState, Aima, EasyAi, Isolation)


def _as_list(moves: Any) -> list[Any]:
    return [] if moves is None else list(moves)


def first_of(owner: Any, names: tuple[str, ...], fits: Any = None) -> Any:
    """The first of those attributes that it has, if any."""
    found = (getattr(owner, name, None) for name in names)
    return next((each for each in found if each is not None and (not fits or fits(each))), None)


def style_with(methods: Callable[[str], bool]) -> type[Rules] | None:
    """The style of a class that has the methods for which this is true."""
    return next((each for each in STYLES if all(map(methods, each.marks))), None)
