"""The job `tune --program`: a start by regression, generations of games, and confirmation."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from classroom.courses import MEMORY_MB
from evolve.play.arena import Pairing
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed
from evolve.tune.journal import Journal
from evolve.tune.methods import SamplerSpec, sampler_name
from evolve.tune.space import Number, Parameter, ParameterSpace, Point
from evolve.tune.tuner import Problem, Tuner, pairs_per_trial
from experiments.csv_text import to_csv
from experiments.programs.course_program import CourseProgram
from experiments.programs.program import EngineProgram, Program
from experiments.programs.regression import PARENTS, Fit, fit_constants
from experiments.programs.stored import COPY_FOLDER, PLAYER_FILE, Stored, StoredEngine, StoredFile
from experiments.referee.adapters import Conditions
from experiments.referee.arena import RefereedArena
from experiments.referee.gtp import GtpEngine
from experiments.runs.result import STUDY_FILE, TRIALS_FILE, RunResult, as_html
from experiments.runs.run import Context, Run, open_run
from experiments.training.clock import Clock
from experiments.training.confirmation import elo_metrics
from plytune_base.errors import InputError
from plytune_base.writing import write_bytes

PILOT_SECONDS = 1.0
LEAST_PATIENCE, PATIENT_GAMES = 2.0, 2  # a move may take that many seconds, and that many games
REGRESSION_SHARE, RACE_SHARE, CONFIRMATION_SHARE = 0.2, 0.08, 0.35  # of the time
FEWEST_RACE_GAMES, MOST_RACE_GAMES = 8, 400
FEWEST_CONFIRMATION_GAMES, MOST_CONFIRMATION_GAMES = 20, 2000
FEWEST_PARENTS = 100
POSITIONS_A_GAME = 2000  # evaluated in a game at depth 2, roughly
TRIAL = "A trial"  # all have one name, so that a fault that many share is reported once


@dataclass(frozen=True)
class Budget:
    """Either `games` to choose the values with, or `minutes` for the whole job."""

    games: int | None
    minutes: float | None
    confirmation_games: int | None
    started: float  # by time.monotonic


@dataclass(frozen=True)
class ProgramResult(RunResult):
    """After `list_only`, nothing was played: there is no run, path or validation."""

    name: str
    run_id: str
    games: int  # played to choose the values; races and confirmation are extra
    parameters: pd.DataFrame  # `name`, `start`, `value`, `candidate`, and for a file `line`
    path: Path | None  # the tuned file, or an engine's values as JSON
    validation: MatchResult | None  # the candidate against the program as it came
    is_better: bool  # if not, each `value` is its `start`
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


def tune_program(
    context: Context,
    program: Program,
    budget: Budget,
    sampler: SamplerSpec,
    seed: int,
    name: str | None,
) -> ProgramResult:
    original = program.at(program.start, program.player.name)
    checker = RefereedArena(context.engine, context.arena.jobs, Conditions(memory_mb=MEMORY_MB))
    checker.check_players([original])
    settings = {
        "program": original.name,
        "checksum": original.fingerprint(),
        "asked": shlex.join(w for each in program.requests for w in ("--param", str(each))) or None,
        "parameters": [f"{name}={value}" for name, value in program.start.items()],
        "depth": original.limit.depth if original.limit else None,
        "sampler": sampler_name(sampler),
        "seed": seed,
        "minutes": budget.minutes,
    }
    settings = {key: value for key, value in settings.items() if value is not None}
    with open_run(context, "tune", name, settings, budget.games) as run:
        job = _Job(context, run, program, budget, seed)
        fit = job.regress()
        is_fit_better = fit is not None and job.wins_race("start", fit.point, program.start)
        start = fit.point if fit and is_fit_better else program.start
        tuned, games = job.play_generations(start, fit, sampler)
        keeps_fit = is_fit_better and not job.wins_race(f"end-{games}", tuned, start)
        candidate = start if keeps_fit else tuned
        method = {"fit": fit, "used_fit": is_fit_better, "used_games": games and not keeps_fit}
        return job.conclude(candidate, games, method)


class _Job:
    def __init__(
        self, context: Context, run: Run, program: Program, budget: Budget, seed: int
    ) -> None:
        self.context, self.run, self.program = context, run, program
        self.budget, self.seed = budget, seed
        self.clock = Clock(run, budget.minutes, budget.started)
        self.notes = list(program.notes)
        self.pace = run.remember("pace", float, self._pilot)  # seconds from one game to the next
        patience = round(LEAST_PATIENCE + PATIENT_GAMES * self.pace * context.arena.jobs)
        self.arena = self._arena(patience)

    def regress(self) -> Fit | None:
        if not isinstance(program := self.program, CourseProgram):
            return None
        probes = 2 * (len(program.parameters) + 2)
        games = REGRESSION_SHARE * self.clock.allowed / self.pace * 4 ** (program.code.depth - 2)
        parents = int(min(max(games * POSITIONS_A_GAME / probes / 5, FEWEST_PARENTS), PARENTS))
        self.context.progress.say("Fitting the constants to positions.")
        [fit] = self.run.remember(
            "fit",
            list[Fit | None],
            lambda: [fit_constants(self.context.arena, program, self.seed, parents)],
        )
        if fit is None:
            self.notes.append("Its evaluator could not be called alone, so only games tuned it.")
        return fit

    def wins_race(self, step: str, challenger: Point, holder: Point) -> bool:
        if challenger == holder:
            return False
        race = self._match(f"race-{step}", challenger, holder, Pool.TUNING, self._race_games())
        self.pace = race.seconds / race.games  # truer than the pilot's few games
        return race.score > 0.5

    def play_generations(
        self, start: Point, fit: Fit | None, sampler: SamplerSpec
    ) -> tuple[Point, int]:
        """The answer, and the games that it took."""
        program, run, clock = self.program, self.run, self.clock
        space = ParameterSpace([_moved(each, start, fit) for each in program.parameters])
        problem = Problem(space, lambda point: program.at(point, TRIAL), program.written)
        planned = self.budget.games or max(int(self._spare_seconds() / self.pace), 0)
        pairs = run.remember("pairs", int, lambda: pairs_per_trial(planned))
        storage = Journal(run.folder / STUDY_FILE)
        options = {"sampler": sampler, "seed": self.seed, "pairs": pairs, "storage": storage}
        tuner = Tuner(self.arena, problem, **options, name=run.name)  # type: ignore[arg-type]
        size = tuner.games_per_generation
        wanted = max(self.budget.games // size, 1) if self.budget.games else None

        def play() -> int:
            done = tuner.generations * size
            with self.context.progress.task(
                f"Tuning {run.name}", max(planned, size), done
            ) as advance:
                while (
                    tuner.generations < wanted
                    if wanted
                    else self._spare_seconds() > size * self.pace
                ):
                    before = self.arena.seconds_playing
                    tuner.play_generation()
                    self.pace += ((self.arena.seconds_playing - before) / size - self.pace) / 2
                    self._log_values(tuner.answer(), tuner.generations)
                    advance(size)
            return wanted or tuner.generations

        generations = run.remember(f"generations-{wanted}", int, play)
        run.keep(TRIALS_FILE, to_csv(tuner.trials()))
        ranged = {row["name"] for row in program.rows() if row["range"]}
        if far := [name for name in tuner.on_bounds(generations) if name not in ranged]:
            self.notes.append(
                f"At the edge of the search: {', '.join(far)}. Tune the result again."
            )
        clock.note(generations)
        return program.written(tuner.answer(generations)), generations * size

    def conclude(self, candidate: Point, games: int, method: Mapping[str, object]) -> ProgramResult:
        program, run = self.program, self.run
        wanted = self.budget.confirmation_games
        count = wanted or self._confirmation_games(self.clock.left)
        match = self._match(
            f"confirm-{games}-{wanted}", candidate, program.start, Pool.EVIDENCE, count
        )
        is_better = match.verdict == "stronger"
        values = candidate if is_better else program.start
        notes = [*self.notes, *self.arena.notes, *match.notes]
        if not is_better:
            notes.append(
                f"The new values were not shown to be better: {match} over {match.games:,} games. "
                "The numbers are kept as they were."
                + (" More --minutes may tell." if match.verdict == "inconclusive" else "")
            )
        if isinstance(program, EngineProgram) and program.player.placeholders:
            notes.append(f"Its command is now: {program.command(values)}")
        table = _table(program, values, candidate)
        path = _keep(run, program, values)
        run.tracked.log_metrics({**elo_metrics(match), "games": games}, step=games)
        run.keep("parameters.csv", to_csv(table))
        evaluator = program.code.evaluator if isinstance(program, CourseProgram) else None
        facts = {"validation": match, "games": games, "is_better": is_better, "notes": notes}
        rows = {"parameters": table.to_dict("records"), "evaluator": evaluator and evaluator.name}
        run.keep_json("result.json", {**facts, **rows, **method})
        return ProgramResult(
            run.name, run.tracked.run_id, games, table, path, match, is_better, notes
        )

    def _arena(self, patience: float | None) -> RefereedArena:
        conditions = Conditions(memory_mb=MEMORY_MB, patience=patience)
        return RefereedArena(
            self.context.engine, self.context.arena.jobs, conditions, plays_on=True
        )

    def _pilot(self) -> float:
        """Time the program against itself, and refuse it if it cannot finish a game."""
        arena, player = self._arena(None), self.program.at(self.program.start, "It")
        openings = RandomOpenings(self.context.engine, Pool.TUNING, derive_seed(self.seed, "pilot"))
        pairs = arena.jobs
        while True:
            before = arena.seconds_playing  # choosing openings may compile, which is no play
            arena.play([Pairing(player, player, openings.reusing(0, pairs))])
            seconds = arena.seconds_playing - before
            if any(note.startswith(f"It forfeited {2 * pairs} ") for note in arena.notes):
                raise InputError(
                    f"{self.program.player.name} cannot finish a game. {arena.notes[0]}"
                )
            if seconds > PILOT_SECONDS or not self.budget.minutes:
                return seconds / (2 * pairs)
            pairs *= 4

    def _race_games(self) -> int:
        games = self.budget.games
        wanted = games / 5 if games else RACE_SHARE * self.clock.allowed / self.pace
        return int(min(max(wanted, FEWEST_RACE_GAMES), MOST_RACE_GAMES))

    def _confirmation_games(self, seconds: float) -> int:
        wanted = self.budget.games or seconds / self.pace
        return int(min(max(wanted, FEWEST_CONFIRMATION_GAMES), MOST_CONFIRMATION_GAMES))

    def _spare_seconds(self) -> float:
        """What generations may still take, if the last race and the confirmation are to fit."""
        usual = self._confirmation_games(CONFIRMATION_SHARE * self.clock.allowed)
        later = self._race_games() + (self.budget.confirmation_games or usual)
        return self.clock.left - later * self.pace

    def _match(self, step: str, point: Point, other: Point, pool: Pool, games: int) -> MatchResult:
        program, engine, seed = self.program, self.context.engine, derive_seed(self.seed, step)
        is_original = other == program.start
        opponent = program.at(other, program.player.name if is_original else "The fitted program")
        openings, progress = RandomOpenings(engine, pool, seed), self.context.progress
        return self.run.remember(
            step,
            MatchResult,
            lambda: play_match(
                self.arena,
                program.at(point, "The candidate"),
                opponent,
                openings,
                games,
                seed=seed,
                progress=progress,
            ),
        )

    def _log_values(self, point: Point, generation: int) -> None:
        numbers = {
            "parameter/"
            + "".join(c if c.isalnum() or c in "_-" else " " for c in name).strip(): value
            for name, value in self.program.written(point).items()
            if not isinstance(value, str)
        }
        self.run.tracked.log_metrics(numbers, generation)
        self.clock.note(generation)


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


def _keep(run: Run, program: Program, values: Point) -> Path:
    """Store the result as a player, and return its file."""
    stored: StoredFile | StoredEngine
    if isinstance(program, CourseProgram):
        player, edited = program.player, program.code.source.path
        stored = StoredFile(path=player.path.resolve(), member=player.member, edited=edited)
        write_bytes(path := run.folder / COPY_FOLDER / edited.name, program.text(values))
        run.tracked.log_file(path, COPY_FOLDER)
        run.tracked.set_tag("text", program.digest(values))
    else:
        assert isinstance(program, EngineProgram)
        words, is_gtp = program.player.words, isinstance(program.player, GtpEngine)
        stored = StoredEngine(words=words, is_gtp=is_gtp, values=dict(values))
        path = run.keep_json("parameters.json", values)
    run.keep_json(PLAYER_FILE, Stored(program=stored))
    return path
