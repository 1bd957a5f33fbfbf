"""`FILE.py:FUNCTION`: an evaluator alone, as the referee sees it under our search."""

import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from evolve.play.referee.game import Adapter, Answer, CannotPlay
from evolve.players.copies import as_handed_in, shared_folder
from evolve.players.evaluators import COURSE
from evolve.players.evaluators.messages import game_text, move_named, position_text
from evolve.players.evaluators.reading import Reading
from evolve.players.external import Conditions
from evolve.players.host.hosted_player import HostedPlayer
from evolve.players.host.outcomes import Fault, LoadError, LoadProblem
from evolve.players.host.scaffold import MEMORY_MB, SCAFFOLDS, Scaffold
from evolve.players.hosted_program import HostedProgram, answer_to_fault
from games.game import Game
from games.records.record import Thought
from games.rules import Move, Position
from search.plain.alphabeta import MAX_EVALUATION, plies_to_end
from search.player import Limit

LAST_CALL_SECONDS = 1.0  # by which a player's own time for a move may be overrun
COMPILING_SECONDS = 120.0  # after which it stays Python
_SELF_EXPLAINING = (LoadProblem.NO_PLAYER, LoadProblem.SEVERAL_PLAYERS, LoadProblem.CRASHED)


@dataclass(frozen=True, kw_only=True)
class LoneEvaluator(HostedProgram):
    """Its `member` is the function's name, with as much of its Reading as is settled."""

    has_own_search = False

    # Whether it was compiled, which is learnt in its games. Its edited copies share this.
    verdicts: list[str] = field(default_factory=list, compare=False, repr=False)

    @property
    def remarks(self) -> tuple[str, ...]:
        function = (self.member or "").partition(",")[0]
        return tuple(f"{function} {verdict}." for verdict in self.verdicts)

    def scaffold(self, game: Game) -> Scaffold:
        return COURSE

    def host(self, game: Game, **conditions: Any) -> HostedPlayer:
        courses = (each for each in SCAFFOLDS.values() if game.name in (each.name, each.game))
        kit = next((str(each.kit_folder) for each in courses), "")
        return super().host(game, game_text=game_text(game), kit=kit, **conditions)

    def refusal(self, game: Game, error: LoadError) -> str:
        file = Path(error.path).name
        place = f"{file}, line {error.line}" if error.line else file
        kind = "" if error.problem in _SELF_EXPLAINING else f"{error.problem.value}: "
        return as_handed_in(f"{place}: {kind}{error.reason}")

    def connect(self, game: Game, conditions: Conditions) -> Adapter:
        return _Adapter(game, self, conditions)

    def settled(self, game: Game) -> tuple[Self, Sequence[str]]:
        """The player with its whole Reading, which no edit can then change; and notes on it."""
        Reading.parse(self.member or "")  # a slip in its spelling needs no process
        with closing(self.kept), self.running(game) as host:
            return replace(self, member=host.name), host.notes


def is_lone(member: str | None) -> bool:
    """Whether a name comes with a Reading, as that of a settled evaluator always does."""
    return "," in (member or "")


def _thought(value: float, depth: int) -> Thought:
    if plies := plies_to_end(value):
        return Thought(mate=plies if value > 0 else -plies, depth=depth)
    return Thought(value if depth and abs(value) < MAX_EVALUATION else None, depth=depth)


class _Adapter(Adapter):
    def __init__(self, game: Game, player: LoneEvaluator, conditions: Conditions) -> None:
        self._game, self._player = game, player
        self._limit = conditions.in_time(player.limit or Limit())
        # Our search keeps to its time, but cannot leave a call of the function.
        timed = conditions.late_after(self._limit, LAST_CALL_SECONDS)
        self._is_timed, self._patience = bool(timed), timed or conditions.seconds_to_hang
        self._new_host = partial(player.host, game, memory_mb=conditions.memory_mb)
        self._may_compile = (conditions.memory_mb or MEMORY_MB) >= MEMORY_MB  # numba takes 200 MB
        self._host: HostedPlayer | None = None
        self._lock, self._is_interrupted = threading.Lock(), False
        self._side = self._told = 0  # how many of the game's positions its process has been given

    def begin(self, start: Position, side: int, seed: int) -> None:
        with self._lock:
            if self._is_interrupted:
                raise InterruptedError
            self._host = self._host or self._player.kept.take(self._new_host())
        try:
            self._host.run(dict(self._player.edits))
        except LoadError as error:
            raise CannotPlay(self._player.refusal(self._game, error)) from None
        if self._may_compile:  # before `random` is seeded, as this may call the function
            self._host.seconds = COMPILING_SECONDS
            verdict = self._host.probe(side, "compile", folder=str(shared_folder())).get("verdict")
            if verdict and not self._player.verdicts:
                self._player.verdicts.append(verdict)
        self._host.new_game(side, seed)
        self._side, self._told = side, 0

    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        assert self._host
        game, position, limit = self._game, positions[-1], self._limit
        if len(legal := game.legal_moves(position)) == 1:
            return Answer(legal[0])
        self._host.seconds = self.clock.deadline if self.clock else self._patience
        first_ply, self._told = min(self._told, len(positions) - 1), 0
        found = self._host.probe(
            self._side,
            "search",
            line=[position_text(game, each) for each in positions[first_ply:]],
            first_ply=first_ply,
            depth=limit.max_depth,
            nodes=limit.nodes,
            seconds=self.clock.share(position) if self.clock else limit.seconds,
        )
        if "fault" in found:
            return answer_to_fault(Fault(found["fault"]), found["reason"], self._is_timed)
        self._told = len(positions)
        [(value, [name, *_])] = found["lines"]
        thought = _thought(value, found["depth"])
        return Answer(move_named(game, position, name), found["nodes"], thought=thought)

    def interrupt(self) -> None:
        with self._lock:
            self._is_interrupted = True
            if self._host:
                self._host.interrupt()

    def close(self) -> None:
        with self._lock:
            host, self._host = self._host, None
        if host:
            self._player.kept.keep(host)
