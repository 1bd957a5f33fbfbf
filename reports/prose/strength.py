"""How the weights were found, and how strong they proved."""

from functools import cache, partial

from evolve.fit.pattern_tables import SPARRING_ONE_IN
from evolve.fit.regression import EXPLORATION, ROUNDS
from evolve.tune.config import FIT_GAMES
from evolve.tune.tuner import TRIALS_PER_GENERATION, games_played, generations_in
from experiments.pipeline.stages import OTHER_KIND
from experiments.studies.plots import learning_curve
from experiments.training.confirmation import Confirmation
from experiments.training.learning_curve import GAMES_PER_POINT
from experiments.training.tuning import KEPT_START_TAG
from games.game import Game
from games.konane import Konane
from games.rules import Position
from reports.commands import built_in_start
from reports.document import Aside, Detail, Figure, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.export.search.konane import SMALL_BOARD
from reports.logged import Logged
from reports.prose.wording import Elo, cite, count, elo, join, number, quoted

SAMPLERS = {"cmaes": "CMA-ES", "tpe": "TPE", "random": "random"}
TRAININGS = ("tune", "fit")  # the kinds of run that confirm their weights


def headline(source: Logged) -> tuple[Elo, int]:
    """The strength against `baseline`, and the depth that it was measured at."""
    if source.kind in TRAININGS:
        first = source.result.confirmations[0]
        return elo(first.match), first.depth
    return elo(source.metrics), source.number("depth")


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
        return Section(title, _temporal_differences(source), _curve(source, ROUNDS, "Round"))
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
    is_spsa = source.params["sampler"] == "spsa"
    opponent = "their own opposites" if is_spsa else "the previous generation's centre"
    generations = generations_in(source.budget, source.slowdown)
    games = games_played(source.budget, source.slowdown)
    text = Paragraph(
        f"Starting from {start_of(evidence, source)}, {_sampler(source)} "
        f"tuned the weights over {games:,} games at depth {depth}"
        + (f" ({cite(source)})." if source.kind == "tune" else "."),
        "It scaled each table as a whole, in each phase." if evidence.weights.tables else None,
        Aside(
            f"In each generation, {count(TRIALS_PER_GENERATION, 'candidate')} played {opponent} "
            "on the same fresh openings, with both colours."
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
    if (fit := evidence.start) and fit.kind == "fit" and fit.weights.tables and not fit.records:
        return Section(title, _temporal_differences(fit), text, _curve(fit, ROUNDS, "Round"))
    curve = _curve(source, generations, "Generation") if source.kind == "tune" else None
    return Section(title, text, curve)


def _temporal_differences(run: Logged) -> Paragraph:
    return Paragraph(
        f"The tables and weights were learnt by temporal differences ({cite(run)}), from "
        f"{run.result.games:,} self-play games at depth {run.params['depth']}.",
        Aside("Each position's score was nudged towards the later ones and the result."),
        f"They are meant for games in which {float(chance):.0%} of the moves are random."
        if (chance := run.params.get("epsilon"))
        else None,
        f"In one game in {number(SPARRING_ONE_IN)}, the opponent was {quoted(partner)}."
        if (partner := run.params.get("sparring"))
        else None,
    )


def strength(evidence: Evidence, source: Logged) -> Section:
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
        Paragraph(_against_other_kind(evidence), _best_play(evidence.game)),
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


def _against_other_kind(evidence: Evidence) -> str | None:
    if not (run := evidence.pipeline) or f"{OTHER_KIND}elo" not in run.metrics:
        return None
    rating = elo(run.metrics, f"{OTHER_KIND}elo")
    if run.params.get("simple") == "False":
        return (
            f"Against the selection's short evaluator it stood at {rating}{rating.caveat}; the "
            "price is that its tables cannot be read like a few weights."
        )
    return Aside(
        f"It was kept short so that it can be read. Against plytune's champion, which has learnt "
        f"tables, it stood at {rating}{rating.caveat}."
    )


def _best_play(game: Game) -> str | None:
    if not isinstance(game, Konane) or game.size > SMALL_BOARD:
        return None

    @cache
    def mover_wins(position: Position) -> bool:
        children = (game.play(position, move) for move in game.legal_moves(position))
        return not all(map(mover_wins, sorted(children, key=lambda c: len(game.legal_moves(c)))))

    winner = game.side_names[not mover_wins(game.start())]
    return (
        f"This board is small enough to solve: {winner} wins with best play. Most of its openings "
        "are soon decided, which holds down any score. In timed play the exported player searches "
        "to the end, and never loses a won position."
    )


def _sampler(source: Logged) -> str:
    name = source.params["sampler"]
    return (
        "an Optuna study using SPSA"
        if name == "spsa"
        else f"Optuna's {SAMPLERS.get(name, name)} sampler"
    )


def start_of(evidence: Evidence, source: Logged) -> str:
    if source.start is None:
        return f"a logistic regression on {FIT_GAMES // source.slowdown:,} self-play games"
    if evidence.pipeline and evidence.start and evidence.start.kind == "fit":
        return "the learnt weights"
    if evidence.pipeline and evidence.discovery and not evidence.start:
        return "the weights that the search fitted"
    if evidence.start:
        is_selection = evidence.start is evidence.selection
        return (
            "the selection's weights" if is_selection else f"the weights of {cite(evidence.start)}"
        )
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
    return Aside(f"Against its starting weights it stood at {figures}, {verdict}.")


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
