"""One game: its moves, who makes them, undo, hints and the result."""

import random
from collections.abc import Collection, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass

from evolve.play.referee.game import Answer, Penalty
from evolve.players.external import ExternalPlayer
from evolve.players.worker.limits import unenforced_limits
from games import rules
from games.kalah import Kalah
from games.plain import PlainGame
from games.records.record import final_result
from games.rules import HISTORY_SIZE, Move, Position
from plytune.interactive.computer import Computer
from plytune.interactive.shares import Shares
from search.engine import Engine
from search.player import Player

SIDES = (0, 1)


@dataclass(frozen=True)
class Ending:
    result: float  # 1, 0.5 or 0 for the first player
    reason: str


class Session:
    """`players` is by side, and each plays unless its side is among `people`.

    `adviser`, which has weights, gives the hints and the features' shares. Only `check_players`,
    `wait` and `close` block.
    """

    is_recorded = False

    def __init__(
        self,
        engine: Engine,
        players: Sequence[Player],
        adviser: Player,
        start: Position,
        people: Collection[int] = (),
        seed: int = 0,
    ) -> None:
        self.engine, self.game, self.title = engine, engine.game, str(engine.game)
        self.adviser, self.people = adviser, frozenset(people)
        self.shares = Shares(engine, adviser)
        self.positions: list[Position] = [start]
        self.moves: list[Move] = []
        self.late: set[int] = set()  # plies at which a random move replaced a late one
        self._players, self._chance = players, random.Random(seed)
        self._computers: dict[int, Computer] = {}  # by side; a person's is the adviser
        self._leaving: list[Future[None]] = []
        self._thought: Future[Answer] | None = None
        self.ending = self._find_ending()

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def legal_moves(self) -> list[Move]:
        return [] if self.ending else self.game.legal_moves(self.position)

    @property
    def awaits_person(self) -> bool:
        return not self.ending and self._is_persons_choice(self.position)

    @property
    def is_thinking(self) -> bool:
        return self._thought is not None and not self._thought.done()

    @property
    def hint(self) -> Move | None:
        """The adviser's move, once it has been asked for and found."""
        is_found = self.awaits_person and not self.is_thinking
        return self._thought.result().move if is_found and self._thought else None

    @property
    def can_undo(self) -> bool:
        return self._undo_target() is not None

    def name(self, side: int) -> str:
        return "you" if side in self.people else printable(self._players[side].name)

    def describe_move(self, ply: int) -> str:
        side = self.game.side_names[self.positions[ply].side]
        if self._is_pass(self.moves[ply]):
            if len(self.game.legal_moves(self.positions[ply])) > 1:
                return f"{side} passes."
            if isinstance(self.game, PlainGame | Kalah):  # whose extra turns are such passes
                return f"{self.game.side_names[self.positions[ply + 1].side]} moves again."
            return f"{side} has no move, and passes."
        move = self.game.format_move(self.moves[ply])
        if ply in self.late:
            return f"{side} is late, so a random move is played: {move}."
        return f"{side} plays {move}."

    def describe_ending(self) -> str:
        assert self.ending
        winner = self.game.side_names[self.ending.result == 0]
        verdict = "A draw" if self.ending.result == 0.5 else f"{winner} wins"
        return f"{verdict}: {printable(self.ending.reason).rstrip('.')}."

    def check_players(self) -> list[str]:
        """Raise InputError unless each can start. Returns what their authors should be told."""
        notes = []
        for side in set(SIDES) - self.people:
            computer = self._computer(side)
            computer.ready.result()
            notes += [f"{self.name(side)}: {note}" for note in computer.adapter.notes]
        if any(isinstance(player, ExternalPlayer) for player in self._players):
            notes += unenforced_limits()
        return notes

    def play(self, move: Move) -> None:
        if self.is_thinking:  # about a hint that is no longer wanted
            self._dismiss(self.position.side)
        self.positions.append(self.game.play(self.position, move))
        self.moves.append(move)
        self._thought, self.ending = None, self._find_ending()

    def think(self) -> None:
        """Set the computer to work on its move, or on a hint if a person is to move."""
        if self._thought is None and not self.ending:
            self._thought = self._computer(self.position.side).think(self.positions, self.moves)

    def wait(self) -> None:
        """Think, until there is a hint or `advance` has a move to make."""
        player = self._player(self.position.side)
        if player.weights:
            self.engine.compile_search(player)
        self.think()
        if self._thought:
            self._thought.result()

    def advance(self) -> bool:
        """Make the next move that is not a person's choice, if it is ready, and say if it was."""
        if self.ending or self.awaits_person:
            return False
        self.think()
        if self._thought is None or self.is_thinking:
            return False
        answer, side = self._thought.result(), self.position.side
        if answer.penalty is None:
            self.play(answer.move)
        elif answer.penalty is Penalty.RANDOM_MOVE:
            self.late.add(len(self.moves))
            self.play(self._chance.choice(self.legal_moves))
        else:
            self.ending = Ending(side, f"{self.name(side)} forfeits: {answer.reason}")
        return True

    def undo(self) -> None:
        """Go back to a person's last choice, or by one move if no person plays."""
        if (ply := self._undo_target()) is not None:
            self.rewind(ply)

    def rewind(self, ply: int) -> None:
        self._dismiss(*SIDES)
        del self.positions[ply + 1 :], self.moves[ply:]
        self.late &= set(range(ply))
        self.ending = self._find_ending()

    def seat_people(self, sides: Collection[int]) -> None:
        """People take these sides, and the players the others, in the game as it stands."""
        self._dismiss(*SIDES)
        self.people = frozenset(sides)

    def close(self) -> None:
        self._dismiss(*SIDES)
        wait(self._leaving)

    def _player(self, side: int) -> Player:
        return self.adviser if side in self.people else self._players[side]

    def _computer(self, side: int) -> Computer:
        if side not in self._computers:
            player, seed = self._player(side), self._chance.getrandbits(32)
            self._computers[side] = Computer(self.engine, player, self.positions[0], side, seed)
        return self._computers[side]

    def _dismiss(self, *sides: int) -> None:
        self._thought = None
        for side in self._computers.keys() & sides:
            self._leaving += self._computers.pop(side).dismiss()

    def _undo_target(self) -> int | None:
        for ply in reversed(range(len(self.moves))):
            if not self.people or self._is_persons_choice(self.positions[ply]):
                return ply
        return None

    def _is_persons_choice(self, position: Position) -> bool:
        moves = self.game.legal_moves(position) if position.side in self.people else []
        return any(not self._is_pass(move) for move in moves)

    def _is_pass(self, move: Move) -> bool:
        return self.game.format_move(move) == "pass"

    def _find_ending(self) -> Ending | None:
        if (result := final_result(self.game, self.position)) is not None:
            return Ending(result, self.game.describe_end(self.position))
        is_drawn, history = self.game.rule(rules.is_drawn), [0] * HISTORY_SIZE
        if any(is_drawn(position, history, ply) for ply, position in enumerate(self.positions)):
            return Ending(0.5, "a draw rule ends the game")
        return None


def printable(text: str) -> str:
    """Other people's text, with nothing in it that a terminal or a font would act on."""
    return "".join(character if character.isprintable() else " " for character in text)
