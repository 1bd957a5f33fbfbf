"""An exported player's search, run here so that a study can time it."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any

from evolve.speed import Reach, Search, timed_plies, timed_positions
from features.evaluator import MAX_EVALUATION
from features.weights import Weights
from games.game import Game
from reports.export.file import player_source, search_source
from reports.export.forms import FORMS
from reports.export.search.deepening import DEEPEST
from search.engine import Engine
from search.kernels.scores import INFINITY

TIMED_NODES = 300  # a few milliseconds


def exported_searches(engine: Engine, weights: Weights, nodes: int = TIMED_NODES) -> list[Search]:
    game, exported = engine.game, dict[str, Any](__name__=__name__)
    if game.name in FORMS:  # a course's whole file would import any scaffold that lies about
        exec(search_source(game, engine.library, weights), exported)
        roots = engine.unpack(timed_positions(engine))
        begin = partial(exported["search_from"], size=game.size)
    else:
        exec(player_source(game, engine.library, weights, name="timed"), exported)
        roots = [exported["position_of"](*exported["replay"](each)) for each in _lines(game)]
        begin = partial(_with_root, exported["GameSearch"])

    def deepen(position: Any) -> Reach:
        search, root = begin(position)
        search.is_timed, search.deadline = True, nodes
        exported["monotonic"] = lambda: search.nodes  # its clock, so that it stops at a count
        for depth in range(1, DEEPEST):
            try:
                if abs(search.alpha_beta(root, depth, -INFINITY, INFINITY)) > MAX_EVALUATION:
                    break
            except exported["OutOfTime"]:
                return Reach(search.nodes, depth - 1, saw_the_end=False)
        return Reach(max(search.nodes, 1), depth, saw_the_end=True)

    return [partial(deepen, each) for each in roots]


def _with_root(search_from: Callable[[Any], Any], position: Any) -> tuple[Any, Any]:
    return search_from(position), position


def _lines(game: Game) -> Iterator[list[str]]:
    """The moves of unfinished random games. A module can reach any position only by replay."""
    chooser = Random(0)
    for plies in timed_plies(game):
        position, played = game.start(), list[str]()
        while (moves := game.legal_moves(position)) and len(played) < plies:
            played.append(game.format_move(move := chooser.choice(moves)))
            position = game.play(position, move)
        if moves:
            yield played
