"""How the weights were found."""

from collections.abc import Sequence
from functools import partial

from evolve.fit.regression import EXPLORATION, ROUNDS
from evolve.fit.self_teaching import SPARRING_ONE_IN
from evolve.tune.config import FIT_GAMES, TABLE_GAMES
from evolve.tune.samplers import TRIALS_PER_GENERATION
from evolve.tune.starts import BLEND, ON_RESULTS, ON_SCORES
from evolve.tune.tuner import games_played
from experiments.studies.plots import learning_curve
from experiments.training.confirmation import Stage
from experiments.training.learning_curve import GAMES_PER_POINT
from reports.commands import built_in_start
from reports.document import Aside, Figure, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.logged import Logged
from reports.prose.wording import cite, count, elo, number, quoted

TITLE = "How the weights were found"
CHAMPION = "plytune's champion, a strong built-in player"
SAMPLERS = {"cmaes": "CMA-ES", "tpe": "TPE"}


def method(evidence: Evidence, source: Logged) -> Section:
    gains = _stages(evidence.stages)
    if source.kind == "fit":
        curve = None if source.records else _curve(source, ROUNDS, "Round")
        return Section(TITLE, _fit(source), *gains, curve)
    is_tune = source.kind == "tune"
    games = source.result.games if is_tune else games_played(source.budget, source.slowdown)
    text = Paragraph(
        f"Starting from {start_of(evidence)}, {tuner(source)} tuned the weights over {games:,} "
        f"games at depth {source.params['depth']} ({cite(source)}).",
        *(_starts(source) if is_tune else ()),
        "The tune scaled each table as a whole, in each phase."
        if evidence.weights.tables
        else None,
        f"The tables had been learnt from {TABLE_GAMES:,} self-play games."
        if evidence.weights.tables and source.start is None
        else None,
        *course_of(source, "the starting weights"),
        Aside("The weights shown are those of the first of this set's tunes.")
        if "repeats" in source.params
        else None,
    )
    if (fit := evidence.start) and fit.kind == "fit" and fit.weights.tables and not fit.records:
        curve = _curve(fit, ROUNDS, "Round")
        return Section(TITLE, _tables(fit), text, *gains, curve)
    curve = _curve(source, source.generations, "Generation") if is_tune else None
    return Section(TITLE, text, *gains, curve)


def _starts(run: Logged) -> list[str]:
    """A start that was taught by the champion is never left out for want of room."""
    if not (starts := run.result.starts):
        return []
    race = Aside(f"That start won a race with {count(len(starts) - 1, 'other')}.")
    if run.result.start not in (BLEND, ON_SCORES):
        return [race]
    teacher = f"imitates the scores of {CHAMPION}"
    if run.result.start == ON_SCORES:
        return [f"That regression {teacher}.", race]
    results = f"the results of {FIT_GAMES // run.slowdown:,} self-play games"
    return [f"One regression predicts {results}, and the other {teacher}.", race]


def _stages(stages: Sequence[Stage]) -> list[Paragraph | Table]:
    if not stages:
        return []
    sentences = [
        f"{each.name} added {elo(each.gain)} to {each.against}{elo(each.gain).caveat}."
        if each.gain
        else f"{each.name} found nothing better than {each.against}."
        for each in stages
    ]
    rows = [
        [each.name, f"{each.games:,}", elo(each.gain).cell if each.gain else "-", each.against]
        for each in stages
    ]
    caption = "Each stage's gain in Elo, on fresh games. A dash marks a result that was not used."
    return [Paragraph(*sentences), Table(caption, ["Stage", "Games", "Added", "To"], rows)]


def tuner(run: Logged) -> str:
    if (name := run.params["sampler"]) == "spsa":
        return "an Optuna study using SPSA"
    return f"Optuna's {SAMPLERS.get(name, name.removesuffix('Sampler'))} sampler"


def course_of(run: Logged, start: str) -> list[str | None]:
    """How any tune went, from its generations to its race with `start`."""
    race = f"That answer did not win a race with {start}, so those were kept."
    generation = Aside(a_generation(run.params["sampler"]))
    return [generation, the_answer(run.generations), race if run.kept_start else None]


def a_generation(sampler: str) -> str:
    opponents = (
        "their own opposites"
        if sampler == "spsa"
        else "the centre of the search on the same openings"
    )
    return (
        f"In a generation, {count(TRIALS_PER_GENERATION, 'candidate')} played {opponents}, with "
        "both colours, and the search moved towards the winners."
    )


def the_answer(generations: int) -> str:
    if generations <= 2:
        there = "was only one generation" if generations == 1 else "were only two generations"
        return f"There {there}, so the answer is little more than a first guess."
    return Aside(
        f"The answer is the mean of the later half of {count(generations, 'generation')}, since "
        "the best single trial is mostly the luckiest."
    )


def start_of(evidence: Evidence) -> str:
    source, earlier = evidence.source, evidence.start
    assert source
    if source.kind == "tune" and source.result.start not in ("", ON_RESULTS):
        return source.result.start
    if source.start is None and source.kind != "tune" and "staged" in source.params:
        return "the best of several quick fits"
    if source.start is None:
        return f"a logistic regression on {FIT_GAMES // source.slowdown:,} self-play games"
    if earlier:
        start = f"the weights of {cite(earlier)}"
    elif evidence.pipeline:
        start = "the weights from the stage before"
    elif name := built_in_start(source):
        start = f"the built-in evaluator {quoted(name)}"
    else:
        start = "weights that were supplied"
    is_whole = set(source.start) <= set(evidence.features)
    return start if is_whole else f"the nearest that these features come to {start}"


def _fit(run: Logged) -> Paragraph:
    if run.records:
        games = f"{count(run.result.games, 'recorded game')} from {quoted(run.records)}"
        return Paragraph(f"The weights were fitted ({cite(run)}) to predict the ends of {games}.")
    return _tables(run) if run.weights.tables else _regression(run)


def _regression(run: Logged) -> Paragraph:
    return Paragraph(
        f"The weights come from logistic regression ({cite(run)}): they are the ones that best "
        f"predict who went on to win, in positions sampled from {run.result.games:,} self-play "
        f"games at depth {run.params['depth']}.",
        Aside(
            f"The games were played in {count(ROUNDS, 'round')}, the first by the baseline and "
            "the others by the weights so far, and "
            f"{float(run.params.get('epsilon', EXPLORATION)):.0%} of the moves were random."
        ),
    )


def _tables(run: Logged) -> Paragraph:
    if "teacher" in run.params:
        return Paragraph(
            f"The tables and weights were learnt ({cite(run)}) from the scores that {CHAMPION}, "
            f"gave to the positions of {run.result.games:,} of its own games."
        )
    return Paragraph(
        f"The tables and weights were learnt by temporal differences ({cite(run)}), from "
        f"{run.result.games:,} self-play games at depth {run.params['depth']}.",
        Aside("Each position's score was fitted to a blend of the later ones and the result."),
        f"The positions that earlier runs had left in {quoted(folder)} were used too, if any."
        if (folder := run.params.get("data"))
        else None,
        f"They are meant for games in which {float(chance):.0%} of the moves are random."
        if (chance := run.params.get("epsilon"))
        else None,
        f"In one game in {number(SPARRING_ONE_IN)}, the opponent was {quoted(partner)}."
        if (partner := run.params.get("sparring"))
        else None,
    )


def _curve(run: Logged, last: int, step_name: str) -> Figure | None:
    histories = [run.tracked.history(f"curve/{key}") for key in ("elo", "elo_low", "elo_high")]
    steps = sorted(step for step in histories[0] if step <= last)
    points = {step: [history[step] for history in histories] for step in steps}
    caption = (
        f"The learning curve, at depth {run.params['depth']}, with its 95% band. Every point "
        f"plays the same openings, in at most {GAMES_PER_POINT} games, so small moves are noise."
    )
    plot = partial(learning_curve, points, step_name)
    return Figure("learning", caption, plot) if points else None
