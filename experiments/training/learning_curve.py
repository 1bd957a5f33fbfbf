"""The learning curve: strength and weights after each generation or round."""

from evolve.play.match import play_match
from evolve.play.openings import Pool, match_openings
from evolve.seeds import derive_seed
from experiments.runs.run import Context, Run
from experiments.training.confirmation import elo_metrics
from features.weights import Weights
from search.player import Limit, Player

GAMES_PER_POINT = 200


class Curve:
    """Every point plays the same openings, so the curve moves only when the weights do."""

    def __init__(self, context: Context, run: Run, depth: int, seed: int) -> None:
        self._context, self._run, self._limit = context, run, Limit(depth)
        self._baseline = context.engine.built_in("baseline").with_default(self._limit)
        self._openings = match_openings(context.engine, Pool.EVIDENCE, derive_seed(seed, "curve"))
        self._games = context.engine.scaled(GAMES_PER_POINT)
        self._openings.between(0, self._games // 2)
        self._logged = run.tracked.history("curve/elo")

    def lacks(self, step: int) -> bool:
        return step not in self._logged

    def add(self, step: int, weights: Weights) -> None:
        player = Player("tuned", weights, limit=self._limit)
        match = play_match(self._context.arena, player, self._baseline, self._openings, self._games)
        self._run.tracked.log_metrics(_metrics(weights) | elo_metrics(match, "curve/"), step)
        self._context.progress.status(f"{match} v baseline")
        self._logged[step] = match.elo

    def add_weights(self, step: int, weights: Weights) -> None:
        """A step that gets no games."""
        self._run.tracked.log_metrics(_metrics(weights), step)


def _metrics(weights: Weights) -> dict[str, float]:
    return {f"weight/{label}": value for label, value in weights.by_label().items()}
