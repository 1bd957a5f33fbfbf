"""A module with `choose_move`, as the referee sees it."""

from collections.abc import Sequence
from dataclasses import dataclass

from evolve.play.referee.game import Adapter, Answer
from evolve.players.external import Conditions
from evolve.players.host.scaffold import Scaffold
from evolve.players.hosted_program import HostedAdapter, HostedFile
from evolve.players.modules import COURSE
from features.boards import rows_and_side
from games.game import Game
from games.rules import Move, Position


@dataclass(frozen=True, kw_only=True)
class ModulePlayer(HostedFile):
    def scaffold(self, game: Game) -> Scaffold:
        return COURSE

    def connect(self, game: Game, conditions: Conditions) -> Adapter:
        return _Adapter(game, self, conditions)


class _Adapter(HostedAdapter):
    def choose(self, positions: Sequence[Position], moves: Sequence[Move]) -> Answer:
        legal = self._game.legal_moves(positions[-1])
        return super().choose(positions, moves) if legal[1:] else Answer(legal[0])

    def _question(self, position: Position) -> list[str]:
        names = map(self._game.format_move, self._game.legal_moves(position))
        return [*map(repr, rows_and_side(self._game, position)), *names]

    def _answer_for(self, position: Position, move: Move) -> list[str]:
        return [self._game.format_move(move)]
