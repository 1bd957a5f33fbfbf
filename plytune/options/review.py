"""The options of `review`."""

from dataclasses import KW_ONLY
from typing import Annotated

from experiments.options import Flag
from plytune.options.shared import GamesOptions, PathLike, PlayerSpec


class ReviewOptions(GamesOptions, kw_only=False):
    """Find a player's bugs, and the moves by which it loses most."""

    player: Annotated[PlayerSpec, "Your file or FILE.py:FUNCTION, weights, a run or an engine."]
    _: KW_ONLY
    against: Annotated[PlayerSpec | None, "Its opponent; by default itself."] = None
    records: Annotated[
        PathLike | None, Flag("A file of games, in whose positions it is asked to move.", "FILE")
    ] = None
    teacher: Annotated[
        PlayerSpec | None, Flag("The player that judges its moves; by default champion.", "PLAYER")
    ] = None
    depth: Annotated[int | None, "By default 2 for a program, and 4 for weights."] = None
    count: Annotated[int, Flag("The most mistakes to show.")] = 5
    moves: Annotated[
        int | None, Flag("How many of its moves to judge; by default 300, or ten seconds' worth.")
    ] = None
