"""The options of `bench`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from plytune.options import Flag
from plytune.options.shared import TUNE_DEPTH, Features, OnCores, Seeded


@dataclass(frozen=True)
class BenchOptions(Seeded, OnCores):
    """Time self-play, deep search and the solver, and print the node-count signature."""

    game: Annotated[str | None, Flag("One game; by default all.")] = None
    _: KW_ONLY
    tuner: Annotated[bool, Flag("Race the tuner against plain TPE, on three seeds, instead.")] = (
        False
    )
    features: Features = "core"
    depth: Annotated[int, Flag("Search depth, with --tuner.")] = TUNE_DEPTH
