"""A beam search for the shapes that explain most of a residual. They grow a test at a time."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from evolve.discovery.counting import Counter, Counts, tallies
from evolve.discovery.residual import Residual
from features.shapes.planes import Planes
from features.shapes.shape import BOARD, SUBJECT, Condition, Shape

BEAM_WIDTH = 6
MOST_TESTS = 4
DISCOUNT = 0.8  # a shape with one more test must explain a quarter more
CONTENTS = ("own", "enemy", "empty")
BATCH = 32  # candidates whose counts stay in the processor's cache together

Step = tuple[Condition, ...]  # by which a shape grows


class Candidate(NamedTuple):
    shape: Shape
    share: float  # of the residual

    @property
    def merit(self) -> float:
        return float(self.share * DISCOUNT**self.shape.complexity)


def screen(
    counter: Counter, residual: Residual, jobs: int, allows: Callable[[Shape], bool] = bool
) -> list[Candidate]:
    """Every shape that the search tried, the best first."""
    planes = counter.planes
    beam = [Shape((Condition(SUBJECT, name),)) for name in planes.by_name if planes.holding(name)]
    if not (beam := [*filter(allows, beam)]):
        return []
    shares = residual.shares(np.array([counter.counts(shape) for shape in beam]))
    tried, seen = list(map(Candidate, beam, shares.tolist())), set(beam)

    def grow(parent: Shape, steps: Sequence[Step]) -> list[Candidate]:
        matches = {turn: counter.matches(parent, turn) for turn in planes.turns}
        found: list[Candidate] = []
        for first in range(0, len(steps), BATCH):
            shapes, counts = list[Shape](), list[Counts]()
            for step in steps[first : first + BATCH]:
                child = Shape(parent.tests + step)
                turns = child.orientations(planes.turns).values()
                counts += tallies(counter.passing(matches[turn], step, turn) for turn in turns)
                shapes += [child, Shape(child.tests, counts_each=True)]
            found += map(Candidate, shapes, residual.shares(np.array(counts)).tolist())
        return found

    def is_new(parent: Shape, step: Step) -> bool:
        child, known = Shape(parent.tests + step).upright(planes.turns), len(seen)
        seen.add(child)
        return len(seen) > known and len(child.tests) <= MOST_TESTS and allows(child)

    # With one thread each, sums come out the same on any number of cores.
    with threadpool_limits(1), ThreadPoolExecutor(jobs) as threads:
        while beam:
            steps = [[s for s in _steps(parent, planes) if is_new(parent, s)] for parent in beam]
            children = [child for family in threads.map(grow, beam, steps) for child in family]
            beam = _best_distinct([c for c in children if len(c.shape.tests) < MOST_TESTS])
            tried += children
    return sorted(tried, key=lambda each: -each.merit)


def _steps(shape: Shape, planes: Planes) -> Iterator[Step]:
    """The ways to grow: a further test on one of its squares, or a new square."""
    cells, names = shape.cells, [name for name in planes.by_name if name != BOARD]
    for offset, present in cells.items():
        held = {planes.holding(test.plane) for test in present} - {None}
        unused = (name for name in names if all(name != test.plane for test in present))
        for name in unused if held else ():
            if planes.holding(name) in (None, *held - {name}):
                yield from ((Condition(offset, name, holds),) for holds in (True, False))
    for offset in planes.offsets:
        if offset not in cells:
            if all(test.plane != BOARD for test in shape.tests):  # two would be a riddle
                yield (Condition(offset, BOARD, holds=False),)
            yield from ((Condition(offset, name),) for name in names if planes.holding(name))
            # What lies next to a corner matters in opposite ways, by who holds the corner.
            if "corner" in names:
                yield from (
                    (Condition(offset, name), Condition(offset, "corner")) for name in CONTENTS
                )


def _best_distinct(candidates: list[Candidate]) -> list[Shape]:
    """Shapes with one share count the same thing, from another square or for the other side."""
    by_tests = {each.shape.tests: each for each in sorted(candidates, key=lambda c: c.merit)}
    by_share: dict[str, Shape] = {}
    for each in sorted(by_tests.values(), key=lambda c: -c.merit):
        by_share.setdefault(f"{each.share:.3e}", Shape(each.shape.tests))
    return list(by_share.values())[:BEAM_WIDTH]
