"""The commands `export` and `kit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plytune.cli import options
from plytune.cli.app import app
from plytune.cli.output import Command

EVALUATOR_HELP = "A weights file, a run's name, or a built-in evaluator such as baseline."

Time = Annotated[float | None, Option(help="Konane: seconds a move; by default 5.")]
Triple = Annotated[
    bool, Option("--triple", help="Othello: return (row, column, calls), as one scaffold needs.")
]


@app.command()
def export(
    game: options.Game,
    player: Annotated[str, Argument(help=EVALUATOR_HELP)],
    out: Annotated[Path, Option(help="The Python file to write.")],
    author: options.Author = None,
    time: Time = None,
    triple: Triple = False,
    force: options.Force = False,
    size: options.Size = None,
    plugin: options.Plugin = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Write a player as one file that runs in its course's scaffold."""
    command = Command(locals())
    result = command.call("export")
    command.report(result, lambda: print(f"Wrote {result.path}"), *_try_out(game, result.path))


@app.command()
def kit(
    game: options.Game,
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to write to.")],
    player: Annotated[str | None, Option(help=f"{EVALUATOR_HELP} It becomes the player.")] = None,
    author: options.Author = None,
    starter: Annotated[bool, Option("--starter", help="Leave the students' parts blank.")] = False,
    time: Time = None,
    triple: Triple = False,
    force: options.Force = False,
    size: options.Size = None,
    plugin: options.Plugin = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Write a course's project, ready to run without plytune."""
    command = Command(locals())
    result = command.call("kit")

    from classroom import find_course

    def describe() -> None:
        print(f"Wrote {len(result.paths)} files. {result.paths[0]} says how to run them.")

    student_file = folder / find_course(game.strip().lower()).student_file
    following = _try_out(game, student_file) if player else ("tune", _course_game(game))
    command.report(result, describe, *following)


def _try_out(game: str, file: Path) -> tuple[object, ...]:
    return "match", _course_game(game), file, "baseline", "--games", 20


def _course_game(game: str) -> str:
    from experiments.referee.entrants import course_of
    from games import load_game

    return course_of(load_game(game).name).game
