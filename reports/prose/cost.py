"""What the evaluator costs in time and in depth, and how well it predicts winning."""

from functools import partial

from reports import plots
from reports.document import Aside, Detail, Figure, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.prose.features import depth_costs
from reports.prose.wording import count, duration, join

SLIGHT = 0.05  # plies
MOST_NAMED = 4


def cost_and_prediction(evidence: Evidence) -> Section | None:
    if not evidence.source:
        return None
    profile = evidence.source.profile
    dearest = max(profile.features, key=lambda each: each.nanoseconds)
    stands_out = profile.features[1:] and dearest.nanoseconds > profile.nanoseconds / 4
    accuracy = profile.accuracy
    shares = join(f"{share:.0%} of {stage}" for stage, share in accuracy.items())
    error = sum(abs(b.predicted - b.actual) * b.positions for b in profile.calibration)
    error /= profile.positions
    poor = [stage for stage, share in accuracy.items() if share < 0.55]
    return Section(
        "Cost, and how well it predicts winning",
        Paragraph(
            f"One evaluation takes {duration(profile.nanoseconds * 1e-9)}"
            + " in compiled code; the exported player is plain Python, and far slower"
            * evidence.game.is_built_in
            + ".",
            _in_depth(evidence),
            Detail(
                f"The dearest feature is {dearest.name}, at "
                f"{duration(dearest.nanoseconds * 1e-9)} when timed by itself."
            )
            if stands_out and dearest.plies is None
            else None,
            f"On {profile.positions:,} positions from {profile.games:,} fresh self-play games, "
            f"the score picked the winner, if there was one, in {shares} positions."
            if accuracy
            else "Its self-play games were all drawn, so they cannot show how well it predicts.",
            Aside(f"In the {join(poor)} game that is little or no better than tossing a coin.")
            if poor
            else None,
            Aside(
                "Turned into a chance of winning, by a curve fitted on other games, it was "
                f"{'well calibrated' if error < 0.03 else 'only roughly calibrated'}: predicted "
                f"and actual results differed by {100 * error:.1f} percentage points on average."
            ),
        ),
        _table(evidence),
        Figure(
            "calibration",
            "Predicted against actual results. Points on the diagonal are perfectly calibrated, "
            "and larger points hold more positions. Early, middle and late are thirds of a game.",
            partial(plots.calibration, profile),
        ),
    )


def _in_depth(evidence: Evidence) -> str | None:
    plies, speed = depth_costs(evidence)
    if not (known := [name for name in evidence.features if name in plies]):
        return None
    lead = f"On a clock, a feature costs the {speed} player depth"
    dear = sorted((name for name in known if plies[name] >= SLIGHT), key=lambda name: -plies[name])
    if not (named := dear[:MOST_NAMED]):
        return f"{lead}, but none costs as much as {SLIGHT} of a ply."
    costs = [f"{plies[name]:.2f} for {name}" for name in named]
    if rest := len(known) - len(named):
        costs.append(f"no more for the {count(rest, 'other').removeprefix('one ')}")
    return f"{lead}: in plies, up to about {join(costs)}."


def _table(evidence: Evidence) -> Table | None:
    plies, speed = depth_costs(evidence)
    rows = [
        [name, f"{evidence.profiles[name].nanoseconds:,.1f}", f"{plies[name]:z.2f}"]
        for name in evidence.features
        if name in plies
    ]
    caption = f"Each feature's time by itself, and the depth that it costs the {speed} player."
    return Table(caption, ["Feature", "Nanoseconds", "Plies"], rows) if rows else None
