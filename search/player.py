"""A player that the compiled search can run."""

from dataclasses import dataclass, replace
from typing import Self

from features.weights import Weights
from plytune_base.errors import InputError
from search.structs import MAX_DEPTH, SEARCH, UNLIMITED

DEFAULT_DEPTH = 4
MIN_SECONDS, MAX_SECONDS = 0.001, 86_400
NANOSECONDS_A_NODE = 64
THINKING_SHARE = 0.97  # of a time limit; the rest is for handing the move back


@dataclass(frozen=True)
class Limit:
    """When a search stops: at a depth, or after so many nodes or seconds, whichever is first."""

    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        if self.depth is not None and not 1 <= self.depth <= MAX_DEPTH:
            raise InputError(f"The depth must be from 1 to {MAX_DEPTH}, not {self.depth}.")
        if self.nodes is not None and not 1 <= self.nodes < UNLIMITED // 2:
            raise InputError(f"The node limit must be from 1 to 2e18, not {self.nodes}.")
        if self.seconds is not None and not MIN_SECONDS <= self.seconds <= MAX_SECONDS:
            raise InputError(
                f"The time must be from {MIN_SECONDS} to {MAX_SECONDS:,} seconds, "
                f"not {self.seconds:g}."
            )

    @property
    def max_depth(self) -> int:
        return self.depth or (MAX_DEPTH if self.nodes or self.seconds else DEFAULT_DEPTH)

    @property
    def nanoseconds(self) -> int:
        return round(self.seconds * THINKING_SHARE * 1e9) if self.seconds else UNLIMITED

    @property
    def likely_nodes(self) -> int:
        """The order of magnitude of one move's search, which sizes its table."""
        by_time = self.nanoseconds // NANOSECONDS_A_NODE
        return min(1 << 2 * self.max_depth + 5, self.nodes or UNLIMITED, by_time)

    def __str__(self) -> str:
        budgets = [f"{self.nodes:,} nodes"] if self.nodes else []
        budgets += [f"{self.seconds:g} s a move"] if self.seconds else []
        depths = [f"depth {self.max_depth}"] if self.depth or not budgets else []
        return " and ".join(budgets + depths)


@dataclass(frozen=True)
class Player:
    name: str
    weights: Weights | None = None  # only a player that searches has them
    policy: int = SEARCH
    limit: Limit | None = None  # its own, which overrides the match's
    prunes: bool = True

    def with_default(self, limit: Limit) -> Self:
        return replace(self, limit=self.limit or limit)
