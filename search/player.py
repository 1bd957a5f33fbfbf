"""A player that the compiled search can run."""

from dataclasses import dataclass, replace
from typing import Self

from features.search_options import SearchOptions
from features.weights import Weights
from plytune_base.errors import InputError
from search.clock import MAX_SECONDS, MIN_SECONDS, TimeControl
from search.kernels.structs import MAX_DEPTH, SEARCH, UNLIMITED

DEFAULT_DEPTH = 4
MAX_THREADS = 64
NANOSECONDS_A_NODE = 64
THINKING_SHARE = 0.97  # of a time limit; the rest is for handing the move back


@dataclass(frozen=True)
class Limit:
    """When a search stops: at a depth, or after so many nodes or seconds, whichever is first."""

    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None
    exact: bool = False  # no player may search selectively
    threads: int | None = None
    clock: TimeControl | None = None  # `seconds` is then the first move's share of it

    def __post_init__(self) -> None:
        if self.clock and self.seconds is None:
            object.__setattr__(self, "seconds", self.clock.share())
        if self.depth is not None and not 1 <= self.depth <= MAX_DEPTH:
            raise InputError(f"The depth must be from 1 to {MAX_DEPTH}, not {self.depth}.")
        if self.nodes is not None and not 1 <= self.nodes < UNLIMITED // 2:
            raise InputError(f"The node limit must be from 1 to 2e18, not {self.nodes}.")
        if self.seconds is not None and not MIN_SECONDS <= self.seconds <= MAX_SECONDS:
            raise InputError(
                f"The time must be from {MIN_SECONDS} to {MAX_SECONDS:,} seconds, "
                f"not {self.seconds:g}."
            )
        if self.threads is not None and not 1 <= self.threads <= MAX_THREADS:
            raise InputError(f"The threads must be from 1 to {MAX_THREADS}, not {self.threads}.")
        if (self.threads or 1) > 1 and not (self.seconds and self.allows_selectivity):
            raise InputError("Several threads need a --time, and neither --depth nor --exact.")

    @property
    def allows_selectivity(self) -> bool:
        """A search to a given depth is always exact."""
        return bool(self.nodes or self.seconds) and not (self.depth or self.exact)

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
        if self.seconds:
            budgets.append(
                f"a clock of {self.clock}" if self.clock else f"{self.seconds:g} s a move"
            )
        depths = [f"depth {self.max_depth}"] if self.depth or not budgets else []
        return " and ".join(budgets + depths)


@dataclass(frozen=True)
class Player:
    name: str
    weights: Weights | None = None  # only a player that searches has them
    policy: int = SEARCH
    limit: Limit | None = None  # its own, which overrides the match's
    prunes: bool = True

    @property
    def threads(self) -> int:
        return (self.weights and self.limit and self.limit.threads) or 1

    @property
    def clock(self) -> TimeControl | None:
        return self.limit.clock if self.limit else None

    @property
    def search_options(self) -> SearchOptions | None:
        """Those in force, or None if its search is exact."""
        if not (self.weights and self.limit and self.limit.allows_selectivity):
            return None
        return self.weights.search or (SearchOptions() if self.threads > 1 else None)

    @property
    def uses_tablebase(self) -> bool:
        return bool(self.search_options and self.search_options.tablebase)

    def with_default(self, limit: Limit) -> Self:
        """A limit of its own stands, but an event's `exact` and `threads` hold for it too."""
        own = self.limit or limit
        threads = own.threads or (limit.threads if own.seconds else None)
        return replace(self, limit=replace(own, exact=own.exact or limit.exact, threads=threads))
