"""The table of the kinds of player, which every command reads its players by."""

import os
from contextlib import suppress
from functools import partial

from classroom.entries import CourseFile, EvaluatorFile, Folder, MissingFile
from evolve.players.abilities import Ability
from evolve.players.kinds import BuiltIn, Command, StoredWeights, WeightsFile
from evolve.players.resolver import Entry, Kind, PlayerSpec, Resolver, split_limit
from experiments.players import RunSet, RunWeights, RunWithoutPlayer
from experiments.programs.player_file import TunedProgram
from experiments.runs.plugin_copies import check_same_features
from experiments.runs.workspace import Workspace
from features.weights import Weights
from games import load_game
from games.game import Game
from plytune.options.shared import WithPlayers
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Player


def own_kinds(workspace: Workspace) -> list[Kind]:
    """The user's own players, in the order in which they are tried, after the built-in ones.

    A run that left no player yields to a folder, so a tournament may share its class's name.
    """
    return [
        Command(),
        CourseFile(),
        WeightsFile(),
        RunWeights(workspace),
        TunedProgram(workspace),
        Folder(),
        RunWithoutPlayer(workspace),
        MissingFile(),
        RunSet(workspace),
    ]


def resolver_for(options: WithPlayers, game: Game | None = None) -> Resolver:
    """`game` stands in for the options' own, if a position or a course has decided it."""
    game, workspace = game or load_game(options.game, options.size), Workspace(options.workspace)
    kinds = [_BuiltInBeforeRun(game, workspace), EvaluatorFile(game.name), *own_kinds(workspace)]
    return Resolver(game, kinds, partial(check_same_features, workspace=workspace))


def read_teacher(resolver: Resolver, spec: PlayerSpec, engine: Engine) -> Player:
    teacher = resolver.resolve(spec, engine, Ability.SEARCH)
    if teacher.limit and teacher.limit.seconds:
        raise InputError("A teacher scores thousands of positions. Give it a depth, not a time.")
    return teacher


def stored_weights(spec: PlayerSpec, workspace: Workspace) -> Weights | None:
    """Those of a file, a run or a set. Any fault is left for the resolver to report."""
    if isinstance(spec, Weights):
        return spec
    with suppress(InputError):
        source = split_limit(os.fspath(spec))[0]
        kind = next((each for each in own_kinds(workspace) if each.claims(source)), None)
        return kind.weights(source) if isinstance(kind, StoredWeights) else None
    return None


class _BuiltInBeforeRun(BuiltIn):
    def __init__(self, game: Game, workspace: Workspace) -> None:
        super().__init__(game)
        self._workspace = workspace

    def player(self, entry: Entry, engine: Engine, notes: list[str]) -> Player:
        if (file := self._workspace.weights_file(entry.source)).exists():
            notes.append(
                f"{entry.source} is a built-in player. For the run of that name, give its file: "
                f"{file}"
            )
        return super().player(entry, engine, notes)
