"""What the stages of a searching sweep share: its run, its fits and its schedule."""

from dataclasses import dataclass
from functools import cached_property

from evolve.fit.quick_fit import Recipe
from evolve.play.league import League, league_games, play_league
from evolve.play.openings import Openings, Pool, match_openings
from evolve.seeds import derive_seed
from experiments.runs.run import Context, Run
from experiments.studies.sweep_plan import Pace, SearchPlan
from experiments.studies.sweep_schedule import Schedule, Shares
from experiments.training.clock import Clock
from features.weights import Weights
from search.player import Player


@dataclass(frozen=True)
class Finalist:
    trial: int
    recipe: Recipe
    weights: Weights


class Search:
    def __init__(
        self, context: Context, run: Run, plan: SearchPlan, clock: Clock, shares: Shares
    ) -> None:
        self.context, self.run, self.plan = context, run, plan
        self.arena, self.space, self.seed = context.arena, plan.space, plan.seed
        self.fitter = plan.fitter(context.arena)
        self.schedule = Schedule(run, plan, clock, shares, self._measure_pace)

    @cached_property
    def opponent(self) -> Player:
        """The first trial's like, from another lesson. Even matches show differences best."""
        return self.fit(self.space.recipe({}), "opponent")

    def fit(self, recipe: Recipe, *lesson: object) -> Player:
        """Trials share a lesson, and any other is named by its purpose."""
        seed = derive_seed(self.seed, *lesson) if lesson else self.seed
        return self.player(self.fitter.fit(recipe, seed))

    def player(self, weights: Weights) -> Player:
        return Player("trial", weights, limit=self.plan.limit)

    def openings(self, pool: Pool, purpose: str) -> Openings:
        return match_openings(self.context.engine, pool, derive_seed(self.seed, purpose))

    def league(self, task: str, players: list[Player], pool: Pool, games_each: int) -> League:
        groups, openings = [[player] for player in players], self.openings(pool, task)
        with self.context.progress.task(task, league_games(len(groups), 1, games_each)) as advance:
            return play_league(self.arena, groups, openings, games_each, advance)

    def _measure_pace(self) -> Pace:
        return self.plan.measure_pace(self.arena, self.fitter, self.opponent)
