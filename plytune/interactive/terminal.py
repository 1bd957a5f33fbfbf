"""A session in the terminal."""

import sys
from collections.abc import Callable
from typing import TextIO

from plytune.interactive.session import SIDES, Session, printable
from plytune.interactive.shares import format_points, total
from plytune_base.errors import InputError

PLAYING_HELP = "Type a move, or: moves, hint, undo, shares, board, help, quit."
REPLAY_HELP = "Enter shows the next move. Or type: back, start, end, shares, board, help, quit."
MOST_MOVES_UNASKED = 40


class Terminal:
    def __init__(self, session: Session, output: TextIO) -> None:
        self._session, self._game, self._output = session, session.game, output
        self._help = REPLAY_HELP if session.is_recorded else PLAYING_HELP
        self._commands: dict[str, Callable[[], None]] = {
            "shares": self._show_shares,
            "board": self._show_board,
            "help": lambda: self._say(self._help),
        }
        if session.is_recorded:
            self._commands |= dict.fromkeys(("", "next"), self._step)
            self._commands |= {"back": self._undo, "start": self._restart, "end": self._finish}
        else:
            self._commands |= dict.fromkeys(("", "moves"), self._show_moves)
            self._commands |= {"hint": self._show_hint, "undo": self._undo}

    def run(self) -> None:
        """Until the game ends, the input does, or the person quits."""
        session = self._session
        self._say(f"{session.title}. {' '.join(map(self._introduce, SIDES))}")
        if session.people or session.is_recorded:
            self._say(self._help)
        self._show_board()
        while session.is_recorded or not session.ending:
            if not (session.is_recorded or session.awaits_person):
                self._step()
            elif (word := (line := self._ask()).lower()) in ("quit", "q", "exit"):
                return
            elif word in self._commands:
                self._commands[word]()
            else:
                self._try_move(line)  # in chess, Bxc3 is not bxc3

    def _introduce(self, side: int) -> str:
        game = self._game
        has_pieces = game.has_cells and not game.geometry.counts
        symbol = f" ({game.geometry.values[1 + side]})" if has_pieces else ""
        return f"{game.side_names[side]}{symbol}: {self._session.name(side)}."

    def _ask(self) -> str:
        session = self._session
        mover = self._game.side_names[session.position.side]
        prompt = f"After move {len(session.moves)}" if session.is_recorded else f"{mover} to move"
        print(f"{prompt}> ", end="", file=self._output, flush=True)
        try:
            line = sys.stdin.readline() if sys.stdin else ""
        except UnicodeDecodeError:
            line = "?"
        if not (line and sys.stdin.isatty()):  # nothing has echoed it
            self._say(printable(line).strip())
        return line.strip() if line else "quit"

    def _try_move(self, text: str) -> None:
        if self._session.is_recorded:
            self._say(self._help)
            return
        try:
            self._session.play(self._game.parse_move(self._session.position, text))
        except InputError as error:
            self._say(str(error))
        else:
            self._show_board()

    def _step(self) -> None:
        ply = len(self._session.moves)
        self._session.wait()
        self._session.advance()
        if len(self._session.moves) > ply:
            self._say(self._session.describe_move(ply))
        self._show_board()

    def _finish(self) -> None:
        while self._session.advance():
            self._say(self._session.describe_move(len(self._session.moves) - 1))
        self._show_board()

    def _restart(self) -> None:
        self._session.rewind(0)
        self._show_board()

    def _undo(self) -> None:
        if self._session.can_undo:
            self._session.undo()
            self._show_board()
        else:
            self._say("There is no move to take back.")

    def _show_board(self) -> None:
        self._say(f"\n{self._game.draw(self._session.position)}\n")
        if self._session.ending:
            self._say(self._session.describe_ending())
        elif self._session.awaits_person:
            self._show_moves(MOST_MOVES_UNASKED)

    def _show_moves(self, most: int | None = None) -> None:
        moves = self._session.legal_moves
        shown = moves[:most]
        rest = f" and {len(moves) - len(shown)} more. Type moves to see all." * (shown != moves)
        self._say(f"Moves: {' '.join(map(self._game.format_move, shown))}{rest}")

    def _show_hint(self) -> None:
        self._session.wait()
        assert self._session.hint is not None
        self._say(f"Hint: {self._game.format_move(self._session.hint)}")

    def _show_shares(self) -> None:
        session = self._session
        shares = session.shares.of(session.position)
        width = max(len(share.name) for share in shares)
        score, adviser = format_points(total(shares)), printable(session.adviser.name)
        self._say(f"{adviser} scores this {score} for {self._game.side_names[0]}:")
        for name, points, fraction in shares:
            self._say(f"  {name:<{width}} {format_points(points):>9} {fraction:>5.0%}")

    def _say(self, text: str) -> None:
        print(text, file=self._output, flush=True)
