"""The first half of a discovery: from thousands of shapes to a few finalists, on positions."""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from evolve.discovery.finds import Round, most_alike, next_round
from evolve.discovery.lesson import Lesson
from experiments.csv_text import to_csv
from experiments.runs.run import Context, Run
from features.shapes import wording
from features.shapes.shape import Shape


@dataclass(frozen=True)
class Finalist:
    name: str
    shape: Shape
    description: str
    resembles: str | None  # a feature that plytune has already, outside the starting set


@dataclass(frozen=True)
class Screening:
    finalists: list[Finalist]
    tried: int  # shapes, counted again in each round
    notes: list[str]


def find_finalists(
    context: Context, run: Run, lessons: list[Lesson], known: tuple[str, ...], rounds: int
) -> Screening:
    """Each round looks for what the start and the earlier rounds have left unexplained."""
    engine, counter = context.engine, lessons[0].counter
    built_in = dict(zip(engine.columns, engine.measure(lessons[0].rows)[0].T, strict=True))
    finalists, names, played = list[Finalist](), list(known), list[Round]()
    with context.progress.task("Screening shapes", rounds) as advance:
        for number in range(1, rounds + 1):
            search = partial(next_round, lessons[0], lessons[1], names, context.arena.jobs)
            played.append(run.remember(f"round-{number}", Round, search))
            if not (shapes := [each.shape for each in played[-1].finds]):
                break
            for shape in shapes:
                taken = {*names, *engine.library.names, *engine.library.groups}
                names.append(wording.name_of(shape, counter.planes, taken))
                resembles = most_alike(counter.counts(shape), built_in)
                description = wording.sentence(shape, counter.planes)
                finalists.append(Finalist(names[-1], shape, description, resembles))
            lessons = [each.knowing(shapes) for each in lessons]
            metrics = {"screened": played[-1].tried, "share": played[-1].finds[0].share}
            run.tracked.log_metrics(metrics, number)
            advance(1)
    table = pd.DataFrame(
        {"round": number, **vars(each), "shape": wording.sentence(each.shape, counter.planes)}
        for number, one in enumerate(played, 1)
        for each in one.short_list
    )
    run.keep("candidates.csv", to_csv(table))
    restating = table.drop_duplicates("round").dropna(subset="restates").drop_duplicates("shape")
    notes = [f'Dropped, as it restates {r.restates}: "{r.shape}"' for r in restating.itertuples()]
    return Screening(finalists, sum(each.tried for each in played), notes)
