"""Features that were found by search: how, what each looks like, and what it adds."""

from evolve.discovery.writing.terms import Term, function_lines
from evolve.stats.faults import NO_VERDICT
from experiments.discovery.examples import Example
from experiments.discovery.job import NOTHING, Record
from experiments.discovery.screening import Finalist
from experiments.discovery.start import NO_FEATURES
from experiments.studies.findings import reading
from features.champions import CHAMPION, champion_files
from features.shapes.planes import planes_of
from features.shapes.wording import diagram
from games.game import Game
from reports import plots
from reports.claims import warning
from reports.commands import plugin_files, repeat_words, spell
from reports.document import Block, Commands, Figure, Listing, Paragraph, Section, Table
from reports.export.forms import FORMS
from reports.logged import Logged
from reports.prose.wording import (
    READING_ELO,
    agree,
    capital,
    cite,
    count,
    elo,
    join,
    number,
    quoted,
)

OF_A_STAND_IN = {"caveat": "played by a stand-in, and not by the program", "verdict": NO_VERDICT}


def sections(run: Logged) -> list[Section]:
    """The write-up of the discovery itself."""
    record = run.discovery
    remarks = [note for note in record.notes if not warning(note) and note != NOTHING]
    method = Section("How they were found", Paragraph(*_method(run, record), *remarks))
    if not record.validation:
        return [
            Section("Summary", Paragraph(f"Nothing was found to add to {_start(run)}.")),
            method,
        ]
    stood_in = OF_A_STAND_IN if "program" in run.params and not record.played_program else {}
    rows, together = [row | stood_in for row in run.rows], elo(vars(record.validation) | stood_in)
    summary = Paragraph(
        *map(warning, record.notes),
        f"A search found {count(len(rows), 'feature')} to add to {_start(run)}.",
        f"At depth {record.depth}, on {record.validation.games:,} fresh games, the evaluator with "
        f"{agree(rows, 'it', 'them')} stands at {together} against the one without"
        f"{together.caveat}.",
        READING_ELO,
    )
    test, rest = "left out in turn, with the rest refitted", "the rest"
    if record.played_program:
        test, rest = "added alone to the program, and played against the original", "the program"
    worth = Section(
        "What each feature adds",
        Paragraph(
            f"Each was {test}, on fresh games at depth {run.params['depth']}.",
            f"The intervals allow for there having been {count(record.finalists, 'finalist')}.",
            "Each feature is the count for the side to move less its opponent's.",
        ),
        Listing(
            *(
                f"{r['name']} adds {elo(r)}{elo(r).caveat}. {r['description']} "
                f"By its weight, having more is {r['effect']}."
                for r in rows
            )
        ),
        Table(
            "The features, in the order found.",
            ["Feature", "Counts", "Having more is", "Adds", "Verdict"],
            [[r["name"], r["description"], r["effect"], elo(r).cell, reading(r)] for r in rows],
        ),
        Figure(
            "worth",
            f"What each found feature adds to {rest}.",
            lambda: plots.elo_bars(rows, "What each feature adds", f"Elo over {rest}"),
        ),
    )
    return [Section("Summary", summary), worth, method, *pictures(run, record.kept)]


def in_brief(run: Logged, found: list[Finalist]) -> Paragraph:
    """For the write-up of an evaluator that uses some of the finds."""
    names = [each.name for each in found]
    return Paragraph(
        f"{capital(number(len(found)))} of the features {agree(found, 'was', 'were')} found by an "
        f"automatic search: {join(names)}.",
        *_method(run, run.discovery),
    )


def pictures(run: Logged, features: list[Finalist]) -> list[Section]:
    # An example's moves would be those of the program's stand-in.
    examples, game = {} if "program" in run.params else run.discovery.examples, run.game
    return [
        Section(
            f"The feature {each.name}",
            Paragraph(each.description, "Ahead is up the page." if _has_direction(each) else None),
            Commands(diagram(each.shape, planes_of(game)), is_verbatim=True),
            *_example(game, examples.get(each.name)),
            *_as_code(game, each),
            in_text=False,
        )
        for each in features
    ]


def reproduction(run: Logged) -> list[Commands]:
    return [Commands([spell(repeat_words(run), plugin_files(run))])]


def _start(run: Logged) -> str:
    if "program" in run.params:
        return f"the evaluator in {quoted(run.params['program'])}"
    features = run.names("features")
    return "an evaluator that sees nothing" if features == [NO_FEATURES] else join(features, 8)


def _method(run: Logged, record: Record) -> list[str]:
    labels = (
        "the champion's scores for" if CHAMPION in champion_files(run.game) else "the outcomes of"
    )
    return [
        f"The search ({cite(run)}) made {record.tried:,} tests of small shapes on the board, each "
        f"by how much it explained of {labels} {record.positions:,} positions.",
        f"Then {count(record.finalists, 'finalist')} that also held on other positions played "
        f"games, and {count(len(record.kept), 'feature')} {agree(record.kept, 'was', 'were')} kept."
        if record.finalists
        else "None became a finalist, so no games were played to judge any.",
    ]


def _has_direction(feature: Finalist) -> bool:
    return " ahead" in feature.description or " behind" in feature.description


def _example(game: Game, example: Example | None) -> list[Block]:
    if not example:
        return []
    position = game.parse_position(example.position)
    return [
        Paragraph(
            f"In this position from a game, {game.side_names[position.side]} is to move. Looking "
            f"one move ahead, the evaluator plays {example.move}, after which the feature stands "
            f"at {example.value:+d} for that side. Without the feature it plays "
            f"{example.move_without}, which gives {example.value_without:+d}."
        ),
        Commands([*game.draw(position).splitlines(), "", example.position], is_verbatim=True),
    ]


def _as_code(game: Game, feature: Finalist) -> list[Block]:
    if not (plain := game.name in FORMS and FORMS[game.name]().plain):
        return []
    term = Term(feature.name, feature.description, feature.shape)
    return [
        Paragraph(
            f"On the course's board, call {term.function_name} for both sides, and subtract the "
            "opponent's count."
        ),
        Commands(function_lines(game, term, plain.DIALECT), is_verbatim=True),
    ]
