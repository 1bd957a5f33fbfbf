"""What students hand in, as kinds of player: course files, folders and archives."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from classroom.course import Course
from classroom.courses import COURSES, find_course
from classroom.lone_evaluators import names_lone_evaluator
from classroom.submissions.files import is_archive, is_code
from classroom.submissions.reader import Submission, read_download
from classroom.submissions.sources import runnable
from evolve.play.referee.game import CannotPlay
from evolve.players import evaluators
from evolve.players.evaluators.player import LoneEvaluator
from evolve.players.evaluators.reading import as_typed
from evolve.players.host.hosted_player import split_player_spec
from evolve.players.host.program_files import contents
from evolve.players.hosted_program import HostedProgram
from evolve.players.modules.player import ModulePlayer
from evolve.players.resolver import Entry, Kind, PlayerSpec, Resolver
from features.weights import Weights
from games.game import Game
from plytune_base.errors import InputError
from plytune_base.names import distinct_names
from reports.export.module.form import why_no_rows
from search.engine import Engine
from search.player import Limit, Player


def has_course(game: str) -> bool:
    return any(game in (each.name, each.game) for each in COURSES.values())


def course_of(game: str) -> Course:
    if not has_course(game):
        raise InputError(f"No course plays {game}, so it has no kit and no hand-ins to grade.")
    return find_course(game)


class CourseFile(Kind):
    """Or anything else that a player is handed in as, such as a notebook or an archive."""

    def claims(self, source: str) -> bool:
        return _is_hand_in(source) and os.path.isfile(split_player_spec(source)[0])  # noqa: PTH113

    def rules(self, source: str, game: Game) -> str:
        return course_of(game.name).game if has_course(game.name) else game.name

    def player(self, entry: Entry, engine: Engine, notes: list[str]) -> Player:
        if not has_course(engine.game.name):
            return _module(entry.source, engine.game)
        first, *others = read_download(course_of(engine.game.name), entry.source).submissions
        if others:
            raise InputError(
                f"{entry.source} holds {1 + len(others)} entries, and one player is wanted here. "
                "Name one file, or give them all to `tournament` or `grade`."
            )
        if not first.path:
            raise InputError(f"{entry.source} cannot play: {first.problem}")
        return _hosted(first, entry.name, entry.limit, notes)


class EvaluatorFile(Kind):
    """`FILE.py:FUNCTION`, an evaluator alone. It plays whichever game is asked for."""

    def __init__(self, game: str) -> None:
        self._course = course_of(game) if has_course(game) else None

    def claims(self, source: str) -> bool:
        path, member = split_player_spec(source)
        return os.path.isfile(path) and names_lone_evaluator(self._course, path, member)  # noqa: PTH113

    def player(self, entry: Entry, engine: Engine, notes: list[str]) -> Player:
        path, member = split_player_spec(entry.source)
        function = (member or "").partition(",")[0].rpartition(".")[2]
        made = runnable(replace(evaluators.COURSE, player_marks=(function or r"\w+",)), path)
        found = LoneEvaluator(entry.name, path=made.path, member=member)
        try:
            player, remarks = found.settled(engine.game)
        except CannotPlay as refusal:
            raise CannotPlay(as_typed(str(refusal), path)) from None
        notes += [f"{entry.name}: {as_typed(note, path)}" for note in (*made.notes, *remarks)]
        return player


class Folder(CourseFile):
    """One student's project, or a class's."""

    def claims(self, source: str) -> bool:
        return os.path.isdir(source)  # noqa: PTH112  # unlike Path's, it takes any text


class MissingFile(Kind):
    """It is claimed only to say so."""

    def claims(self, source: str) -> bool:
        return _is_hand_in(source)

    def player(self, entry: Entry, engine: Engine, notes: list[str]) -> Player:
        raise InputError(f"There is no player file {split_player_spec(entry.source)[0]}.")


@dataclass
class Field:
    players: list[Player] = field(default_factory=list)
    excluded: dict[str, str] = field(default_factory=dict)  # by student, why nothing can be run
    passed_over: dict[str, str] = field(default_factory=dict)  # by file, the reason


def resolve_field(
    specs: Sequence[PlayerSpec], resolver: Resolver, engine: Engine, known_names: Collection[str]
) -> Field:
    """Everyone whom the players, folders and archives name, each under a name of its own.

    Entries from plain folders are named by their path, which begins with the folder's if there are
    several. One that an event has met before keeps its name among `known_names`.
    """
    classes = [_as_class(spec, resolver) for spec in specs]
    has_several = sum(map(bool, classes)) > 1
    entries: list[tuple[str, Player | str]] = []
    found = Field()
    for spec, group in zip(specs, classes, strict=True):
        if not group:
            try:
                player = resolver.resolve(spec, engine)
                entries.append((player.name, player))
            except CannotPlay as error:  # a lone evaluator is loaded as soon as it is named
                entries.append((str(spec), str(error).removeprefix(f"{spec} cannot play. ")))
            continue
        suffix = group.name.removeprefix(group.source)
        if not has_course(engine.game.name):
            for path in _modules_in(group.source, found.passed_over):
                name = (path if has_several else path.relative_to(group.source)).as_posix()
                module = _module(str(path), engine.game)
                entries.append((name + suffix, replace(module, limit=group.limit)))
            continue
        download = read_download(course_of(engine.game.name), group.source)
        found.passed_over |= download.passed_over
        for each in download.submissions:
            name = each.name if each.is_named_by_service else each.shown or each.name
            if has_several and not each.is_named_by_service and name + suffix not in known_names:
                name = Path(group.source, name).as_posix()
            file = _hosted(each, name, group.limit, resolver.notes) if each.path else None
            entries.append((name + suffix, file or each.problem))
    for name, (_, entry) in zip(distinct_names(name for name, _ in entries), entries, strict=True):
        if isinstance(entry, str):
            found.excluded[name] = entry
        else:
            found.players.append(replace(entry, name=name))
    return found


def _as_class(spec: PlayerSpec, resolver: Resolver) -> Entry | None:
    """A folder or an archive, which may hold many players."""
    if isinstance(spec, Weights) or not isinstance((entry := resolver.read(spec)).kind, CourseFile):
        return None
    return entry if isinstance(entry.kind, Folder) or is_archive(entry.source) else None


def _is_hand_in(source: str) -> bool:
    name = split_player_spec(source)[0].name
    return is_code(name) or is_archive(name)


def _module(source: str, game: Game) -> ModulePlayer:
    path, member = split_player_spec(source)
    if why_no_rows(game):
        raise InputError(
            f"{source} cannot play: a file is given the board's rows, which do not tell a whole "
            f"position of {game}. Name its evaluator, as in {path.name}:evaluate, or use "
            "engine:COMMAND."
        )
    if path.suffix.lower() != ".py":
        raise InputError(
            f"A player of {game} is one .py file with choose_move, or else an evaluator as in "
            f"{path.name}:evaluate; not {source}."
        )
    return ModulePlayer(source, path=path, member=member)


def _modules_in(folder: str, passed_over: dict[str, str]) -> list[Path]:
    """Those that have a player, in the folder and in its subfolders."""
    if is_archive(folder):
        raise InputError(f"Unpack {folder}: only a course's hand-ins are read from an archive.")
    paths = sorted([*Path(folder).glob("[!.]*.py"), *Path(folder).glob("[!.]*/[!.]*.py")])
    players = [each for each in paths if b"def choose_move" in contents(each)]
    others = (each.relative_to(folder).as_posix() for each in paths if each not in players)
    passed_over |= dict.fromkeys(others, "it has no choose_move")
    return players


def _hosted(found: Submission, name: str, limit: Limit | None, notes: list[str]) -> HostedProgram:
    assert found.path
    notes += [f"{name}: {note}" for note in found.notes]
    return HostedProgram(name, limit=limit, path=found.path, member=found.member)
