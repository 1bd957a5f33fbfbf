"""A refereed round robin that can be interrupted and resumed."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import as_completed
from dataclasses import asdict, dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd

from classroom.entries import Field
from classroom.tournament.entry_check import Entrant, check_entries
from classroom.tournament.roster import RESULT_FILE, check_nobody_left, founders
from classroom.tournament.standings import (
    Meeting,
    Results,
    cross_table,
    forfeit_causes,
    game_list,
    standings_table,
    winners_stand,
    without_walkovers,
)
from evolve.play.openings import Openings, Pool, match_openings
from evolve.play.referee.game import Pair
from evolve.play.referee.game_pool import GamePool, games_at_once
from evolve.play.transcripts import Transcriber
from evolve.players.external import Conditions, ExternalPlayer, check_memory, identity_of
from evolve.players.worker.limits import unenforced_limits
from evolve.progress import Progress, describe_length
from evolve.seeds import derive_seed
from evolve.stats.faults import WHY_NO_VERDICT, with_caveat
from experiments.csv_text import to_csv
from experiments.runs.result import RunResult, as_html, with_intervals
from experiments.runs.run import Context, Run, open_run
from experiments.studies.plots import elo_plot
from games.rules import Position
from plytune_base.errors import InputError
from plytune_base.output_files import check_writable
from search.clock import TimeControl
from search.engine import Engine
from search.player import Limit

MAX_ROUNDS = 100_000
PLAYED_AGAIN = "played its games again, since an outside engine can change without a sign."


@dataclass(frozen=True)
class TournamentSettings:
    depth: int | None  # None in the time-only event
    time: float
    memory: int
    rounds: int
    heuristics_only: bool
    seed: int
    exact: bool = False

    def __post_init__(self) -> None:
        check_memory(self.memory)
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise InputError(f"--rounds must be from 1 to {MAX_ROUNDS:,}, not {self.rounds}.")
        if self.heuristics_only and self.depth is None:
            raise InputError("--heuristics-only needs a --depth for the common search, such as 3.")


@dataclass(frozen=True)
class Arrangements:
    """What an event may add to a course's settings."""

    conditions: Conditions
    clock: TimeControl | None
    recorded: Mapping[str, object]  # those of the others that the run must be repeated with
    is_gauntlet: bool
    save: Path | None
    book: Openings | None = None


@dataclass(frozen=True)
class TournamentResult(RunResult):
    """Ratings are centred on 0, and their intervals are for 95%."""

    name: str
    run_id: str
    standings: pd.DataFrame
    winners: list[str]  # none, if forfeits or late moves may have decided first place
    excluded: pd.DataFrame
    cross_table: pd.DataFrame
    paths: list[Path]  # the files that hold all this, and every game
    notes: list[str]
    passed_over: pd.DataFrame = field(default_factory=pd.DataFrame)  # `file` and `reason`
    outcome: str = ""  # who won, in words
    endings: dict[str, int] = field(default_factory=dict)  # how many games ended in each way

    def _repr_html_(self) -> str:
        tables = [with_intervals(self.standings), *[self.excluded] * (not self.excluded.empty)]
        plot = elo_plot(self.standings.dropna(), "Ratings", "Elo")
        return as_html(self.name, tables, plot, [self.outcome, *self.notes])


def play_tournament(
    context: Context,
    entries: Field,
    settings: TournamentSettings,
    arrangements: Arrangements,
    name: str | None,
    notes: Sequence[str] = (),
) -> TournamentResult:
    conditions, clock = arrangements.conditions, arrangements.clock
    limit = Limit(
        settings.depth, None, None if clock else settings.time, settings.exact, clock=clock
    )
    players = [player.with_default(limit) for player in entries.players]
    names = [player.name for player in players]
    check_nobody_left(context.workspace, name, [*names, *entries.excluded])
    # Who plays is no setting that must be repeated: a late entry joins the event.
    recorded = {**asdict(settings), "players": founders(context.workspace, name) or names}
    if not settings.exact:  # as in events that began before there was a choice
        del recorded["exact"]
    recorded |= arrangements.recorded
    jobs = games_at_once(context.arena.jobs, players)
    with GamePool(context.engine, jobs, conditions) as pool:
        entrants, excluded = check_entries(pool, players)
    excluded = entries.excluded | excluded
    _check_quorum(entrants, excluded)
    if arrangements.is_gauntlet:
        if names[0] in excluded:
            raise InputError(f"The gauntlet's first player cannot play: {excluded[names[0]]}")
        recorded["gauntlet"] = names[0]
    for student, reason in excluded.items():
        context.progress.say(describe_exclusion(student, reason))

    with open_run(context, "tournament", name, recorded) as run:
        openings = _openings(context.engine, settings, arrangements.book)
        notes = [*notes, *_remarks(entrants, len(openings), settings.rounds)]
        meetings = [
            Meeting(players, number, start)
            for number, start in enumerate(openings, start=1)
            for players in combinations(range(len(entrants)), 2)
            if players[0] == 0 or not arrangements.is_gauntlet
        ]
        with GamePool(context.engine, jobs, conditions) as pool:
            event = _Event(run, pool, entrants, settings.seed)
            notes += event.forget_unknown(meetings)
            results = event.play(meetings, context.progress)
        playing = [each.player.name for each in entrants]
        entries = Field(players, excluded, entries.passed_over)
        if arrangements.save:
            check_writable(arrangements.save, context.force)  # a file may have appeared meanwhile
            transcriber = Transcriber(context.engine, arrangements.book, arrangements.save)
            for meeting, pair in results:
                for by_side, outcome in zip(meeting.colour_orders, pair, strict=True):
                    transcriber.add(meeting.start, outcome, [entrants[i].player for i in by_side])
            transcriber.save(2 * len(results), notes)
        return _publish(run, context.engine, playing, results, entries, notes)


def describe_exclusion(name: str, reason: str) -> str:
    return f"Excluded: {reason}" if name in reason else f"Excluded: {name}: {reason}"


class _Event:
    """Games are kept under a hash of their two players, so an edited one plays its own again."""

    def __init__(self, run: Run, pool: GamePool, field: Sequence[Entrant], seed: int) -> None:
        self._run, self._pool, self._field, self._seed = run, pool, field, seed
        self._identities = [identity_of(each.player) for each in field]

    def forget_unknown(self, meetings: Sequence[Meeting]) -> list[str]:
        """Drop the games of those who may have changed unseen, and return a note on each."""
        kept, notes = self._kept(), []
        for index, player in enumerate(each.player for each in self._field):
            if isinstance(player, ExternalPlayer) and not player.is_fully_known:
                steps = {self._step(each) for each in meetings if index in each.players}
                for step in steps & kept:
                    self._run.forget(step)
                if steps & kept:
                    notes.append(f"{player.name} {PLAYED_AGAIN}")
        return notes

    def _kept(self) -> set[str]:
        return {path.stem for path in self._run.folder.glob("steps/*.json")}

    def play(self, meetings: Sequence[Meeting], progress: Progress) -> Results:
        kept = self._kept()
        to_play = [meeting for meeting in meetings if self._step(meeting) not in kept]
        seconds = sum(
            self._field[i].rehearsal.seconds_per_pair for each in to_play for i in each.players
        )
        length = describe_length(seconds / min(self._pool.concurrency, len(to_play) or 1))
        total, done = 2 * len(meetings), 2 * (len(meetings) - len(to_play))
        progress.say(
            f"{self._run.name}: {len(self._field)} players, {total - done:,} of {total:,} games to "
            f"play, which will take roughly {length}. If it stops, the same command goes on."
        )
        with progress.task(self._run.name, total, done) as advance:
            for task in as_completed([self._pool.submit(self._pair, each) for each in to_play]):
                advance(len(task.result()))
        return [(meeting, self._pair(meeting)) for meeting in meetings]

    def _step(self, meeting: Meeting) -> str:
        everything = [meeting.round, meeting.start, *(self._identities[i] for i in meeting.players)]
        return hashlib.sha256(json.dumps(everything, default=repr).encode()).hexdigest()[:24]

    def _pair(self, meeting: Meeting) -> Pair:
        return self._run.remember(self._step(meeting), Pair, lambda: self._play_pair(meeting))

    def _play_pair(self, meeting: Meeting) -> Pair:
        players = [self._field[index].player for index in meeting.players]
        purpose = ascii([meeting.round, *(player.name for player in players)])
        seeds = [derive_seed(self._seed, purpose, side) for side in range(2)]
        (pair,) = self._pool.play_pairs(players, [meeting.start], [seeds])
        for index, player in zip(meeting.players, players, strict=True):
            if (
                isinstance(player, ExternalPlayer)
                and identity_of(player) != self._identities[index]
            ):
                raise InputError(
                    f"{player.name} changed during the tournament. Repeat the command: its games "
                    "will be played again, and the others are kept."
                )
        return pair


def _check_quorum(entrants: Sequence[Entrant], excluded: dict[str, str]) -> None:
    if len(entrants) < 2:
        reasons = "".join(f"\n{describe_exclusion(*each)}" for each in excluded.items())
        raise InputError(
            f"A tournament needs two players, and {len(entrants)} can play. Add another, such as "
            f"baseline.{reasons}"
        )


def _openings(
    engine: Engine, settings: TournamentSettings, book: Openings | None
) -> list[Position]:
    """A book's, or the starting position and then distinct ones, so that no game is a repeat."""
    if book is not None:
        return engine.unpack(book.between(0, settings.rounds))
    if settings.rounds == 1:
        return [engine.game.start()]
    dealt = match_openings(engine, Pool.EVIDENCE, settings.seed).between(0, settings.rounds - 1)
    return [engine.game.start(), *engine.unpack(dealt)]


def _remarks(entrants: Sequence[Entrant], rounds: int, wanted_rounds: int) -> list[str]:
    notes = [f"{each.player.name}: {note}" for each in entrants for note in each.rehearsal.notes]
    if any(isinstance(each.player, ExternalPlayer) for each in entrants):
        notes += unenforced_limits()
    if rounds < wanted_rounds:
        notes.append(
            f"The openings ran out after {rounds} of {wanted_rounds} rounds, and a repeated game "
            "is no evidence."
        )
    return notes


def _publish(
    run: Run,
    engine: Engine,
    names: Sequence[str],
    results: Results,
    entries: Field,
    notes: list[str],
) -> TournamentResult:
    counted, uncounted = without_walkovers(len(names), results)
    is_gauntlet = "gauntlet" in run.record.settings
    standings = standings_table(names, results, counted, is_gauntlet)
    endings = dict(Counter(each.ending for _, pair in results for each in pair).most_common())
    crossed = cross_table(standings, counted, is_gauntlet)
    for player, cause in forfeit_causes(results).items():
        every = " It finished no game, so its games give no one points." * (player in uncounted)
        notes.append(f"{names[player]} {cause}{every}")
    standings = standings.reset_index(drop=True)
    winners, outcome = _first_place(standings, winners_stand(counted))
    if is_gauntlet:
        own = standings.set_index("name").loc[names[0]]
        outcome = f"{names[0]} took {own['points']:g} of {own['games']} points. {outcome}"
    excluded = pd.DataFrame(entries.excluded.items(), columns=["name", "reason"])
    passed_over = pd.DataFrame(entries.passed_over.items(), columns=["file", "reason"])
    everyone = pd.concat([standings.astype(object), excluded]) if len(excluded) else standings
    games = game_list(engine.game, names, results)
    game_table = pd.DataFrame(games)
    for column in ("moves", "late"):
        game_table[column] = [" ".join(map(str, each)) for each in game_table[column]]
    summary = {
        "name": run.name,
        "game": engine.game.name,
        "settings": run.record.settings | {"players": [each.name for each in entries.players]},
        "standings": _plain(standings),
        "winners": winners,
        "outcome": outcome,
        "excluded": _plain(excluded),
        "passed_over": _plain(passed_over),
        "cross_table": _plain(crossed),
        "ratings": _plain(standings[["name", "elo", "elo_low", "elo_high"]]),
        "endings": endings,
        "notes": notes,
    }
    files = {
        "standings.csv": to_csv(everyone),
        "cross_table.csv": to_csv(crossed),
        "games.csv": to_csv(game_table),
        "games.json": "[\n" + ",\n".join(map(json.dumps, games)) + "\n]\n",
        RESULT_FILE: json.dumps(summary, indent=2) + "\n",
    }
    paths = [run.keep(file_name, text) for file_name, text in files.items()]
    totals = {column: standings[column].sum() for column in ("timeouts", "forfeits")}
    run.tracked.log_metrics({"games": len(games), "excluded": len(excluded), **totals})
    return TournamentResult(
        run.name,
        run.tracked.run_id,
        standings,
        winners,
        excluded,
        crossed,
        paths,
        notes,
        passed_over,
        outcome,
        endings,
    )


def _first_place(standings: pd.DataFrame, stands: bool) -> tuple[list[str], str]:
    leaders = standings[standings["rank"] == 1]
    named = ", ".join(map(with_caveat, leaders["name"], leaders["caveat"]))
    if not stands:
        return [], f"No verdict: {WHY_NO_VERDICT}. Most points: {named}"
    return list(leaders["name"]), f"{'Winners' if len(leaders) > 1 else 'Winner'}: {named}"


def _plain(table: pd.DataFrame) -> Any:
    return json.loads(table.to_json(orient="records"))
