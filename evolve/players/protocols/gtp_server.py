"""Serving one of our Othello players to another program, in the Go Text Protocol."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from inspect import signature

from evolve.players.protocols.gtp import COLOURS, GAME_NAMES
from evolve.players.protocols.gtp_clock import GameClock
from evolve.players.protocols.server import ServedPlayer
from games import grid
from games.othello.rules import PASS
from games.rules import Move, Position
from plytune_base.errors import InputError

SIDES = {name: side for side, colour in enumerate(COLOURS) for name in (colour, colour[0])}


def _side(colour: str) -> int:
    if colour not in SIDES:
        raise InputError("syntax error")
    return SIDES[colour]


def _count(word: str) -> int:
    if not re.fullmatch("[0-9]{1,10}", word):
        raise InputError("syntax error")
    return int(word)


class GtpServer:
    """It passes by itself for a side with no move, so a client may send passes or omit them."""

    def __init__(self, player: ServedPlayer, version: str) -> None:
        self._player, self._game = player, player.game
        self._positions: list[Position] = [self._game.start()]
        self._moves: list[Move] = []
        self._undo_to: list[int] = []  # the plies that there were before each move of the client's
        self._time_settings = (0, 0, 0)
        self._reset_clocks()
        self._commands: dict[str, Callable[..., str | None]] = {
            "protocol_version": lambda: "2",
            "name": lambda: "plytune",
            "version": lambda: version,
            "known_command": lambda name: str(name in self._commands).lower(),
            "list_commands": lambda: "\n".join(self._commands),
            "quit": lambda: None,
            "list_games": lambda: GAME_NAMES[0],
            "set_game": self._set_game,
            "time_settings": self._set_time,
            "time_left": self._time_left,
            "boardsize": self._boardsize,
            "clear_board": self._clear_board,
            "komi": lambda points: None,
            "play": self._play,
            "genmove": self._genmove,
            "undo": self._undo,
            "final_score": self._final_score,
            "showboard": lambda: "\n".join(["", *self._game.rows(self._positions[-1])]),
        }

    def replies(self, lines: Iterable[str]) -> Iterator[str]:
        for words in filter(None, (line.partition("#")[0].lower().split() for line in lines)):
            number = words.pop(0) if words[0].isdecimal() else ""
            try:
                yield f"={number} {self._obey(*words) or ''}".rstrip() + "\n"
            except InputError as error:
                yield " ".join([f"?{number}", *str(error).split()]) + "\n"
            if words == ["quit"]:
                return

    def _obey(self, name: str = "", *arguments: str) -> str | None:
        if name not in self._commands:
            raise InputError("unknown command")
        if len(arguments) != len(signature(self._commands[name]).parameters):
            raise InputError("syntax error")
        return self._commands[name](*arguments)

    def _set_game(self, name: str) -> None:
        if name.title() not in GAME_NAMES:
            raise InputError("unsupported game")

    def _set_time(self, main: str, period: str, moves: str) -> None:
        self._time_settings = (_count(main), _count(period), _count(moves))
        self._reset_clocks()

    def _reset_clocks(self) -> None:
        self._clocks = [GameClock(*self._time_settings) for _ in COLOURS]

    def _time_left(self, colour: str, seconds: str, moves: str) -> None:
        clock = self._clocks[_side(colour)]
        clock.seconds, clock.moves = _count(seconds), _count(moves)

    def _boardsize(self, size: str) -> None:
        if size != str(self._game.size):
            raise InputError("unacceptable size")
        self._clear_board()

    def _clear_board(self) -> None:
        del self._positions[1:], self._moves[:], self._undo_to[:]
        self._reset_clocks()
        self._player.new_game()

    def _play(self, colour: str, square: str) -> None:
        if self._is_turn_of(colour):
            try:
                self._make(self._game.parse_move(self._positions[-1], square))
            except InputError:
                raise InputError("illegal move") from None
        elif square != "pass" or not self._accept_pass():
            raise InputError("illegal move")

    def _genmove(self, colour: str) -> str:
        if not self._is_turn_of(colour):
            self._accept_pass()
            return "pass"
        clock, started = self._clocks[_side(colour)], time.perf_counter()
        discs = sum(each.bit_count() for each in grid.by_colour(self._positions[-1]))
        limit = clock.limit(moves_to_come=(self._game.size**2 - discs) // 2 + 1)
        move = self._player.choose(self._positions, self._moves, limit).move
        clock.spend(time.perf_counter() - started)
        self._make(move)
        return self._game.format_move(move).upper()

    def _undo(self) -> None:
        if not self._undo_to:
            raise InputError("cannot undo")
        plies = self._undo_to.pop()
        del self._positions[plies + 1 :], self._moves[plies:]

    def _final_score(self) -> str:
        if not self._is_over():
            raise InputError("cannot score")
        black, white = (discs.bit_count() for discs in grid.by_colour(self._positions[-1]))
        return "0" if black == white else f"{'B' if black > white else 'W'}+{abs(black - white)}"

    def _is_turn_of(self, colour: str) -> bool:
        return _side(colour) == self._positions[-1].side and not self._is_over()

    def _is_over(self) -> bool:
        return not self._game.legal_moves(self._positions[-1])

    def _accept_pass(self) -> bool:
        """Whether the side that is not to move has no move. If so, `undo` counts its pass."""
        is_due = self._moves[-1:] == [PASS] or self._is_over()
        if is_due:
            self._undo_to.append(len(self._moves))
        return is_due

    def _make(self, move: Move) -> None:
        self._undo_to.append(len(self._moves))
        self._append(move)
        if self._game.legal_moves(self._positions[-1]) == [PASS]:
            self._append(PASS)

    def _append(self, move: Move) -> None:
        self._moves.append(move)
        self._positions.append(self._game.play(self._positions[-1], move))
