"""Which features were considered, and what selections, ablations and comparisons found."""

from functools import partial
from math import ceil

from evolve.tune.tuner import games_played
from features.plugins import own_library
from reports import plots
from reports.document import Aside, Block, Detail, Figure, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.logged import Logged, Row
from reports.prose import discovery
from reports.prose.evaluator import duplicates
from reports.prose.wording import agree, brief, capital, cite, count, elo, join, number, quoted

MOST_NAMED = 4  # with their figures, in one sentence


def choice(evidence: Evidence) -> Section:
    blocks: list[Block | None] = []
    if evidence.subject.kind == "compare":
        blocks += _comparison(evidence.subject)
    if evidence.selection and evidence.is_selected:
        blocks += _selection(evidence.selection, evidence)
    elif evidence.selection:
        blocks.append(_second_opinion(evidence.selection, evidence))
    if evidence.discovery:
        blocks.append(discovery.in_brief(evidence.discovery, evidence.found, evidence.features))
    return Section("Which features were considered", *blocks or [_given(evidence)])


def worth(evidence: Evidence) -> Section | None:
    """A feature that is in use gets its verdict here, and nowhere else, if it was ablated."""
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
            Detail("A weight does not show that a feature is needed: others may make up for it."),
            *_test_of(run, evidence),
            *_ablation_findings(rows),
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
                [row["name"], elo(row).cell, row["verdict"]]
                + ([elo(row, "alone").cell] if has_alone else [])
                for row in rows
            ],
        ),
    )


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


def _second_opinion(run: Logged, evidence: Evidence) -> Paragraph:
    chosen = run.tags["chosen"].split(",")
    return Paragraph(
        "This evaluator's features were given in advance. For comparison, a selection "
        f"({cite(run)}) began with {count(len(run.names('features')), 'candidate')}, and retuned "
        f"ever smaller sets. The smallest that was as good as all of them is {join(chosen, 12)}.",
        "That is no verdict on the features here, since what one adds depends on its company."
        if set(evidence.features) - set(chosen)
        else None,
    )


def _given(evidence: Evidence) -> Paragraph:
    library = own_library(evidence.game.name).features
    unused = [name for name in library if name not in evidence.features]
    return Paragraph(
        f"{agree(evidence.features, 'The feature was', 'These features were')} given in advance. "
        "No logged selection arrived at this set, so nothing was dropped on evidence, and it is "
        "not known to be the best or the smallest that would do.",
        Aside(f"The library's other features, not tried here, are {join(unused, 18)}.")
        if unused[1:]
        else None,
    )


def _selection(run: Logged, evidence: Evidence) -> list[Block | None]:
    considered, chosen = run.names("features"), run.tags["chosen"].split(",")
    dropped = [name for name in considered if name not in evidence.features]
    ablated = {row["name"] for row in evidence.ablation.rows} if evidence.ablation else set()
    unjudged = [name for name in chosen if name not in ablated]
    margin = f"{float(run.params['margin']):g} Elo"
    *trials, final = run.rows
    losses = _losses(run)
    needed = [name for name in unjudged if name in losses]
    doubtful = [name for name in unjudged if name not in needed]
    tries = sum(" without " in row["name"] for row in trials)
    undecided = " or ran out of trials" if str(tries) == run.params.get("most_trials") else ""
    if not trials:
        return [Paragraph(f"A selection ({cite(run)}) had one candidate, and so nothing to drop.")]

    if len(chosen) < len(considered):
        outcome = (
            f"It dropped {join(dropped, 20) or 'only added features'}, which added too little: on "
            f"{final['games']:,} fresh games the remaining {number(len(chosen))} stood at "
            f"{elo(final)} against the full set, so they lose less than the {margin} allowed."
        )
    else:
        outcome = (
            f"No smaller set was shown to come within the {margin} allowed, so nothing was dropped."
        )
    clearest = min((losses[name] for name in needed), key=lambda row: row["elo"], default=None)
    return [
        Paragraph(
            f"A selection ({cite(run)}) began with {count(len(considered), 'candidate')}.",
            "Regression suggested which to drop, but games decided: each smaller set was retuned "
            f"and played against the full one at depth {run.params['depth']}.",
            Detail(
                "A sequential test stopped each of those matches once its outcome was clear, and "
                "a group of features that could not go together was tried in smaller parts."
            ),
            outcome,
            Aside("The tables were then learnt beside those, and beside any added feature.")
            if evidence.weights.tables and not run.weights.tables
            else None,
            Aside(f"Taking {join(needed, 6, 'or')} out of the set failed the test.")
            if needed
            else None,
            Detail(
                f"The clearest loss came with {clearest['dropped'][0]}, without which the set "
                f"stood at {elo(clearest)}."
            )
            if clearest
            else None,
            f"For {join(doubtful, 6)} the selection was inconclusive{undecided}, and "
            f"{agree(doubtful, 'it stays', 'they stay')} for want of evidence."
            if doubtful and chosen[1:]
            else None,
        ),
        Figure(
            "selection",
            "The sets in the order tried, each named by its size and what it newly left out. "
            "Only the rows on fresh games are free of the bias of choosing.",
            partial(plots.elo_bars, run.rows, "Smaller feature sets", "Elo against the full set"),
        ),
        Table(
            "The features that were dropped.",
            ["Feature", "Meaning"],
            [[name, evidence.description(name)] for name in dropped],
        )
        if dropped
        else None,
    ]


def _losses(selection: Logged) -> dict[str, Row]:
    """The trials in which a single feature was dropped and the set proved weaker, by feature."""
    weaker = (row for row in selection.rows if row["verdict"] == "weaker")
    return {row["dropped"][0]: row for row in weaker if len(row["dropped"]) == 1}


def _comparison(run: Logged) -> list[Block | None]:
    leader, *others = rows = sorted(run.rows, key=lambda row: row["verdict"] != "leads")
    others.sort(key=lambda row: -row["elo"])
    weaker = [row for row in others if row["verdict"] == "weaker"]
    level = [row for row in others if row not in weaker]

    def gaps(of: list[Row]) -> str:
        return join((f"{quoted(row['name'])} at {elo(row, 'gap')}" for row in of), MOST_NAMED)

    twins = [row["name"] for row in others if row["features"] == leader["features"]]
    lacking = [f for f in run.names("features") if f not in leader["features"]]
    return [
        Paragraph(
            f"{capital(count(len(rows), 'set'))} of features were compared: "
            f"{join((quoted(row['name']) for row in run.rows), 6)}.",
            f"Each was tuned {number(run.number('repeats'))} times, independently and on the same "
            f"budget, and all the results met in a league of {run.metrics['rating_games']:,.0f} "
            f"fresh games at depth {run.params['depth']}.",
            Aside("The intervals therefore include the luck of tuning as well as of the games."),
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
            Aside(
                f"The set {join(map(quoted, twins), 2)} duplicates the leader's features, so that "
                "gap shows only the noise of the method."
            )
            if twins
            else None,
            f"The leader does without {join(lacking, 8)}." if lacking else None,
            _unsettled(rows, run),
        ),
        Figure(
            "sets",
            "Each set's typical tune against the baseline.",
            partial(plots.elo_bars, [leader, *others], "Feature sets", "Elo against baseline"),
        ),
        Table(
            "Elo, with 95% intervals.",
            ["Set", "Against baseline", "Against the leader", "Verdict"],
            [
                [brief(row["name"], 200), elo(row).cell, gap, row["verdict"]]
                for row in [leader, *others]
                for gap in ["" if row is leader else elo(row, "gap").cell]
            ],
        ),
    ]


def _ablation_findings(rows: list[Row]) -> list[str | None]:
    helps, hurts = ([r for r in rows if r["verdict"] == each] for each in ("helps", "hurts"))
    unclear = [row for row in rows if row not in helps + hurts]
    borderline = [row for row in unclear if elo(row).sign]
    spanning = [row for row in unclear if row not in borderline]

    unlikely = {1: "it is unlikely", 2: "neither is likely"}.get(len(spanning), "none is likely")

    stays = partial(agree, one="It stays", many="They stay")

    def figures(of: list[Row]) -> str:
        return join((f"{row['name']} at {elo(row)}" for row in of), MOST_NAMED)

    return [
        f"{agree(helps, 'One feature clearly earns its', 'The features that clearly earn their')} "
        f"place{agree(helps, ':', ' are')} {figures(helps)}."
        if helps
        else "None of them was shown to be needed.",
        f"The contribution is negative for {figures(hurts)}. {stays(hurts)} only because this test "
        "came after the weights were fixed, and should be the first to go."
        if hurts
        else None,
        f"The evidence for {figures(borderline)} is only suggestive: among "
        f"{count(len(rows), 'test')}, an interval can miss zero so narrowly by chance."
        if borderline
        else None,
        f"For {join((row['name'] for row in spanning), 8)} the result is inconclusive, as "
        f"{agree(spanning, 'the interval spans', 'the intervals span')} zero; "
        f"{unlikely} to add more than "
        f"{ceil(max(row['elo_high'] for row in spanning))} Elo."
        if spanning
        else None,
        f"{stays(unclear)} because dropping {agree(unclear, 'it', 'one')} was not shown to help"
        + ", and because features that stand in for each other can each be spared, but not all"
        * (len(unclear) > 1)
        + "."
        if unclear
        else None,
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
        "No ablation of these features is logged, so their separate worth is unmeasured.",
        Aside(
            f"As a rough guide, {first} moves the score most, with "
            f"{evidence.influence(first) / whole:.0%} of the total when each weight is multiplied "
            f"by its feature's spread, and the closest single link with winning is that of {name} "
            f"in the {stage} game (correlation {correlation:+.2f})."
        ),
    ]
