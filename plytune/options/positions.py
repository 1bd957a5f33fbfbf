"""The options of `features`, `moves`, `perft`, `check` and `analyze`."""

from dataclasses import KW_ONLY
from typing import Annotated

from experiments.options import Flag
from plytune.options.shared import (
    EVALUATOR_HELP,
    OnBoard,
    PlayerSpec,
    WithPlayers,
    WithPlugins,
    WithProgress,
    WithSearch,
)


class FeaturesOptions(OnBoard, WithPlugins, kw_only=False):
    """List a game's features, with their values in a position."""

    position: str | None = None


class MovesOptions(OnBoard, WithPlugins, kw_only=False):
    """List the legal moves in a position."""

    position: str | None = None


class PerftOptions(OnBoard, WithPlugins, kw_only=False):
    """Count the move sequences of a given length."""

    depth: Annotated[int, Flag("Plies.")]
    position: str | None = None


class CheckOptions(OnBoard, WithPlugins):
    """Test a game of your own, and name any rule that it breaks."""


class AnalyzeOptions(WithSearch, WithPlayers, WithProgress, kw_only=False):
    """Rank a position's moves, and show each feature's share of its score."""

    position: str | None = None
    _: KW_ONLY
    player: Annotated[PlayerSpec, f"{EVALUATOR_HELP} Or a course file."] = "baseline"
    depth: Annotated[int | None, "By default 4."] = None
    time: float | None = None
    solve: Annotated[bool, "Search to the end of the game."] = False
