"""What an evaluator's learnt tables look at, and what they have learnt."""

import re
from functools import partial

from features.evaluator import Evaluator
from features.plugins import own_library
from reports.claims import worths
from reports.document import Aside, Figure, Listing, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.pattern_pictures import WINDOW, best_and_worst
from reports.prose.wording import agree, capital

OPENING = re.compile("^A table (of|for) ")


def tables(evidence: Evidence) -> Section | None:
    weights, game, library = evidence.weights, evidence.game, own_library(evidence.game.name)
    if not (patterns := [*Evaluator.of(weights, game, library).patterns.values()]):
        return None
    measured = worths(evidence.ablation) if evidence.ablation else []
    adds = {each.name: f", and adds {each.rating}{each.caveat}" for each in measured}
    sights = {each.name: OPENING.sub("", each.description).rstrip(".") for each in patterns}
    is_large = max(game.geometry.rows, game.geometry.columns) > WINDOW
    entries = sum(each.length for each in patterns)
    return Section(
        "What the tables see",
        Paragraph(
            "A table belongs to a shape, a small group of squares, and holds a learnt score for "
            "every arrangement of pieces on it. Its value is the sum of those scores wherever the "
            "shape lies on the board.",
            Aside(
                f"The {agree(patterns, 'table has', 'tables have')} {entries:,} scores"
                f"{' in each phase' if weights.starts[1:] else ''}."
            ),
        ),
        Listing(*(f"{name} sees {sight}{adds.get(name, '')}." for name, sight in sights.items())),
        Table(
            "The tables.",
            ["Table", "Sees", "Places", "Scores"],
            [
                [
                    each.name,
                    capital(sights[each.name]),
                    str(len(each.placements(game.size))),
                    f"{each.length:,}",
                ]
                for each in patterns
            ],
        ),
        Figure(
            "tables",
            "The arrangements that each table likes best and least in the middle of a game, among "
            "those seen in a sample of random games. The side to move has the blue pieces. The "
            "numbers are points above or below the table's average."
            + " Only the part of the board around each is shown." * is_large
            + " A gold dot marks the second kind of piece." * (len(game.geometry.kinds) == 2),
            partial(best_and_worst, game, library, weights),
        ),
    )
