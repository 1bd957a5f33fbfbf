"""The options of `sweep`."""

from dataclasses import KW_ONLY
from typing import Annotated

from plytune.options.shared import Dealt, Named, OnCluster, PathLike, WithPlugins


class SweepOptions(Dealt, Named, WithPlugins, OnCluster, kw_only=False):
    """Try a grid of settings, or search them, and say which mattered."""

    file: Annotated[PathLike, "A TOML file. With trials = N in it, it is a search."]
    _: KW_ONLY
    games: Annotated[int | None, "Each cell's or trial's budget, in place of the file's."] = None
    minutes: Annotated[float | None, "The time that a search may take."] = None
    seed: Annotated[int | None, "It takes the place of the file's seeds."] = None
    dry_run: Annotated[bool, "Only check it, and estimate."] = False
