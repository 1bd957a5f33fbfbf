"""The options of `bench`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from plytune.options.shared import TUNE_DEPTH, FeatureSet, OnCores, Seeded


@dataclass(frozen=True)
class BenchOptions(Seeded, OnCores):
    """Time self-play, deep search and the solver, and print the node-count signature."""

    game: Annotated[str | None, "One game; by default all."] = None
    _: KW_ONLY
    tuner: Annotated[bool, "Race the tuner against plain TPE, on three seeds, instead."] = False
    features: FeatureSet = "core"
    depth: Annotated[int, "Only with --tuner."] = TUNE_DEPTH
