"""The options of `bench`."""

from dataclasses import KW_ONLY
from typing import Annotated

from plytune.options.shared import TUNE_DEPTH, FeatureSet, OnCores, Seeded


class BenchOptions(Seeded, OnCores, kw_only=False):
    """Time self-play, deep search and the solver, and print the node-count signature."""

    game: Annotated[str | None, "One game; by default the courses' four."] = None
    _: KW_ONLY
    tuner: Annotated[bool, "Race the tuner against plain TPE, on three seeds, instead."] = False
    features: FeatureSet = "core"
    depth: Annotated[int, "Only with --tuner."] = TUNE_DEPTH
