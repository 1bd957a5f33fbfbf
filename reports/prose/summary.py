"""The summary of an evaluator's write-up. It leads with what its author set out to learn."""

from reports.document import Aside, Paragraph, Section
from reports.evidence import Evidence
from reports.logged import Logged
from reports.prose.evaluator import baseline
from reports.prose.strength import TRAININGS, headline, start_of
from reports.prose.wording import READING_ELO, count, elo, join, number

WIDE_INTERVAL = 100  # Elo; a result that is inconclusive and this vague shows nothing
MOST_OWN_FEATURES = 4


def summary(evidence: Evidence, source: Logged) -> Section:
    own = [_own_feature(evidence, name) for name in evidence.own_features[:MOST_OWN_FEATURES]]
    gain, finding = _gain(evidence, source), _finding(evidence, source)
    is_own_start = source.start is not None and not evidence.pipeline
    rest = (
        [gain, _makeup(evidence), finding] if is_own_start else [_makeup(evidence), finding, gain]
    )
    return Section("Summary", Paragraph(*own, *rest, _best_feature(evidence), READING_ELO))


def _own_feature(evidence: Evidence, name: str) -> str:
    lead = f"The added feature {name}"
    rows = {row["name"]: row for row in evidence.ablation.rows} if evidence.ablation else {}
    if row := rows.get(name):
        effects = {"helps": "made a difference", "hurts": "did harm"}
        effect = effects.get(row["verdict"], "made no measurable difference")
        return f"{lead} {effect}: it adds {elo(row)} to the rest."
    if evidence.subject.kind == "compare":
        return _in_a_comparison(evidence.subject, name, lead)
    if name not in evidence.features and evidence.selection:
        rating = elo(evidence.selection.rows[-1])
        return (
            f"{lead} was not needed: the selection dropped it, and the features that are left "
            f"stand at {rating} against all the candidates."
        )
    return f"{lead} was not tested by itself, so what it adds is unknown."


def _in_a_comparison(run: Logged, name: str, lead: str) -> str:
    leader = next(row for row in run.rows if row["verdict"] == "leads")
    has_it = name in leader["features"]
    others = [row for row in run.rows if (name in row["features"]) != has_it]
    if not others:
        return f"{lead} is in every set, so what it adds is unknown."
    rival = max(others, key=lambda row: row["elo"])
    effect = "made a difference" if has_it else "did not help"
    if rival["verdict"] != "weaker":
        effect = "made no measurable difference"
    return (
        f"{lead} {effect}: the best set {'without' if has_it else 'with'} it stands at "
        f"{elo(rival, 'gap')} against the best {'with' if has_it else 'without'} it."
    )


def _finding(evidence: Evidence, source: Logged) -> str:
    rating, depth = headline(source)
    yardstick = f"the baseline, {baseline(evidence.game)}"
    if rating.sign:
        verdict = "stronger" if rating.sign > 0 else "weaker"
        return f"At depth {depth} it is {verdict} than {yardstick}, and stands at {rating}."
    is_vague = rating.high - rating.low > WIDE_INTERVAL
    return (
        f"At depth {depth} it stands at {rating} against {yardstick}. That interval spans zero, so "
        f"the result is inconclusive{': the run is too short to show anything' * is_vague}."
    )


def _gain(evidence: Evidence, source: Logged) -> str | None:
    confirmations = source.result.confirmations if source.kind in TRAININGS else []
    if not (first := next((each for each in confirmations if each.against == "start"), None)):
        return None
    rating = elo(first.match)
    effect = {1: "improved on", 0: "was not shown to improve on", -1: "did worse than"}[rating.sign]
    return (
        f"Tuning by games {effect} its start, {start_of(evidence, source)}: the result stands at "
        f"{rating} against that at depth {first.depth}."
    )


def _makeup(evidence: Evidence) -> str:
    tables = len(evidence.weights.tables)
    scalars = len(evidence.features) - tables - len(evidence.found)
    features = count(scalars, "feature")
    if evidence.subject.kind == "compare":
        sets = number(len(evidence.subject.rows))
        features += f", the set that came first in a comparison of {sets}"
    elif evidence.selection and evidence.is_selected:
        candidates = len(evidence.selection.names("features"))
        features += f" chosen from {number(candidates)}" * (candidates > scalars)
    parts = [features] * bool(scalars) + [count(tables, "learnt table")] * bool(tables)
    parts += [f"{count(len(evidence.found), 'feature')} found by search"] * bool(evidence.found)
    return f"The evaluator uses {join(parts)}."


def _best_feature(evidence: Evidence) -> str | None:
    rows = evidence.ablation.rows if evidence.ablation else []
    if not (helpful := [row for row in rows if row["verdict"] == "helps"]):
        return None
    best = max(helpful, key=lambda row: row["elo"])
    return Aside(f"The one that was missed most when left out is {best['name']}.")
