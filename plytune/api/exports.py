"""Jobs that write a course's files."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from classroom.courses import Course
from classroom.entries import course_of, has_course
from classroom.kit import author_header, kit_files
from evolve.play.arena import Arena
from evolve.players.abilities import Ability
from evolve.players.resolver import PlayerSpec
from experiments.training.weakness import weakness_of
from games import load_game
from plytune.api.common.arguments import read_authors
from plytune.api.common.context import open_engine
from plytune.api.common.players import resolver_for
from plytune.api.common.signatures import takes
from plytune.options.exports import ExportOptions, KitOptions, PlayerFileOptions
from plytune.options.shared import OnBoard
from plytune_base.errors import InputError, tidy
from plytune_base.output_files import check_writable, is_in_ledger, write_file, write_files
from plytune_base.reading import read_text
from reports.export.file import evaluator_source, needs, player_source
from reports.export.module.form import why_no_rows
from reports.export.module.trial import packages_needed

SHORTEST_TIME = 0.05
TRIPLE = "RETURN_CALL_COUNT"  # the switch that --triple turns on
STRONG_ENOUGH = ("baseline", "champion")  # so that they need no match against baseline


@dataclass(frozen=True)
class ExportResult:
    path: Path
    notes: list[str]


@dataclass(frozen=True)
class FilesResult:
    paths: list[Path]
    notes: list[str]


@takes(ExportOptions)
def export(options: ExportOptions) -> ExportResult:
    """Write a player as one standard-library file, which replaces the student's file.

    For a game with no course it is a module with `evaluate` and `choose_move`.
    `time` is the seconds for a move; with it, an Othello or checkers player ignores its depth.
    `triple` makes an Othello player return its count of heuristic calls after the row and column.
    `evaluator_only` writes no player, but one function to call from a search of your own.
    """
    path = Path(options.out)
    if options.evaluator_only and (options.time is not None or options.triple):
        raise InputError("--evaluator-only writes no search, so drop --time and --triple.")
    text, notes = _player_text(options.player, options, options.evaluator_only)
    check_writable(path, options.force, is_in_ledger)
    return ExportResult(write_file(path, text.encode()), notes)


@takes(KitOptions)
def kit(options: KitOptions) -> FilesResult:
    """Write a course's project: with `player` a finished one, with `starter` one to fill in."""
    course, authors = _course(options), read_authors(options.author)
    text, notes = None, list[str]()
    if options.player is not None:
        if options.starter:
            raise InputError("--starter leaves the player blank. Drop either it or --player.")
        text, notes = _player_text(options.player, options)
    elif options.time is not None or options.triple:
        raise InputError("--time and --triple are settings of an exported player. Add --player.")
    notes += course.kit_notes()
    contents = kit_files(course.name, authors=authors, starter=options.starter, player=text)
    folder = Path(options.folder)

    def may_replace(name: str, path: Path) -> bool:
        """Only a new player takes the place of another, and a kit's own never does."""
        is_new_player = text is not None and name == course.student_file
        return read_text(path) == contents[name] or (is_new_player and is_in_ledger(path))

    for name in contents:
        check_writable(folder / name, options.force, partial(may_replace, name))
    files = {name: content.encode() for name, content in contents.items()}
    return FilesResult(write_files(folder, files), notes)


def _course(options: OnBoard) -> Course:
    return course_of(load_game(options.game, options.size).name)


def _player_text(
    spec: PlayerSpec, options: PlayerFileOptions, evaluator_only: bool = False
) -> tuple[str, list[str]]:
    name, seconds = load_game(options.game, options.size).name, options.time
    course = course_of(name) if has_course(name) else None
    if seconds is not None and not SHORTEST_TIME <= seconds < math.inf:
        raise InputError(f"--time must be at least {SHORTEST_TIME} seconds, not {seconds}.")
    if options.triple and not (course and TRIPLE in course.form().switches):
        raise InputError(f"Only an Othello scaffold takes a triple. Drop --triple for {name}.")
    engine = open_engine(course.game if course else name, options.size, options.plugin)
    resolver = resolver_for(options, engine.game)
    player, notes = resolver.resolve(spec, engine, Ability.EXPORT), resolver.notes
    weights = player.weights
    assert weights
    if player.limit:
        notes.append(f"{player.name}: the limit is not exported, as the caller sets the depth.")
    whole_player = partial(player_source, seconds=seconds, turned_on=[TRIPLE] * options.triple)
    write: Callable[..., str] = evaluator_source if evaluator_only else whole_player
    text = author_header(read_authors(options.author)) + write(
        engine.game,
        engine.library,
        weights,
        name=Path(player.name).name if Path(player.name).is_absolute() else player.name,
        notes=weights.check_fits(engine.game, engine.library),
    )
    if not course and packages_needed(text):
        notes.append(f"The file does not stand alone. {needs(text)}")
    if not course and (reason := why_no_rows(engine.game)):
        notes.append(f"In the file's functions, {reason}.")
    name = tidy(player.name).replace("_", "-")
    is_known = name in engine.built_in_names and name.startswith(STRONG_ENOUGH)
    return text, [*([] if is_known else weakness_of(weights, Arena(engine))), *notes]
