"""A player that is a Python program, run in a process of its own against a scaffold."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from evolve.play.referee.game import Adapter, Answer, CannotPlay, Penalty
from evolve.players.abilities import OF_SOURCE_CODE
from evolve.players.copies import as_handed_in, original_of
from evolve.players.external import Conditions, ExternalPlayer
from evolve.players.host.hosted_player import HostedPlayer
from evolve.players.host.kept import KeptProcesses
from evolve.players.host.outcomes import Fault, LoadError, LoadProblem
from evolve.players.host.program_files import ProgramFiles, contents
from evolve.players.host.protocol import EVALUATOR_WORDS
from evolve.players.host.scaffold import Scaffold, find_scaffold
from games.game import Game
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.player import Limit


@dataclass(frozen=True, kw_only=True)
class HostedFile(ExternalPlayer):
    is_fully_known = True

    path: Path
    member: str | None = None  # the class or function, if the user chose one
    edits: tuple[tuple[Path, bytes], ...] = ()  # to run in place of those files' own text

    def scaffold(self, game: Game) -> Scaffold:
        raise NotImplementedError

    def host(self, game: Game, **conditions: Any) -> HostedPlayer:
        """Its process, which is not yet started."""
        course, edits = self.scaffold(game), dict(self.edits)
        return HostedPlayer(
            course, self.path, self.member, size=game.size, edits=edits, **conditions
        )

    def refusal(self, game: Game, error: LoadError) -> str:
        """Why it does not load, and any evaluator of its own that could be named in its place."""
        source = contents(self.path).decode("latin-1")
        names = re.findall(rf"(?i)\bdef\s+(\w*(?:{EVALUATOR_WORDS})\w*)", source)
        lacks_player = error.problem is LoadProblem.NO_PLAYER
        if (
            self.member
            or not names
            or (self.scaffold(game).defines_player(source) and not lacks_player)
        ):
            return as_handed_in(str(error))
        spellings = " or ".join(f"{original_of(self.path).name}:{n}" for n in dict.fromkeys(names))
        return f"{as_handed_in(str(error))}. To play an evaluator alone, name it: {spellings}"

    def fingerprint(self) -> str:
        edited = "".join(f" {hashlib.sha256(text).hexdigest()}" for _, text in self.edits)
        return f"{ProgramFiles.of(self.path).fingerprint()} {self.member}{edited}"


@dataclass(frozen=True, kw_only=True)
class HostedProgram(HostedFile):
    """A course's file, or a lone evaluator, whose source plytune can also read and tune."""

    abilities = OF_SOURCE_CODE
    has_own_search: ClassVar[bool] = True

    kept: KeptProcesses = field(default_factory=KeptProcesses, compare=False, repr=False)

    @contextmanager
    def running(self, game: Game, **conditions: Any) -> Iterator[HostedPlayer]:
        """A process that has loaded it, and that all its edited copies share. May raise."""
        host = self.kept.take(self.host(game, **conditions))
        try:
            try:
                host.run(dict(self.edits))
            except LoadError as error:
                raise CannotPlay(f"{self.name} cannot play. {self.refusal(game, error)}") from None
            yield host
        finally:
            self.kept.keep(host)

    def scaffold(self, game: Game) -> Scaffold:
        return find_scaffold(game.name)

    def connect(self, game: Game, conditions: Conditions) -> Adapter:
        return HostedAdapter(game, self, conditions)


def answer_to_fault(fault: Fault, reason: str, is_timed: bool) -> Answer:
    if fault is not Fault.LATE:
        return Answer(penalty=Penalty.FORFEIT, reason=f"{fault.value}: {reason}")
    penalty = Penalty.RANDOM_MOVE if is_timed else Penalty.STALL
    return Answer(penalty=penalty, reason=f"hung: {reason}")


class HostedAdapter(Adapter):
    def __init__(self, game: Game, file: HostedFile, conditions: Conditions) -> None:
        limit, seconds = file.limit or Limit(), file.seconds(conditions)
        if limit.nodes and not limit.depth:
            raise InputError(f"A course file counts no nodes. Give it a depth: {file.name}@4.")
        self._game, self._file, self._is_timed = game, file, seconds is not None
        self._host = file.host(
            game,
            depth=limit.depth if limit.seconds else limit.max_depth,
            seconds=seconds or conditions.seconds_to_hang,
            memory_mb=conditions.memory_mb,
            heuristic_only=conditions.heuristics_only,
        )

    def begin(self, start: Position, side: int, seed: int) -> None:
        try:
            self._host.open()
        except LoadError as error:
            raise CannotPlay(self._file.refusal(self._game, error)) from None
        self.notes = self._host.notes
        self._host.new_game(side, seed)

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        game, position = self._game, positions[-1]
        share = self.clock.share(position) if self.clock else None
        if self.clock:
            self._host.seconds = self.clock.deadline
        reply = self._host.choose(self._question(position), position.side, share)
        if reply.fault:
            return answer_to_fault(reply.fault, reply.reason, self._is_timed)
        for move in game.legal_moves(position):
            if self._answer_for(position, move) == reply.rows:
                return Answer(move)
        return Answer(penalty=Penalty.FORFEIT, reason=f"illegal move: it leads to {reply.rows}")

    def interrupt(self) -> None:
        self._host.interrupt()

    def close(self) -> None:
        self._host.close()

    def _question(self, position: Position) -> list[str]:
        return self._game.rows(position)

    def _answer_for(self, position: Position, move: Move) -> list[str]:
        return self._game.rows(self._game.play(position, move))
