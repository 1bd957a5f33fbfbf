"""The job `pipeline --program`: review, tune, add terms, and measure, all on the user's code."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from evolve.discovery.writing.insertion import NotWritable
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, match_openings
from evolve.play.referee.arena import RefereedArena
from evolve.players.hosted_program import HostedProgram
from evolve.progress import describe_length
from evolve.seeds import derive_seed
from experiments.discovery.program_start import ProgramStart
from experiments.discovery.term_writer import TermWriter
from experiments.pipeline.budget import CLOSING_SECONDS
from experiments.pipeline.missing_terms import POSITIONS, Search, TermSearch
from experiments.pipeline.stages import FEWEST_GAMES
from experiments.programs.evaluator import random_games
from experiments.programs.improved_copy import ImprovedCopy
from experiments.programs.program_code import ProgramCode
from experiments.programs.python_program import NothingToTune, PythonProgram
from experiments.programs.stored import keep_player, use_copy
from experiments.programs.tuning import ProgramTuning
from experiments.review.findings import Review
from experiments.review.job import review_player
from experiments.runs.run import Context, Run, open_run
from experiments.training.clock import Clock
from experiments.training.confirmation import elo_metrics
from experiments.training.job import Plan
from plytune_base.errors import InputError

RECORD_FILE = "improvement.json"
# Each stage's share of the time that is left when it begins.
TUNE_SHARE, SCORING_SHARE, RACE_SHARE = 0.35, 0.08, 0.35
STAND_IN_SECONDS = 80  # must be left, for stand-ins to be compiled and to play
FEWEST_POSITIONS, MOST_GAMES, SPARE = 800, 2000, 1.3
SUPPORTED, SETTLED = 0.9, 0.995  # likelihoods of superiority: to keep terms, and to end their race


@dataclass(frozen=True)
class WrittenTerm:
    name: str  # of its function
    description: str
    weight: float


@dataclass(frozen=True)
class Race:
    """Terms, in a match against the program without them."""

    terms: list[WrittenTerm]
    match: MatchResult
    is_kept: bool


@dataclass
class Improvement:
    """What a program had, what was tried and what was kept."""

    review: Review
    evaluator: str | None
    code: list[str]  # the evaluator's lines, as it came
    notes: list[str]
    constants: list[dict[str, object]] = field(default_factory=list)  # as in a ProgramResult
    tuning: MatchResult | None = None  # the best constants found, against the first ones
    is_tuned: bool = False
    search: Search | None = None
    why_no_terms: str | None = None  # could be written
    races: list[Race] = field(default_factory=list)
    slowdown: float | None = None  # of a move, if it has a search of its own and gained terms
    validation: MatchResult | None = None
    undone: MatchResult | None = None  # the last games, if the changes were not ahead in them
    diff: str = ""

    @property
    def changed(self) -> list[dict[str, object]]:
        return [row for row in self.constants if row["value"] != row["start"]]

    @property
    def added(self) -> list[WrittenTerm]:
        return next((each.terms for each in self.races if each.is_kept and not self.undone), [])

    @property
    def cost(self) -> str:
        longer = f"about {self.slowdown:.1f} times as long" if self.slowdown else "longer"
        return f"With the new terms a move takes {longer}. Both sides searched to the same depth."


@dataclass(frozen=True)
class Outcome:
    improvement: Improvement
    player: HostedProgram
    validation: MatchResult


@contextmanager
def improve_program(
    context: Context, code: ProgramCode, copy: ImprovedCopy, plan: Plan, name: str | None
) -> Iterator[tuple[Run, Outcome]]:
    """Play the stages. The run stays open, and so can resume, until the caller has written up."""
    settings = {"program": code.player.name, "checksum": copy.as_it_came.fingerprint()}
    budget = {"minutes": plan.minutes} if plan.minutes else {"games": plan.games}
    if plan.minutes:
        context.progress.say(f"This will take about {describe_length(60 * plan.minutes)}.")
    chosen = {"depth": code.depth, "seed": plan.seed}
    with open_run(context, "pipeline", name, {**settings, **budget, **chosen}) as run:
        yield run, _Stages(context, run, code, plan).play(copy)


class _Stages:
    def __init__(self, context: Context, run: Run, code: ProgramCode, plan: Plan) -> None:
        self.context, self.run, self.code, self.plan = context, run, code, plan
        self.clock = Clock(run, plan.minutes, plan.started)
        self._last: MatchResult | None = None  # the latest match, for its pace

    def play(self, copy: ImprovedCopy) -> Outcome:
        run, code = self.run, self.code
        try:
            program = PythonProgram(code, [])
        except NothingToTune:
            program = None
            use_copy(run, code)  # as a tune does
        self._begin("Reviewing it.")
        review = run.remember("review", Review, lambda: self._review(copy.as_it_came))
        evaluator = code.evaluator.name if code.evaluator else None
        self.done = done = Improvement(review, evaluator, _evaluator_lines(code), [*code.notes])
        player = self._with_terms(self._tuned(program) if program else code.player)

        if done.is_tuned or done.added:
            player = self._validated(player)
        if not done.validation:
            done.validation = self._match("unchanged", player, player, Pool.EVIDENCE, games=2)
        done.notes = [*dict.fromkeys([*done.notes, *[done.cost] * bool(done.added)])]
        done.diff = copy.diff(player).decode(errors="replace")
        copy.keep(run, player)
        keep_player(run, player)
        last_step = max(run.tracked.history("elo"), default=0)  # the tune has logged its own
        metrics = {**elo_metrics(done.validation), "games": done.validation.games}
        run.tracked.log_metrics(metrics, last_step + 1)
        run.keep_json(RECORD_FILE, done)
        return Outcome(done, player, done.validation)

    def _review(self, player: HostedProgram) -> Review:
        context, moves = self.context, None if self.plan.minutes else self.plan.games
        return review_player(
            context.arena,
            player,
            moves=moves,
            seed=self.plan.seed,
            progress=context.progress,
        )

    def _tuned(self, program: PythonProgram) -> HostedProgram:
        self._begin("Tuning its numbers.")
        plan, clock, done = self.plan, self.clock, self.done
        if plan.minutes:
            share = TUNE_SHARE if self._has_plain_terms() else 1 - TUNE_SHARE
            seconds = self.run.remember(
                "tune-ends", float, lambda: clock.spent + share * clock.left
            )
            plan = replace(plan, minutes=seconds / 60)
        tuning = ProgramTuning(self.context, plan, program)
        tuning.meets_baseline = False
        result = tuning.tune_in(self.run)
        done.constants = [
            {str(k): v for k, v in r.items()} for r in result.parameters.to_dict("records")
        ]
        done.tuning, done.is_tuned = result.validation, result.is_better
        self._last = result.validation
        done.notes += [*program.notes, *tuning.arena.notes]
        return (
            program.at(result.values, self.code.player.name) if done.is_tuned else self.code.player
        )

    def _has_plain_terms(self) -> bool:
        def has_writer() -> bool:
            try:
                return bool(TermWriter(self.code, self.context.engine.library))
            except NotWritable:
                return False

        return self.run.remember("has-plain-terms", bool, has_writer)

    def _with_terms(self, tuned: HostedProgram) -> HostedProgram:
        """Or else as it is, if no terms can be written or none win their race."""
        self._begin("Looking for the terms that it lacks.")
        done, code = self.done, self.code
        try:
            start = ProgramStart(self.context, ProgramCode(code.game, tuned))
            done.search = self.run.remember("terms", Search, lambda: self._search(start))
            for number, proposal in enumerate(done.search.proposals):
                weights = dict(zip(proposal.terms, proposal.weights, strict=True))
                terms = [
                    WrittenTerm(start.writer.name_of(term), term.description, weight)
                    for term, weight in weights.items()
                ]
                self._begin(f"Trying it with {', '.join(each.name for each in terms)}.")
                player = replace(start.player_with(weights), name="With the terms")
                match = self._match(f"race-terms-{number}", player, tuned, Pool.TUNING)
                verdict = match.judge(lambda rating: "kept" if rating.los >= SUPPORTED else "not")
                done.races.append(Race(terms, match, verdict == "kept"))
                if verdict == "kept":
                    done.slowdown = self._slowdown(player)
                    return player
        except NotWritable as reason:
            done.why_no_terms = str(reason)
            done.notes.append(f"No term could be written into {code.player.name}: {reason}.")
        return tuned

    def _search(self, start: ProgramStart) -> Search:
        positions, context = POSITIONS, self.context
        if self.plan.minutes:
            each = start.writer.seconds_a_score / context.arena.jobs
            affordable = SCORING_SHARE * self.clock.left / each
            positions = int(min(max(affordable, FEWEST_POSITIONS), POSITIONS))
        search = TermSearch(context, start, self.plan.seed, positions)
        return search.run(
            lambda: self.clock.left > STAND_IN_SECONDS and not context.engine.is_interpreted
        )

    def _validated(self, player: HostedProgram) -> HostedProgram:
        """Or else the program as it came, if these last games contradict the races."""
        self._begin("Playing it against the program as it came.")
        done, original = self.done, self.code.player
        player = replace(player, name="The new program")
        match = self._match("validation", player, original, Pool.EVIDENCE)
        done.notes += match.notes
        if match.score > 0.5:
            done.validation = match
            return player
        done.undone = match
        done.constants = [row | {"value": row["start"]} for row in done.constants]
        done.notes.append(
            f"The changes won their races, but then stood at {match}, so none is kept."
        )
        return original

    def _slowdown(self, player: HostedProgram) -> float | None:
        code = self.code
        roots = [each for line in random_games(code.game, 2) for each in line[4:-4:4]]

        def seconds_of(each: HostedProgram) -> float:
            moves = code.moves(roots, each)
            next(moves, None)  # which loads it
            began = time.perf_counter()
            list(moves)
            return time.perf_counter() - began

        def measure() -> float:
            return seconds_of(player) / seconds_of(code.player)

        return self.run.remember("slowdown", float, measure) if code.has_own_search else None

    def _match(
        self,
        step: str,
        player: HostedProgram,
        other: HostedProgram,
        pool: Pool,
        games: int | None = None,
    ) -> MatchResult:
        """It ends when its share of the time is up. A race also ends once it is clear."""

        def play() -> MatchResult:
            is_race, began = pool is Pool.TUNING, self.clock.spent
            seconds = (self.clock.left - CLOSING_SECONDS) * (RACE_SHARE if is_race else 1)

            def until(so_far: MatchResult) -> bool:
                is_clear = so_far.identical or not 1 - SETTLED < so_far.los < SETTLED
                is_late = self.clock.spent - began > seconds
                return so_far.games >= FEWEST_GAMES and (is_late or (is_clear and is_race))

            engine, progress = self.context.engine, self.context.progress
            openings = match_openings(engine, pool, derive_seed(self.plan.seed, step))
            arena = RefereedArena.beside(self.context.arena)
            count = games or self.plan.games or self._games_in(seconds)
            match = play_match(
                arena, player, other, openings, count, progress=progress, until=until
            )
            if match.forfeits == match.games and pool is Pool.EVIDENCE:
                raise InputError(f"No game could be finished. {' '.join(arena.notes)}")
            return replace(match, notes=[*match.notes, *arena.notes])

        self._last = self.run.remember(step, MatchResult, play)
        return self._last

    def _games_in(self, seconds: float) -> int:
        """Rather more than would fit, since the clock ends the match."""
        last = self._last
        fitting = SPARE * seconds * last.games / last.seconds if last else MOST_GAMES
        return int(min(max(fitting, FEWEST_GAMES), MOST_GAMES))

    def _begin(self, stage: str) -> None:
        self.clock.note(0)
        self.context.progress.say(stage)


def _evaluator_lines(code: ProgramCode) -> list[str]:
    if not (code.evaluator and code.functions):
        return []
    function, lines = code.functions[0], code.source.data.splitlines()
    return [
        each.decode(errors="replace") for each in lines[function.lineno - 1 : function.end_lineno]
    ]
