"""A match of colour-swapped pairs, of fixed length or stopped by a sequential test."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from html import escape

import numpy as np

from evolve.play.arena import Arena, Pairing, Played, RefereedGames
from evolve.play.openings import Openings
from evolve.play.repeats import COMPARED_PLIES, Repeats
from evolve.play.scorebook import Scorebook
from evolve.play.selfplay import NODES, OPPONENT_NODES
from evolve.progress import SILENT, Progress
from evolve.seeds import derive_seed
from evolve.stats.elo import Z_95, Rating, anytime_z, rate
from evolve.stats.faults import caveat, standing_verdict, with_caveat
from evolve.stats.sprt import SPRT_BOUND, Sprt
from plytune_base.errors import InputError
from search.engine import IntArray
from search.player import Player

PAIRS_PER_ROUND = 1024  # dealt at a time, so that a test that stops early deals few
MAX_GAMES = 10**9
RECORDED_PLIES = 2048  # of each game that is watched
LOOKING_GROWTH = 1.02  # of the games, between two looks at the result so far


@dataclass(frozen=True)
class MatchResult(Rating):
    """A match from the first player's side. The interval is for 95%.

    `verdict` is stronger, weaker or inconclusive, and from a sequential test H1, H0 or
    inconclusive. It is `no verdict` if forfeits or late moves may have decided it.
    """

    player: str
    opponent: str
    games: int
    wins: int
    draws: int
    losses: int
    pentanomial: list[int]
    nodes: int  # of both players
    seconds: float  # wall time of play alone
    verdict: str
    llr: float | None  # of a sequential test
    notes: list[str]
    identical: bool = False  # every pair was split evenly, with the same moves in both games
    forfeits: int = 0  # by both players
    late_moves: int = 0  # likewise; a random move was played for each
    caveat: str = ""  # those two in words, to show beside the Elo
    # If there were any: had the first player won the games of its faults, and had the second.
    if_forgiven: list[Rating] = field(default_factory=list)
    endings: dict[str, int] = field(default_factory=dict)  # of refereed games, commonest first

    def __str__(self) -> str:
        return with_caveat(super().__str__(), self.caveat)

    def judge(self, rule: Callable[[Rating], str]) -> str:
        """The verdict by another rule, or `no verdict` if faults may have decided it."""
        costs = (each.score - self.score for each in self.if_forgiven)
        return standing_verdict(rule(self), map(rule, self.if_forgiven), costs)

    def _repr_html_(self) -> str:
        import pandas as pd

        shown = ("player", "opponent", "games", "wins", "draws", "losses", "verdict")
        row = {key: getattr(self, key) for key in shown} | {"elo": str(self)}
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return f"{pd.DataFrame([row]).to_html(index=False)}{notes}"


def check_games(games: int) -> None:
    if not 1 <= games <= MAX_GAMES:
        raise InputError(f"The number of games must be from 1 to {MAX_GAMES:,}, not {games}.")


def check_epsilon(epsilon: float) -> None:
    if not 0 <= epsilon <= 1:
        raise InputError(f"Epsilon is a probability, from 0 to 1, not {epsilon}.")


def play_match(
    arena: Arena,
    player: Player,
    opponent: Player,
    openings: Openings,
    games: int,
    *,
    seed: int = 0,
    sprt: Sprt | None = None,
    epsilon: float = 0.0,
    adjudicates: bool = False,
    progress: Progress = SILENT,
    watch: Callable[[IntArray, Played], None] | None = None,
    if_stopped: Callable[[MatchResult, KeyboardInterrupt], None] | None = None,
    until: Callable[[MatchResult], bool] | None = None,
    scorebook: Scorebook | None = None,
) -> MatchResult:
    """Play up to `games` games. No opening is played twice unless random moves make it differ.

    `watch` is given each batch of games that counts, with their moves, after their openings.
    `if_stopped` is given the result so far, if there is one, before an interruption goes on.
    `until` is given it from time to time, and may stop the match.
    A `scorebook` gets each batch, and those that it holds already are not played again.
    """
    check_games(games)
    check_epsilon(epsilon)
    pairs = (games + 1) // 2
    deal = openings.reusing if epsilon else openings.between
    recorded_plies = RECORDED_PLIES if watch or scorebook else COMPARED_PLIES
    earlier = scorebook.earlier(recorded_plies) if scorebook else iter(())

    def batches() -> Generator[tuple[IntArray, Played]]:
        for start in range(0, pairs, PAIRS_PER_ROUND):
            rows = deal(start, min(start + PAIRS_PER_ROUND, pairs))
            if len(rows) == 0:
                return
            round_seed = derive_seed(seed, start)
            pairing = Pairing(
                player, opponent, rows, round_seed, epsilon, recorded_plies, adjudicates
            )
            with closing(_batches_of(arena, pairing, earlier, scorebook)) as in_order:
                for played in in_order:
                    yield rows[: len(played.outcomes)], played
                    rows = rows[len(played.outcomes) :]
            if len(rows):  # the arena has called the match off
                return

    tally, seconds_before = _Tally(sprt, Repeats(bool(epsilon))), arena.seconds_playing

    def result() -> MatchResult:
        return tally.result(player.name, opponent.name, arena.seconds_playing - seconds_before)

    description, next_look = f"{player.name} v {opponent.name}", 0.0
    try:
        with progress.task(description, 2 * pairs) as advance, closing(batches()) as results:
            for starts, played in results:
                if watch:
                    watch(starts, played)
                tally.add(starts, played)
                advance(played.half_points.size)
                if tally.is_settled:
                    break
                if until and tally.pentanomial.sum() >= next_look:
                    next_look = LOOKING_GROWTH * tally.pentanomial.sum()
                    if until(result()):
                        break
    except KeyboardInterrupt as interruption:
        if if_stopped and tally.pentanomial.any():
            if_stopped(result(), interruption)
        raise

    match = result()
    played_pairs = match.games // 2
    is_cut_short = played_pairs < pairs and not tally.is_settled
    if is_cut_short and len(deal(played_pairs, played_pairs + 1)) == 0:
        match.notes.append(
            f"The openings ran out after {2 * played_pairs} of {2 * pairs} games: there are only "
            f"{played_pairs} distinct ones, and a repeated game is no evidence."
        )
    return match


def _batches_of(
    arena: Arena, pairing: Pairing, earlier: Iterator[Played], scorebook: Scorebook | None
) -> Generator[Played]:
    """Those that were played earlier, and then the rest."""
    first = 0
    while first < len(pairing.openings) and (played := next(earlier, None)):
        first += len(played.outcomes)
        arena.count_faults(pairing.players, played)
        yield played
    if first < len(pairing.openings):
        with closing(arena.play_in_order([replace(pairing, first=first)])) as in_order:
            for _, played in in_order:
                if scorebook:
                    scorebook.add(played)
                yield played


class _Tally:
    def __init__(self, sprt: Sprt | None, repeats: Repeats) -> None:
        self._sprt, self._repeats, self._nodes = sprt, repeats, 0
        self.pentanomial, self._by_result = np.zeros(5, np.int64), np.zeros(3, np.int64)
        self._forgiven = np.zeros((2, 5), np.int64)
        self._forfeits = self._late_moves = 0
        self._endings: Counter[str] = Counter()

    def add(self, openings: IntArray, played: Played) -> None:
        self._repeats.add(openings, played)
        self._nodes += int(played.outcomes[:, :, [NODES, OPPONENT_NODES]].sum())
        self._by_result += np.bincount(played.half_points.ravel(), minlength=3)
        self.pentanomial += played.pentanomial
        if isinstance(played, RefereedGames):
            self._forgiven += played.forgiven_pentanomials
            self._forfeits += int(played.forfeits.sum())
            self._late_moves += int(played.late_moves.sum())
            self._endings.update(outcome.ending for outcome in played.games.flat)

    @property
    def _evidence(self) -> list[list[float]]:
        """The pairs as played, then with each player's faults forgiven, if there were any.

        They are scaled down to what their distinct games are worth.
        """
        forgiven = self._forgiven if self._forfeits or self._late_moves else ()
        return [(each * self._repeats.worth).tolist() for each in (self.pentanomial, *forgiven)]

    @property
    def is_settled(self) -> bool:
        """Whether a sequential test has ended, however the games with faults are counted."""
        if not (sprt := self._sprt):
            return False
        as_played, *forgiven = self._evidence
        return all(abs(sprt.llr(each)) >= SPRT_BOUND for each in forgiven or [as_played])

    def result(self, player: str, opponent: str, seconds: float) -> MatchResult:
        evidence, sprt = self._evidence, self._sprt
        games, worth = 2 * int(self.pentanomial.sum()), 2 * sum(evidence[0])
        ratings = [rate(each, anytime_z(worth / 2) if sprt else Z_95) for each in evidence]
        llrs = [sprt.llr(each) if sprt else None for each in evidence]
        as_played, *if_forgiven = map(_verdict, ratings, llrs)
        costs = (each.score - ratings[0].score for each in ratings[1:])
        losses, draws, wins = self._by_result.tolist()
        notes = []
        if copies := self._repeats.copies:
            notes.append(
                f"Only {games - copies:,} of the {games:,} games are distinct, and a repeated game "
                f"is no evidence, so they count as {worth:,.0f}. A larger --epsilon, or none, "
                "gives more."
            )
        is_even = bool(2 * self.pentanomial[2] == games) and len(evidence) == 1  # and faultless
        return MatchResult(
            **asdict(ratings[0]),
            player=player,
            opponent=opponent,
            games=games,
            wins=wins,
            draws=draws,
            losses=losses,
            pentanomial=self.pentanomial.tolist(),
            nodes=self._nodes,
            seconds=seconds,
            verdict=standing_verdict(as_played, if_forgiven, costs),
            llr=llrs[0],
            notes=notes,
            identical=self._repeats.pairs_agree and is_even,
            forfeits=self._forfeits,
            late_moves=self._late_moves,
            caveat=caveat(self._forfeits, self._late_moves),
            if_forgiven=ratings[1:],
            endings=dict(self._endings.most_common()),
        )


def _verdict(rating: Rating, llr: float | None) -> str:
    if llr is not None:
        return "H1" if llr >= SPRT_BOUND else "H0" if llr <= -SPRT_BOUND else "inconclusive"
    return interval_verdict(rating.elo_low, rating.elo_high)


def interval_verdict(elo_low: float, elo_high: float) -> str:
    return "stronger" if elo_low > 0 else "weaker" if elo_high < 0 else "inconclusive"
