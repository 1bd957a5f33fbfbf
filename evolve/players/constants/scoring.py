"""All that can be told of an evaluator by reading its program."""

import ast
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from evolve.players.constants.likeness import (
    ROLES,
    circumstances,
    is_for_one_side,
    likeness,
    plain_words,
    sides_in,
)
from evolve.players.constants.modules import Modules
from evolve.players.constants.rules import WeightFlow
from evolve.players.constants.source import Function, Source, is_sum, weight_at
from evolve.players.constants.sums import Sum, SumFinder
from evolve.players.constants.ties import Tie, joined, link
from evolve.players.constants.weights import (
    find_weights,
    ones_among,
    scores_in,
    without_tested_wins,
)


class Scoring:
    """The first source is the evaluators' own."""

    def __init__(self, sources: Sequence[Source], evaluators: Sequence[Function]) -> None:
        self.modules, self.evaluators = Modules(sources), evaluators
        # A chess table is symmetric from top to bottom only by chance.
        self.can_turn = not any(re.search(rb"(import|from) +chess\b", s.data) for s in sources)
        self.flow = WeightFlow(self.modules, evaluators)
        self.weights = without_tested_wins(self.modules, find_weights(self.flow, evaluators))
        self.weights |= ones_among(self.flow, evaluators, self.weights)
        self.sums = SumFinder(self.flow, scores_in(self.flow, evaluators), self.weights).sums

    def unwritten_weights(self, parts_sides: bool) -> list[Tie]:
        """One for each bare idea of a sum. The first needs none, since it can set the scale."""
        alike = defaultdict[Hashable, list[ast.expr]](list)
        for each in self.sums(parts_sides):
            shape = tuple(self._likeness(idea[0]) for idea in each.bare)
            for index, idea in enumerate(each.bare):
                if (index or self._is_outnumbered(each)) and not self._is_looked_up(idea[0]):
                    alike[shape, index] += idea
        places = self.modules.in_order({term for group in alike.values() for term in group})
        return joined(
            places, (link((group[0], term)) for group in alike.values() for term in group)
        )

    def rests_on_weights(self, term: ast.expr) -> bool:
        return not self.weights.isdisjoint(self.flow.literals([term]))

    def _is_outnumbered(self, whole: Sum) -> bool:
        """In `discs + 3 * moves + 9 * corners`, nobody would scale the rest to change the first."""
        first, *rest = (idea[0] for idea in whole.bare)
        written = self.weights & self.flow.literals([*rest, *whole.others])
        sizes = {abs(weight_at(each)) for each in written}
        return len(sizes) > 1 and not (whole.is_weighted or self.rests_on_weights(first))

    def _likeness(self, term: ast.expr) -> Hashable:
        """Equal for a term of a sum that is typed again for the other side or another direction."""
        modules = self.modules
        function = plain_words(modules.function_name(term))
        return (
            function,
            circumstances(modules, term),
            likeness(term, is_for_one_side(modules, term)),
        )

    def _is_looked_up(self, term: ast.expr) -> bool:
        """Such as `TABLE[square]`, which is a weight already, unless it is the opponent's."""
        if sides_in(term) & (ROLES - {"color", "colour", "side"}) or not self.rests_on_weights(
            term
        ):
            return False
        steps = self.flow.reached([term])
        return not any(is_sum(self.modules.parent[each]) for each in steps - {term})
