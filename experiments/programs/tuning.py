"""The job `tune --program`: a start by regression, generations of games, and confirmation."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from evolve.play.arena import Pairing, RefereedGames
from evolve.play.match import MatchResult
from evolve.play.openings import Pool, RandomOpenings
from evolve.play.referee.arena import RefereedArena
from evolve.seeds import derive_seed
from evolve.tune.journal import Journal
from evolve.tune.space import Number, Parameter, ParameterSpace, Point
from evolve.tune.tuner import Problem, Tuner
from experiments.csv_text import to_csv
from experiments.programs.course_program import CourseProgram
from experiments.programs.program import EngineProgram, Program
from experiments.programs.regression import PARENTS, Fit, fit_constants
from experiments.programs.stored import keep_result, use_copy
from experiments.runs.result import RunResult, as_html
from experiments.runs.run import Context
from experiments.training.confirmation import elo_metrics
from experiments.training.job import Plan, TuningJob
from experiments.training.weakness import weakness
from plytune_base.errors import InputError
from search.player import Limit, Player

PILOT_SECONDS = 1.0
LEAST_PATIENCE, PATIENT_GAMES = 2.0, 2  # a move may take that many seconds, and that many games
REGRESSION_SHARE, RACE_SHARE, CONFIRMATION_SHARE = 0.2, 0.12, 0.25  # of the time
FEWEST_RACE_GAMES, MOST_RACE_GAMES = 20, 1000
FEWEST_CONFIRMATION_GAMES, MOST_CONFIRMATION_GAMES = 20, 2000
BASELINE_SHARE = 5  # the match against baseline has one game for so many of the confirmation's
FEWEST_PARENTS = 100
POSITIONS_A_GAME = 2000  # evaluated in a game at depth 2, roughly
TRIAL = "A trial"  # all have one name, so that a fault that many share is reported once
MORE_TERMS = "Its numbers are not enough: `discover --program` looks for the terms that it lacks."


@dataclass(frozen=True)
class ProgramResult(RunResult):
    """After `list_only`, nothing was played: there is no run, path or validation."""

    name: str
    run_id: str
    games: int  # played to choose the values; races and confirmation are extra
    parameters: pd.DataFrame  # `name`, `start`, `value`, `candidate`, and for a file `line`
    path: Path | None  # the tuned file, or an engine's values as JSON
    validation: MatchResult | None  # the candidate against the program as it came
    is_better: bool  # whether the candidate won its race. If not, each `value` is its `start`
    notes: list[str]

    @property
    def values(self) -> dict[str, Any]:
        """Each parameter's value, by name."""
        return dict(zip(self.parameters["name"], self.parameters["value"], strict=True))

    def _repr_html_(self) -> str:
        title = f"{self.name}: {self.validation}" if self.validation else "What would be tuned"
        return as_html(title, [self.parameters], notes=self.notes)


def listing(program: Program) -> ProgramResult:
    rows = _table(program, program.start, program.start)
    return ProgramResult("", "", 0, rows, None, None, False, program.notes)


class ProgramTuning(TuningJob[ProgramResult]):
    """With `minutes`, the whole job takes that long, its races and confirmation included."""

    arena: RefereedArena

    def __init__(self, context: Context, plan: Plan, program: Program) -> None:
        super().__init__(context, plan)
        self.program, self._original = program, program.at(program.start, program.player.name)
        self.notes += program.notes
        RefereedArena.beside(self.context.arena).check_players([self._original])

    def settings(self) -> dict[str, object]:
        program, original = self.program, self._original
        asked = shlex.join(word for each in program.requests for word in ("--param", str(each)))
        settings = {
            "program": original.name,
            "checksum": original.fingerprint(),
            "asked": asked or None,
            "parameters": [f"{name}={value}" for name, value in program.start.items()],
            "depth": original.limit.depth if original.limit else None,
        }
        return {key: value for key, value in settings.items() if value is not None}

    def begin(self, journal: Journal) -> Tuner:
        program = self.program
        if isinstance(program, CourseProgram):
            use_copy(self.run, program.code)
            self._original = program.at(program.start, program.player.name)
        self._pace = self.run.remember("pace", float, self._pilot)  # seconds between games
        patience = LEAST_PATIENCE + PATIENT_GAMES * self._pace * self.context.arena.jobs
        self.arena = RefereedArena.beside(self.context.arena, round(patience))
        self._fit = fit = self._regress()
        self._first, self.start = program.start, self._original
        if fit and fit.point != program.start:
            fitted = program.at(fit.point, "The fitted program")
            if self.wins_race("race-start", fitted, self._original, self.plan.games):
                self._first, self.start = fit.point, fitted
        space = ParameterSpace([_moved(each, self._first, fit) for each in program.parameters])
        problem = Problem(space, lambda point: program.at(point, TRIAL), program.written)
        games = int(self._spare_seconds() / self._pace) if self.plan.minutes else self.plan.games
        return self.tuner_for(problem, journal, games)

    def has_time_for_a_generation(self) -> bool:
        return self._spare_seconds() > self.games_per_generation * self._pace

    def play_generation(self) -> None:
        before = self.arena.seconds_playing
        super().play_generation()
        pace = (self.arena.seconds_playing - before) / self.games_per_generation
        self._pace = (self._pace + pace) / 2

    def race_games(self, games: int) -> int:
        is_timed = self.plan.minutes
        wanted = RACE_SHARE * self.clock.allowed / self._pace if is_timed else games / 2
        count = int(min(max(wanted, FEWEST_RACE_GAMES), MOST_RACE_GAMES))
        step = f"race-games-{self.plan.games}"
        return count if is_timed else self.run.remember(step, int, lambda: count)

    def race_step(self, generations: int) -> str:
        return f"race-end-{generations * self.games_per_generation}"

    def match(
        self, step: str, player: Player, opponent: Player, pool: Pool, games: int
    ) -> MatchResult:
        if not self._original.is_fully_known:  # so it may not be what played last time
            self.run.forget(step)
        match = super().match(step, player, opponent, pool, games)
        if pool is Pool.TUNING:
            self._pace = match.seconds / match.games  # truer than the pilot's few games
        return match

    def hand_over(self, answer: Point, has_won: bool, games: int) -> ProgramResult:
        program, run = self.program, self.run
        is_fitted = self.start is not self._original
        candidate = self._first if is_fitted and not has_won else program.written(answer)
        is_better = has_won or is_fitted
        values = candidate if is_better else program.start
        match, warnings = self._confirm(candidate, values, games)
        notes = [*warnings, *self.notes, *self.arena.notes, *match.notes]
        if not is_better:
            notes.append(
                "The new values did not win a race with the old, so the numbers are kept as they "
                "were."
            )
        elif match.verdict != "stronger":
            notes.append(
                "The new values won a race with the old, but on fresh games they were "
                f"{'worse' if match.verdict == 'weaker' else 'not shown to be better'}: {match} "
                f"over {match.games:,} games. More --minutes may tell."
            )
        if isinstance(program, EngineProgram) and program.player.placeholders:
            notes.append(f"Its command is now: {program.command(values)}")
        table = _table(program, values, candidate)
        path = keep_result(run, program, values)
        run.tracked.log_metrics({**elo_metrics(match), "games": games}, step=games)
        run.keep("parameters.csv", to_csv(table))
        evaluator = program.code.evaluator if isinstance(program, CourseProgram) else None
        facts = {"validation": match, "games": games, "is_better": is_better, "notes": notes}
        rows = {"parameters": table.to_dict("records"), "evaluator": evaluator and evaluator.name}
        used_games = bool(games) and (has_won or not is_fitted)
        method = {"fit": self._fit, "used_fit": is_fitted, "used_games": used_games}
        run.keep_json("result.json", {**facts, **rows, **method})
        return ProgramResult(
            run.name, run.tracked.run_id, games, table, path, match, is_better, notes
        )

    def _confirm(self, candidate: Point, kept: Point, games: int) -> tuple[MatchResult, list[str]]:
        """The candidate against the original, and a warning if baseline beats `kept`."""
        wanted, limit = self.plan.confirmation_games, self._original.limit or Limit()
        count = wanted or self._confirmation_games(self.clock.left / (1 + 1 / BASELINE_SHARE))

        def play(values: Point, name: str, opponent: Player, count: int) -> MatchResult:
            numbers = derive_seed(0, sorted(values.items()))
            step = f"confirm-{games}-{name}-{wanted}-{numbers}"
            player = self.program.at(values, "The candidate")
            return self.match(step, player, opponent, Pool.EVIDENCE, count)

        match = play(candidate, "start", self._original, count)
        baseline = self.context.engine.built_in("baseline").with_default(limit)
        few = min(count, max(count // BASELINE_SHARE, FEWEST_CONFIRMATION_GAMES))
        against_baseline = play(kept, "baseline", baseline, few)
        advice = MORE_TERMS if isinstance(self.program, CourseProgram) else "Try other parameters."
        return match, weakness(against_baseline, limit, advice)

    def _regress(self) -> Fit | None:
        if not isinstance(program := self.program, CourseProgram):
            return None
        probes = 2 * (len(program.parameters) + 2)
        games = REGRESSION_SHARE * self.clock.allowed / self._pace * 4 ** (program.code.depth - 2)
        parents = int(min(max(games * POSITIONS_A_GAME / probes / 5, FEWEST_PARENTS), PARENTS))
        self.context.progress.say("Fitting the constants to positions.")
        [fit] = self.run.remember(
            "fit",
            list[Fit | None],
            lambda: [fit_constants(self.context.arena, program, self.plan.seed, parents)],
        )
        if fit is None:
            self.notes.append("Its evaluator could not be called alone, so only games tuned it.")
        return fit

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

    def _confirmation_games(self, seconds: float) -> int:
        wanted = seconds / self._pace if self.plan.minutes else self.plan.games
        return int(min(max(wanted, FEWEST_CONFIRMATION_GAMES), MOST_CONFIRMATION_GAMES))

    def _spare_seconds(self) -> float:
        """What generations may still take, if the last race and the confirmation are to fit."""
        usual = self._confirmation_games(CONFIRMATION_SHARE * self.clock.allowed)
        confirmation = (self.plan.confirmation_games or usual) * (1 + 1 / BASELINE_SHARE)
        return self.clock.left - (self.race_games(0) + confirmation) * self._pace


def _moved(parameter: Parameter, start: Point, fit: Fit | None) -> Parameter:
    """The parameter around a new start, with the reach that the regression found worth it."""
    if fit and isinstance(parameter, Number):
        name = parameter.name
        return replace(parameter, start=float(start[name]), reach=fit.reaches[name])
    return parameter


def _table(program: Program, values: Point, candidate: Point) -> pd.DataFrame:
    rows = [
        {"name": name, "start": start, "value": values.get(name, start)}
        | {"candidate": candidate.get(name, start), **row}
        for row in program.rows()
        for name, start in [(str(row["name"]), row["start"])]
    ]
    return pd.DataFrame(rows, dtype=object)  # so that an int stays one
