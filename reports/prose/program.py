"""The write-up of a user's own program, in the names that its author chose."""

import re
import shlex
from collections.abc import Sequence
from functools import partial

from evolve.stats.faults import NO_VERDICT
from experiments.studies.findings import reading
from reports import plots
from reports.claims import warning
from reports.commands import command
from reports.document import Commands, Detail, Figure, Listing, Paragraph, Section, Table
from reports.evidence import runs_around
from reports.logged import Logged, Row
from reports.prose import method
from reports.prose.wording import (
    READING_ELO,
    brief,
    capital,
    cite,
    count,
    duration,
    elo,
    game_name,
    join,
)

MOST_LISTED = 16
OPTIONS = ("depth", "depths", "nodes", "time", "teacher", "records", "sampler", "minutes", "seed")
FAULT_NOTE = re.compile(r"(.*?) (?:forfeited|was late with) \d+ of its")


def runs_behind(run: Logged) -> list[Logged]:
    """The run, then the latest tune that wrote its file or the latest ablation of its result."""
    wanted, text = "ablate" if run.kind == "tune" else "tune", run.tags.get("text")
    related = [
        each
        for each in runs_around(run)
        if each.kind == wanted and each.is_finished and each.setting == run.setting
        if text and each.tags.get("text") == text
    ]
    return [run, *related[:1]]


def sections(runs: Sequence[Logged]) -> list[Section | None]:
    by_kind = {run.kind: run for run in runs}
    tune, ablation = by_kind.get("tune"), by_kind.get("ablate")
    if depths := by_kind.get("depths"):
        return [_depths(depths)]
    result = tune.read_json("result.json") if tune else {}
    return [
        _summary(tune, result) if tune else None,
        _numbers(result) if tune else None,
        _worth(ablation) if ablation else None,
        _method(tune, result) if tune else None,
    ]


def reproduction(runs: Sequence[Logged]) -> list[Paragraph | Commands]:
    lines = []
    for run in sorted(runs, key=lambda each: each.kind != "tune"):
        options: dict[str, object] = {key: run.params.get(key) for key in OPTIONS}
        options |= {
            "games": None if options["minutes"] else run.tags.get("budget"),
            "name": run.name,
        }
        arguments = (
            [run.params["program"]]
            if run.kind == "depths"
            else ["--program", run.params["program"]]
        )
        if run.kind == "tune":
            result = run.read_json("result.json")
            arguments += shlex.split(run.params.get("asked", ""))
            options["confirm_games"] = None if options["minutes"] else result["validation"]["games"]
        lines.append(command(run, run.kind, *arguments, **options))
    return [
        Paragraph(
            "The same seed and a budget in games give the same games, unless the program's moves "
            "depend on chance or the clock."
        ),
        Commands(lines),
    ]


def _summary(run: Logged, result: Row) -> Section:
    match, tuned = result["validation"], _tuned(result)
    rating = elo(_with_faults(match, result["notes"], "The candidate", run.params["program"]))
    depth, is_changed = run.params.get("depth"), any(r["candidate"] != r["start"] for r in tuned)
    noun = "constant" if "line" in tuned[0] else "parameter"
    return Section(
        "Summary",
        Paragraph(
            *map(warning, result["notes"]),
            f"The program {brief(run.params['program'])} plays {game_name(run.game)}.",
            f"It judges a position with its function {brief(result['evaluator'])}."
            if result["evaluator"]
            else None,
            f"Tuning was free to change {count(len(tuned), noun)} in it, and nothing else.",
            f"With the {'new values' if is_changed else 'same values, as it found no others,'} it "
            f"stands at {rating} against the program as it came{rating.caveat}.",
            f"That is over {match['games']:,} games{f' at depth {depth}' if depth else ''}: "
            f"{match['wins']:,} won, {match['draws']:,} drawn and {match['losses']:,} lost.",
            "The new values were adopted on the strength of an earlier match too."
            if result["is_better"] and rating.sign <= 0
            else None,
            None if result["is_better"] else "The first values were kept.",
            READING_ELO,
        ),
    )


def _numbers(result: Row) -> Section:
    rows, verb = result["parameters"], "became" if result["is_better"] else "was tried at"
    is_file, tuned = "line" in rows[0], _tuned(result)

    def entry(row: Row) -> str:
        if row["candidate"] == row["start"]:
            change = f"stayed at {row['start']}"
        else:
            change = f"began at {row['start']} and {verb} {row['candidate']}"
        where = f" Line {row['line']}: {brief(row['code'], 90)}" if is_file else ""
        return f"{brief(row['name'])} {change}.{where}"

    turned = [
        r["name"]
        for r in tuned
        if is_file and not r.get("table")
        if r["start"] * r["candidate"] < 0
    ]
    idle = [brief(row["name"]) for row in rows if row not in tuned]
    single = [row for row in tuned if not row.get("table")]
    entries = [*map(entry, single), *map(_table_entry, _tables(tuned))]
    columns = {
        "name": "Name",
        "line": "Line",
        "start": "At first",
        "candidate": "Tuned",
        "interval": "95% interval",
        "code": "Code",
    }
    if any(row.get("low") is not None for row in rows):
        rows = [row | {"interval": _interval(row)} for row in rows]
    shown = [key for key in columns if key in rows[0]]
    return Section(
        "The evaluator's constants" if is_file else "The parameters",
        Listing(*entries[:MOST_LISTED], *map(Detail, entries[MOST_LISTED:])),
        Table(
            "Each number as it was first written, and as tuning found it.",
            [columns[key] for key in shown],
            [[str(row[key]) for key in shown] for row in rows],
        ),
        Paragraph(
            f"The sign of {join(map(brief, turned), 6)} changed."
            if turned and result["is_better"]
            else None,
            f"Changing {join(idle, 6)} had no effect on the positions tried." if idle else None,
        ),
    )


def _tables(rows: Sequence[Row]) -> list[list[Row]]:
    names = dict.fromkeys(row["table"] for row in rows if row.get("table"))
    return [[row for row in rows if row.get("table") == name] for name in names]


def _table_entry(cells: Sequence[Row]) -> str:
    changes = [abs(row["candidate"] - row["start"]) for row in cells]
    return (
        f"In the table {brief(cells[0]['table'])}, on line {cells[0]['line']}, tuning moved "
        f"{sum(map(bool, changes))} of {count(len(cells), 'number')}, by up to {max(changes):.3g}."
    )


def _interval(row: Row) -> str:
    return "" if row["low"] is None else f"{row['low']:g} to {row['high']:g}"


def _worth(run: Logged) -> Section:
    notes, whole = run.table["notes"], run.params["program"]
    rows = [_with_faults(row, notes, f"without {row['name']}", whole) for row in run.rows]
    rows.sort(key=lambda row: -row["elo"])
    title = "What each term adds"
    return Section(
        title,
        Paragraph(
            f"In the {cite(run)}, {brief(run.params['program'])} played itself with one term taken "
            f"out, for up to {run.budget:,} games a term at depth {run.params['depth']}. The other "
            "terms kept their numbers.",
            *map(warning, notes),
        ),
        Listing(*(f"{brief(r['name'])} (line {r['line']}): {elo(r)}, {reading(r)}." for r in rows)),
        Table(
            f"The Elo lost without each term. The verdicts allow for {count(len(rows), 'test')}.",
            ["Term", "Line", "Adds", "Verdict"],
            [[row["name"], str(row["line"]), elo(row).cell, reading(row)] for row in rows],
        ),
        Figure("worth", f"{title}.", partial(plots.elo_bars, rows, title, "Elo")),
    )


def _method(run: Logged, result: Row) -> Section:
    fit, games = result["fit"], result["games"]
    source = fit and fit.get("source", "the scores of a reference player")
    regression = fit and Paragraph(
        f"First, regression chose the constants that made the evaluator agree best with {source}, "
        f"in {fit['positions']:,} positions. Its correlation with those went from "
        f"{fit['agreement_before']:.2f} to {fit['agreement']:.2f}.",
        "An interval shows how closely those positions fix a constant, and treats each game's "
        "positions as one piece of evidence. A constant that they could not fix has none."
        if fit.get("intervals")
        else None,
        "Those constants, or a shorter step towards them, won a match against the first ones."
        if result["used_fit"]
        else "Those constants did not win a short match against the first ones.",
    )
    tuning = Paragraph("Self-play tuned nothing: the budget had too few games for so many numbers.")
    if games:
        tuning = Paragraph(
            f"{capital(method.tuner(run))} tuned by self-play, over {count(games, 'game')}.",
            *method.course_of(run, "the values that it began with"),
        )
    fresh = (
        "The summary's games were on openings that played no part in finding the values. They "
        "could only refuse them."
    )
    return Section("How the values were found", regression, tuning, Paragraph(fresh))


def _depths(run: Logged) -> Section:
    rows = [_with_faults(row, run.table["notes"], run.params["program"]) for row in run.rows]

    def entry(row: Row) -> str:
        calls = f", with {row['nodes']:,.0f} calls of the evaluator" if row["nodes"] else ""
        gain = ""
        if row["gain"] is not None:
            gain = f" On the depth before, it gains {elo(row, 'gain')}{elo(row, 'gain').caveat}."
        cost = f"A move takes {duration(row['seconds'])}{calls}."
        return f"Depth {row['depth']}: {elo(row)}{elo(row).caveat}.{gain} {cost}"

    title, axis = "Strength by depth", f"Elo against the baseline at depth {run.rows[0]['depth']}"
    return Section(
        "Strength and cost by depth",
        Paragraph(
            f"The program {brief(run.params['program'])} played {game_name(run.game)} at each "
            "depth as an entrant of its own, in a round robin with plytune's baseline evaluator at "
            f"depth {run.rows[0]['depth']}, against which it is rated. There were "
            f"{run.metrics['rating_games']:,.0f} games, from random openings played with both "
            "colours. Costs are those of its own search, on one core.",
            READING_ELO,
        ),
        Paragraph(*map(entry, rows)),
        Figure("depths", f"{title}.", partial(plots.elo_bars, rows, title, axis)),
    )


def _with_faults(figures: Row, notes: Sequence[str], *players: str) -> Row:
    """Earlier releases told of a run's faults only in its notes, and not which figure they hit."""
    at_fault = {found[1] for note in notes if (found := FAULT_NOTE.match(note))}
    if "caveat" in figures or not at_fault & {*players}:
        return figures
    void = dict.fromkeys(("verdict", "gain_verdict"), NO_VERDICT)
    return figures | void | {"caveat": "the run had forfeits or late moves"}


def _tuned(result: Row) -> list[Row]:
    return [row for row in result["parameters"] if row.get("has_effect", True)]
