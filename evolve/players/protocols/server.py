"""Serving one of our players to another program, in the protocol of docs/engines.md."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from evolve.play.referee.game import Answer, Penalty
from evolve.players.external import Conditions, connect
from evolve.players.host.scaffold import MEMORY_MB
from evolve.players.protocols.line_protocol import parse_go
from evolve.players.protocols.outside_engine import move_word, parse_move_word
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Limit, Player

CONDITIONS = Conditions(memory_mb=MEMORY_MB)


class ServedPlayer:
    """A player of any kind that can be asked about any game, at any limit, for either side."""

    def __init__(self, engine: Engine, player: Player, seed: int, exact: bool = False) -> None:
        self.game, self.name, self.chance = engine.game, player.name, random.Random(seed)
        self._engine, self._player, self._exact = engine, player, exact
        self._connected = player.with_default(Limit())
        self._adapter = connect(engine, self._connected, CONDITIONS)
        self._seen: list[Position] = []  # the game that the adapter is following
        self._side = 0

    def get_ready(self) -> Sequence[str]:
        """Compile or load the player, and return any remarks on it. May raise InputError."""
        if self._player.weights:
            self._engine.compile_search()
            timed = Limit(seconds=1, exact=self._exact)  # as it may be asked to play
            self._engine.compile_search(self._player.with_default(timed))
        self._adapter.begin(self.game.start(), 0, 0)
        return self._adapter.notes

    def new_game(self) -> None:
        self._seen = []

    def choose(self, positions: Sequence[Position], moves: Sequence[Move], limit: Limit) -> Answer:
        """Its move, or a random one if it is late. Raises InputError if it gives none."""
        if not (legal := self.game.legal_moves(positions[-1])):
            raise InputError("The game is over.")
        answer = self.answer(positions, moves, limit)
        if answer.penalty is Penalty.RANDOM_MOVE:
            return Answer(self.chance.choice(legal))
        if answer.penalty:
            raise InputError(f"{self.name} gave no move: {answer.reason}")
        return answer

    def answer(self, positions: Sequence[Position], moves: Sequence[Move], limit: Limit) -> Answer:
        """What it answers, under its own limit if it has one."""
        position = positions[-1]
        if (
            player := self._player.with_default(replace(limit, exact=self._exact))
        ) != self._connected:
            self.close()
            self._adapter = connect(self._engine, player, CONDITIONS)
            self._connected = player
        seen, self._seen = self._seen, []
        if not seen or seen != positions[: len(seen)] or self._side != position.side:
            self._adapter.start_game(positions[0], position.side, self.chance.getrandbits(32))
        answer = self._adapter.take_turn(positions, moves)
        if answer.penalty is None:
            # With its move, as an engine has played that on its own board.
            self._seen = [*positions, self.game.play(position, answer.move)]
            self._side = position.side
        return answer

    def close(self) -> None:
        self.new_game()
        self._adapter.close()


class LineServer:
    def __init__(self, player: ServedPlayer) -> None:
        self._player, self._game = player, player.game
        self._positions: list[Position] = [self._game.start()]  # none after a refused line
        self._moves: list[Move] = []

    def replies(self, lines: Iterable[str]) -> Iterator[str]:
        for command, *words in filter(None, map(str.split, lines)):
            if command == "quit":
                return
            try:
                if reply := self._obey(command, words):
                    yield reply
            except InputError as error:
                yield " ".join(["error", *str(error).split()])

    def _obey(self, command: str, words: list[str]) -> str | None:
        game, text = self._game, " ".join(words)
        match command:
            case "game" if text.split() != str(game).split():
                raise InputError(f"This engine plays {game}, not {text}.")
            case "game":
                return "ready"
            case "set":
                raise InputError("This engine has no parameters.")
            case "newgame":
                self._player.chance.seed(text)
                self._player.new_game()
                self._positions, self._moves = [game.start()], []
                return "ready"
            case "position":
                self._positions, self._moves = [], []
                self._positions = [game.parse_position(text)]
            case "moves" | "go" if not self._positions:
                raise InputError("There is no position, since the last one was refused.")
            case "moves":
                self._play(words)
            case "go":
                answer = self._player.choose(self._positions, self._moves, parse_go(words))
                return f"bestmove {move_word(game, answer.move)} nodes {answer.nodes}"
        return None

    def _play(self, words: list[str]) -> None:
        positions, self._positions = self._positions, []
        for word in words:
            self._moves.append(parse_move_word(self._game, positions[-1], word))
            positions.append(self._game.play(positions[-1], self._moves[-1]))
        self._positions = positions
