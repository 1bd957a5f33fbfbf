"""Runs, as kinds of player."""

from collections.abc import Iterable
from dataclasses import dataclass

from evolve.players.kinds import StoredWeights
from evolve.players.resolver import Entry, Kind
from experiments.runs.sets import find_set, no_weights
from experiments.runs.workspace import Workspace
from features.weights import Weights
from search.engine import Engine
from search.player import Player


@dataclass(frozen=True)
class RunWeights(StoredWeights):
    workspace: Workspace

    def names(self) -> Iterable[str]:
        return (record.name for record in self.workspace.records())

    def claims(self, source: str) -> bool:
        return bool(self.workspace.find(source)) and self.workspace.weights_file(source).exists()

    def weights(self, source: str) -> Weights:
        return Weights.load(self.workspace.weights_file(source))


@dataclass(frozen=True)
class RunWithoutPlayer(Kind):
    """It is claimed only to say why it cannot play."""

    workspace: Workspace

    def claims(self, source: str) -> bool:
        return bool(self.workspace.find(source))

    def player(self, entry: Entry, engine: Engine, notes: list[str]) -> Player:
        raise no_weights(self.workspace, self.workspace.record(entry.source))


@dataclass(frozen=True)
class RunSet(StoredWeights):
    """`RUN/SET`, one of an experiment's feature sets."""

    workspace: Workspace

    def claims(self, source: str) -> bool:
        return bool(self.workspace.find(source.rpartition("/")[0]))

    def weights(self, source: str) -> Weights:
        weights = find_set(self.workspace, source)
        assert weights
        return weights
