"""The summary of an evaluator's write-up. It leads with what its author set out to learn."""

from experiments.studies.findings import Choice
from reports.claims import TRAININGS, headline, whose_strength
from reports.document import Paragraph, Section
from reports.evidence import Evidence
from reports.logged import Logged
from reports.prose.evaluator import baseline
from reports.prose.method import start_of
from reports.prose.wording import READING_ELO, capital, cite, count, elo, join, number

WIDE_INTERVAL = 100  # Elo; a result that is inconclusive and this vague shows nothing
MOST_OWN_FEATURES = 4


def summary(evidence: Evidence, source: Logged) -> Section:
    own = [_own_feature(evidence, name) for name in evidence.own_features[:MOST_OWN_FEATURES]]
    gain, finding = _gain(evidence, source), _finding(source)
    finding += f" The baseline {baseline(evidence.game)}."
    sentences = [*own, _origin(evidence), finding, gain]
    if headline(source)[0].sign < 0:
        sentences = [finding, *own, _origin(evidence), gain]
    elif source.start is not None and not evidence.pipeline:
        sentences = [*own, gain, _origin(evidence), finding]
    return Section("Summary", Paragraph(*sentences, READING_ELO))


def _own_feature(evidence: Evidence, name: str) -> str:
    lead = f"The added feature {name}"
    if worth := evidence.worth(name):
        is_in_the_body = worth.run in (evidence.ablation, evidence.comparison)
        where = "" if is_in_the_body else f" ({cite(worth.run)})"
        return f"{lead} {worth.effect}: it adds {worth.rating} to {worth.to}{where}."
    if selection := evidence.selection:
        choice = Choice.of(selection.rows)
        if name in choice.dropped:
            return f"{lead} was dropped by a selection ({cite(selection)})."
        if name in choice.needed:
            return f"{lead} was missed when a selection ({cite(selection)}) tried dropping it."
    return f"No run cited here settles what the added feature {name} adds by itself."


def _finding(source: Logged) -> str:
    rating, terms = headline(source)
    lead = f"{capital(terms)} {whose_strength(source)}"
    if rating.sign:
        verdict = "stronger" if rating.sign > 0 else "weaker"
        return f"{lead} is {verdict} than the baseline, at {rating}."
    is_vague = rating.high - rating.low > WIDE_INTERVAL
    return (
        f"{lead} stands at {rating} against the baseline. That interval spans zero, so the result "
        f"is inconclusive{': the run is too short to show anything' * is_vague}."
    )


def _gain(evidence: Evidence, source: Logged) -> str | None:
    confirmations = source.result.confirmations if source.kind in TRAININGS else []
    work, start = "Tuning by games" if source.kind == "tune" else "Learning", start_of(evidence)
    if source.kept_start:
        return f"{work} found nothing to replace its start, {start}."
    if not (first := next((each for each in confirmations if each.against == "start"), None)):
        return None
    rating = elo(first.match)
    effect = {1: "improved on", 0: "was not shown to improve on", -1: "did worse than"}[rating.sign]
    return (
        f"{work} {effect} its start, {start}: the result stands at {rating} against that at "
        f"depth {first.depth}."
    )


def _origin(evidence: Evidence) -> str | None:
    tables = len(evidence.weights.tables)
    scalars = len(evidence.features) - tables - len(evidence.found)
    parts = [count(scalars, "feature")] * bool(scalars)
    parts += [count(tables, "learnt table")] * bool(tables)
    parts += [f"{count(len(evidence.found), 'feature')} found by search"] * bool(evidence.found)
    origin = ""
    if (run := evidence.comparison) and evidence.led_to_it(run):
        is_clear = all(row["verdict"] != "not separated" for row in run.rows)
        origin = f", the set that came first in a comparison of {number(len(run.rows))}"
        origin += "" if is_clear else ", though not clearly"
    elif evidence.selection and evidence.is_selected and not tables:
        candidates = len(evidence.selection.names("features"))
        origin = f", which a selection chose from {number(candidates)}" * (candidates > scalars)
    return f"The evaluator uses {join(parts)}{origin}." if origin or evidence.found else None
