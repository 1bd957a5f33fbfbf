"""Outside chess engines, spoken to in the Universal Chess Interface."""

from collections.abc import Hashable
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from evolve.players.external import Conditions, DeclaredParameter
from evolve.players.protocols.outside_engine import OutsideEngine
from evolve.players.protocols.uci_options import OPTION, checked, is_machinery, split_options
from evolve.players.wanted import plain_name
from evolve.tune.space import Point, Value
from games.chess import Chess
from games.game import Game
from plytune_base.errors import InputError, found_in
from search.player import Limit

if TYPE_CHECKING:
    from evolve.players.protocols.uci_adapter import UciAdapter


@dataclass(frozen=True, kw_only=True)
class UciEngine(OutsideEngine):
    """`uci:COMMAND option.NAME=VALUE`. A parameter that has no placeholder is an option."""

    prefix = "uci"

    @classmethod
    def named(cls, name: str, source: str, limit: Limit | None, game: Game) -> Self:
        if not isinstance(game, Chess):
            raise InputError(f"{name}: UCI engines play chess, not {game.name}.")
        engine = super().named(name, source, limit, game)
        with found_in(name):
            split_options(engine.words)
        return engine

    def command(self) -> tuple[str, ...]:
        return split_options(super().command())[0]

    def full_command(self) -> tuple[str, ...]:
        return (*self.command(), *(f"{OPTION}{k}={v}" for k, v in self.options().items()))

    def options(self) -> Point:
        """Of two spellings of a name, the later stands."""
        given: list[tuple[str, Value]] = []
        if self.limit and self.limit.threads:
            given.append(("Threads", self.limit.threads))
        given += split_options(super().command())[1].items()
        given += self.settings().items()
        return dict({plain_name(name): (name, value) for name, value in given}.values())

    @property
    def threads(self) -> int:
        counts = (str(v) for k, v in self.options().items() if plain_name(k).endswith("threads"))
        return max([1, *(int(each) for each in counts if each.isdecimal())])

    def declared_parameters(self, game: Game) -> tuple[DeclaredParameter, ...]:
        with closing(self.connect(game, Conditions())) as adapter, found_in(self.name):
            adapter.begin(game.start(), 0, 0)
            return adapter.declared

    def tunes_unasked(self, parameter: DeclaredParameter) -> bool:
        return parameter.kind == "int" and not is_machinery(parameter.name)

    def check_value(self, parameter: DeclaredParameter, value: Value) -> None:
        checked(parameter, value)

    def reuse_key(self) -> Hashable:
        """Other values get another process, since an engine may read an option only once."""
        return self.full_command(), self.limit

    def connect(self, game: Game, conditions: Conditions) -> "UciAdapter":
        from evolve.players.protocols.uci_adapter import UciAdapter  # which needs python-chess

        return UciAdapter(self.command(), self.options(), self.limit or Limit(), conditions)
