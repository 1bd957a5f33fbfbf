"""The options of `analyze`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from plytune.options import Flag
from plytune.options.shared import (
    EVALUATOR_HELP,
    PlayerSpec,
    Position,
    WithPlayers,
    WithProgress,
    WithSearch,
)


@dataclass(frozen=True)
class AnalyzeOptions(WithSearch, WithPlayers, WithProgress):
    """Rank a position's moves, and show each feature's share of its score."""

    position: Position = None
    _: KW_ONLY
    player: Annotated[PlayerSpec, Flag(f"{EVALUATOR_HELP} Or a course file.")] = "baseline"
    depth: Annotated[int | None, Flag("Search depth, in plies; by default 4.")] = None
    time: Annotated[float | None, Flag("Search for this many seconds.")] = None
    solve: Annotated[bool, Flag("Search to the end of the game.")] = False
