"""Reading `--program`, for the jobs that take one."""

from collections.abc import Sequence

from evolve.players.hosted_program import HostedProgram
from evolve.players.protocols.outside_engine import OutsideEngine
from evolve.players.wanted import read_requests
from experiments.programs.program import EngineProgram, Program
from experiments.programs.program_code import ProgramCode
from experiments.programs.python_program import PythonProgram
from experiments.programs.search_bugs import with_sound_search
from experiments.runs.run import Context
from plytune_base.errors import InputError
from search.player import Limit, Player


def open_program(
    context: Context,
    player: Player,
    depth: int,
    params: str | Sequence[str] | None = None,
    stored: Sequence[str] | None = None,
    list_only: bool = False,
) -> Program:
    """`stored` are the parameters of a run that an earlier release began."""
    texts = [params] if isinstance(params, str) else params or []
    requests = read_requests(map(str, texts))
    engine, player = context.engine, player.with_default(Limit(depth))
    if isinstance(player, HostedProgram):
        code = ProgramCode(engine.game, player)
        code.check_plays()
        if stored is None:
            code = with_sound_search(code, is_measured=not list_only)
        return PythonProgram(code, requests, stored=stored)
    assert isinstance(player, OutsideEngine)
    return EngineProgram(engine.game, player, requests)


def refuse_with_program(**options: object) -> None:
    """Raise InputError if any of these options was given."""
    if given := [f"--{name.replace('_', '-')}" for name, value in options.items() if value]:
        raise InputError(f"{' and '.join(given)} cannot go with --program. Give one or the other.")
