"""The evaluator on the board: where pieces are worth most, and one position taken apart."""

from collections.abc import Sequence
from functools import partial

from features.evaluator import Evaluator
from features.plugin_code import Plugin
from features.plugins import library_with
from games.rules import Position
from plytune_base.errors import InputError
from reports import boards, heat_map
from reports.document import Commands, Figure, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.prose.wording import join, weight

TITLE = "The evaluator on the board"
LONGEST_POSITION = 100  # characters that a caption can hold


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
    text = game.format_position(position)
    active = {name: terms[name] for name in order if terms[name]}
    picture = Figure(
        "example",
        f"The position{f' {text}' * (len(text) <= LONGEST_POSITION)}, and the terms of its score.",
        partial(boards.example, game, position, active, positions),
    )
    return Section(
        TITLE,
        *(_squares(evaluator, positions) if game.has_cells else ()),
        Paragraph(
            f"In the position below, from a random game, {mover} is to move and scores "
            f"{weight(total)}" + (f": {join(sides)}." if sides else ".")
        ),
        picture if game.has_cells else Commands(game.draw(position).splitlines(), is_verbatim=True),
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
    if not (worths := heat_map.square_worth(evaluator, positions)):
        return []
    piece = "seed" if game.geometry.counts else "piece"
    side = game.side_names[0] if heat_map.shows_first_side(game) else "the mover"
    lifted = "one seed" if game.geometry.counts else f"{side}'s piece"
    return [
        Paragraph(
            f"The heat map applies the logged weights to {len(positions)} positions from random "
            f"games. The number on a square is how far {side}'s score falls, on average, when "
            f"{lifted} is lifted from it.",
            "Squares that the board's symmetries exchange share one average."
            if heat_map.shared_symmetries(evaluator)[1:]
            else None,
        ),
        Figure(
            "squares",
            f"What a {piece} is worth on each square, in points of the score. Blue is a gain and "
            "red a loss; a blank square was seldom or never occupied.",
            partial(heat_map.heat_map, game, worths),
        ),
    ]


def _check_plugins(logged: Sequence[str], plugins: tuple[Plugin, ...]) -> None:
    for plugin in plugins:
        if plugin.code_name not in logged:
            raise InputError(
                f"The run did not use this version of {plugin.file_name}. Drop --plugin, or give "
                "the copy in the run's own plugins folder."
            )
