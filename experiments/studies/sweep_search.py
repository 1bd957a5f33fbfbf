"""The `sweep` job as a search: trials, a race, a survey of effects, and a confirmed winner."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any

from evolve.fit.quick_fit import Recipe
from evolve.play.arena import Pairing
from evolve.play.league import REUSED_OPENINGS, League, league_games, play_league
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed, stream
from evolve.stats.effects import Observation, Settings, balanced_design
from evolve.tune.journal import Journal
from evolve.tune.polish import Polisher
from experiments.runs.run import Context, Run, open_run
from experiments.studies import sweep_file
from experiments.studies.results import log_child, publish
from experiments.studies.sweep_effects import Answer, SweepResult
from experiments.studies.sweep_file import MAX_CELLS, Range, SearchFile
from experiments.studies.sweep_plan import FINALISTS, Pace, SearchPlan
from experiments.studies.sweep_schedule import (
    STRUCTURE_ALONE,
    SURVEY_OVERRUN,
    WHOLE_SEARCH,
    Schedule,
    Shares,
)
from experiments.studies.sweep_trials import Trials
from experiments.training.clock import Clock
from experiments.training.confirmation import stamped
from experiments.training.weakness import weakness
from features.champions import CHAMPION
from features.weights import MAX_PHASES, Weights
from search.player import Player

TABLE_SHARE = 0.85  # of the time that the winner's tables share with its polish
POLISH_RACE_SHARE = 0.1
POLISH_FILE = "polish.log"
TAUGHT = (
    "The champion's scores were the teacher, so the winner owes part of its strength to the "
    'champion. With teachers = "results" it learns from the results of games alone.'
)
NO_EFFECTS = "The time was too short to measure the effects. Raise --minutes, or offer less."


def search(
    context: Context,
    plan: SearchPlan,
    name: str | None,
    minutes: float | None,
    started: float,
    shares: Shares = WHOLE_SEARCH,
) -> SweepResult:
    settings = plan.settings() | ({"minutes": minutes} if minutes else {})
    with open_run(context, "sweep", name, settings, plan.budget) as run:
        return _Search(context, run, plan, Clock(run, minutes, started), shares).play()


def search_structure(
    context: Context,
    pool: Sequence[str],
    *,
    seed: int,
    name: str | None,
    seconds: float | None = None,
    trials: int = MAX_CELLS,
    match_depth: int | None = None,
    always: Sequence[str] = (),
    phases: int | None = None,
) -> SweepResult:
    """Its `settings` has the features and phases whose quick fit played best. It has no effects."""
    file = SearchFile(
        games=[context.engine.game.name],
        seeds=[seed],
        trials=trials,
        match_depth=match_depth,
        features=[sweep_file.Pool(pool=list(pool), always=list(always))],
        phases=[phases or Range(low=1, high=MAX_PHASES)],
        table_games=0,
        polish_games=0,
    )
    plan = SearchPlan(file, context.engine)
    return search(context, plan, name, seconds and seconds / 60, time.monotonic(), STRUCTURE_ALONE)


@dataclass(frozen=True)
class Finalist:
    trial: int
    recipe: Recipe
    weights: Weights


class _Search:
    def __init__(
        self, context: Context, run: Run, plan: SearchPlan, clock: Clock, shares: Shares
    ) -> None:
        self.context, self.run, self.plan = context, run, plan
        self.arena, self.space, self.seed = context.arena, plan.space, plan.seed
        self.fitter, self.notes = plan.fitter(context.arena), list[str]()
        self._surveyed = {"fits": 0, "games": 0}
        self.schedule = Schedule(run, plan, clock, shares, self._measure_pace)

    def play(self) -> SweepResult:
        trials = self._trials()
        finalists = self.run.remember("finalists", list[Finalist], partial(self._race, trials))
        answer = self._survey()
        winner = self.run.remember("winner", Weights, partial(self._train, finalists[0]))
        return self._confirm(winner, finalists, answer, trials.log())

    @cached_property
    def _opponent(self) -> Player:
        """The first trial's like, from another lesson. Even matches show differences best."""
        return self._fit(self.space.recipe({}), "opponent")

    def _measure_pace(self) -> Pace:
        return self.plan.measure_pace(self.arena, self.fitter, self._opponent)

    def _fit(self, recipe: Recipe, *lesson: object) -> Player:
        """Trials share a lesson, and any other is named by its purpose."""
        seed = derive_seed(self.seed, *lesson) if lesson else self.seed
        return self._player(self.fitter.fit(recipe, seed))

    def _player(self, weights: Weights) -> Player:
        return Player("trial", weights, limit=self.plan.limit)

    def _trials(self) -> Trials:
        plan, progress, schedule = self.plan, self.context.progress, self.schedule
        match = (self._opponent, schedule.trial_games(), self.seed)
        trials = Trials(self.arena, self.run, self.space, self._fit, *match)
        has_time = schedule.deadline("trials", schedule.shares.trials)

        def play() -> int:
            with progress.task("Trials", plan.trials, len(trials.finished)) as advance:
                while (done := len(trials.finished)) < plan.trials and (not done or has_time()):
                    trials.play_trial()
                    schedule.note()
                    advance(1)
            return done

        self.run.remember("trials", int, play)
        return trials

    def _race(self, trials: Trials) -> list[Finalist]:
        """The finalists from the best, by new games: a best trial is partly a lucky one."""
        recipes = {
            each.number: self.space.recipe(each.params) for each in trials.finalists(FINALISTS)
        }
        finalists = [
            Finalist(n, each, self.fitter.fit(each, self.seed)) for n, each in recipes.items()
        ]
        if not finalists[1:]:
            return finalists
        players = [self._player(each.weights) for each in finalists]
        elos = self._league("Racing", players, Pool.TUNING, self.schedule.race_games()).elos
        return [finalists[n] for n in sorted(range(len(elos)), key=lambda n: -elos[n])]

    def _league(self, task: str, players: list[Player], pool: Pool, games_each: int) -> League:
        openings = RandomOpenings(self.context.engine, pool, derive_seed(self.seed, task))
        with self.context.progress.task(task, league_games(len(players), 1, games_each)) as advance:
            return play_league(self.arena, [[p] for p in players], openings, games_each, advance)

    def _survey(self) -> Answer:
        """Trials cannot show effects: they share their luck, and their results steer and stop them.

        So other fits do, each with settings dealt at random, and its own lesson and openings.
        """
        answer, share = Answer(), self.schedule.shares.survey
        if not (share and self.plan.survey_fits):
            return answer
        fits, games = self.schedule.survey_size()
        has_time, pairs = self.schedule.deadline("survey", SURVEY_OVERRUN * share), (games + 1) // 2
        openings = RandomOpenings(
            self.context.engine, Pool.EVIDENCE, derive_seed(self.seed, "survey")
        )
        design = balanced_design(self.space.levels, fits, stream(self.seed, "survey"))

        def match_of(number: int, settings: Settings) -> list[int]:
            if not has_time():
                return []
            # One opponent for all would be luck that they share. The last lesson is at hand.
            opponent = self._fit(self.space.recipe({}), "survey", number - 1)
            player = self._fit(self.space.recipe(settings), "survey", number)
            rows = openings.reusing(number * pairs, (number + 1) * pairs)
            [played] = self.arena.play([Pairing(player, opponent, rows)])
            return list(played.pentanomial.tolist())

        observations = []
        with self.context.progress.task("Measuring the effects", fits) as advance:
            for number, settings in enumerate(design):
                play = partial(match_of, number, settings)
                if not (pentanomial := self.run.remember(f"survey-{number}", list[int], play)):
                    break
                observations.append(Observation.of(settings, pentanomial))
                self.schedule.note()
                advance(1)
        answer.measure(self.space.levels, observations, str(self.context.engine.game))
        self._surveyed = {"fits": len(observations), "games": 2 * pairs}
        self.notes += [] if answer.effects else [NO_EFFECTS]
        return answer

    def _train(self, best: Finalist) -> Weights:
        """Tables learn from many more games, and then every weight is polished by play."""
        plan, weights = self.plan, best.weights
        if weights.tables and plan.table_games > plan.budget:
            share = TABLE_SHARE if plan.polish_games else 1
            learn = partial(self._learn_tables, best, share)
            weights = self.run.remember("tables", Weights, learn)
            self.schedule.note()
        return self._polish(weights) if plan.polish_games else weights

    def _learn_tables(self, best: Finalist, share: float) -> Weights:
        done = self.schedule.training(
            self.plan.table_games, bool(self.plan.file.table_games), share
        )
        if done(0) >= 1:
            return best.weights
        with self.context.progress.task("Learning the winner's tables", 100) as advance:
            return self.fitter.learn_at_length(best.recipe, _shown(done, advance))

    def _polish(self, start: Weights) -> Weights:
        """It must win a race to stand, since noise can carry good weights downhill."""
        plan, share = self.plan, 1 - POLISH_RACE_SHARE
        done = self.schedule.training(plan.polish_games, bool(plan.file.polish_games), share)
        seed, journal = derive_seed(self.seed, "polish"), Journal(self.run.folder / POLISH_FILE)
        polisher = Polisher(self.arena, start, plan.limit, seed, journal)
        with self.context.progress.task("Polishing the winner", 100) as advance:
            shown = _shown(done, advance)
            while shown(played := polisher.generations * polisher.games_per_generation) < 1:
                polisher.play_generation()
                self.schedule.note()
        if not played:
            return start
        players = [*map(self._player, (polisher.weights(), start))]
        games = int(POLISH_RACE_SHARE * played)
        new, old = self._league("Racing it", players, Pool.TUNING, games).elos
        return polisher.weights() if new > old else start

    def _confirm(
        self,
        winner: Weights,
        finalists: list[Finalist],
        answer: Answer,
        trials: list[dict[str, Any]],
    ) -> SweepResult:
        run, game, limit, best = self.run, self.context.engine.game, self.plan.limit, finalists[0]
        entries = {"winner": Finalist(best.trial, best.recipe, winner)}
        for place, each in enumerate(finalists, start=1):
            entries |= {f"finalist {place}": each} if each.weights != winner or place > 1 else {}
        players = [self._player(each.weights) for each in entries.values()]
        players.append(self.context.engine.built_in("baseline").with_default(limit))
        games = self.schedule.confirmation_games()
        play = partial(self._league, "Confirming", players, Pool.EVIDENCE, games)
        league = run.remember("confirmation", League, play)

        rows = []
        for number, (name, each) in enumerate(entries.items()):
            elo = league.difference(number, len(entries)).columns()
            settings = asdict(each.recipe) | {"features": list(each.recipe.features)}
            run.keep(file := f"finalists/{number}.json", each.weights.to_json())
            log_child(run, name, settings, elo)
            kept = {"game": game.name, "size": game.size, "file": file, "error": None}
            gap = league.difference(number, 0).columns("gap")
            rows.append({"name": name, "trial": each.trial, **settings, **elo, **gap, **kept})

        rating = league.difference(0, len(entries))
        run.tracked.log_metrics(rating.columns(), step=self.plan.budget)
        facts = {"teacher": best.recipe.teacher, "depth": limit.depth, "seed": self.seed}
        facts["against_baseline"] = f"{rating} over a league of {league.games} games at {limit}"
        notes = [*weakness(rating, limit), *self.notes]
        notes += [TAUGHT] * (best.recipe.teacher == CHAMPION)
        notes += [REUSED_OPENINGS] * league.repeats_openings
        result = publish(
            run,
            rows,
            notes,
            title=f"The sweep {run.name}",
            axis_label=f"Elo against baseline at {limit}",
            weights=run.keep("weights.json", stamped(self.context, run, winner, facts).to_json()),
            summary=answer.summary(f"The winner stands at {rating} against baseline."),
            **vars(answer),
            trials=trials,
            against="a fit like the first trial's",
            survey=self._surveyed,
            confirmation_games=league.games,
            file=self.plan.file_lines(),
        )
        return answer.added_to(result, **asdict(best.recipe))


def _shown(done: Callable[[int], float], advance: Callable[[int], None]) -> Callable[[int], float]:
    """The same function, which also moves a bar of 100 steps."""
    percent = 0

    def shown(games: int) -> float:
        nonlocal percent
        share = done(games)
        advance((reached := int(100 * min(share, 1))) - percent)
        percent = reached
        return share

    return shown
