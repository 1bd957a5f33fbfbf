"""The job `tune --search`: the options of a player's selective search, with its weights fixed."""

from evolve.fit.search_errors import measure_errors
from evolve.tune.journal import Journal
from evolve.tune.space import Number, ParameterSpace, Point
from evolve.tune.tuner import Problem, Tuner
from experiments.runs.run import Context
from experiments.training.confirmation import TuneResult, WeightChange, confirm
from experiments.training.job import Plan, TuningJob
from features.search_options import SearchOptions
from features.weights import Weights
from plytune_base.errors import InputError
from search.player import Limit, Player

# How far each may move in one run. The others are switches, with nothing to tune.
REACHES = {
    "probcut": 1.2,
    "probcut_growth": 0.15,
    "probcut_slope": 0.3,
    "reductions": 0.5,
    "solver": 4,
    "idle_damping": 0.5,
}
LEAST_AMOUNT = 0.001  # a technique that is on stays on
RACE_SHARE = 5  # the last race has one game for so many of the budget


class SearchTuning(TuningJob[TuneResult]):
    def __init__(self, context: Context, plan: Plan, weights: Weights, limit: Limit) -> None:
        super().__init__(context, plan)
        self._weights, self._limit = weights, limit

    def settings(self) -> dict[str, object]:
        return {"search": str(self._limit), "start": self._weights.checksum}

    def begin(self, journal: Journal) -> Tuner:
        self._first = self.run.remember("start", SearchOptions, self._first_options)
        self.start = self._player({})
        problem = Problem(_space(self._first), self._player, _rounded)
        return self.tuner_for(problem, journal, self.plan.games)

    def race_games(self, games: int) -> int:
        return max(games // RACE_SHARE, 2)

    def hand_over(self, answer: Point, has_won: bool, games: int) -> TuneResult:
        if not has_won:
            self.notes.append(
                "The tuned options did not win a race with the first, which were kept."
            )
        kept = self._options(answer if has_won else {})
        first, origin = self._first.numbers, self._weights.provenance.get("run")
        assert self.plan.confirmation_games
        return confirm(
            self.context,
            self.run,
            self._weights.with_search(kept),
            start=Player("start", self._weights),
            limits=[self._limit],
            seed=self.plan.seed,
            games=games,
            confirmation_games=self.plan.confirmation_games,
            notes=self.notes,
            parameters=[WeightChange(n, first[n], kept.numbers[n]) for n in first if first[n]],
            facts={"weights_from": origin} if origin else {},
        )

    def _first_options(self) -> SearchOptions:
        """The start's own, or else the game's, with errors measured if they are missing."""
        if (own := self._weights.search) and own.errors:
            return own
        self.context.progress.say("Measuring the evaluator's errors.")
        measured = measure_errors(self.arena, self._weights, self.plan.seed)
        usual = self.context.engine.library.search_options
        return measured.model_copy(update=own.numbers if own else usual)

    def _options(self, point: Point) -> SearchOptions:
        return self._first.model_copy(update=_rounded(point))

    def _player(self, point: Point) -> Player:
        return Player("trial", self._weights.with_search(self._options(point)), limit=self._limit)


def _rounded(point: Point) -> Point:
    return {name: round(value, 3) for name, value in point.items() if not isinstance(value, str)}


def _space(first: SearchOptions) -> ParameterSpace:
    parameters = [
        Number(name, value, REACHES[name], 1 if is_whole else LEAST_AMOUNT, 64, is_whole)
        for name, value in first.numbers.items()
        if value and name in REACHES
        for is_whole in [isinstance(value, int)]
    ]
    if not parameters:
        raise InputError(
            f"The start's 'search' has none of these above 0: {', '.join(REACHES)}. Set one, or "
            "remove 'search' to begin with the game's usual options."
        )
    return ParameterSpace(parameters)
