"""Which features were considered, and what selections, ablations and comparisons found."""

from collections import Counter
from functools import partial

from evolve.tune.tuner import games_played
from experiments.studies.findings import INCONCLUSIVE, SUGGESTIVE, Choice, leader_of, reading
from features.plugins import own_library
from reports import plots
from reports.claims import Worth, worths
from reports.document import Aside, Block, Detail, Figure, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.logged import Logged, Row
from reports.prose import discovery
from reports.prose.evaluator import duplicates
from reports.prose.wording import agree, brief, cite, count, elo, join, number, quoted

MOST_NAMED = 4  # with their figures, in one sentence


def choice(evidence: Evidence) -> Section:
    blocks: list[Block | None] = []
    if evidence.comparison:
        blocks += _comparison(evidence.comparison)
    if evidence.selection and evidence.is_selected:
        blocks += _selection(evidence.selection, evidence)
    if evidence.discovery:
        blocks.append(discovery.in_brief(evidence.discovery, evidence.found))
    blocks = blocks or [_unchosen(evidence)]
    if evidence.selection and not evidence.is_selected:
        blocks.append(_second_opinion(evidence.selection))
    return Section("Which features were considered", *blocks)


def worth(evidence: Evidence) -> Section | None:
    title = "What each feature is worth"
    if not (run := evidence.ablation):
        if len(evidence.features) == 1 or not evidence.source:
            return None
        return Section(title, Paragraph(*_correlations(evidence), *duplicates(evidence)))
    rows = sorted(run.rows, key=lambda row: -row["elo"])
    has_alone, is_retuned = "alone" in rows[0], "repeats" in run.params
    rest = "retuned" if is_retuned else "reweighted"
    return Section(
        title,
        Paragraph(
            *_test_of(run, evidence),
            *ablation_findings(worths(run)),
            _best_alone(rows) if has_alone else None,
            _unsettled(rows, run) if is_retuned else None,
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
            f"Elo, with plain 95% intervals. The verdicts allow for {count(len(rows), 'test')}.",
            ["Feature", "Adds", "Verdict", *["Alone, against baseline"] * has_alone],
            [
                [row["name"], elo(row).cell, reading(row)]
                + ([elo(row, "alone").cell] if has_alone else [])
                for row in rows
            ],
        ),
    )


def ablation_findings(found: list[Worth]) -> list[str | None]:
    helps, hurts, borderline, spanning = (
        [each for each in found if each.verdict == verdict]
        for verdict in ("helps", "hurts", SUGGESTIVE, INCONCLUSIVE)
    )

    def figures(of: list[Worth]) -> str:
        return join((f"{each.name} at {each.rating}" for each in of), MOST_NAMED)

    return [
        f"{agree(helps, 'One feature clearly earns its', 'The features that clearly earn their')} "
        f"place{agree(helps, ':', ' are')} {figures(helps)}."
        if helps
        else "It showed none of them to be needed.",
        f"The set is clearly better without {figures(hurts)}." if hurts else None,
        f"The evidence for {figures(borderline)} is only {SUGGESTIVE}: among "
        f"{count(len(found), 'test')}, an interval can miss zero so narrowly by chance."
        if borderline
        else None,
        f"There is {INCONCLUSIVE} for {join((each.name for each in spanning), 8)}: "
        f"{agree(spanning, 'its interval spans', 'each interval spans')} zero, and reaches "
        f"{round(max(each.rating.high for each in spanning)):+d} Elo at most."
        if spanning
        else None,
        Detail("Features that stand in for each other can each be spared, but not all at once.")
        if spanning[1:]
        else None,
    ]


def _test_of(run: Logged, evidence: Evidence) -> list[str | None]:
    games = f"{run.metrics['rating_games']:,.0f} fresh games at depth {run.params['depth']}"
    if "repeats" not in run.params:
        return [
            f"An ablation ({cite(run)}) left out each in turn, reweighted the rest to make up for "
            f"it, and played the whole evaluator against the results, in {games}.",
            Aside("The tables were not learnt again, so it may overstate what one feature adds.")
            if evidence.weights.tables
            else None,
        ]
    is_partial = len(run.rows) < len(evidence.features)
    which = f"each of the {number(len(run.rows))} main features" if is_partial else "each feature"
    return [
        f"An ablation ({cite(run)}) left out {which} in turn, retuned the rest "
        f"{number(run.number('repeats'))} times, and rated the results in {games}.",
        f"Its tunes had {count(run.number('phases'), 'phase')}, unlike this evaluator."
        if run.number("phases") != len(evidence.weights.starts)
        else None,
    ]


def _unchosen(evidence: Evidence) -> Paragraph:
    library = own_library(evidence.game.name).features
    unused = [name for name in library if name not in evidence.features]
    return Paragraph(
        "No selection or comparison cited here arrived at this set of features, so it is not known "
        "to be the best or the smallest that would do.",
        Aside(f"Of the library's features, it leaves out {join(unused, 18)}.") if unused else None,
    )


def _second_opinion(run: Logged) -> Paragraph:
    return Paragraph(
        f"A separate selection ({cite(run)}) began with {join(run.names('features'), 12)}.",
        *_outcome(run, Choice.of(run.rows)),
    )


def _selection(run: Logged, evidence: Evidence) -> list[Block | None]:
    found, played = Choice.of(run.rows), [row for row in run.rows if row["games"]]
    if not played:
        return [Paragraph(f"A selection ({cite(run)}) had one candidate, and so nothing to drop.")]
    fresh = [row for row in played if row["name"].endswith("on fresh games")]
    verdicts = Counter(row["verdict"] for row in played if row not in fresh)
    candidates = count(len(run.names("features")), "candidate")
    restored = [name for name in found.dropped if name in evidence.features]
    return [
        Paragraph(
            f"A selection ({cite(run)}) began with {candidates}.",
            "Regression suggested which to drop, but games decided: each smaller set was retuned "
            f"and played against the full one at depth {run.params['depth']}.",
            Aside(
                f"Of {count(verdicts.total(), 'such trial')}, the verdict was "
                f"{join(f'{quoted(each)} in {number(times)}' for each, times in verdicts.items())}."
            ),
            *_outcome(run, found),
            f"This evaluator has {join(restored, 6)} all the same." if restored else None,
        ),
        Figure(
            "selection",
            "The sets in the order tried, each named by its size and what it newly left out. "
            + (
                "Only a row on fresh games is free of the bias of choosing."
                if fresh
                else "None passed, so none was tried again."
            ),
            partial(plots.elo_bars, played, "Smaller feature sets", "Elo against the full set"),
        ),
        Table(
            "The features that the selection dropped.",
            ["Feature", "Meaning"],
            [[name, evidence.description(name)] for name in found.dropped],
        )
        if found.dropped
        else None,
    ]


def _outcome(selection: Logged, found: Choice) -> list[str | None]:
    final, margin = selection.rows[-1], f"{float(selection.params['margin']):g} Elo"
    return [
        f"It dropped {join(found.dropped, 20)}: on {final['games']:,} fresh games the rest stood "
        f"at {elo(final)} against the full set, which is within the {margin} allowed."
        if found.dropped
        else f"No smaller set was shown to lose less than {margin}, so nothing was dropped.",
        Aside(f"Dropping {join(found.needed, 6, 'or')} left a set that was clearly weaker.")
        if found.needed
        else None,
        f"It did not settle whether {join(found.unresolved, 6)} "
        f"{agree(found.unresolved, 'is needed, and kept it', 'are needed, and kept them')}."
        if found.unresolved
        else None,
    ]


def _comparison(run: Logged) -> list[Block | None]:
    leader = leader_of(run.rows)
    others = sorted((row for row in run.rows if row is not leader), key=lambda row: -row["elo"])
    weaker = [row for row in others if row["verdict"] == "weaker"]
    level = [row for row in others if row not in weaker]

    def gaps(of: list[Row]) -> str:
        return join((f"{quoted(row['name'])} at {elo(row, 'gap')}" for row in of), MOST_NAMED)

    twins = [row["name"] for row in others if {*row["features"]} == {*leader["features"]}]
    return [
        Paragraph(
            f"A comparison ({cite(run)}) tried {count(len(run.rows), 'set')} of features: "
            f"{join((quoted(row['name']) for row in run.rows), 6)}.",
            f"Each was tuned {number(run.number('repeats'))} times, independently and on the same "
            f"budget, and all the results met in a league of {run.metrics['rating_games']:,.0f} "
            f"fresh games at depth {run.params['depth']}.",
        ),
        Paragraph(
            f"The set {quoted(leader['name'])} came first.",
            f"Clearly behind it {agree(weaker, 'was', 'were')} {gaps(weaker)}." if weaker else None,
            f"The gap to the leader is inconclusive for {gaps(level)}: "
            f"{agree(level, 'that set', 'any of those')} could be as good."
            if level
            else None,
            Aside(
                "A gap counts as clear only after allowing for the number of sets, which is "
                "stricter than its interval."
            )
            if any(elo(row, "gap").sign for row in level)
            else None,
            Aside(f"The leader's features are also those of {join(map(quoted, twins), 2)}.")
            if twins
            else None,
            _unsettled(run.rows, run),
        ),
        Figure(
            "sets",
            "Each set's typical tune against the baseline.",
            partial(plots.elo_bars, [leader, *others], "Feature sets", "Elo against baseline"),
        ),
        Table(
            "Elo, with 95% intervals that include the luck of tuning.",
            ["Set", "Against baseline", "Against the leader", "Verdict"],
            [
                [brief(row["name"], 200), elo(row).cell, gap, row["verdict"]]
                for row in [leader, *others]
                for gap in ["" if row is leader else elo(row, "gap").cell]
            ],
        ),
    ]


def _best_alone(rows: list[Row]) -> str:
    best = max(rows, key=lambda row: row["alone"])
    rating = elo(best, "alone")
    return Aside(
        f"Used alone, {best['name']} did best, at {rating} against the baseline{rating.caveat}."
    )


def _unsettled(rows: list[Row], run: Logged) -> str | None:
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
