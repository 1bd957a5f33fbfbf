"""The options of `features`, `moves`, `perft` and `check`."""

from typing import Annotated

from experiments.options import Flag
from plytune.options.shared import OnBoard, WithPlugins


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
