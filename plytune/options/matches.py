"""The options of `match`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from plytune.options import Flag
from plytune.options.shared import (
    MATCH_GAMES,
    Adjudicated,
    GamesOptions,
    OnCluster,
    PathLike,
    PlayerSpec,
    WithSearch,
)

SPRT_GAMES = 100_000  # the most that a sequential test plays
GAMES_HELP = f"Games to play: {MATCH_GAMES:,}, or up to {SPRT_GAMES:,} with --sprt."
SAVE_HELP = "Write the games to this file, as PGN or PDN; in Othello also .txt or .wtb."
PLAYER_HELP = (
    "A weights file, a run's name, a built-in, a course file (.py) or gtp:COMMAND. "
    "PLAYER@3 or PLAYER@0.5s gives it its own depth or time, and PLAYER@0.5sx2 two threads."
)


@dataclass(frozen=True)
class MatchOptions(Adjudicated, WithSearch, GamesOptions, OnCluster):
    """Rate A against B, over colour-swapped pairs of games."""

    a: Annotated[PlayerSpec, Flag(PLAYER_HELP)]
    b: Annotated[PlayerSpec, Flag(PLAYER_HELP)]
    _: KW_ONLY
    depth: Annotated[int | None, Flag("Search depth; by default 4.")] = None
    nodes: Annotated[int | None, Flag("Search this many nodes a move.")] = None
    time: Annotated[float | None, Flag("Search this many seconds a move.")] = None
    games: Annotated[int | None, Flag(GAMES_HELP)] = None
    sprt: Annotated[
        str | Sequence[float] | None, Flag("Stop once one of two Elo bounds is accepted.", "E0,E1")
    ] = None
    openings: Annotated[
        PathLike | None, Flag("A file with a position, or its moves, on each line.", "FILE")
    ] = None
    epsilon: Annotated[float, Flag("The chance that a move is random.")] = 0.0
    memory: Annotated[int | None, Flag("MB for each course file or outside engine.")] = None
    save: Annotated[PathLike | None, Flag(SAVE_HELP, "FILE")] = None
    force: Annotated[bool, Flag("Let --save replace a file.")] = False
