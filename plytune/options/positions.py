"""The options of `features`, `moves`, `perft` and `check`."""

from dataclasses import dataclass
from typing import Annotated

from experiments.options import Flag
from plytune.options.shared import OnBoard, WithPlugins


@dataclass(frozen=True)
class FeaturesOptions(OnBoard, WithPlugins):
    """List a game's features, with their values in a position."""

    position: str | None = None


@dataclass(frozen=True)
class MovesOptions(OnBoard, WithPlugins):
    """List the legal moves in a position."""

    position: str | None = None


@dataclass(frozen=True)
class PerftOptions(OnBoard, WithPlugins):
    """Count the move sequences of a given length."""

    depth: Annotated[int, Flag("Plies.")]
    position: str | None = None


@dataclass(frozen=True)
class CheckOptions(OnBoard, WithPlugins):
    """Test a game of your own, and name any rule that it breaks."""
