"""Finding a file's evaluator, and how it wants its board."""

import inspect
from dataclasses import dataclass, replace
from types import ModuleType

from evolve.players.evaluators.facts import find_name
from evolve.players.evaluators.reading import OWN, Reading
from games.game import Game


@dataclass(frozen=True)
class Found:
    member: str  # the complete spelling
    note: str = ""


def find_reading(module: ModuleType, member: str, game: Game) -> Found:
    given = Reading.parse(member)
    if given.is_complete:
        return Found(member)
    parameters = inspect.signature(find_name(given.name, module)).parameters
    feeds = tuple(zip(parameters, ("board", "side"), strict=False))
    score = given.score or ("side" if feeds[1:] else "first")
    return Found(str(replace(given, board=OWN, score=score, feeds=feeds)))
