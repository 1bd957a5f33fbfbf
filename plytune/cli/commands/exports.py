"""The commands `export` and `kit`."""

from pathlib import Path

import plytune
from plytune.cli.app import command
from plytune.cli.call import Call
from plytune.options.exports import ExportOptions, KitOptions


@command(ExportOptions)
def export(call: Call[ExportOptions]) -> None:
    result = call.run(plytune.export)
    player = call.options.player if call.options.evaluator_only else result.path
    call.report(result, lambda: print(f"Wrote {result.path}"), *_try_out(call.options.game, player))


@command(KitOptions)
def kit(call: Call[KitOptions]) -> None:
    result = call.run(plytune.kit)
    game, folder = call.options.game, call.options.folder

    from classroom.courses import find_course

    def describe() -> None:
        print(f"Wrote {len(result.paths)} files. {result.paths[0]} says how to run them.")

    student_file = Path(folder, find_course(game.strip().lower()).student_file)
    following = (
        _try_out(game, student_file) if call.options.player else ("tune", _course_game(game))
    )
    call.report(result, describe, *following)


def _try_out(game: str, player: object) -> tuple[object, ...]:
    return "match", _course_game(game), player, "baseline", "--games", 20


def _course_game(game: str) -> str:
    from evolve.players.entrants import course_of
    from games import load_game

    return course_of(load_game(game).name).game
