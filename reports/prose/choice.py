"""How the features were found: the studies that led to them, and the ideas that failed."""

from collections import Counter
from functools import partial

from experiments.studies.findings import Choice, leader_of
from features.plugins import own_library
from reports import plots
from reports.claims import judged_at
from reports.document import Aside, Block, Figure, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.logged import Logged, Row
from reports.prose import discovery, history
from reports.prose.features import MOST_NAMED, unsettled
from reports.prose.wording import agree, brief, cite, count, elo, join, number, quoted


def choice(evidence: Evidence) -> Section:
    """A study that arrived at these very features is told in full."""
    comparison, selection = evidence.comparison, evidence.selection
    in_full: dict[Logged, list[Block | None]] = {}
    if comparison and evidence.led_to_it(comparison):
        in_full[comparison] = _comparison(comparison)
    if selection and evidence.is_selected:
        in_full[selection] = _selection(selection, evidence)
    blocks: list[Block | None] = [history.overview(evidence)]
    for run in dict.fromkeys([*evidence.earlier, *in_full]):
        blocks += in_full.get(run) or [history.in_brief(run, evidence)]
    if evidence.discovery:
        blocks.append(discovery.in_brief(evidence.discovery, evidence.found))
    elif not (in_full or any(history.won_sweep(run, evidence) for run in evidence.earlier)):
        blocks.append(_unchosen(evidence))
    blocks += [history.studies_table(evidence), *history.ideas_left_out(evidence)]
    if selection and selection not in (*in_full, *evidence.earlier):
        blocks.append(_later_selection(selection))
    if comparison and comparison not in in_full:
        check = f"a comparison ({cite(comparison)}) {history.outcome(comparison)}"
        blocks.append(Paragraph(f"Afterwards, as a check, {check}."))
    return Section("How the features were found", *blocks)


def _unchosen(evidence: Evidence) -> Paragraph:
    library = own_library(evidence.game.name).groups["all"]
    tried = (*evidence.features, *history.tried(evidence))
    unused = [name for name in library if name not in tried]
    return Paragraph(
        "No selection or comparison made beforehand arrived at this set of features.",
        "It is not known to be the best or the smallest that would do.",
        Aside(f"The library's {join(unused, 18)} had not been tried.") if unused else None,
    )


def _later_selection(run: Logged) -> Paragraph:
    candidates = join(run.names("features"), 12)
    return Paragraph(
        f"Afterwards, as a check, a selection ({cite(run)}) began with {candidates}.",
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
            f"and played against the full one {judged_at(run)}.",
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
            f"fresh games {judged_at(run)}.",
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
            _depth_lost(run.rows),
            unsettled(run.rows, run),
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


def _depth_lost(rows: list[Row]) -> str | None:
    """Only a comparison at equal time has measured it."""
    lost = [f"{row['plies']:z.2f} for {quoted(row['name'])}" for row in rows if "plies" in row]
    sentence = f"The plies lost to the baseline's quicker search were {join(lost, MOST_NAMED)}."
    return Aside(sentence) if lost else None
