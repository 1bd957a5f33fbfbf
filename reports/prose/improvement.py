"""The write-up of a pipeline on a user's program: what it had, what was tried, what was kept."""

from collections.abc import Iterator
from functools import partial

from pydantic import TypeAdapter

from evolve.play.match import MatchResult
from experiments.pipeline.program_job import RECORD_FILE, Improvement, Race
from features.champions import champion_files
from reports.boards import diagrams
from reports.commands import command
from reports.document import (
    Aside,
    Block,
    Commands,
    Figure,
    Listing,
    Paragraph,
    Section,
    Table,
)
from reports.logged import Logged
from reports.prose.wording import READING_ELO, brief, capital, count, elo, game_name, join

MOST_LISTED, MOST_MISTAKES, MOST_CODE_LINES = 12, 2, 40


def sections(run: Logged) -> list[Section]:
    done = TypeAdapter(Improvement).validate_python(run.read_json(RECORD_FILE))
    diff = Commands(done.diff.expandtabs(4).splitlines(), is_verbatim=True)
    mistakes = [*_mistakes(run, done)]
    return [
        Section("Summary", _summary(run, done)),
        Section("What the program had", *_as_it_came(run, done)),
        *([Section("Its worst moves", *mistakes, in_text=False)] if mistakes else []),
        Section("What was tried", _tuning(done), *_terms(run, done)),
        *([Section("What was kept", *_kept(done))] if done.diff else []),
        *([Section("The changes", diff, in_text=False)] if done.diff else []),
    ]


def reproduction(run: Logged) -> list[Paragraph | Commands]:
    options = {key: run.params.get(key) for key in ("depth", "minutes", "games", "seed")}
    line = command(run, "pipeline", "--program", run.params["program"], **options, name=run.name)
    is_timed = "A budget in minutes buys as many games as the machine has time for."
    return [Paragraph(is_timed if options["minutes"] else None), Commands([line])]


def _summary(run: Logged, done: Improvement) -> Paragraph:
    opening = [f"The program {brief(run.params['program'])} plays {game_name(run.game)}."]
    if any(bug.kind == "search" for bug in done.review.bugs):
        opening.append("Its search has a bug, so its evaluator played under plytune's search.")
    if not (done.diff and (match := done.validation)):
        return Paragraph(*opening, "Games supported no change, so it stays as it was.")
    changes = [
        f"new values for {count(len(done.changed), 'weight')}" if done.changed else "",
        count(len(done.added), "new term") if done.added else "",
    ]
    return Paragraph(
        *opening,
        f"Its evaluator was given {join(filter(None, changes))}.",
        f"It now stands at {elo(match)} against the program as it came{elo(match).caveat}.",
        f"That is over {match.games:,} games at depth {run.params['depth']}, from openings that "
        f"played no part in finding the changes: {_tally(match)}.",
        "Those games could only refuse them.",
        READING_ELO,
    )


def _as_it_came(run: Logged, done: Improvement) -> Iterator[Block]:
    review, names = done.review, [brief(str(row["name"])) for row in done.constants]
    yield Paragraph(
        f"It judged a position with its function {brief(done.evaluator)}."
        if done.evaluator
        else "",
        f"That had {count(len(names), 'weight')} to tune: {join(names, 8)}."
        if names
        else "It had no weight to tune.",
    )
    if 0 < len(done.code) <= MOST_CODE_LINES:
        yield Commands([line.expandtabs(4) for line in done.code], is_verbatim=True)
    found = count(len(review.bugs), "bug") if review.bugs else "no plain bug"
    yield Paragraph(
        f"A review found {found}. In it, {review.teacher} judged {count(review.judged, 'move')}.",
        "The changes below were not made to mend bugs." if review.bugs and done.diff else None,
    )
    for number, bug in enumerate(review.bugs, start=1):
        yield Paragraph(bug.text)
        if bug.positions:
            draw = partial(diagrams, run.game, bug.positions, bug.captions)
            yield Figure(f"bug-{number}", "The smallest position found that shows it.", draw)


def _mistakes(run: Logged, done: Improvement) -> Iterator[Block]:
    for number, mistake in enumerate(done.review.mistakes[:MOST_MISTAKES], start=1):
        yield Paragraph(mistake.text)
        moves = mistake.played, mistake.better
        draw = partial(diagrams, run.game, [mistake.position], [""], moves)
        yield Figure(f"mistake-{number}", f"The position {mistake.position}", draw)


def _tuning(done: Improvement) -> Paragraph | None:
    if not (match := done.tuning):
        return None
    if match.identical:
        return Paragraph("Its weights were tuned, but no values were found that play differently.")
    return Paragraph(
        "Its weights were tuned first.",
        f"The best values found played the old ones: {_tally(match)}.",
        "On that and an earlier match, they were kept."
        if done.is_tuned
        else "That is no clear gain, so the old ones stayed.",
    )


def _terms(run: Logged, done: Improvement) -> Iterator[Block]:
    if search := done.search:
        labels = "the champion's scores for" if champion_files(run.game) else "the outcomes of"
        yield Paragraph(
            f"Then {search.shapes:,} tests were made of small shapes on the board, each by how "
            f"much it explained of {labels} {search.positions:,} positions, beyond what the "
            "evaluator saw already."
            if search.shapes
            else None,
            f"The short list had {count(len(search.short_list), 'term')}.",
            "Every set of up to three was weighed against the evaluator by least squares.",
            f"The best set then had to defend each of its places, in {search.stand_in_games:,} "
            "quick games of a compiled imitation of the evaluator."
            if search.stand_in_games
            else None,
            None if search.proposals else "None explained enough to be tried in games.",
        )
    yield from map(_race, done.races)
    if match := done.undone:
        yield Paragraph(f"The last games then went {_tally(match)}, so every change was undone.")
    if done.why_no_terms:
        yield Paragraph(f"No term could be written into the program: {done.why_no_terms}.")


def _race(race: Race) -> Paragraph:
    names = [each.name for each in race.terms]
    return Paragraph(
        f"With {join(names)} written in, the program played its old self: {_tally(race.match)}.",
        "That was a clear gain." if race.is_kept else "That is no clear gain, so it was undone.",
    )


def _kept(done: Improvement) -> Iterator[Block]:
    rows = [[str(row[key]) for key in ("name", "line", "start", "value")] for row in done.changed]
    if rows:
        lines = [
            f"{brief(name)} (line {at}) went from {old} to {new}." for name, at, old, new in rows
        ]
        more = len(lines) - MOST_LISTED
        yield Listing(
            *lines[:MOST_LISTED], f"{capital(count(more, 'other'))} changed." * (more > 0)
        )
        yield Table("The weights that changed.", ["Name", "Line", "At first", "Now"], rows)
    if not done.added:
        return
    yield Paragraph(
        "Each new term is counted for the side whose score it is, less the opponent's count, and "
        "multiplied by its weight.",
        Aside("Its code was checked on positions against plytune's own count."),
    )
    terms = [[each.name, f"{each.weight:+g}", each.description] for each in done.added]
    yield Listing(*(f"{name}, with weight {weight}. {text}" for name, weight, text in terms))
    yield Table("The terms that were added.", ["Function", "Weight", "What it counts"], terms)
    yield Paragraph(done.cost)


def _tally(match: MatchResult) -> str:
    drawn = f", {match.draws:,} drawn" if match.draws else ""
    faults = f" ({match.caveat})" if match.caveat else ""
    return f"{match.wins:,} won{drawn} and {match.losses:,} lost{faults}"
