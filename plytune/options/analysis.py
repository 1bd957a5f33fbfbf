"""The options of `analyze`."""

from dataclasses import KW_ONLY
from typing import Annotated

from plytune.options.shared import (
    EVALUATOR_HELP,
    PlayerSpec,
    WithPlayers,
    WithProgress,
    WithSearch,
)


class AnalyzeOptions(WithSearch, WithPlayers, WithProgress, kw_only=False):
    """Rank a position's moves, and show each feature's share of its score."""

    position: str | None = None
    _: KW_ONLY
    player: Annotated[PlayerSpec, f"{EVALUATOR_HELP} Or a course file."] = "baseline"
    depth: Annotated[int | None, "By default 4."] = None
    time: float | None = None
    solve: Annotated[bool, "Search to the end of the game."] = False
