"""The terms on which a study's evaluators meet: at equal depth, or at equal time.

No game is played on a clock, whose results would depend on the machine's load. The time of each
evaluator's node is measured once and kept with the run, and the seconds become a number of nodes.
"""

from dataclasses import dataclass
from functools import cached_property, partial

from evolve.seeds import derive_seed
from evolve.speed import (
    Search,
    Searches,
    compiled_searches,
    node_nanoseconds,
    plies_lost,
    plies_per_doubling,
)
from experiments.options import COMPILED, TIMED_GAMES
from experiments.runs.run import Context, Run
from experiments.studies.findings import terms_in_words
from features.weights import Weights
from plytune_base.errors import InputError
from search.clock import MAX_SECONDS
from search.player import Limit, Player

SHORTEST_TIME = 0.00001  # about a hundred compiled nodes


@dataclass(frozen=True)
class Terms:
    equal_time: float | None = None  # seconds a move
    rating_games: int | None = None  # for each set
    speed: str = COMPILED  # which player's search is timed
    searches: Searches = compiled_searches  # of that player

    @property
    def is_timed(self) -> bool:
        """Whether the evaluators' searches are timed, if only to say what they cost."""
        return bool(self.equal_time) or self.speed != COMPILED

    def settings(self) -> dict[str, object]:
        chosen = ("equal_time", "rating_games", "speed")
        return {key: value for key in chosen if (value := vars(self)[key]) != vars(BY_DEPTH)[key]}


BY_DEPTH = Terms()


def check_equal_time(seconds: float) -> None:
    if not SHORTEST_TIME <= seconds <= MAX_SECONDS:
        raise InputError(
            f"The time must be from {SHORTEST_TIME:.5f} to {MAX_SECONDS:,} seconds, "
            f"not {seconds:g}."
        )


class Judge:
    """Makes the players of a study's rating games. As text, it is their limit."""

    def __init__(self, context: Context, run: Run, depth: int, terms: Terms) -> None:
        self._engine, self._run, self._depth, self.terms = context.engine, run, depth, terms

    def __str__(self) -> str:
        return terms_in_words(self._depth, self.terms.equal_time, self.terms.speed)

    def games(self, at_equal_depth: int) -> int:
        """The games that rate each set."""
        most = self._engine.scaled(TIMED_GAMES) if self.terms.equal_time else at_equal_depth
        return self.terms.rating_games or min(at_equal_depth, most)

    @property
    def baseline(self) -> Player:
        baseline = self._engine.built_in("baseline")
        assert baseline.weights
        return self.player(baseline.weights, baseline.name)

    def player(self, weights: Weights, name: str = "tuned") -> Player:
        if not (seconds := self.terms.equal_time):
            return Player(name, weights, limit=Limit(self._depth))
        nodes = max(round(1e9 * seconds / self._node_nanoseconds(weights)), 1)
        return Player(name, weights, limit=Limit(nodes=nodes, exact=True))

    def costs(self, weights: Weights, other: Weights | None = None) -> dict[str, float]:
        """A timed study's columns: the time of a node, and the depth lost beside `other`.

        By default that is `baseline`.
        """
        if not self.terms.is_timed:
            return {}
        own, others = map(self._node_nanoseconds, (weights, other or self._yardstick))
        measure = partial(plies_per_doubling, self._engine, self._yardstick, self.terms.searches)
        per_doubling = self._run.remember("plies-per-doubling", float, measure)
        return {"node_nanoseconds": own, "plies": plies_lost(own / others, per_doubling)}

    def _node_nanoseconds(self, weights: Weights) -> float:
        """The first tune of a set is timed for all that use the same features."""

        def slowing() -> float:
            searches = self.terms.searches(self._engine, weights)
            own, yardstick = node_nanoseconds(searches, self._yardstick_searches)
            return own / yardstick

        # Sets are timed minutes apart, so each is timed beside `baseline`, which sets the scale.
        scale = self._run.remember(
            "node-nanoseconds", float, lambda: node_nanoseconds(self._yardstick_searches)[0]
        )
        step = f"slowing-{derive_seed(0, *_in_use(weights)):08x}"
        is_yardstick = _in_use(weights) == _in_use(self._yardstick)
        return scale * (1 if is_yardstick else self._run.remember(step, float, slowing))

    @cached_property
    def _yardstick(self) -> Weights:
        weights = self._engine.built_in("baseline").weights
        assert weights
        return weights

    @cached_property
    def _yardstick_searches(self) -> list[Search]:
        return self.terms.searches(self._engine, self._yardstick)


def _in_use(weights: Weights) -> list[str]:
    """A feature whose weight is 0 is never worked out."""
    phases = [weights.in_phase(phase) for phase in range(len(weights.starts))]
    return [name for name in weights.weights if any(phase[name] for phase in phases)]
