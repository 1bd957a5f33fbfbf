"""The `pipeline` job: select, tune, ablate and study depth, each as a named run of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

from evolve.tune.config import TuneConfig
from evolve.weight_space import WeightSpace
from experiments.runs.run import Context, Run, open_run
from experiments.runs.workspace import MAX_NAME_LENGTH
from experiments.studies.ablation import BriefAblation, ablate
from experiments.studies.depth_study import study_depths
from experiments.studies.feature_sets import FEWEST_REPEATS
from experiments.studies.selection import BriefSelection, select
from experiments.training.confirmation import TuneResult, elo_metrics
from experiments.training.tuning import tune
from features.weights import Weights
from plytune_base.errors import InputError
from plytune_base.reading import read_text
from search.player import Player

STAGES = ("select", "tune", "ablate", "depths")
STAGE_TAG = "stage.{}"  # holds the id of that stage's run
SET_DEPTH = 2  # at which the sets of the selection and the ablation are tuned and judged
DEPTHS = (2, 3, 4)
FEWEST_GAMES = 20  # in any match
FEWEST_TRIALS = 2  # of smaller sets, and of features left out


@dataclass(frozen=True)
class Budget:
    tune_games: int
    confirmation_games: int
    set_games: int  # to tune each set in the selection and the ablation, after its regression
    match_games: int  # to judge each of those sets
    depth_games: int
    most_trials: int  # of smaller sets
    most_ablated: int
    margin: float

    def scaled_to(self, tune_games: int) -> Self:
        def scaled(amount: int, least: int = FEWEST_GAMES) -> int:
            return max(amount * tune_games // self.tune_games, least)

        return replace(
            self,
            tune_games=tune_games,
            confirmation_games=scaled(self.confirmation_games),
            set_games=scaled(self.set_games),
            match_games=scaled(self.match_games),
            depth_games=scaled(self.depth_games),
            most_trials=scaled(self.most_trials, FEWEST_TRIALS),
            most_ablated=scaled(self.most_ablated, FEWEST_TRIALS),
        )


# Each is meant to end within five minutes on two cores. Every set costs a regression, so the
# number of sets is capped as well as their games.
USUAL_BUDGET = Budget(50_000, 2000, 4000, 10_000, 2000, most_trials=16, most_ablated=7, margin=20)
SLOW_GAME_BUDGETS = {
    "checkers": Budget(24_000, 1000, 2000, 5000, 1000, most_trials=14, most_ablated=5, margin=20),
    "checkers-classroom": Budget(
        12_000, 600, 1000, 3000, 600, most_trials=12, most_ablated=4, margin=30
    ),
}


def usual_budget(game: str) -> Budget:
    return SLOW_GAME_BUDGETS.get(game, USUAL_BUDGET)


@contextmanager
def run_pipeline(
    context: Context, config: TuneConfig, name: str | None
) -> Iterator[tuple[Run, TuneResult]]:
    """Play the stages. The run stays open, and so can resume, until the caller has written up."""
    budget = usual_budget(context.engine.game.name).scaled_to(config.games)
    longest = MAX_NAME_LENGTH - len("-") - max(map(len, STAGES))
    if name and len(name) > longest:
        raise InputError(f"A pipeline's name may have at most {longest} characters.")
    # The budget cannot grow: a longer selection might choose other features for the tune.
    keys = ("features", "phases", "depth", "seed", "games")
    with open_run(context, "pipeline", name, {key: getattr(config, key) for key in keys}) as run:
        yield run, _play_stages(context, run, config, budget)


def _play_stages(context: Context, run: Run, config: TuneConfig, budget: Budget) -> TuneResult:
    def begin(stage: str) -> str:
        context.progress.say(
            f"Stage {STAGES.index(stage) + 1} of {len(STAGES)}: {run.name}-{stage}"
        )
        return f"{run.name}-{stage}"

    def note(stage: str, run_id: str) -> None:
        run.tracked.set_tag(STAGE_TAG.format(stage), run_id)

    quick = replace(config, depth=min(config.depth, SET_DEPTH), games=budget.set_games)
    brief = BriefSelection(budget.match_games, budget.most_trials)
    selection = select(context, quick, budget.margin, begin("select"), brief)
    note("select", selection.run_id)
    assert selection.weights
    start = Weights.load(selection.weights)
    chosen = tuple(start.weights)

    final = replace(config, features=chosen, start=start)
    tuned = tune(context, final, begin("tune"), budget.confirmation_games)
    note("tune", tuned.run_id)
    weights = Weights.load(tuned.weights)

    if len(chosen) > 1:
        ablated = _most_influential(context, weights)[: budget.most_ablated]
        few = BriefAblation(ablated, budget.match_games)
        of_chosen = replace(quick, features=chosen)
        note("ablate", ablate(context, of_chosen, FEWEST_REPEATS, begin("ablate"), few).run_id)

    player = Player(tuned.name, weights)
    study = study_depths(context, player, DEPTHS, budget.depth_games, config.seed, begin("depths"))
    note("depths", study.run_id)

    run.tracked.log_metrics({**elo_metrics(tuned.validation), "games": tuned.games}, tuned.games)
    run.keep("weights.json", read_text(tuned.weights))
    return tuned


def _most_influential(context: Context, weights: Weights) -> tuple[str, ...]:
    """The features, by how far they typically move the score."""
    space = WeightSpace(context.engine, list(weights.weights), len(weights.starts), weights.tables)
    rows = [list(weights.in_phase(phase).values()) for phase in range(len(weights.starts))]
    influence = dict(zip(space.features, abs(space.spreads * rows).sum(axis=0), strict=True))
    return tuple(sorted(influence, key=lambda name: -influence[name]))
