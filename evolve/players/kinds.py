"""The kinds of player that need neither a workspace nor a course."""

import os
from abc import abstractmethod
from collections.abc import Iterable
from pathlib import Path

from evolve.players.protocols.gtp import GtpEngine
from evolve.players.protocols.line_protocol import LineEngine
from evolve.players.protocols.nboard import NboardEngine
from evolve.players.protocols.uci import UciEngine
from evolve.players.resolver import Entry, Kind
from features.champions import champion_files
from features.plugins import own_library
from features.weights import Weights
from games.game import Game
from plytune_base.errors import tidy, unknown
from search.engine import Engine
from search.kernels.structs import FIRST, RANDOM
from search.player import Player

POLICIES = {"random": RANDOM, "first": FIRST}
PROTOCOLS = {each.prefix: each for each in (LineEngine, GtpEngine, NboardEngine, UciEngine)}


class BuiltIn(Kind):
    def __init__(self, game: Game) -> None:
        # Making a user's library would run rules that have not been checked yet.
        evaluators = own_library(game.name).players if game.is_built_in else ["baseline"]
        self._names = [*POLICIES, *evaluators, *champion_files(game)]

    def names(self) -> Iterable[str]:
        return self._names

    def claims(self, source: str) -> bool:
        return _as_built_in(source) in self._names

    def player(self, entry: Entry, engine: Engine, notes: list[str]) -> Player:
        if (name := _as_built_in(entry.source)) in POLICIES:
            return Player(name, policy=POLICIES[name])
        if name not in engine.built_in_names:  # since another player has changed the rules
            raise unknown("player", name, engine.built_in_names)
        return engine.built_in(name)


class Command(Kind):
    """`PROTOCOL:COMMAND`, an outside engine."""

    def claims(self, source: str) -> bool:
        return is_outside_engine(source)

    def player(self, entry: Entry, engine: Engine, notes: list[str]) -> Player:
        protocol = PROTOCOLS[entry.source.partition(":")[0].lower()]
        return protocol.named(entry.name, entry.source, entry.limit, engine.game)


class StoredWeights(Kind):
    """Its weights can be read before there is an engine."""

    @abstractmethod
    def weights(self, source: str) -> Weights: ...

    def player(self, entry: Entry, engine: Engine, notes: list[str]) -> Player:
        return Player(entry.name, self.weights(entry.source))


class WeightsFile(StoredWeights):
    def claims(self, source: str) -> bool:
        return os.path.isfile(source)  # noqa: PTH113  # unlike Path's, it takes any text

    def weights(self, source: str) -> Weights:
        return Weights.load(Path(source))


def is_outside_engine(source: str) -> bool:
    return source.lower().startswith(tuple(f"{prefix}:" for prefix in PROTOCOLS))


def _as_built_in(name: str) -> str:
    return tidy(name).replace("_", "-")
