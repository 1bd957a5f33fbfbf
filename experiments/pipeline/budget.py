"""How a pipeline shares out its budget, by the speed at which this machine plays this game."""

from collections.abc import Callable
from functools import cache

from evolve.play.arena import PAIRS_PER_BATCH, Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings, sample_positions
from experiments.runs.run import Run
from experiments.studies.depth_study import COST_PAIRS
from experiments.training.clock import Clock
from features.weights import Weights
from search.player import Limit, Player

USUAL_GAMES = 20_000  # the budget in games at which every stage has its usual size
CLOSING_SECONDS = 7.0  # for the write-up and the player's file
STAGE_SECONDS = 1.5  # of each, for what is no game: MLflow, statistics and plots
TIMING_SECONDS = 0.08


class Pace:
    """The seconds that one evaluator's games take, with every core at work."""

    def __init__(self, arena: Arena, weights: Weights) -> None:
        self._arena, self._weights = arena, weights
        self._openings = RandomOpenings(arena.engine, Pool.TUNING, 0)
        self.at = cache(self._measure)

    def of_depth_costs(self, depth: int) -> float:
        """Of the depth study's games on one core, nearly all of which is the unpruned search."""
        engine = self._arena.engine
        positions = engine.unpack(sample_positions(engine)[:200])
        widths = [len(engine.game.legal_moves(each)) for each in positions] or [1]
        leaves = sum(width**depth for width in widths) / sum(widths)  # for each at depth 1
        games = 2 * engine.scaled(COST_PAIRS.get(depth, 1))
        return float(games * self._arena.jobs * self.at(1) * (1 + leaves))

    def _measure(self, depth: int) -> float:
        arena = self._arena

        def seconds_for(pairs: int, depth: int = depth) -> float:
            player = Player("timed", self._weights, limit=Limit(depth))
            pairing = Pairing(player, player, self._openings.reusing(0, pairs))
            before = arena.seconds_playing
            arena.play([pairing])
            return arena.seconds_playing - before

        if not arena.seconds_playing and arena.engine.runs_as_python:  # start every process first
            seconds_for(arena.jobs * arena.engine.scaled(PAIRS_PER_BATCH[1]), 1)
        pairs = arena.jobs * arena.engine.scaled(PAIRS_PER_BATCH.get(depth, 1))
        while (seconds := seconds_for(pairs)) < TIMING_SECONDS:
            pairs *= 4
        return seconds / (2 * pairs)


class Budget:
    """In `games`, which scale every stage, or else in time.

    A stage's share is of the time that is left when it begins, so later stages make up for one
    that ran over. A run remembers each size.
    """

    def __init__(self, run: Run, clock: Clock, games: int | None) -> None:
        self._run, self._clock, self._games = run, clock, games

    @property
    def is_timed(self) -> bool:
        return not self._games

    def seconds(self, step: str, share: float, kept: float = 0) -> float:
        """`kept` are seconds that later work will need, however few games it plays."""

        def spare() -> float:
            return max(share * (self._clock.left - CLOSING_SECONDS - kept) - STAGE_SECONDS, 0)

        return self._run.remember(f"seconds-{step}", float, spare)

    def games(
        self, step: str, usual: int, share: float, pace: Callable[[], float], kept: float = 0
    ) -> int:
        """`pace` measures the seconds for each game."""

        def affordable() -> int:
            seconds_a_game = pace()
            return int(self.seconds(step, share, kept) / seconds_a_game)

        if self.is_timed:
            return self._run.remember(f"games-{step}", int, affordable)
        return self.scaled(usual)

    def scaled(self, usual: int) -> int:
        return usual * (self._games or USUAL_GAMES) // USUAL_GAMES
