"""Finding a file's evaluator, and how it wants its board. The evidence is in `detection/`."""

import importlib
import random
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType

from evolve.players.evaluators.detection import choice
from evolve.players.evaluators.detection.decision import Decision
from evolve.players.evaluators.detection.inquiry import Inquiry
from evolve.players.evaluators.detection.positions import samples_of
from evolve.players.evaluators.detection.program import Program
from evolve.players.evaluators.reading import FILE, Reading
from evolve.players.host.outcomes import LoadError, LoadProblem
from evolve.players.host.program_files import ProgramFiles
from games.game import Game
from plytune_base.errors import InputError
from plytune_base.loading.top_level import quietly


@dataclass(frozen=True)
class Found:
    member: str  # the complete spelling
    note: str = ""


def find_reading(module: ModuleType, member: str, game: Game) -> Found:
    """Complete a spelling, which may even lack the name, or raise LoadError."""
    file, chance = module.__file__ or "", random.getstate()
    try:
        given = Reading.parse(member)
        if given.is_complete:
            return Found(member)
        with quietly():
            reading, note = _find(module, given, game)
        return Found(str(reading), note)
    except choice.SeveralEvaluators as several:
        listing = "".join(f"\n    {FILE}:{name}" for name in several.names)
        reason = f"it is not plain which function is its evaluator. Name one:{listing}"
        raise LoadError(LoadProblem.SEVERAL_PLAYERS, reason, file, None, several.names) from None
    except InputError as error:
        raise LoadError(LoadProblem.NO_PLAYER, str(error), file) from None
    finally:
        random.setstate(chance)


def _find(module: ModuleType, given: Reading, game: Game) -> tuple[Reading, str]:
    symbols = game.geometry.symbols if game.has_cells else ""
    if given.cells and len(given.cells) - len(symbols) not in (0, 1):
        raise InputError(f"cells is your code for each of {' '.join(symbols)}, with / between them")
    program, samples = Program(module), samples_of(game)
    given = replace(given, name=choice.evaluator_in(program, given.name))
    try:
        return Decision(Inquiry(program, given, game, samples)).reach()
    except LoadError:
        if not _load_companions(module):
            raise
    return Decision(Inquiry(Program(module), given, game, samples)).reach()


def _load_companions(module: ModuleType) -> bool:
    """The modules nearby may hold the class of its board, or its rules."""
    file = Path(module.__file__ or "")
    files = ProgramFiles.of(file)
    for each in files.companions:
        if each.parent == files.main.parent:
            parts = [module.__package__ or ""]
        else:
            tops = (top for top in files.above if each.is_relative_to(top))
            parts = [*each.parent.relative_to(next(tops, each.parent)).parts]
        with suppress(Exception):
            importlib.import_module(".".join(filter(None, [*parts, each.stem])))
    return bool(files.companions)
