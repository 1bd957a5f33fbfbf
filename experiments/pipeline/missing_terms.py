"""The few plain terms that a program's evaluator lacks most, chosen without its own slow games."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, islice

import numpy as np

from evolve.discovery.beam import screen
from evolve.discovery.finds import distinct, most_alike
from evolve.discovery.lesson import make_lesson
from evolve.discovery.residual import Columns
from evolve.discovery.writing.terms import (
    LONGEST_SENTENCE,
    Term,
    is_easily_read,
    plain_features,
    term_of,
    with_own_subject,
)
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, match_openings
from evolve.seeds import derive_seed
from experiments.discovery.job import LEAST_LOS, plugin_of, with_plugin
from experiments.discovery.program_start import ProgramStart
from experiments.runs.run import Context
from features.shapes.shape import Shape
from search.player import Limit, Player

MOST_TERMS = 3
POSITIONS, ROUNDS, SHAPES_A_ROUND = 8000, 4, 8
LEAST_SHARE = 0.005  # of what is unexplained, that each term of a set must explain
LEAST_LIKENESS = 0.7  # of a stand-in, for its games to choose
ALIKE = 0.95  # the correlation at which a shape is no new term
SWAPS, RIVALS, FINALISTS = 4, 16, 3
GLANCE_GAMES, TRIAL_GAMES, LEAST_SCALE = 600, 2400, 1 / 16
VAGUE_NAMES = ("mobility", "stability")  # which say less than a shape's own

Terms = tuple[Term, ...]


@dataclass(frozen=True)
class Proposal:
    """Terms with their weights, in the evaluator's own units."""

    terms: list[Term]
    weights: list[float]


@dataclass(frozen=True)
class Search:
    proposals: list[Proposal]  # the best set, and then its best term alone
    positions: int
    shapes: int  # that were screened, counted again in each round
    short_list: list[Term]
    stand_in_games: int


class TermSearch:
    def __init__(self, context: Context, start: ProgramStart, seed: int, positions: int) -> None:
        self._context, self._start, self._seed = context, start, seed
        self._engine, self._game = context.engine, context.engine.game
        lesson = make_lesson(
            context.arena, start.features, 1, derive_seed(seed, "terms"), positions
        )
        self._features = dict(zip(start.features, lesson.known, strict=True))
        allows = partial(is_easily_read, self._game, lesson.counter.planes)
        self._lesson = replace(start.added_to([lesson])[0], allows=allows)
        named = plain_features(self._game, self._features)
        self._columns: dict[Term, Columns] = {each: self._features[each.name] for each in named}
        self._screened = self._games = 0
        self._scale = 1.0  # of the fitted weights, which games may find too bold

    def run(self, has_time_for_games: Callable[[], bool]) -> Search:
        self._screen()
        best = next(filter(self._can_write, self._best_sets(MOST_TERMS)), ())
        if best and self._start.likeness >= LEAST_LIKENESS and has_time_for_games():
            best = self._best_in_games(best)
        alone = sorted(((each,) for each in best), key=self._unexplained)[:1]
        proposals = [*map(self._proposal, filter(None, dict.fromkeys([best, *alone])))]
        counts = len(self._lesson.rows), self._screened
        return Search(proposals, *counts, [*self._columns], self._games)

    def _screen(self) -> None:
        """Each round looks for what the best shapes of the earlier ones have left unexplained."""
        lesson, jobs = self._lesson, self._context.arena.jobs
        for _ in range(ROUNDS):
            tried = screen(lesson.counter, lesson.residual(), jobs, lesson.allows)
            self._screened += len(tried)
            best = distinct((each for each in tried if lesson.allows(each.shape)), SHAPES_A_ROUND)
            for each in best:
                self._consider(each.shape.upright(lesson.counter.planes.turns))
            lesson = lesson.knowing([each.shape for each in best[:1]])

    def _consider(self, shape: Shape) -> None:
        """A shape that is one of the game's own features takes that one's name and words."""
        count, library = self._lesson.counter.counts, self._engine.library
        counts, own_form = count(shape), with_own_subject(shape)
        if (count(own_form) == -counts).all():
            shape, counts = own_form, -counts
        twin = most_alike(counts, self._columns, ALIKE)
        if twin or not counts.any():
            return
        taken = {*library.names, *library.groups, *(each.name for each in self._columns)}
        term = term_of(self._game, shape, taken)
        same = (name for name, values in self._features.items() if (values == counts).all())
        if name := next((each for each in same if each not in VAGUE_NAMES), None):
            text = library.features[name].function.__doc__ or ""
            is_apt = 0 < len(text) <= LONGEST_SENTENCE
            term = Term(name, text if is_apt else term.description, shape)
        self._columns[term] = counts

    def _best_sets(self, most: int) -> Iterator[Terms]:
        """By how well they fit the lesson. No set has a term that it could do without."""
        sets = (s for size in range(most + 1) for s in combinations(self._columns, size))
        self._index = {term: index for index, term in enumerate(self._columns, start=2)}
        self._moments = np.cov([self._lesson.labels, *self._lesson.known, *self._columns.values()])
        left = {each: self._unexplained(each) for each in sets}
        for terms in sorted(left, key=left.__getitem__):
            fewer = combinations(terms, len(terms) - 1) if terms else ()
            if terms and all(left[terms] < (1 - LEAST_SHARE) * left[each] for each in fewer):
                yield terms

    def _unexplained(self, terms: Terms) -> float:
        known = [1, *(self._index[each] for each in terms)]
        moments, agreements = self._moments[np.ix_(known, known)], self._moments[0, known]
        weights = np.linalg.solve(moments + 1e-6 * np.eye(len(known)), agreements)
        return float(self._moments[0, 0] - weights @ agreements)

    def _can_write(self, terms: Terms) -> bool:
        return all(map(self._start.writer.can_write, terms))

    def _best_in_games(self, best: Terms) -> Terms:
        """The best fit is seldom the best player. So each term in turn may give up its place."""
        context = self._context
        context.progress.say("Choosing among the terms by quick games.")
        if new := [each for each in self._columns if each.name not in self._features]:
            context = with_plugin(context, plugin_of(context.engine, new))

        def player(terms: Terms, scale: float) -> Player:
            weights = self._start.imitation_with(context.engine, self._weights(terms, scale))
            return Player("stand-in", weights, limit=Limit(min(self._start.code.depth, 2)))

        def match(terms: Terms, games: int, scale: float | None = None) -> MatchResult:
            """Against the best so far."""
            openings = match_openings(context.engine, Pool.TUNING, derive_seed(self._seed, games))
            players = player(terms, scale or self._scale), player(best, self._scale)
            result = play_match(context.arena, *players, openings, context.engine.scaled(games))
            self._games += result.games
            return result

        def ranked(sets: Iterable[Terms], games: int) -> list[tuple[Terms, float]]:
            scores = {each: match(each, games).score for each in sets}
            return sorted(scores.items(), key=lambda each: -each[1])

        while self._scale > LEAST_SCALE and match(best, TRIAL_GAMES, self._scale / 2).score > 0.5:
            self._scale /= 2
        for _ in range(SWAPS):
            rest = best[1:] if len(best) == MOST_TERMS else best
            others = [(*rest, each) for each in self._columns if each not in best]
            rivals = sorted(others, key=self._unexplained)[:RIVALS]
            leaders = (terms for terms, _ in ranked(rivals, GLANCE_GAMES))
            finalists = [*islice(filter(self._can_write, leaders), FINALISTS)]
            winners = [terms for terms, score in ranked(finalists, TRIAL_GAMES) if score > 0.5]
            best = winners[0] if winners else (*best[1:], best[0])
        for term in best:
            rest = tuple(each for each in best if each != term)
            best = rest if rest and 1 - match(rest, TRIAL_GAMES).los < LEAST_LOS else best
        return best

    def _weights(self, terms: Terms, scale: float) -> dict[Term, float]:
        lesson = self._lesson.with_columns([self._columns[each] for each in terms])
        return dict(zip(terms, self._start.own_weights(lesson, scale), strict=True))

    def _proposal(self, terms: Terms) -> Proposal:
        return Proposal([*terms], [*self._weights(terms, self._scale).values()])
