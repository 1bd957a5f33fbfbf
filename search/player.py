"""A player that the compiled search can run."""

from dataclasses import dataclass, replace
from typing import Self

from features.weights import Weights
from games.errors import InputError
from search.records import MAX_DEPTH, SEARCH, UNLIMITED

DEFAULT_DEPTH = 4


@dataclass(frozen=True)
class Limit:
    """When a search stops: at a depth, after so many nodes a move, or at whichever comes first."""

    depth: int | None = None
    nodes: int | None = None

    def __post_init__(self) -> None:
        if self.depth is not None and not 1 <= self.depth <= MAX_DEPTH:
            raise InputError(f"The depth must be from 1 to {MAX_DEPTH}, not {self.depth}.")
        if self.nodes is not None and not 1 <= self.nodes < UNLIMITED // 2:
            raise InputError(f"The node limit must be from 1 to 2e18, not {self.nodes}.")

    @property
    def max_depth(self) -> int:
        return self.depth or (MAX_DEPTH if self.nodes else DEFAULT_DEPTH)

    def __str__(self) -> str:
        if self.nodes is None:
            return f"depth {self.max_depth}"
        return f"{self.nodes:,} nodes" + (f" and depth {self.depth}" if self.depth else "")


@dataclass(frozen=True)
class Player:
    name: str
    weights: Weights | None = None  # only a player that searches has them
    policy: int = SEARCH
    limit: Limit | None = None  # its own, which overrides the match's
    prunes: bool = True

    def with_default(self, limit: Limit) -> Self:
        return replace(self, limit=self.limit or limit)
