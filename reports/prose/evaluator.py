"""What the evaluator computes, how it treats the end of the game, and what it costs."""

from functools import partial
from math import ceil, floor
from random import Random
from statistics import mean

from evolve.profile import STAGES
from features.plugins import own_library
from games import rules
from games.game import Game
from reports import plots
from reports.claims import headline
from reports.document import Aside, Detail, Figure, Listing, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.prose.wording import agree, brief, count, join, number, weight

DIFFERENCE = " Own minus opponent's."
MOST_LISTED = 8
LONGEST_DESCRIPTION = 170
MOST_PHASES_SPELT = 4
MOST_EXPLAINED = 3
SAMPLE_ENDINGS = 10
MOST_BASELINE_WEIGHTS = 5  # more are a table, which is not spelt out
FAINT_CORRELATION = 0.03
FAINT_SHARE = 0.01  # of all the features' influence


def computation(evidence: Evidence) -> Section:
    features, starts = evidence.features, evidence.weights.starts
    scalars, tables = _scalars(evidence), len(evidence.weights.tables)
    listed = scalars if len(scalars) <= MOST_LISTED + 2 else scalars[:MOST_LISTED]
    rest = scalars[len(listed) :]
    kinds = [
        count(amount, noun)
        for noun, amount in (("feature", len(scalars)), ("table", tables))
        if amount
    ]
    is_short = not (starts[1:] or tables or rest)
    terms = _formula(evidence) if is_short else f"a weighted sum of {join(kinds)}"
    phases = ""
    if starts[1:]:
        changes = join((f"{start:.0f}%" for start in starts[1:]), MOST_PHASES_SPELT)
        phases = (
            f"Each has a weight for each of {count(len(starts), 'phase')}, which change at "
            f"{changes} of a full-length game."
        )
    order = ", most influential first" if evidence.source and features[1:] else ""
    is_weak = evidence.source and headline(evidence.source)[0].sign < 0
    plot = partial(plots.weights_by_phase, evidence)
    return Section(
        "What the evaluator computes",
        Paragraph(
            f"A position's score, for the side to move, is {terms}.",
            "It is weaker than the baseline, as the summary shows." if is_weak else None,
            phases,
            _differences(evidence),
            Detail(
                "Only the ratios of the weights matter, and a large weight may just mean that its "
                "feature takes small values."
            )
            if features[1:]
            else None,
            agree(scalars, "Here it is, with its weight.", "")
            or f"Here are the features with their weights{order}." * bool(scalars),
        ),
        Listing(
            *(_entry(evidence, name) for name in listed),
            f"The other {number(len(rest))} are {join(rest, 14)}; see report.md." if rest else None,
        ),
        Table(
            "The evaluator in full.",
            ["Feature", *(plots.phase_labels(starts) if starts[1:] else ["Weight"]), "Meaning"],
            [
                [name, *map(weight, evidence.by_phase(name)), evidence.description(name)]
                for name in features
            ],
        ),
        Paragraph(*_negative_weights(evidence)),
        Figure(
            "weights",
            "Each weight times the standard deviation of its feature over the whole game, which "
            "makes the features comparable."
            if evidence.source
            else "The weights, each in its own feature's units.",
            plot,
        ),
    )


def end_states(game: Game) -> Section:
    margin, is_over = game.rule(rules.final_margin), game.rule(rules.is_over)
    ends = (game.random_game(Random(seed))[-1] for seed in range(SAMPLE_ENDINGS))
    has_margin = any(abs(margin(end)) > 1 for end in ends if is_over(end))
    can_draw = margin is not rules.final_margin or game.rule(rules.is_drawn) is not rules.is_drawn
    preference = (
        "A win by a larger margin ranks higher, and of equal wins the sooner does."
        if has_margin
        else "A sooner win ranks above a later one, and a later loss above a sooner one."
    )
    return Section(
        "End states",
        Paragraph(
            "Finished games bypass the features: a win scores above anything that the weighted "
            "sum can reach and a loss below it"
            + (", and a draw scores zero." if can_draw else "."),
            preference,
            Detail("So no positional gain can tempt the search away from a win that it can see."),
            Aside("An unsettled position, as with a capture pending, is searched on, not scored.")
            if game.rule(rules.is_unsettled) is not rules.is_unsettled
            else None,
        ),
    )


def baseline(game: Game) -> str:
    """What the yardstick does, to follow "the baseline"."""
    weights = own_library(game.name).players["baseline"]
    if len(weights) == 1:
        return f"counts {join(weights)} alone"
    if len(weights) <= MOST_BASELINE_WEIGHTS:
        return "counts " + join(f"{name} at {value:g}" for name, value in weights.items())
    return f"has {count(len(weights), 'fixed weight')}"


def duplicates(evidence: Evidence) -> list[str]:
    if not evidence.source:  # only the run that made the weights has measured them
        return []
    pairs = {
        frozenset((name, other)): (name, other, correlation)
        for name in reversed(evidence.features)
        for other, correlation in evidence.profiles[name].duplicates.items()
    }
    if not pairs:
        return [Detail("No two of the features are close to being duplicates.")]
    (first, second, correlation), *others = sorted(pairs.values(), key=lambda pair: -abs(pair[2]))
    sentences = [
        f"The features {first} and {second} duplicate each other (correlation {correlation:+.2f}), "
        f"so either can {'partly ' * (abs(correlation) < 0.95)}stand in for the other."
    ]
    if others:
        alike = [f"{name} with {other} ({likeness:+.2f})" for name, other, likeness in others]
        if alike[3:]:
            alike[2:] = [count(len(alike) - 2, "more pair")]
        sentences.append(Aside(f"The same goes for {join(alike)}."))
    return sentences


def _scalars(evidence: Evidence) -> list[str]:
    return [name for name in evidence.features if name not in evidence.weights.tables]


def _formula(evidence: Evidence) -> str:
    weights = evidence.weights.in_phase(0)
    terms = (
        f"{'-' if weights[name] < 0 else '+'} {weight(weights[name]).lstrip('+-')} * {name}"
        for name in evidence.features
    )
    return " ".join(terms).removeprefix("+ ")


def _differences(evidence: Evidence) -> str:
    scalars = _scalars(evidence)
    plain = [name for name in scalars if not evidence.description(name).endswith(DIFFERENCE)]
    if len(plain) == len(scalars):
        return ""
    rule = f"{agree(scalars, 'The', 'Every')} feature is the mover's count minus the opponent's"
    if not plain:
        return f"{rule}."
    return f"{rule}, except that {join(plain, 4)} {agree(plain, 'is', 'are')} used as described."


def _entry(evidence: Evidence, name: str) -> str:
    weights = [weight(each) for each in evidence.by_phase(name)]
    if len(weights) > MOST_PHASES_SPELT:
        weights = [f"{weights[0]} at first", f"{weights[-1]} at last"]
    meaning = brief(evidence.description(name).removesuffix(DIFFERENCE), LONGEST_DESCRIPTION)
    return f"{name} ({', '.join(weights)}): {meaning}"


def _negative_weights(evidence: Evidence) -> list[str]:
    """Features with the same explanation share a sentence. The most influential comes first."""
    negative = [name for name in evidence.features if min(evidence.by_phase(name)) < 0]
    if evidence.weights.tables or not evidence.source:  # a table may count the same thing again
        return []
    groups: dict[str, list[str]] = {}
    for name in negative:
        groups.setdefault(_reason_for_sign(evidence, name), []).append(name)
    sentences: list[str] = []
    for reason, names in groups.items():
        which = join((name + _where_negative(evidence, name) for name in names), MOST_EXPLAINED)
        is_partial = any(_where_negative(evidence, name) for name in names)
        partners = [*dict.fromkeys(filter(None, (_offset_by(evidence, name) for name in names)))]
        ending = reason.format(
            s=agree(names, "s", ""),
            be=agree(names, "is", "are"),
            having="having more at that stage" if is_partial else "having more",
            partners=f"{join(partners, MOST_EXPLAINED)}, which reward{agree(partners, 's', '')}",
        )
        sentence = f"The negative {agree(names, 'weight', 'weights')} of {which} {ending}."
        sentences.append(Aside(sentence) if sentences[1:] else sentence)
    return sentences


def _where_negative(evidence: Evidence, name: str) -> str:
    phases = [phase + 1 for phase in _negative_phases(evidence, name)]
    if len(phases) == len(evidence.weights.starts):
        return ""
    return f" ({agree(phases, 'phase', 'phases')} {join(phases, 3)})"


def _reason_for_sign(evidence: Evidence, name: str) -> str:
    """The end of a sentence, with blanks for what depends on its subject."""
    weights, whole = evidence.by_phase(name), sum(map(evidence.influence, evidence.features))
    if -min(weights) * evidence.profiles[name].spread <= FAINT_SHARE * whole:
        return "{be} too small for the sign to mean much"
    correlation = _correlation_during(evidence, name, _negative_phases(evidence, name))
    if correlation < -FAINT_CORRELATION:
        return "agree{s} with the games, in which {having} went with losing"
    if _offset_by(evidence, name):
        return "probably correct{s} for {partners} much the same thing"
    if correlation > FAINT_CORRELATION:
        return "run{s} against the games, in which {having}, taken alone, went with winning"
    return "{be} not explained by the games, in which {having} says little about who wins"


def _negative_phases(evidence: Evidence, name: str) -> list[int]:
    return [phase for phase, each in enumerate(evidence.by_phase(name)) if each < 0]


def _offset_by(evidence: Evidence, name: str) -> str | None:
    """The closest duplicate whose own weight pulls the other way."""
    alike, phases = evidence.profiles[name].duplicates, _negative_phases(evidence, name)
    opposed = (o for o in alike if all(alike[o] * evidence.by_phase(o)[p] > 0 for p in phases))
    return max(opposed, key=lambda other: abs(alike[other]), default=None)


def _correlation_during(evidence: Evidence, name: str, phases: list[int]) -> float:
    """A feature's mean correlation with winning, in the stages that overlap those phases."""
    bounds = [round(len(STAGES) * at / 100, 2) for at in (*evidence.weights.starts, 100)]
    stages = {s for p in phases for s in STAGES[floor(bounds[p]) : ceil(bounds[p + 1])]}
    figures = [c for stage, c in evidence.profiles[name].correlations.items() if stage in stages]
    return mean(figures or [0.0])
