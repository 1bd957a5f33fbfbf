"""How the weights were found, and how strong they proved."""

from functools import partial

from evolve.fit.pattern_tables import SPARRING_ONE_IN
from evolve.fit.regression import EXPLORATION, ROUNDS
from evolve.tune.config import FIT_GAMES
from evolve.tune.tuner import TRIALS_PER_GENERATION, games_played, generations_in
from experiments.studies.plots import learning_curve
from experiments.training.confirmation import Confirmation
from experiments.training.learning_curve import GAMES_PER_POINT
from experiments.training.tuning import KEPT_START_TAG
from reports.commands import built_in_start
from reports.document import Aside, Detail, Figure, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.logged import Logged
from reports.prose.evaluator import baseline
from reports.prose.wording import READING_ELO, Elo, cite, count, elo, join, number, quoted

SAMPLERS = {"cmaes": "CMA-ES", "tpe": "TPE", "random": "random"}
TRAININGS = ("tune", "fit")  # the kinds of run that confirm their weights
WIDE_INTERVAL = 100  # Elo; a result that is inconclusive and this vague shows nothing


def headline(source: Logged) -> tuple[Elo, int]:
    """The strength against `baseline`, and the depth that it was measured at."""
    if source.kind in TRAININGS:
        first = source.result.confirmations[0]
        return elo(first.match), first.depth
    return elo(source.metrics), source.number("depth")


def summary(evidence: Evidence, source: Logged) -> Section:
    rating, depth = headline(source)
    yardstick = f"the baseline, {baseline(evidence.game)}"
    if rating.sign:
        verdict = "stronger" if rating.sign > 0 else "weaker"
        finding = f"At depth {depth} it is {verdict} than {yardstick}, and stands at {rating}."
    else:
        finding = (
            f"At depth {depth} it stands at {rating} against {yardstick}. That "
            "interval spans zero, so the result is inconclusive"
        )
        is_vague = rating.high - rating.low > WIDE_INTERVAL
        finding += ": the run is too short to show anything." if is_vague else "."
    return Section(
        "Summary", Paragraph(_makeup(evidence), finding, _best_feature(evidence), READING_ELO)
    )


def _makeup(evidence: Evidence) -> str:
    features, origin = count(len(evidence.features), "feature"), ""
    if evidence.subject.kind == "compare":
        origin = (
            f", the set that came first in a comparison of {number(len(evidence.subject.rows))}"
        )
    elif evidence.selection:
        candidates = len(evidence.selection.names("features"))
        origin = f", chosen from {number(candidates)}" * (candidates > len(evidence.features))
    way = "fitted to recorded games" if evidence.source and evidence.source.records else ""
    return f"The evaluator uses {features}{origin}, with weights {way or 'found by self-play'}."


def _best_feature(evidence: Evidence) -> str | None:
    rows = evidence.ablation.rows if evidence.ablation else []
    if not (helpful := [row for row in rows if row["verdict"] == "helps"]):
        return None
    best = max(helpful, key=lambda row: row["elo"])
    return Aside(f"The feature that was missed most when left out is {best['name']}.")


def method(evidence: Evidence, source: Logged) -> Section:
    depth, title = source.params["depth"], "How the weights were found"
    randomness = float(source.params.get("epsilon", EXPLORATION))
    if source.records:
        way = "temporal differences" if evidence.weights.tables else "logistic regression"
        text = Paragraph(
            f"The weights were fitted by {way} ({cite(source)}) to predict who won "
            f"{count(source.result.games, 'recorded game')} from {quoted(source.records)}."
        )
        return Section(title, text)
    if source.kind == "fit" and evidence.weights.tables:
        text = Paragraph(
            f"The tables and weights were learnt by temporal differences ({cite(source)}), from "
            f"{source.result.games:,} self-play games at depth {depth}.",
            Aside("Each position's score was nudged towards the later ones and the result."),
            f"They are meant for games in which {randomness:.0%} of the moves are random."
            if "epsilon" in source.params
            else None,
            f"In one game in {number(SPARRING_ONE_IN)}, the opponent was {quoted(partner)}."
            if (partner := source.params.get("sparring"))
            else None,
        )
        return Section(title, text, _curve(source, ROUNDS, "Round"))
    if source.kind == "fit":
        text = Paragraph(
            f"The weights come from logistic regression ({cite(source)}): they are the ones that "
            f"best predict who went on to win, in positions from {source.result.games:,} "
            f"self-play games at depth {depth}.",
            Aside(
                f"The games were played in {count(ROUNDS, 'round')}, each with the weights so "
                f"far, and {randomness:.0%} of the moves were random, so that bad positions "
                "were seen too."
            ),
            Detail("Predicting well is not the same as playing well, hence the matches below."),
        )
        return Section(title, text, _curve(source, ROUNDS, "Round"))
    generations = generations_in(source.budget, source.slowdown)
    games = games_played(source.budget, source.slowdown)
    text = Paragraph(
        f"Starting from {_start(evidence, source)}, {_sampler(source)} "
        f"tuned the weights over {games:,} games at depth {depth}"
        + (f" ({cite(source)})." if source.kind == "tune" else "."),
        "It scaled each pattern's table, which temporal differences had learnt, as a whole."
        if evidence.weights.tables
        else None,
        Aside(
            f"In each generation, {count(TRIALS_PER_GENERATION, 'candidate')} played the previous "
            "generation's centre on the same fresh openings, with both colours."
        ),
        Aside(
            "The answer is the mean of the later generations, since the best single trial is "
            "mostly the luckiest."
        )
        if generations > 1
        else "There was only one generation, so the result is little more than a first guess.",
        "That result lost a race with the starting weights, so those were kept."
        if source.tags.get(KEPT_START_TAG) == "True"
        else None,
        Aside("The weights shown are those of the first of this set's tunes.")
        if "repeats" in source.params
        else None,
    )
    curve = _curve(source, generations, "Generation") if source.kind == "tune" else None
    return Section(title, text, curve)


def strength(source: Logged) -> Section:
    title = "Measured strength"
    fresh = "These matches used openings that played no part in tuning, each with both colours."
    if source.kind not in TRAININGS:
        rating, depth = headline(source)
        which = "On average, this set's tunes" if "repeats" in source.params else "The chosen set"
        return Section(
            title,
            Paragraph(
                f"{which} stood at {rating} against the baseline at depth {depth}{rating.caveat}.",
                Aside("That rating comes from openings that played no part in tuning."),
                Aside("The best weights change with depth, so it may not hold in a deeper search."),
                Aside("As the leader was picked by these same games, it is slightly flattered.")
                if source.kind == "compare"
                else None,
            ),
        )
    confirmations = source.result.confirmations
    first, *others = (each for each in confirmations if each.against == "baseline")
    match = first.match
    draws = f", drew {match.draws:,}" if match.draws else ""
    return Section(
        title,
        Paragraph(
            Aside(fresh),
            f"Against the baseline at depth {first.depth} the evaluator won {match.wins:,}{draws} "
            f"and lost {match.losses:,} of {match.games:,} games, a score of {match.score:.1%}.",
            *(
                Aside(
                    f"At depth {each.depth}, where it was trained, it stood at {elo(each.match)}"
                    f"{elo(each.match).caveat}."
                )
                for each in others
            ),
            _against_start([each for each in confirmations if each.against == "start"]),
            *map(Aside, match.notes),
        ),
        Table(
            "The confirmation matches, with 95% intervals.",
            ["Against", "Depth", "Games", "Score", "Elo", "Verdict"],
            [
                [c.against, str(c.depth), f"{m.games:,}", f"{m.score:.1%}", elo(m).cell, m.verdict]
                for c in confirmations
                for m in [c.match]
            ],
        ),
    )


def _sampler(source: Logged) -> str:
    name = source.params["sampler"]
    return "SPSA" if name == "spsa" else f"Optuna's {SAMPLERS.get(name, name)} sampler"


def _start(evidence: Evidence, source: Logged) -> str:
    if source.start is None:
        return f"a logistic regression on {FIT_GAMES // source.slowdown:,} self-play games"
    if evidence.start:
        is_selection = evidence.start is evidence.selection
        return "the selection's weights" if is_selection else f"those of {cite(evidence.start)}"
    name = built_in_start(source)
    return f"the built-in evaluator {quoted(name)}" if name else "weights that were supplied"


def _against_start(confirmations: list[Confirmation]) -> str | None:
    if not confirmations:
        return None
    signs = {elo(each.match).sign for each in confirmations}
    figures = join(f"{elo(each.match)} at depth {each.depth}" for each in confirmations)
    if signs == {1}:
        verdict = "so tuning was worth its games"
    elif signs == {0}:
        verdict = "which is inconclusive: tuning was not shown to improve on its start"
    elif signs == {-1}:
        verdict = "so tuning did harm, and the starting weights are the better choice"
    else:
        outcomes = {1: "helped", 0: "made no clear difference", -1: "did harm"}
        verdict = "so tuning " + " but ".join(
            f"{outcomes[elo(each.match).sign]} at depth {each.depth}" for each in confirmations
        )
    return f"Against its starting weights it stood at {figures}, {verdict}."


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
