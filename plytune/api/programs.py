"""Reading `--program`, for the jobs that take one."""

import os
from collections.abc import Sequence

from evolve.players.entrants import resolve_entrant
from evolve.players.external import CourseFile
from evolve.players.protocols.outside_engine import OutsideEngine
from experiments.programs.course_code import CourseCode
from experiments.programs.course_program import CourseProgram
from experiments.programs.program import EngineProgram, Program
from experiments.programs.search_bugs import find_search_bug
from experiments.programs.wanted import read_request
from experiments.runs.run import Context
from plytune.options.shared import PathLike
from plytune_base.errors import WARNING, InputError
from search.player import Limit


def open_program(
    context: Context, spec: PathLike, depth: int, params: str | Sequence[str] | None = None
) -> Program:
    texts = [params] if isinstance(params, str) else params or []
    requests = [read_request(str(text)) for text in texts]
    engine, name = context.engine, os.fspath(spec)
    player = resolve_entrant(name, engine, context.workspace, []).with_default(Limit(depth))
    if isinstance(player, CourseFile):
        code = CourseCode(engine.game, player)
        code.check_plays()
        if bug := find_search_bug(code):
            code.notes.append(f"{WARNING}{bug} Every figure is of the program with that bug.")
        return CourseProgram(code, requests, context.arena.jobs)
    if isinstance(player, OutsideEngine):
        return EngineProgram(engine.game, player, requests)
    raise InputError(
        f"--program takes a course file, engine:COMMAND or gtp:COMMAND, which {name} is not. "
        "Weights are tuned with --start."
    )


def refuse_with_program(**options: object) -> None:
    """Raise InputError if any of these options was given."""
    if given := [f"--{name}" for name, value in options.items() if value]:
        raise InputError(f"{' and '.join(given)} cannot go with --program. Give one or the other.")
