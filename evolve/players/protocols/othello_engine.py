"""What Othello's two protocols have in common: neither can set an option."""

from dataclasses import dataclass
from typing import ClassVar, Self

from evolve.players.protocols.outside_engine import OutsideEngine
from evolve.tune.space import Point
from games.game import Game
from games.othello import Othello
from plytune_base.errors import InputError
from search.player import Limit


@dataclass(frozen=True, kw_only=True)
class OthelloEngine(OutsideEngine):
    title: ClassVar[str]  # of its protocol

    @classmethod
    def named(cls, name: str, source: str, limit: Limit | None, game: Game) -> Self:
        if not isinstance(game, Othello):
            raise InputError(
                f"{name}: {cls.title} engines play othello, not {game.name}. Use engine:COMMAND."
            )
        return super().named(name, source, limit, game)

    def with_parameters(self, point: Point) -> Self:
        for name in point:
            if name not in self.placeholders:
                raise InputError(f"{self.name}: write {{{name}}} where the command takes {name}.")
        return super().with_parameters(point)
