"""The options of `tournament`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from classroom.courses import MEMORY_MB, MOVE_SECONDS
from plytune.options import Flag
from plytune.options.shared import GamesOptions, Named, PathLike, PlayerSpec

PLAYERS_HELP = "Course files, folders of them, weights files, runs, built-ins or gtp:COMMAND."


@dataclass(frozen=True)
class TournamentOptions(Named, GamesOptions):
    """Referee a round robin, in which every two players meet with both colours."""

    players: Annotated[PathLike | Sequence[PlayerSpec], Flag(PLAYERS_HELP, repeats=True)]
    _: KW_ONLY
    depth: Annotated[int | None, Flag("Search depth. Without it only time counts.")] = None
    time: Annotated[float, Flag("Seconds a move.")] = MOVE_SECONDS
    memory: Annotated[int, Flag("MB for each course file.")] = MEMORY_MB
    rounds: Annotated[int, Flag("Rounds after the first use seeded openings.")] = 1
    heuristics_only: Annotated[bool, Flag("Play Othello files' heuristics under one search.")] = (
        False
    )
