"""The Optuna study of a searching sweep: quick fits and short matches, cut shorter if they lose."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import optuna
import pandas as pd
from optuna.pruners import SuccessiveHalvingPruner
from optuna.samplers import TPESampler
from optuna.trial import FrozenTrial, TrialState

from evolve.fit.quick_fit import Recipe
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, match_openings
from evolve.seeds import derive_seed, stream
from evolve.stats.effects import Observation, balanced_design
from evolve.tune.journal import CHECKPOINT, Journal
from experiments.csv_text import to_csv
from experiments.runs.result import STUDY_FILE, TRIALS_FILE
from experiments.runs.run import Run
from experiments.studies.results import log_child
from experiments.studies.sweep_space import SearchSpace
from search.engine import IntArray
from search.player import Player

RUNGS = (1, 2, 4)  # quarters of a trial's match. At each, the weaker half of the trials stops.
SCATTERED_TRIALS = 8  # after the first, and before the sampler has a say


class Trials:
    """Its whole state is the study, so on the same run it carries on exactly."""

    def __init__(
        self,
        arena: Arena,
        run: Run,
        space: SearchSpace,
        fit: Callable[[Recipe], Player],
        opponent: Player,
        games: int,
        seed: int,
    ) -> None:
        self._arena, self._space, self._fit, self._opponent = arena, space, fit, opponent
        self._run, self._seed, pairs = run, seed, max(games // (2 * RUNGS[-1]), 1)
        openings = match_openings(arena.engine, Pool.TUNING, derive_seed(seed, "trials"))
        ends = [rung * pairs for rung in RUNGS]
        self._openings = dict(zip(RUNGS, map(openings.reusing, [0, *ends], ends), strict=False))
        scattered = balanced_design(space.levels, SCATTERED_TRIALS, stream(seed, "first trials"))
        self._planned = [space.first, *scattered]
        self._played: dict[tuple[Recipe, int], IntArray] = {}  # the sampler may repeat itself

        optuna.logging.set_verbosity(optuna.logging.WARNING)
        storage = Journal(run.folder / STUDY_FILE)
        self._study = optuna.create_study(
            storage=storage,
            study_name=next(iter(optuna.get_all_study_names(storage)), run.name),
            direction="maximize",
            pruner=SuccessiveHalvingPruner(min_resource=RUNGS[0], reduction_factor=2),
            load_if_exists=True,
        )

    @property
    def finished(self) -> list[FrozenTrial]:
        return self._study.get_trials(deepcopy=False)

    def play_trial(self) -> None:
        study, number = self._study, len(self.finished)
        # A sampler's random state is not stored, so each trial seeds its own.
        study.sampler = TPESampler(n_startup_trials=0, seed=derive_seed(self._seed, "tpe", number))
        if number < len(self._planned):
            study.enqueue_trial(dict(self._planned[number]))
        trial = study.ask(self._space.distributions)
        recipe, pentanomial = self._space.recipe(trial.params), np.zeros(5, np.int64)
        player = cache(lambda: self._fit(recipe))
        for rung, openings in self._openings.items():
            if (recipe, rung) not in self._played:
                [played] = self._arena.play([Pairing(player(), self._opponent, openings)])
                self._played[recipe, rung] = played.pentanomial
            pentanomial += self._played[recipe, rung]
            elo = Observation.of(trial.params, pentanomial.tolist()).elo
            trial.report(elo, rung)
            if rung == RUNGS[-1]:
                study.tell(trial, elo)
            elif trial.should_prune():
                study.tell(trial, state=TrialState.PRUNED)
                break
        study.set_user_attr(CHECKPOINT, number + 1)

    def finalists(self, most: int) -> list[FrozenTrial]:
        """The first trial, which short matches could drop by bad luck, and the best others."""
        first, *others = self.finished
        others.sort(key=lambda each: (each.last_step, each.value), reverse=True)
        distinct: dict[Recipe, FrozenTrial] = {}
        for trial in (first, *others):
            distinct.setdefault(self._space.recipe(trial.params), trial)
        return list(distinct.values())[:most]

    def log(self) -> list[dict[str, Any]]:
        """Give each trial a child run and a row of a table. Returns them as a write-up has them."""
        records, rows = [], []
        for trial in self.finished:
            settings = {name: trial.params[name] for name in self._space.varying}
            outcome = {"elo": trial.value, "is_pruned": trial.state == TrialState.PRUNED}
            records.append({"number": trial.number, "settings": settings, **outcome})
            rows.append({"trial": trial.number, **outcome, **settings})
            log_child(self._run, f"trial {trial.number}", settings, {"elo": trial.value or 0.0})
        self._run.keep(TRIALS_FILE, to_csv(pd.DataFrame(rows)))
        return records
