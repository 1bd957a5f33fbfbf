"""One round of the search: the best shapes that are new, and that hold on other positions too."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from evolve.discovery.beam import Candidate, screen
from evolve.discovery.lesson import Lesson
from evolve.discovery.residual import Columns
from features.shapes.shape import Shape

Key = TypeVar("Key")

SHORT_LIST = 12
LEAST_Z = 4.0  # on the held-out positions
FINDS_A_ROUND = 2  # the shape that fits second best may well play better
RESTATING, OVERLAPPING = 0.95, 0.85  # correlations: with a known feature, and within a round


@dataclass(frozen=True)
class Screened:
    shape: Shape
    share: float  # of what was unexplained
    z: float  # given the round's earlier finds too
    restates: str | None
    is_find: bool


@dataclass(frozen=True)
class Round:
    tried: int
    short_list: list[Screened]  # the best first

    @property
    def finds(self) -> list[Screened]:
        return [each for each in self.short_list if each.is_find]


def next_round(lesson: Lesson, held_out: Lesson, names: list[str], jobs: int) -> Round:
    """`names` are those of what the lessons know."""
    residual, check, counter = lesson.residual(), held_out.residual(), lesson.counter
    candidates = screen(counter, residual, jobs, lesson.allows)
    short_list, finds = [], dict[Shape, Columns]()
    for shape, share in distinct(candidates, SHORT_LIST):
        counts = counter.counts(shape)
        z = check.z_score(held_out.counter.counts(shape), residual.slopes(counts))
        restates = most_alike(counts, dict(zip(names, lesson.known, strict=True)))
        is_wanted = len(finds) < FINDS_A_ROUND and not most_alike(counts, finds, OVERLAPPING)
        if is_find := is_wanted and z >= LEAST_Z and not restates:
            finds[shape] = counts
            residual, check = (each.knowing([*finds]).residual() for each in (lesson, held_out))
        upright = shape.upright(counter.planes.turns)
        short_list.append(Screened(upright, share, z, restates, is_find))
    return Round(len(candidates), short_list)


def distinct(candidates: Iterable[Candidate], most: int) -> list[Candidate]:
    """The first that count different things, each in the form that is easiest to read."""
    alike: dict[str, list[Candidate]] = {}
    for each in candidates:
        if len(alike) == most and f"{each.share:.3e}" not in alike:
            break
        alike.setdefault(f"{each.share:.3e}", []).append(each)
    return [min(group, key=_strangeness) for group in alike.values()]


def most_alike(
    counts: Columns, features: Mapping[Key, Columns], least: float = RESTATING
) -> Key | None:
    """The feature, if any, that these counts do little more than restate."""
    varying = {name: values for name, values in features.items() if counts.std() and values.std()}
    likeness = {name: abs(np.corrcoef(counts, values)[0, 1]) for name, values in varying.items()}
    close = (name for name in likeness if likeness[name] >= least)
    return max(close, key=likeness.__getitem__, default=None)


def _strangeness(candidate: Candidate) -> tuple[float, bool]:
    """Of equal shapes, the one about the mover's own pieces is easiest to read."""
    subject = next(iter(candidate.shape.cells.values()))
    return candidate.shape.complexity, not any(test.plane.startswith("own") for test in subject)
