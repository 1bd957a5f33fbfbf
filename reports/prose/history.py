"""The studies that came before an evaluator, each in brief, and the ideas that it left behind."""

from collections import Counter

from experiments.studies.findings import Choice, is_needed_group, leader_of
from features.champions import CHAMPION
from features.plugins import own_library
from reports.claims import Worth, judged_at, worths
from reports.document import Aside, Block, Detail, Listing, Paragraph, Table
from reports.evidence import Evidence
from reports.logged import Logged, Row
from reports.prose.wording import agree, brief, capital, cite, count, elo, join, quoted

NOUNS = {"compare": "comparison", "select": "selection", "ablate": "ablation", "sweep": "sweep"}
MOST_TOLD = 6  # of the studies, the latest. The table has them all.
MOST_IDEAS = 4  # that the text keeps, however short of room it is


def overview(evidence: Evidence) -> Paragraph | None:
    if not evidence.earlier[1:]:
        return None
    kinds = Counter(NOUNS[run.kind] for run in evidence.earlier)
    studies = join(count(amount, noun) for noun, amount in kinds.items())
    is_whole = len(evidence.earlier) <= MOST_TOLD
    return Paragraph(
        f"{capital(studies)} came before this evaluator.",
        Detail(f"{'They' if is_whole else 'The latest'} follow in order."),
    )


def in_brief(run: Logged, evidence: Evidence) -> Paragraph | None:
    if run not in evidence.earlier[-MOST_TOLD:]:
        return None
    article = "An" if run.kind == "ablate" else "A"
    theirs, ours = (
        dict(name.rsplit(":", 1) for name in plugins)
        for plugins in (run.names("plugins"), evidence.plugins)
    )
    edited = [file for file, digest in theirs.items() if ours.get(file, digest) != digest]
    version = f", with another version of {join(edited)}" if edited else ""
    sentence = f"{article} {NOUNS[run.kind]} ({cite(run)}{version}) {outcome(run)}."
    if won_sweep(run, evidence):
        tables = ", leaving tables aside" if evidence.weights.tables else ""
        is_taught = run.rows[0].get("teacher") == CHAMPION and not evidence.weights.tables
        return Paragraph(
            sentence,
            f"Its best player had the features of this evaluator{tables}.",
            "It learnt from the scores of plytune's champion." if is_taught else None,
        )
    if run.kind == "sweep" and (best := _best_cell(run)):
        return Paragraph(Aside(f"{sentence} Its best player had {join(best['features'], 6)}."))
    return Paragraph(Aside(sentence))


def outcome(run: Logged) -> str:
    """What a study found, to follow its name."""
    tellers = {"compare": _compared, "select": _selected, "ablate": _ablated, "sweep": _swept}
    return tellers[run.kind](run)


def won_sweep(run: Logged, evidence: Evidence) -> bool:
    best = _best_cell(run) if run.kind == "sweep" else None
    features = {*evidence.features}  # tables may have been learnt on top of the sweep's
    return bool(best and {*best["features"]} in (features, features - {*evidence.weights.tables}))


def studies_table(evidence: Evidence) -> Table | None:
    if len(evidence.earlier) <= MOST_TOLD:
        return None
    rows = [[run.name, NOUNS[run.kind], f"It {outcome(run)}."] for run in evidence.earlier]
    return Table("Every study that came before, in order.", ["Run", "Kind", "Outcome"], rows)


def ideas_left_out(evidence: Evidence) -> list[Block | None]:
    """Each feature that was tried and is not in use, by the latest study to measure it.

    The author's own come first.
    """
    latest = {each.name: each for run in evidence.earlier for each in _worths(run)}
    unused = [name for name in tried(evidence) if name not in evidence.features]
    measured = [latest[name] for name in unused if name in latest]
    measured.sort(key=lambda each: each.name in own_library(evidence.game.name).names)
    selections = (run for run in evidence.earlier if run.kind == "select")
    dropped = {name for run in selections for name in Choice.of(run.rows).dropped}
    unmeasured = [name for name in unused if name not in (*latest, *dropped)]
    lines = [
        f"{w.name} {w.effect}: it adds {w.rating} to {w.to} ({cite(w.run)})." for w in measured
    ]
    rest = (
        f"{agree(unmeasured, 'The feature', 'The features')} {join(unmeasured, 8)} "
        f"{agree(unmeasured, 'was', 'were')} tried and left out, but never measured singly."
    )
    return [
        Paragraph(
            f"{agree(lines, 'One idea was', 'These ideas were')} tested and left out:"
            if lines
            else None
        ),
        Listing(*lines[:MOST_IDEAS], *map(Aside, lines[MOST_IDEAS:])),
        Table(
            "What each adds, in Elo, with its 95% interval.",
            ["Feature", "Adds", "To", "Verdict", "Run"],
            [[w.name, w.rating.cell, w.to, w.verdict, brief(w.run.name)] for w in measured],
        )
        if measured
        else None,
        Paragraph(rest if unmeasured else None),
    ]


def tried(evidence: Evidence) -> list[str]:
    """Every feature that the earlier studies played with."""
    names = []
    for run in evidence.earlier:
        names += [each.name for each in _worths(run)]
        names += [name for row in run.rows for name in (*row["features"], *row.get("dropped", ()))]
    return [*dict.fromkeys(names)]


def _worths(run: Logged) -> list[Worth]:
    """Of two measurements in one study, the more precise comes last."""
    if run.kind == "sweep":
        pool = (each for each in run.table.get("effects", ()) if each["against"] == "without it")
        return [Worth(each["value"], elo(each), each["verdict"], run) for each in pool]
    found = [] if run.kind == "select" else worths(run)
    return sorted(found, key=lambda each: each.rating.low - each.rating.high)


def _compared(run: Logged) -> str:
    leader = leader_of(run.rows)
    weaker, level = (
        [quoted(row["name"]) for row in run.rows if row["verdict"] == verdict]
        for verdict in ("weaker", "not separated")
    )
    places = [f"clearly ahead of {join(weaker, 3)}"] * bool(weaker)
    places += [f"not clearly ahead of {join(level, 3, 'or')}"] * bool(level)
    return (
        f"put {quoted(leader['name'])} first, at {elo(leader)} against the baseline "
        f"{judged_at(run)}: {join(places, last='but')}"
    )


def _selected(run: Logged) -> str:
    found = Choice.of(run.rows)
    if found.dropped:
        return f"kept {join(found.kept, 6)}, and dropped {join(found.dropped, 8)}"
    doubt = f", though it did not settle whether {join(found.unresolved, 6)} "
    doubt += agree(found.unresolved, "is needed", "are needed")
    return f"kept all of {join(found.kept, 6)}{doubt if found.unresolved else ''}"


def _ablated(run: Logged) -> str:
    found = worths(run)
    shown = [
        f"{join(names, 4)} {words}"
        for verdict, words in (("helps", "helped"), ("hurts", "did harm"))
        if (names := [each.name for each in found if each.verdict == verdict])
    ]
    for row in filter(is_needed_group, run.rows):
        shown.append(f"one of {join(row['left_out'], 4)} is needed")
    finding = f"that {join(shown)}" if shown else "no single one to be needed"
    return f"left out each of {count(len(found), 'feature')} in turn, and showed {finding}"


def _swept(run: Logged) -> str:
    if not (best := _best_cell(run)):
        return "gave no result"
    tries = count(len(run.table.get("trials") or run.rows), "combination")
    text = f"tried {tries} of settings, and its best stood at {elo(best)} against the baseline"
    if not (effects := run.table.get("effects")):
        return text if "trials" in run.table else f"{text}, with {quoted(best['name'])}"
    clear = [each for each in effects if elo(each).sign]
    clear.sort(key=lambda each: -abs(each["elo"]))
    mattered = join((f"{quoted(each['name'])} at {elo(each)}" for each in clear), 2)
    finding = f"what mattered was {mattered}" if clear else "no setting was shown to matter"
    return f"{text}; {finding}"


def _best_cell(run: Logged) -> Row | None:
    """A search puts its winner first."""
    rated = [row for row in run.rows if row["elo"] is not None]
    if "trials" in run.table:
        return run.rows[0]
    return max(rated, key=lambda row: row["elo"], default=None)
