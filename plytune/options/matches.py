"""The options of `match`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Annotated

from experiments.options import Flag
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


class MatchOptions(Adjudicated, WithSearch, GamesOptions, OnCluster, kw_only=False):
    """Rate A against B, over colour-swapped pairs of games."""

    a: Annotated[PlayerSpec, PLAYER_HELP]
    b: Annotated[PlayerSpec, PLAYER_HELP]
    _: KW_ONLY
    depth: Annotated[int | None, "By default 4."] = None
    nodes: int | None = None
    time: float | None = None
    games: Annotated[int | None, GAMES_HELP] = None
    sprt: Annotated[
        str | Sequence[float] | None, Flag("Stop once one of two Elo bounds is accepted.", "E0,E1")
    ] = None
    openings: PathLike | None = None
    epsilon: float = 0.0
    memory: int | None = None
    save: Annotated[PathLike | None, Flag(SAVE_HELP, "FILE")] = None
    force: Annotated[bool, "Let --save replace a file."] = False
