"""A player that thinks on a thread of its own, so that the window never has to wait for it."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from evolve.play.referee.game import Answer, Penalty
from evolve.players.external import Conditions, ExternalPlayer, connect
from evolve.players.host.scaffold import MEMORY_MB
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Player


class Computer:
    """It follows one line of play. To take a move back, dismiss it and start another."""

    def __init__(self, engine: Engine, player: Player, start: Position, side: int, seed: int):
        self.adapter = connect(engine, player, Conditions(memory_mb=MEMORY_MB))
        self._has_process = isinstance(player, ExternalPlayer)
        self._thread = ThreadPoolExecutor(1)
        self.ready = self._thread.submit(self.adapter.start_game, start, side, seed)

    def think(self, positions: Sequence[Position], moves: Sequence[Move]) -> Future[Answer]:
        return self._thread.submit(self._choose, list(positions), list(moves))

    def dismiss(self) -> list[Future[None]]:
        """Cut its thought short. Returns what to wait for: a process's end, but not a compile's."""
        self.adapter.interrupt()
        gone = self._thread.submit(self.adapter.close)
        self._thread.shutdown(wait=False)
        return [gone] if self._has_process else []

    def _choose(self, positions: list[Position], moves: list[Move]) -> Answer:
        try:
            self.ready.result()
        except InputError as error:
            return Answer(penalty=Penalty.FORFEIT, reason=str(error))
        return self.adapter.take_turn(positions, moves)
