"""The evaluator on the board: where pieces are worth most, and one position taken apart."""

from collections.abc import Sequence
from functools import partial

from features.evaluator import Evaluator
from features.plugin_code import Plugin
from features.plugins import library_with
from games.rules import Position
from plytune_base.errors import InputError
from reports import boards
from reports.document import Commands, Figure, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.prose.wording import join, weight

TITLE = "The evaluator on the board"


def evaluator_of(evidence: Evidence, plugins: tuple[Plugin, ...]) -> Evaluator | None:
    """Pictures need the features' code, and a plugin's is run only if the user hands it over."""
    _check_plugins(evidence.plugins, plugins)
    library = library_with(evidence.game.name, plugins)
    if set(evidence.features) <= set(library.names):
        return Evaluator.of(evidence.weights, evidence.game, library)
    return None


def on_the_board(evidence: Evidence, evaluator: Evaluator) -> Section:
    game = evidence.game
    positions = boards.sample_positions(game)
    position = boards.telling_position(evaluator, positions)
    weights = evidence.weights.in_phase(evaluator.phase(position))
    values = {name: evaluator.value(name, position) for name in weights}
    terms = {name: weights[name] * values[name] for name in weights}
    order, total = sorted(terms, key=lambda name: -abs(terms[name])), sum(terms.values())
    mover = game.side_names[position.side]
    sides = [
        f"{lead} {name} ({weight(terms[name])})"
        for lead, sign in (("the largest term in its favour is", 1), ("the largest against it", -1))
        for name in [each for each in order if sign * terms[each] > 0][:1]
    ]
    picture = Figure(
        "example",
        f"The position {game.format_position(position)}, and the terms of its score.",
        partial(boards.example, game, position, {name: terms[name] for name in order}),
    )
    return Section(
        TITLE,
        *(_squares(evaluator, positions) if game.is_built_in else ()),
        Paragraph(
            f"In the position below, from a random game, {mover} is to move and scores "
            f"{weight(total)}" + (f": {join(sides)}." if sides else ".")
        ),
        picture if game.is_built_in else Commands(game.draw(position).splitlines()),
        Table(
            f"The score for {mover}, term by term.",
            ["Feature", "Value", "Weight", "Points"],
            [[n, str(values[n]), weight(weights[n]), weight(terms[n])] for n in order]
            + [["total", "", "", weight(total)]],
        ),
        in_text=False,
    )


def _squares(evaluator: Evaluator, positions: Sequence[Position]) -> list[Paragraph | Figure]:
    game = evaluator.game
    whose = f"{game.side_names[0]}'s men" if game.has_home_rows else "the mover's pieces"
    return [
        Paragraph(
            f"The heat map applies the logged weights to {len(positions)} positions from random "
            f"games. A square's worth is how far the score falls, on average, when one of "
            f"{whose} is lifted from it."
        ),
        Figure(
            "squares",
            "What a piece is worth on each square, less the average. Blue is better than average "
            "and red worse; a blank square was seldom or never occupied.",
            partial(boards.heat_map, evaluator, positions),
        ),
    ]


def _check_plugins(logged: Sequence[str], plugins: tuple[Plugin, ...]) -> None:
    for plugin in plugins:
        if plugin.code_name not in logged:
            raise InputError(
                f"The run did not use this version of {plugin.file_name}. Drop --plugin, or give "
                "the copy in the run's own plugins folder."
            )
