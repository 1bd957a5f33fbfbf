"""The players of a match or a tournament, who may also be course files and outside engines."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from classroom.courses import Course, find_course
from classroom.submissions.files import is_archive
from classroom.submissions.reader import Submission, distinct_names, read_download
from evolve.players.external import CourseFile
from evolve.players.host.hosted_player import split_player_spec
from evolve.players.protocols.gtp import GtpEngine
from evolve.players.protocols.line_protocol import LineEngine
from evolve.players.protocols.outside_engine import read_command
from evolve.players.resolver import (
    PlayerSpec,
    is_built_in,
    is_course_file,
    is_gtp,
    is_outside_engine,
    resolve_player,
    split_limit,
)
from experiments.programs.stored import tuned_program
from experiments.runs.workspace import Workspace
from features.plugins import own_library
from features.weights import Weights
from games import load_game
from plytune_base.errors import InputError
from search.engine import Engine
from search.player import Limit, Player


def course_of(game: str) -> Course:
    """The course that plays a game. A game that someone has added has none."""
    try:
        return find_course(game)
    except ValueError:
        raise InputError(f"No course plays {game}, so it has no kit and no player files.") from None


def game_for(
    game: str, specs: Sequence[PlayerSpec], notes: list[str], workspace: Workspace | None
) -> str:
    """The game to play: the course's own rules if any player is a course file.

    A run in `workspace` goes before a folder of the same name, as it does in `resolve_entrant`.
    """
    asked = load_game(game)
    engine = Engine(asked, own_library(asked.name).plugins)
    has_files = any(
        is_course_file(source) or _is_folder(source, engine, workspace)
        for source in map(_source, specs)
    )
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
        is_file = is_course_file(source) and os.path.isfile(split_player_spec(source)[0])  # noqa: PTH113
        if is_file or _is_folder(source, engine, workspace):
            return _only_player(name, engine, notes)
        if is_course_file(source) and not workspace.find(source):
            raise InputError(f"There is no player file {split_player_spec(source)[0]}.")
        tuned = tuned_program(name, source, limit, engine.game, workspace)
        if tuned and not (is_built_in(source, engine) or os.path.isfile(source)):  # noqa: PTH113
            return tuned
    return resolve_player(spec, engine, workspace, notes)


@dataclass
class Field:
    players: list[Player] = field(default_factory=list)
    excluded: dict[str, str] = field(default_factory=dict)  # by student, why nothing can be run
    passed_over: dict[str, str] = field(default_factory=dict)  # by file, the reason


def resolve_field(
    specs: Sequence[PlayerSpec],
    engine: Engine,
    workspace: Workspace,
    notes: list[str],
    known_names: Collection[str] = (),
) -> Field:
    """Everyone whom the players, folders and archives name, each under a name of its own.

    Entries from plain folders are named by their path, which begins with the folder's if there are
    several. One that an event has met before keeps its name among `known_names`.
    """
    sources = [_source(spec) for spec in specs]
    classes = [s for s in sources if _is_folder(s, engine) or (is_course_file(s) and is_archive(s))]
    entries: list[tuple[str, Player | str]] = []
    found = Field()
    for spec, source in zip(specs, sources, strict=True):
        if source not in classes or isinstance(spec, Weights):
            player = resolve_entrant(spec, engine, workspace, notes)
            entries.append((player.name, player))
            continue
        download = read_download(course_of(engine.game.name), source)
        found.passed_over |= download.passed_over
        suffix, limit = os.fspath(spec)[len(source) :], split_limit(os.fspath(spec))[1]
        for each in download.submissions:
            name = each.name if each.is_named_by_service else each.shown or each.name
            if classes[1:] and not each.is_named_by_service and name + suffix not in known_names:
                name = Path(source, name).as_posix()
            file = _course_file(each, name, limit, notes) if each.path else None
            entries.append((name + suffix, file or each.problem))
    for name, (_, entry) in zip(distinct_names(name for name, _ in entries), entries, strict=True):
        if isinstance(entry, str):
            found.excluded[name] = entry
        else:
            found.players.append(replace(entry, name=name))
    return found


def _only_player(name: str, engine: Engine, notes: list[str]) -> CourseFile:
    source, limit = split_limit(name)
    first, *others = read_download(course_of(engine.game.name), source).submissions
    if others:
        raise InputError(
            f"{source} holds {1 + len(others)} entries, and one player is wanted here. Name one "
            "file, or give them all to `tournament` or `grade`."
        )
    if not first.path:
        raise InputError(f"{source} cannot play: {first.problem}")
    return _course_file(first, name, limit, notes)


def _course_file(found: Submission, name: str, limit: Limit | None, notes: list[str]) -> CourseFile:
    assert found.path
    notes += [f"{name}: {note}" for note in found.notes]
    return CourseFile(name, limit=limit, path=found.path, member=found.member)


def _source(spec: PlayerSpec) -> str:
    return "" if isinstance(spec, Weights) else split_limit(os.fspath(spec))[0]


def _is_folder(source: str, engine: Engine, workspace: Workspace | None = None) -> bool:
    if not os.path.isdir(source) or is_built_in(source, engine):  # noqa: PTH112  # any text
        return False
    return not (workspace and workspace.find(source))
