"""The job `tune --program`: a fit, races, generations if games are cheap, and confirmation."""

import shlex
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from evolve.play.arena import Pairing, RefereedGames
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Openings, Pool, RandomOpenings, match_openings
from evolve.play.referee.arena import RefereedArena
from evolve.seeds import derive_seed
from evolve.stats.elo import rate
from evolve.stats.faults import NO_VERDICT
from evolve.tune.journal import Journal
from evolve.tune.space import Number, Parameter, ParameterSpace, Point
from evolve.tune.tuner import Problem, Tuner
from experiments.csv_text import to_csv
from experiments.programs.budget import LESSON_SHARE, REGRESSION_SHARE, Budget
from experiments.programs.lesson import OWN_GAMES, RecordedGames, Source, lesson_for, settings_of
from experiments.programs.program import EngineProgram, Program
from experiments.programs.python_program import PythonProgram
from experiments.programs.regression import Fit, fit_constants, lesson_size
from experiments.programs.result import ProgramResult, table_of
from experiments.programs.stored import keep_result, use_copy
from experiments.runs.run import Context
from experiments.training.confirmation import elo_metrics
from experiments.training.job import Plan, TuningJob
from experiments.training.weakness import weakness
from plytune_base.errors import InputError
from search.player import Limit, Player

PILOT_SECONDS = 1.0
LEAST_PATIENCE, PATIENT_GAMES = 2.0, 2  # a move may take that many seconds, and that many games
TELLING_RACE_GAMES = 80  # between two fits, which differ far less than a fit and its start
FEWEST_SETTLING_GAMES, SETTLED = 12, 0.01  # a race ends when the other may be ahead by this chance
MOST_TUNED_BY_GAMES, GAMES_A_CONSTANT = 40, 60  # for generations to improve on a fit
SUPPORTED = 0.85  # the likelihood of superiority, by the race and the confirmation together
FEWEST_TUNING_GAMES = 100  # for them to improve on the start, if no fit has
MOST_NAMED = 6
TRIAL = "A trial"  # all have one name, so that a fault that many share is reported once
MORE_TERMS = "Its numbers are not enough: `pipeline --program` looks for the terms that it lacks."


@dataclass(frozen=True)
class Leader:
    """The best of the fits, by their races."""

    point: dict[str, float]
    race: MatchResult  # against the program as it came: its own, or that of a fit which it beat
    has_won: bool


class ProgramTuning(TuningJob[ProgramResult]):
    """With `minutes`, the whole job takes that long, its races and confirmation included.

    `is_earlier` goes on with a run that was begun when every tune played generations, and every
    race was played out.
    """

    arena: RefereedArena
    meets_baseline = True  # which a stage of a pipeline does not

    def __init__(
        self,
        context: Context,
        plan: Plan,
        program: Program,
        source: Source = None,
        is_earlier: bool = False,
    ) -> None:
        super().__init__(context, plan)
        self.program, self._original = program, program.at(program.start, program.player.name)
        self._source, self._is_earlier = source, is_earlier
        self._openings: dict[object, Openings] = {}  # a slow game's are dear to choose
        self._races: dict[str, MatchResult] = {}
        self.notes += [*program.notes, *(source.notes if isinstance(source, RecordedGames) else ())]
        self.arena = RefereedArena.beside(context.arena)
        if isinstance(program, EngineProgram) and context.engine.is_interpreted:
            self.meets_baseline = False  # whose search, at an engine's depth, would take seconds

    def settings(self) -> dict[str, object]:
        program, original = self.program, self._original
        asked = shlex.join(word for each in program.requests for word in ("--param", str(each)))
        limit = original.limit or Limit()
        # Only an engine takes --nodes and --time. Any other limit is in the program's name.
        has_options = isinstance(program, EngineProgram) and not (limit.clock or self._is_earlier)
        settings = {
            "program": original.name,
            "checksum": original.fingerprint(),
            "asked": asked or None,
            "parameters": [f"{name}={value}" for name, value in program.start.items()],
            "depth": limit.depth,
            **({"nodes": limit.nodes, "time": limit.seconds} if has_options else {}),
            **({} if self._is_earlier else settings_of(self._source)),
        }
        return {key: value for key, value in settings.items() if value is not None}

    def begin(self, journal: Journal) -> Tuner:
        program, run = self.program, self.run
        self._budget = Budget(self.plan, self.clock, self.meets_baseline)
        if isinstance(program, PythonProgram):
            use_copy(run, program.code)
            self._original = program.at(program.start, program.player.name)
        else:
            RefereedArena.beside(self.context.arena).check_players([self._original])
        self._fit = self._regress()
        [self._leader] = run.remember("leader", list[Leader | None], lambda: [self._race_fits()])
        self._budget.pace = run.remember("pace", float, lambda: self._budget.pace or self._pilot())
        self.notes += self.arena.notes
        patience = LEAST_PATIENCE + PATIENT_GAMES * self._budget.pace * self.context.arena.jobs
        self.arena = RefereedArena.beside(self.context.arena, round(patience))

        first, self.start = program.start, self._original
        if self._leader and self._leader.has_won:
            first = self._leader.point
            self.start = program.at(first, "The fitted program")
        self._first = first
        problem = Problem(
            ParameterSpace([_moved(each, first, self._fit) for each in self._left_to_games()]),
            lambda point: program.at({**first, **point}, TRIAL),
            lambda point: program.written({**first, **point}),
        )
        games = int(self._spare_games()) if self.plan.minutes else self.plan.games
        return self.tuner_for(problem, journal, games // program.generation_split)

    def wants_generations(self) -> bool:
        def are_worth_it() -> bool:
            if self._is_earlier or not self._leader:
                return True
            count = len(self.tuner.problem.space.labels)
            wanted = GAMES_A_CONSTANT * count if self._leader.has_won else FEWEST_TUNING_GAMES
            return count <= MOST_TUNED_BY_GAMES and self._spare_games() > wanted

        return self.run.remember("wants-generations", bool, are_worth_it)

    def has_time_for_a_generation(self) -> bool:
        return self._spare_games() > self.games_per_generation

    def play_generation(self) -> None:
        before = self.arena.seconds_playing
        super().play_generation()
        pace = (self.arena.seconds_playing - before) / self.games_per_generation
        self._budget.pace = (self._budget.pace + pace) / 2

    def race_games(self, games: int) -> int:
        count, step = self._budget.race_games(games), f"race-games-{self.plan.games}"
        return count if self.plan.minutes else self.run.remember(step, int, lambda: count)

    def race_step(self, generations: int) -> str:
        return f"race-end-{generations * self.games_per_generation}"

    def match(
        self, step: str, player: Player, opponent: Player, pool: Pool, games: int
    ) -> MatchResult:
        before = self.arena.seconds_playing
        match = super().match(step, player, opponent, pool, games)
        is_remembered = self.arena.seconds_playing == before
        if is_remembered and not self._original.is_fully_known:  # it may have changed since
            self.run.forget(step)
            again = partial(super().play, step, player, opponent, pool, match.games)
            match = self.run.remember(step, MatchResult, again)
        self._budget.pace = match.seconds / match.games  # truer than the pilot's few games
        if pool is Pool.TUNING:
            self._races[step] = match
        self.clock.note(0)
        return match

    def play(
        self, step: str, player: Player, opponent: Player, pool: Pool, games: int
    ) -> MatchResult:
        """A race ends as soon as it is clear. Any match ends when its time is up."""
        if self._is_earlier:
            return super().play(step, player, opponent, pool, games)
        is_race = pool is Pool.TUNING
        # One who extends a run has seen its last confirmation, so the next has other openings.
        seed = derive_seed(self.plan.seed, pool.name, self.plan.games)
        if pool not in self._openings:
            self._openings[pool] = match_openings(self.context.engine, pool, seed)
        is_late = self._budget.timer(is_race)

        def until(so_far: MatchResult) -> bool:
            is_clear = so_far.games >= FEWEST_SETTLING_GAMES and (
                so_far.identical or not SETTLED < so_far.los < 1 - SETTLED
            )
            return (is_race and is_clear) or is_late()

        openings, progress = self._openings[pool], self.context.progress
        return play_match(
            self.arena, player, opponent, openings, games, progress=progress, until=until
        )

    def hand_over(self, answer: Point, has_won: bool, games: int) -> ProgramResult:
        program, run, leader = self.program, self.run, self._leader
        is_fitted = self.start is not self._original
        last_race = self._races.get(self.race_step(games // self.games_per_generation))
        candidate = program.written({**self._first, **answer})
        used_games = bool(games) and (has_won or not is_fitted)
        if leader and not used_games:
            candidate = program.written(leader.point)
        count = self._budget.confirmation_games()
        match = self._fresh_match(candidate, "start", self._original, games, count)
        if self._is_earlier:
            is_better = (has_won or is_fitted) and match.score >= 0.5
        else:
            race = leader.race if leader and (is_fitted or not used_games) else last_race
            is_better = self.is_won(match) and _likelihood(match, race) >= SUPPORTED
        values = candidate if is_better else program.start

        warnings = self._against_baseline(values, games, match.games)
        notes = [*warnings, *self.notes, *self.arena.notes, *match.notes]
        notes += _outcome(match, is_better, self._advice())
        notes += self._budget.overrun() if self._budget.pace > 1 else []
        if isinstance(program, EngineProgram) and (
            program.player.placeholders or program.command(values) != program.command(program.start)
        ):
            notes.append(f"Its command is now: {program.command(values)}")
        table = table_of(program, values, candidate, self._fit.intervals if self._fit else {})
        paths = keep_result(run, program, values)
        run.tracked.log_metrics({**elo_metrics(match), "games": games}, step=games)
        run.keep("parameters.csv", to_csv(table))
        evaluator = program.code.evaluator if isinstance(program, PythonProgram) else None
        facts = {"validation": match, "games": games, "is_better": is_better, "notes": notes}
        rows = {"parameters": table.to_dict("records"), "evaluator": evaluator and evaluator.name}
        method = {"fit": self._fit, "used_fit": is_fitted, "used_games": used_games}
        run.keep_json("result.json", {**facts, **rows, **method})
        fitted_to = f"{self._fit.source}, in {self._fit.positions:,} positions" if self._fit else ""
        outcome = (match, is_better, notes, paths, fitted_to)
        return ProgramResult(run.name, run.tracked.run_id, games, table, paths[0], *outcome)

    def _regress(self) -> Fit | None:
        if not isinstance(program := self.program, PythonProgram):
            return None

        def fit() -> Fit | None:
            self.context.progress.say("Fitting the constants to positions.")
            size, seconds = lesson_size(len(program.parameters)), self._budget.fitting_seconds
            taught = (self.context.arena, program.code, self._source, self.plan.seed)
            lesson = lesson_for(*taught, size, seconds(LESSON_SHARE))
            return fit_constants(program, lesson, seconds(REGRESSION_SHARE))

        can_score = program.code.can_score
        [found] = self.run.remember("fit", list[Fit | None], lambda: [fit() if can_score else None])
        self.clock.note(0)
        if found is None:
            why = "scored too few positions apart" if can_score else "could not be called alone"
            self.notes.append(f"Its evaluator {why}, so only games tuned it.")
        elif len(self._left_to_games(found)) < len(program.parameters):
            self.notes.append(_unfixed(found.unfixed))
        return found

    def _race_fits(self) -> Leader | None:
        """Each fit in turn meets the best so far, while there are games enough to tell."""
        if not (fit := self._fit):
            return None
        leader, holder, tried = None, self._original, [self.program.start]
        for number, point in enumerate([fit.point, *fit.others]):
            games = self.race_games(self.plan.games)
            has_won = bool(leader and leader.has_won)
            is_idle = has_won and games < TELLING_RACE_GAMES
            if point in tried or is_idle or (leader and not self._budget.has_time_for_a_race()):
                continue
            tried.append(point)
            step = f"race-start-{number}" if number else "race-start"
            player = self.program.at(point, "The fitted program")
            race = self.match(step, player, holder, Pool.TUNING, games)
            if race.forfeits == race.games:
                self._budget.pace = self._pilot()
            if leader and has_won:
                leader = replace(leader, point=point) if self.is_won(race) else leader
            elif not leader or race.score > leader.race.score:
                leader = Leader(point, race, self.is_won(race))
            if leader.has_won:
                holder = self.program.at(leader.point, "The best fit")
        return leader

    def _left_to_games(self, fit: Fit | None = None) -> list[Parameter]:
        """Not those that the fit could not fix, which would only drift, unless they were chosen."""
        program, fit = self.program, fit or self._fit
        if not (fit and fit.intervals and isinstance(program, PythonProgram)):
            return program.parameters
        idle = {each.name for each in program.constants if not each.is_chosen} & {*fit.unfixed}
        return [each for each in program.parameters if each.name not in idle]

    def _against_baseline(self, values: Point, games: int, confirmed: int) -> list[str]:
        """A warning if it is the weaker."""
        step = f"baseline-games-{games}-{confirmed}"
        if not (
            count := self.run.remember(step, int, lambda: self._budget.baseline_games(confirmed))
        ):
            return []
        limit = self._original.limit or Limit()
        baseline = self.context.engine.built_in("baseline").with_default(limit)
        advice = MORE_TERMS if isinstance(self.program, PythonProgram) else "Try other parameters."
        return weakness(
            self._fresh_match(values, "baseline", baseline, games, count), limit, advice
        )

    def _fresh_match(
        self, values: Point, name: str, opponent: Player, games: int, count: int
    ) -> MatchResult:
        numbers = derive_seed(0, sorted(values.items()))
        step = f"confirm-{games}-{name}-{self.plan.confirmation_games}-{numbers}"
        player = self.program.at(values, "The candidate")
        return self.match(step, player, opponent, Pool.EVIDENCE, count)

    def _spare_games(self) -> float:
        return self._budget.spare_games(
            has_fit=self.start is not self._original and not self._is_earlier
        )

    def _advice(self) -> str:
        is_self_taught = self._fit and self._fit.source == OWN_GAMES
        budget = "--minutes" if self.plan.minutes else "--games"
        return f"More {budget} may tell{', or a --teacher' if is_self_taught else ''}."

    def _pilot(self) -> float:
        """Time the program against itself, and refuse it if it cannot finish a game."""
        arena = RefereedArena.beside(self.context.arena)
        player = self.program.at(self.program.start, "It")
        openings = RandomOpenings(self.context.engine, Pool.TUNING, self.seed_of("pilot"))
        pairs = arena.jobs
        while True:
            before = arena.seconds_playing  # choosing openings may compile, which is no play
            pairing = Pairing(player, player, openings.reusing(0, pairs))
            batches = [played for _, played in arena.play_in_order([pairing])]
            seconds = arena.seconds_playing - before
            forfeits = sum(b.forfeits.sum() for b in batches if isinstance(b, RefereedGames))
            if forfeits == 2 * pairs:
                raise InputError(
                    f"{self.program.player.name} cannot finish a game. {arena.notes[0]}"
                )
            if seconds > PILOT_SECONDS or not self.plan.minutes:
                return seconds / (2 * pairs)
            pairs *= 4


def _likelihood(match: MatchResult, race: MatchResult | None) -> float:
    """That the candidate is the stronger. A race that faults may have decided is left out."""
    if not race or race.verdict == NO_VERDICT or race.if_forgiven:
        return match.los
    return rate(np.add(match.pentanomial, race.pentanomial).tolist()).los


def _outcome(match: MatchResult, is_better: bool, advice: str) -> list[str]:
    if match.identical:
        return ["No values were found that play differently, so the numbers stay as they were."]
    if not is_better:
        return [f"The games do not support the new values, so the old ones are kept. {advice}"]
    if match.verdict == "stronger":
        return []
    return [
        "The new values were ahead in the fresh games, and are kept, but those alone are too few "
        f"to prove it. {advice}"
    ]


def _unfixed(names: list[str]) -> str:
    listed = ", ".join(names[:MOST_NAMED])
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return f"Left as written, since the positions cannot fix their values: {listed}{more}."


def _moved(parameter: Parameter, start: Point, fit: Fit | None) -> Parameter:
    """The parameter around a new start, with the reach that the regression found worth it."""
    if fit and isinstance(parameter, Number):
        name = parameter.name
        return replace(parameter, start=float(start[name]), reach=fit.reaches[name])
    return parameter
