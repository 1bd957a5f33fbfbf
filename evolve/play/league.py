"""Rating groups of independently tuned players, with the luck of tuning inside the interval."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Self

import numpy as np
from scipy.stats import t as student

from evolve.play.arena import Arena, Pairing, Played, RefereedGames
from evolve.play.match import interval_verdict
from evolve.play.openings import Openings
from evolve.progress import Advance
from evolve.stats.bradley_terry import joint_ratings
from evolve.stats.elo import ERROR_RATE, PAIR_SCORES, FloatArray, format_elo
from evolve.stats.faults import NO_VERDICT, caveat, standing_verdict, with_caveat
from search.engine import IntArray
from search.player import Player

Meeting = tuple[int, int]  # two players' numbers

PAIRS_PER_ROUND = 4000  # played at a time, which bounds the memory
REUSED_OPENINGS = "The openings ran out. The intervals count each distinct one only once."


@dataclass(frozen=True)
class Estimate:
    """An Elo difference with its 95% interval, and the two-sided p-value of its being 0."""

    elo: float
    elo_low: float
    elo_high: float
    p_value: float
    caveat: str = ""  # the forfeits and late moves that it rests on
    has_verdict: bool = True  # unless they may have decided it

    def __str__(self) -> str:
        return with_caveat(format_elo(self.elo, self.elo_low, self.elo_high), self.caveat)

    @property
    def verdict(self) -> str:
        return interval_verdict(self.elo_low, self.elo_high) if self.has_verdict else NO_VERDICT

    def columns(self, name: str = "elo") -> dict[str, float]:
        return {name: self.elo, f"{name}_low": self.elo_low, f"{name}_high": self.elo_high}

    def is_clear(self, comparisons: int) -> bool:
        """Whether it differs from 0, allowing for its being one of so many (Bonferroni)."""
        return self.has_verdict and self.p_value < ERROR_RATE / comparisons


@dataclass(frozen=True)
class League:
    """Every player's rating. A group is the repeated tunes of one feature set, or one player."""

    groups: list[list[int]]  # player numbers
    elos: list[float]
    covariance: list[list[float]]
    games: int
    repeats_openings: bool
    caveat: str = ""
    if_forgiven: list[list[float]] = field(default_factory=list)  # `elos`, for each one at fault
    fault_costs: dict[int, float] = field(default_factory=dict)  # to the score of each of them

    @classmethod
    def of(
        cls, groups: list[list[int]], results: Mapping[Meeting, IntArray], dealt: int, distinct: int
    ) -> Self:
        """From each meeting's pentanomial. Of the openings `dealt`, so many were `distinct`."""
        elos, covariance = _ratings(results, sum(map(len, groups)))
        # Like players repeat a game on a reused opening, so each counts only once.
        covariance *= dealt / distinct
        games = 2 * int(sum(pairs.sum() for pairs in results.values()))
        return cls(groups, elos.tolist(), covariance.tolist(), games, dealt > distinct)

    def difference(self, group: int, other: int, risk_share: float = 1) -> Estimate:
        """How much stronger one group's typical tune is than another's.

        If this is one of several looks at the games, it may take only a share of the 5% risk.
        """
        as_played, *forgiven = (
            replace(self, elos=elos)._difference(group, other, risk_share)
            for elos in (self.elos, *self.if_forgiven)
        )
        costs = (self.fault_costs.get(each, 0) for each in self.groups[group] + self.groups[other])
        verdict = standing_verdict(as_played.verdict, (each.verdict for each in forgiven), costs)
        return replace(as_played, caveat=self.caveat, has_verdict=verdict != NO_VERDICT)

    def _difference(self, group: int, other: int, risk_share: float) -> Estimate:
        contrast = np.zeros(len(self.elos))
        contrast[self.groups[group]] += 1 / len(self.groups[group])
        contrast[self.groups[other]] -= 1 / len(self.groups[other])
        elo = float(contrast @ self.elos)
        if group == other:
            return Estimate(0.0, 0.0, 0.0, 1.0)
        game_variance = contrast @ self.covariance @ contrast
        error = math.sqrt(game_variance + self._tuning_luck(group) + self._tuning_luck(other))
        freedom = sum(len(members) - 1 for members in self.groups) or math.inf
        margin = float(student.ppf(1 - risk_share * ERROR_RATE / 2, freedom)) * error
        p_value = min(2 * float(student.sf(abs(elo) / error, freedom)) / risk_share, 1)
        return Estimate(elo, elo - margin, elo + margin, p_value)

    def _tuning_luck(self, group: int) -> float:
        """The variance that a group's mean owes to its tunes differing.

        Three tunes may agree by chance, so no group is taken to be steadier than the average.
        """
        if len(self.groups[group]) == 1:
            return 0.0
        pooled = np.mean([self._excess(members) for members in self.groups if len(members) > 1])
        return max(self._excess(self.groups[group]), float(pooled), 0) / len(self.groups[group])

    def _excess(self, members: list[int]) -> float:
        """How much more the members' ratings vary than their games alone would make them."""
        block = np.array(self.covariance)[np.ix_(members, members)]
        from_games = (block.trace() - block.sum() / len(members)) / (len(members) - 1)
        return float(np.var(np.array(self.elos)[members], ddof=1) - from_games)


def play_league(
    arena: Arena,
    groups: Sequence[Sequence[Player]],
    openings: Openings,
    games_each: int,
    advance: Advance,
) -> League:
    """A round robin between the groups, in which every two groups play about as many games."""
    players = [player for group in groups for player in group]
    group_of = [number for number, group in enumerate(groups) for _ in group]
    largest = max(map(len, groups))
    pairs_between_groups = games_each * largest / 2 / (len(groups) - 1)
    meetings = {
        (a, b): math.ceil(pairs_between_groups / len(groups[of_a]) / len(groups[of_b]))
        for (a, of_a), (b, of_b) in combinations(enumerate(group_of), 2)
        if of_a != of_b
    }
    distinct = len(openings.between(0, sum(meetings.values())))
    results, dealt = {meeting: np.zeros(5, np.int64) for meeting in meetings}, 0
    faults = _Faults()
    for (a, b), pairs in meetings.items():
        last = dealt + min(pairs, distinct)
        for played in play_meeting(arena, players[a], players[b], openings, dealt, last):
            results[a, b] += played.pentanomial
            if isinstance(played, RefereedGames):
                faults.add((a, b), played)
        dealt = last
        advance(2 * pairs)

    members = [[i for i, of in enumerate(group_of) if of == group] for group in range(len(groups))]
    return replace(
        League.of(members, results, dealt, distinct),
        caveat=caveat(faults.forfeits, faults.late_moves),
        if_forgiven=[_ratings(each, len(players))[0].tolist() for each in faults.forgiven(results)],
        fault_costs=faults.costs(results),
    )


def play_meeting(
    arena: Arena, player: Player, opponent: Player, openings: Openings, first: int, last: int
) -> Iterator[Played]:
    """The games on the openings from number `first` up to `last`, a round at a time."""
    for start in range(first, last, PAIRS_PER_ROUND):
        rows = openings.reusing(start, min(start + PAIRS_PER_ROUND, last))
        yield from arena.play([Pairing(player, opponent, rows)])


def _ratings(results: Mapping[Meeting, IntArray], players: int) -> tuple[FloatArray, FloatArray]:
    return joint_ratings({meeting: pairs.tolist() for meeting, pairs in results.items()}, players)


class _Faults:
    def __init__(self) -> None:
        self.forfeits = self.late_moves = 0
        # By player and meeting, how forgiving that player changes the meeting's pentanomial.
        self._changes: dict[int, dict[Meeting, IntArray]] = {}

    def add(self, meeting: Meeting, played: RefereedGames) -> None:
        self.forfeits += int(played.forfeits.sum())
        self.late_moves += int(played.late_moves.sum())
        for player, forgiven in zip(meeting, played.forgiven_pentanomials, strict=True):
            if (change := forgiven - played.pentanomial).any():
                changes = self._changes.setdefault(player, {})
                changes[meeting] = changes.get(meeting, 0) + change

    def forgiven(self, results: Mapping[Meeting, IntArray]) -> Iterator[dict[Meeting, IntArray]]:
        for changes in self._changes.values():
            yield {key: pairs + changes.get(key, 0) for key, pairs in results.items()}

    def costs(self, results: Mapping[Meeting, IntArray]) -> dict[int, float]:
        """The share of all its possible points that each player's faults cost it."""
        return {
            player: float(sum(abs(change @ PAIR_SCORES) for change in changes.values()))
            / sum(pairs.sum() for meeting, pairs in results.items() if player in meeting)
            for player, changes in self._changes.items()
        }


def league_games(groups: int, largest: int, games_each: int) -> int:
    return groups * largest * games_each // 2
