"""Serving one of our Othello players to the board program NBoard."""

import time
from collections.abc import Iterable, Iterator

from evolve.players.protocols.nboard import DEEPEST
from evolve.players.protocols.server import ServedPlayer
from games.records import ggf, notation_of
from games.records.record import Thought
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.clock import Clock, TimeControl
from search.player import DEFAULT_DEPTH, Limit

HINT_SECONDS = 1.0  # a search is not interrupted, so NBoard waits for it


class NboardServer:
    """It reports a fault in NBoard's status line, as the protocol has no refusals."""

    def __init__(self, player: ServedPlayer) -> None:
        self._player, self._game, self._depth = player, player.game, DEFAULT_DEPTH
        self._notation = notation_of(self._game)
        self._positions: list[Position] = [self._game.start()]  # none after a refused game
        self._moves: list[Move] = []
        self._clocks: list[Clock] = []

    def replies(self, lines: Iterable[str]) -> Iterator[str]:
        for words in filter(None, map(str.split, lines)):
            if words[0] == "quit":
                return
            try:
                yield from self._obey(words)
            except InputError as error:
                yield " ".join(["status", *str(error).split()])

    def _obey(self, words: list[str]) -> Iterator[str]:
        match words:
            case ["nboard", *_]:
                yield "set myname plytune"
            case ["ping", number]:
                yield f"pong {number}"
            case ["learn"]:
                yield "learned"
            case ["set", "depth", depth] if depth.isdecimal() and len(depth) < 9:
                self._depth = min(max(int(depth), 1), DEEPEST)
            case ["set", "game", *text]:
                self._set_game(" ".join(text))
            case ["move" | "go" | "hint", *_] if not self._positions:
                raise InputError("There is no position, since a game or a move was refused.")
            case ["move", text]:
                self._play(text)
            case ["go" | "hint" as command, *_]:
                yield from self._think(is_hint=command == "hint")

    def _set_game(self, text: str) -> None:
        self._positions, self._moves = [], []
        if not (written := next(ggf.decode(text), None)):
            raise InputError("That is no game in GGF.")
        written.moves = []
        self._positions = [self._notation.replay(written).start]
        self._clocks = [Clock(self._game, TimeControl(*each)) for each in ggf.clocks(text)]
        for move in ggf.moves(text):
            self._play(move)

    def _play(self, text: str) -> None:
        """`F5`, or with the score and the seconds, `F5/1.5/0.2`."""
        positions, self._positions = self._positions, []
        square, seconds = ggf.read_move(text)
        for move in self._notation.read_ply(positions[-1], square):
            self._moves.append(move)
            positions.append(self._game.play(positions[-1], move))
        if self._clocks:
            self._clocks[1 - positions[-1].side].spend(seconds)
        self._positions = positions

    def _think(self, is_hint: bool) -> Iterator[str]:
        position, started = self._positions[-1], time.perf_counter()
        seconds = self._clocks[position.side].share(position) if self._clocks else None
        limit = Limit(self._depth, seconds=HINT_SECONDS if is_hint else seconds)
        if self._depth == DEEPEST:  # only the time counts, so it may search selectively
            limit = Limit(seconds=limit.seconds or HINT_SECONDS)
        answer = self._player.choose(self._positions, self._moves, limit)
        square = self._game.format_move(answer.move)[:2].upper()  # a pass is PA
        score, depth = _judgement(answer.thought)
        spent = time.perf_counter() - started
        yield f"nodestats {answer.nodes} {spent:.2f}"
        if score or is_hint:
            yield f"search {square} {score or 0} 0 {depth}"
        yield "status" if is_hint else f"=== {square}/{score}/{spent:.2f}"


def _judgement(thought: Thought) -> tuple[str, str]:
    """The score, and the depth or else NBoard's mark for a position solved as a win or a loss."""
    if thought.mate is not None:
        return "1" if thought.mate > 0 else "-1", "100%W"
    return "" if thought.score is None else f"{thought.score:.2f}", str(thought.depth or 0)
