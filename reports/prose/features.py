"""What each feature is worth, as an ablation found."""

from functools import partial

from evolve.tune.tuner import games_played
from experiments.options import COMPILED
from experiments.studies.findings import (
    INCONCLUSIVE,
    STAND_IN,
    SUGGESTIVE,
    is_group,
    is_needed_group,
    reading,
)
from reports import plots
from reports.claims import Worth, judged_at, speed_of, worths
from reports.document import Aside, Detail, Figure, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.logged import Logged, Row
from reports.prose.evaluator import duplicates
from reports.prose.wording import agree, cite, count, elo, join, number

MOST_NAMED = 4  # with their figures, in one sentence


def worth(evidence: Evidence) -> Section | None:
    title = "What each feature is worth"
    if not (run := evidence.ablation):
        if len(evidence.features) == 1 or not evidence.source:
            return None
        return Section(title, Paragraph(*_correlations(evidence), *duplicates(evidence)))
    rows = sorted(run.rows, key=lambda row: -row["elo"])
    singles = [row for row in rows if not is_group(row)]
    has_alone, is_retuned = "alone" in singles[0], "repeats" in run.params
    plies, speed = depth_costs(evidence)
    rest = "retuned" if is_retuned else "reweighted"
    return Section(
        title,
        Paragraph(
            *_test_of(run, evidence),
            *_needed_groups(rows),
            *ablation_findings(worths(run), len(rows)),
            _best_alone(singles) if has_alone else None,
            unsettled(rows, run) if is_retuned else None,
        ),
        None if evidence.weights.tables else Paragraph(*duplicates(evidence)),
        Figure(
            "worth",
            f"What each feature adds to the rest, {rest} without it."
            + " The intervals include the luck of tuning as well as that of the games."
            * is_retuned,
            partial(plots.elo_bars, rows, "What each feature adds", f"Elo over the rest, {rest}"),
        ),
        Table(
            f"Elo, with 95% intervals{' that allow for stopping early' * ('games' in rows[0])}. "
            f"The verdicts also allow for {count(len(rows), 'test')}."
            + f" The cost is about the depth that the {speed} player gives up on a clock."
            * bool(plies),
            [
                *("Feature", "Adds", "Verdict"),
                *["Alone, against baseline"] * has_alone,
                *["Cost in plies"] * bool(plies),
            ],
            [
                [row["name"], elo(row).cell, reading(row)]
                + [elo(row, "alone").cell if "alone" in row else ""] * has_alone
                + [f"{plies[row['name']]:z.2f}" if row["name"] in plies else ""] * bool(plies)
                for row in rows
            ],
        ),
    )


def depth_costs(evidence: Evidence) -> tuple[dict[str, float], str]:
    """The plies that each feature costs a search on a clock, and which player's search it is."""
    if (run := evidence.ablation) and "node_nanoseconds" in run.rows[0]:
        return {row["name"]: row["plies"] for row in run.rows}, speed_of(run)
    profiles = evidence.profiles.values()
    return {each.name: each.plies for each in profiles if each.plies is not None}, COMPILED


def _needed_groups(rows: list[Row]) -> list[str]:
    return [
        f"One of {join(row['left_out'], 8)} is needed: they stand in for each other, and "
        f"together they add {elo(row)}."
        for row in filter(is_needed_group, rows)
    ]


def ablation_findings(found: list[Worth], tests: int) -> list[str | None]:
    helps, hurts, borderline, replaceable, spanning = (
        [each for each in found if each.verdict == verdict]
        for verdict in ("helps", "hurts", SUGGESTIVE, STAND_IN, INCONCLUSIVE)
    )

    has_groups = tests > len(found)

    def figures(of: list[Worth]) -> str:
        return join((f"{each.name} at {each.rating}" for each in of), MOST_NAMED)

    return [
        f"{agree(helps, 'One feature clearly earns its', 'The features that clearly earn their')} "
        f"place{agree(helps, ':', ' are')} {figures(helps)}."
        if helps
        else f"It showed {'no single feature' if has_groups else 'none of them'} to be needed.",
        f"With a stand-in kept, no gain was shown for {figures(replaceable)}."
        if replaceable
        else None,
        f"The set is clearly better without {figures(hurts)}." if hurts else None,
        f"The evidence for {figures(borderline)} is only {SUGGESTIVE}: among "
        f"{count(tests, 'test')}, an interval can miss zero so narrowly by chance."
        if borderline
        else None,
        f"There is {INCONCLUSIVE} for {join((each.name for each in spanning), 8)}: "
        f"{agree(spanning, 'its interval spans', 'each interval spans')} zero, and reaches "
        f"{round(max(each.rating.high for each in spanning)):+d} Elo at most."
        if spanning
        else None,
        Detail("Features that stand in for each other can each be spared, but not all at once.")
        if spanning[1:] and not has_groups
        else None,
    ]


def _test_of(run: Logged, evidence: Evidence) -> list[str | None]:
    games = f"{run.metrics['rating_games']:,.0f} fresh games {judged_at(run)}"
    singles = [row for row in run.rows if not is_group(row)]
    groups = ", and each group of similar ones" * (len(singles) < len(run.rows))
    is_sequential = "games" in run.rows[0]
    sequence = Aside("Those still undecided got more of the games.") if is_sequential else None
    if "repeats" not in run.params:
        return [
            f"An ablation ({cite(run)}) left out each in turn{groups}, reweighted the rest to make "
            f"up for it, and played the whole evaluator against the results, in {games}.",
            sequence,
            Aside("The tables were not learnt again, so it may overstate what one feature adds.")
            if evidence.weights.tables
            else None,
        ]
    is_partial = len(singles) < len(evidence.features)
    which = f"each of the {number(len(singles))} main features" if is_partial else "each feature"
    return [
        f"An ablation ({cite(run)}) left out {which} in turn{groups}, retuned the rest "
        f"{'up to ' * is_sequential}{number(run.number('repeats'))} times, and rated the results "
        f"in {games}.",
        sequence,
        f"Its tunes had {count(run.number('phases'), 'phase')}, unlike this evaluator."
        if run.number("phases") != len(evidence.weights.starts)
        else None,
    ]


def _best_alone(rows: list[Row]) -> str:
    best = max(rows, key=lambda row: row["alone"])
    rating = elo(best, "alone")
    return Aside(
        f"Used alone, {best['name']} did best, at {rating} against the baseline{rating.caveat}."
    )


def unsettled(rows: list[Row], run: Logged) -> str | None:
    if all(row["settled"] for row in rows):
        return None
    games = games_played(run.budget, run.slowdown)
    return Aside(
        f"Not every tune had settled after its {games:,} games, so some sets may be underrated."
    )


def _correlations(evidence: Evidence) -> list[str]:
    figures = [
        (correlation, name, stage)
        for name, profile in evidence.profiles.items()
        for stage, correlation in profile.correlations.items()
    ]
    correlation, name, stage = max(figures, key=lambda each: abs(each[0]))
    whole = sum(map(evidence.influence, evidence.features)) or 1
    first = evidence.features[0]
    return [
        "No ablation of this set of features is cited here.",
        Aside(
            f"As a rough guide, {first} moves the score most, with "
            f"{evidence.influence(first) / whole:.0%} of the total when each weight is multiplied "
            f"by its feature's spread, and the closest single link with winning is that of {name} "
            f"in the {stage} game (correlation {correlation:+.2f})."
        ),
    ]
