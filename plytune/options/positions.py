"""The options of `features`, `moves` and `perft`."""

from dataclasses import dataclass
from typing import Annotated

from plytune.options import Flag
from plytune.options.shared import OnBoard, Position, WithPlugins


@dataclass(frozen=True)
class FeaturesOptions(OnBoard, WithPlugins):
    """List a game's features, with their values in a position."""

    position: Position = None


@dataclass(frozen=True)
class MovesOptions(OnBoard):
    """List the legal moves in a position."""

    position: Position = None


@dataclass(frozen=True)
class PerftOptions(OnBoard):
    """Count the move sequences of a given length."""

    depth: Annotated[int, Flag("Plies.")]
    position: Position = None
