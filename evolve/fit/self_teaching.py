"""The games in which an evaluator teaches itself, and the labelled positions that they give."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import joblib
import numpy as np
from scipy.special import expit

from evolve.fit.labels import CHANCE, Chances, Positions, label_on, score_log_odds
from evolve.fit.learner import POINTS
from evolve.fit.samples import Games, SearchedGames
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import random_positions
from evolve.play.selfplay import MARKED_PLIES, search_each
from features.evaluator import Evaluator
from features.weights import Weights
from games import rules
from search.engine import Engine, IntArray, new_thread_data
from search.player import Limit, Player

SPARRING_ONE_IN = 5  # games
RANDOM_MOVES = 3  # in a game of the usual length
CANDIDATES = 3  # for each opening
CARRIED, CARRIED_AT_FIRST = 0.6, 0.95  # λ; a novice's searches know less than its games' ends
SOLVER_NODES, SOLVER_GROWTH = 20, 3.5  # times as many for each ply of depth


@dataclass(frozen=True)
class Training:
    """How the games that teach are played. No player but `sparring` or `teacher` takes part.

    With `epsilon`, random moves of that chance are part of the game that is being learnt. Without
    it they only explore.
    """

    depth: int
    epsilon: float | None = None
    sparring: Player | None = None
    start: Weights | None = None
    adjudicates: bool = False
    referee: Arena | None = None  # for the games of a `sparring` that runs outside plytune
    teacher: Callable[[int, np.random.Generator], Games] | None = None  # plays so many pairs itself

    def positions(
        self,
        arena: Arena,
        weights: Weights | None,
        pairs: int,
        random: np.random.Generator,
        is_novice: bool = False,
        solves: bool = False,
    ) -> Positions:
        """Those of so many pairs more. Until there are `weights`, `baseline` plays."""
        engine, limit = arena.engine, Limit(self.depth)
        if self.teacher:
            return label_on(arena.jobs, engine, self.teacher(pairs, random))
        player = Player("learner", weights or engine.built_in("baseline").weights, limit=limit)
        starts, seed = _level_starts(arena, player, pairs, random), int(random.integers(2**32))
        chance = RANDOM_MOVES / engine.game.usual_plies if self.epsilon is None else self.epsilon
        pairing = Pairing(player, player, starts, seed, chance, MARKED_PLIES, self.adjudicates)
        bouts = 0
        if self.sparring and weights:  # rounded at random, so that small batches have their share
            bouts = min(int(pairs + random.integers(SPARRING_ONE_IN)) // SPARRING_ONE_IN, pairs - 1)

        last_ply = -1 if is_novice else MARKED_PLIES  # an expert can do without a long game's end
        alone = replace(pairing, openings=starts[bouts:], random_plies=1, last_ply=last_ply)
        games = _play(arena, alone, is_scored=weights is not None)
        if weights is None or self.epsilon is not None:
            games = games.by_results()
        always_ends = engine.game.rule(rules.moves_left) is not rules.moves_left
        solver_nodes = int(SOLVER_NODES * SOLVER_GROWTH**self.depth) * (solves and always_ends)
        carried = CARRIED_AT_FIRST if is_novice else CARRIED
        found = label_on(arena.jobs, engine, games, carried, solver_nodes)
        if not bouts:
            return found
        met = self._spar(arena, replace(pairing, openings=starts[:bouts]))
        return Positions.joined([found, met]).distinct()

    def _spar(self, arena: Arena, pairing: Pairing) -> Positions:
        """A partner only shows positions. How such games end would flatter the learner's style."""
        assert self.sparring
        player, partner = pairing.tested, self.sparring.with_default(Limit(self.depth))
        bout = replace(pairing, tested=replace(player, limit=partner.limit), opponent=partner)
        games = _play(self.referee or arena, bout, is_scored=False)
        met = label_on(arena.jobs, arena.engine, games.by_results())
        chances = expit(_log_odds(arena.engine, player, _scores(arena, player, met.rows)))
        return met._replace(scores=chances.astype(CHANCE), labels=chances.astype(CHANCE))


def _play(arena: Arena, pairing: Pairing, is_scored: bool) -> Games:
    [played] = arena.play([pairing])
    games = Games.of(pairing.openings, played)
    games.first_scores[games.lengths == pairing.last_ply] = np.nan
    if not is_scored:
        return games
    log_odds = _log_odds(arena.engine, pairing.tested, np.concatenate(played.scores))
    return SearchedGames(**vars(games), log_odds=np.where(games.unsearched, np.nan, log_odds))


def _log_odds(engine: Engine, player: Player, scores: IntArray) -> Chances:
    assert player.weights
    unit = Evaluator.of(player.weights, engine.game, engine.library).unit
    return score_log_odds(engine, scores, unit / POINTS)


def _scores(arena: Arena, player: Player, rows: IntArray) -> IntArray:
    engine, scores = arena.engine, np.zeros(len(rows), np.int64)
    jobs, packed = 1 if engine.runs_as_python else arena.jobs, engine.packed(player)
    shares = zip(np.array_split(rows, jobs), np.array_split(scores, jobs), strict=True)
    search = joblib.delayed(engine.call)
    joblib.Parallel(jobs, "threading")(
        search(search_each, new_thread_data(), packed, *each) for each in shares
    )
    return scores


def _level_starts(
    arena: Arena, player: Player, count: int, random: np.random.Generator
) -> IntArray:
    """Each is the most level of a few random openings, since a decided game teaches little."""
    # Mostly long ones, as the few short ones would give the same games again and again.
    plies = random.integers(0, arena.engine.game.opening_plies + 3, (2, count)).max(axis=0)
    rows = random_positions(arena.engine, plies.repeat(CANDIDATES), random)
    leads = abs(_scores(arena, replace(player, limit=Limit(1)), rows)).reshape(count, CANDIDATES)
    starts: IntArray = rows[CANDIDATES * np.arange(count) + leads.argmin(axis=1)]
    return starts
