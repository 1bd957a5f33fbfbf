"""An ablation's games: an evaluator meets each of its rivals, and the undecided ones play on.

It is a group-sequential test. The games are looked at three times, and each look takes its share
of the 5% risk, so a rival's interval holds whichever look was its last.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, product

import numpy as np

from evolve.play.league import Estimate, League, Meeting, play_meeting
from evolve.play.openings import Openings, Pool, match_openings
from evolve.seeds import derive_seed
from experiments.runs.run import Context, Run
from search.engine import IntArray
from search.player import Player

# Each look's share of the games, and of the risk. The first is to catch large effects cheaply.
LOOKS = ((0.15, 0.1), (0.3, 0.25), (0.55, 0.65))
BASELINE_SHARE = 0.4  # of an average rival's games
NEGLIGIBLE_ELO = 10  # an interval that lies within this of 0 is worth no more games

Rival = Callable[[int], Sequence[Player]]  # its tunes at each look, counted from 0


@dataclass(frozen=True)
class Gap:
    """How much stronger the whole evaluator is than one rival."""

    estimate: Estimate
    games: int

    def is_decided(self, comparisons: int) -> bool:
        is_negligible = max(-self.estimate.elo_low, self.estimate.elo_high) < NEGLIGIBLE_ELO
        return is_negligible or self.estimate.is_clear(comparisons)


@dataclass(frozen=True)
class Outcome:
    gaps: dict[str, Gap]  # each as it stood at its rival's last look
    first_look: League  # its length owes nothing to the results, so plain intervals hold for it
    league: League  # of all the games


class Gauntlet:
    """The tunes of the whole evaluator against those of each rival, on its own openings."""

    def __init__(self, context: Context, run: Run, whole: Sequence[Player], seed: int) -> None:
        self.context, self._run, self._whole, self._seed = context, run, whole, seed
        self._openings: dict[str, Openings] = {}
        self._dealt: dict[str, int] = {}
        # By rival, a pentanomial for each of its tunes against each of the whole one's.
        self._results: dict[str, IntArray] = {}

    def play(self, name: str, tunes: Sequence[Player], games: float) -> None:
        """Add about so many games. `tunes` begins with those that have played before."""
        seed = derive_seed(self._seed, name)
        if name not in self._openings:
            self._openings[name] = match_openings(self.context.engine, Pool.EVIDENCE, seed)
            self._dealt[name], self._results[name] = 0, np.zeros((0, len(self._whole), 5), np.int64)
        pairs, dealt = math.ceil(games / 2 / len(tunes) / len(self._whole)), self._dealt[name]
        step = f"gauntlet-{seed:08x}-{dealt}-{pairs}"
        meet = partial(self._meet, name, tunes, pairs)
        results = np.reshape(self._run.remember(step, list[list[int]], meet), (len(tunes), -1, 5))
        self._dealt[name] += int(results.sum())
        results[: len(self._results[name])] += self._results[name]
        self._results[name] = results

    def league(self, names: Sequence[str]) -> League:
        """The whole evaluator is its first group, and these rivals follow."""
        tables = [self._results[name] for name in names]
        sizes = [len(self._whole), *map(len, tables)]
        groups = [[*range(end - n, end)] for n, end in zip(sizes, accumulate(sizes), strict=True)]
        results: dict[Meeting, IntArray] = {
            (whole, rival): pentanomials[tune, whole]
            for members, pentanomials in zip(groups[1:], tables, strict=True)
            for (tune, rival), whole in product(enumerate(members), groups[0])
        }
        dealt = {name: self._dealt[name] for name in names}
        usage = [(n, len(self._openings[name].between(0, n))) for name, n in dealt.items()]
        return League.of(groups, results, *max(usage, key=lambda each: each[0] / each[1]))

    def games(self, name: str) -> int:
        return 2 * self._dealt[name]

    def _meet(self, name: str, tunes: Sequence[Player], pairs: int) -> list[list[int]]:
        openings, first, results = self._openings[name], self._dealt[name], []
        pairs = len(openings.between(0, pairs))  # no two players play an opening twice in a row
        for rival, whole in product(tunes, self._whole):
            rounds = play_meeting(self.context.arena, whole, rival, openings, first, first + pairs)
            results.append(np.sum([each.pentanomial for each in rounds], axis=0).tolist())
            first += pairs
        return results


def play_until_decided(
    gauntlet: Gauntlet, rivals: Mapping[str, Rival], games: int, baseline: Player | None = None
) -> Outcome:
    """Spend about `games` at the most. Each look shares its part among the undecided rivals.

    `baseline` joins the first look, as its last group.
    """
    gaps, undecided, progress = dict[str, Gap](), list(rivals), gauntlet.context.progress
    everyone = [*rivals, baseline.name] if baseline else [*rivals]
    for look, (games_share, risk_share) in enumerate(LOOKS):
        with progress.task(f"Leaving out, round {look + 1}", len(undecided)) as advance:
            for name in undecided:
                progress.status(name)
                gauntlet.play(name, rivals[name](look), games * games_share / len(undecided))
                advance(1)
        if look == 0:
            if baseline:
                gauntlet.play(baseline.name, [baseline], games * BASELINE_SHARE / len(rivals))
            first_look = gauntlet.league(everyone)
        # Without the decided rivals, whose few games would blur the estimate of tuning's luck.
        league = gauntlet.league(undecided)
        for group, name in enumerate(undecided, start=1):
            gaps[name] = Gap(league.difference(0, group, risk_share), gauntlet.games(name))
        if not (undecided := [name for name in undecided if not gaps[name].is_decided(len(gaps))]):
            break
    return Outcome(gaps, first_look, gauntlet.league(everyone))
