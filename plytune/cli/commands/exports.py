"""The commands `export` and `kit`."""

from pathlib import Path

import plytune
from classroom.courses import find_course
from plytune.cli.app import command
from plytune.cli.call import Words
from plytune.options.exports import ExportOptions, KitOptions


@command
def export(options: ExportOptions, result: "plytune.ExportResult") -> Words:
    print(f"Wrote {result.path}")
    return _try_out(options.game, options.player if options.evaluator_only else result.path)


@command
def kit(options: KitOptions, result: "plytune.FilesResult") -> Words:
    print(f"Wrote {len(result.paths)} files. {result.paths[0]} says how to run them.")
    if not options.player:
        return "tune", _course_game(options.game)
    student_file = find_course(options.game.strip().lower()).student_file
    return _try_out(options.game, Path(options.folder, student_file))


def _try_out(game: str, player: object) -> Words:
    return "match", _course_game(game), player, "baseline", "--games", 20


def _course_game(game: str) -> str:
    from classroom.entries import course_of
    from games import load_game

    return course_of(load_game(game).name).game
