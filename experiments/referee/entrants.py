"""The players of a match or a tournament, who may also be course files and outside engines."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from classroom import Course, find_course, split_player_spec
from classroom.submissions import find_submissions
from experiments.players import (
    PlayerSpec,
    is_built_in,
    is_course_file,
    is_gtp,
    is_outside_engine,
    resolve_player,
    split_limit,
)
from experiments.programs.stored import tuned_program
from experiments.referee.adapters import CourseFile
from experiments.referee.gtp import GtpEngine
from experiments.referee.line_protocol import LineEngine
from experiments.referee.outside_engine import read_command
from experiments.runs.workspace import Workspace
from features.plugins import own_library
from features.weights import Weights
from games import load_game
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Player


def course_of(game: str) -> Course:
    """The course that plays a game. A game that someone has added has none."""
    try:
        return find_course(game)
    except ValueError:
        raise InputError(f"No course plays {game}, so it has no kit and no player files.") from None


def game_for(game: str, specs: Sequence[PlayerSpec], notes: list[str]) -> str:
    """The game to play: the course's own rules if any player is a course file."""
    asked = load_game(game)
    sources = [_source(spec) for spec in specs]
    engine = Engine(asked, own_library(asked.name).plugins)
    has_files = any(is_course_file(each) or _is_folder(each, engine) for each in sources)
    course_rules = course_of(asked.name).game if has_files else asked.name
    if course_rules == asked.name:
        return game
    notes.append(f"Course files play by the course's rules, so the game is {course_rules}.")
    return course_rules


def resolve_entrant(
    spec: PlayerSpec, engine: Engine, workspace: Workspace, notes: list[str]
) -> Player:
    """Like `resolve_player`, but the player may be an ExternalPlayer."""
    if not isinstance(spec, Weights):
        name = os.fspath(spec)
        source, limit = split_limit(name)
        if is_gtp(source):
            return GtpEngine.named(name, source, limit, engine.game)
        if is_outside_engine(source):
            return LineEngine(name, limit=limit, words=read_command(name, source))
        if is_course_file(source):
            path, member = split_player_spec(source)
            if os.path.isfile(path):  # noqa: PTH113  # unlike Path's, it accepts any text
                return CourseFile(name, limit=limit, path=path.absolute(), member=member)
            if not workspace.find(source):
                raise InputError(f"There is no player file {path}.")
        tuned = tuned_program(name, source, limit, engine.game, workspace)
        if tuned and not (is_built_in(source, engine) or os.path.isfile(source)):  # noqa: PTH113
            return tuned
    return resolve_player(spec, engine, workspace, notes)


def resolve_field(
    specs: Sequence[PlayerSpec], engine: Engine, workspace: Workspace, notes: list[str]
) -> list[Player]:
    """Everyone whom the players and folders name, each under a name of its own."""
    folders = [spec for spec in specs if _is_folder(_source(spec), engine)]
    field: list[Player] = []
    for spec in specs:
        if spec in folders and not isinstance(spec, Weights):
            field += _folder_entries(os.fspath(spec), engine, is_only_folder=len(folders) == 1)
        else:
            field.append(resolve_entrant(spec, engine, workspace, notes))
    seen: Counter[str] = Counter()
    for index, player in enumerate(field):
        seen[player.name] += 1
        if seen[player.name] > 1:
            field[index] = replace(player, name=f"{player.name} ({seen[player.name]})")
    return field


def _folder_entries(text: str, engine: Engine, is_only_folder: bool) -> list[CourseFile]:
    source, limit = split_limit(text)
    found = find_submissions(course_of(engine.game.name), Path(source))
    if not found:
        raise InputError(f"The folder {source} holds no player files (.py).")
    return [
        CourseFile(
            (path.relative_to(source) if is_only_folder else path).as_posix() + text[len(source) :],
            limit=limit,
            path=path.absolute(),
            may_be_absent=not is_required,
        )
        for path, is_required in found.items()
    ]


def _source(spec: PlayerSpec) -> str:
    return "" if isinstance(spec, Weights) else split_limit(os.fspath(spec))[0]


def _is_folder(source: str, engine: Engine) -> bool:
    return os.path.isdir(source) and not is_built_in(source, engine)  # noqa: PTH112  # any text
