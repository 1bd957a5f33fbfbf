"""The library of a game that has brought none, from its geometry and a few random games."""

from collections.abc import Iterator
from functools import cache

from features.geometric import measures
from features.geometric.baseline import baseline_for
from features.geometric.captures import Captures
from features.library import Feature, Library
from features.patterns.layout import patterns_for
from games import rules
from games.geometry import Geometry
from games.user import UserGame

RUNS = (2, 3)  # their lengths, where no line wins


@cache
def generic_library(game_type: type[UserGame]) -> Library:
    """Without pieces to look at, it has only `mobility`."""
    game = game_type()
    mobility = Feature(measures.mobility_measure(game.rule(rules.count_moves)), True)
    if not game.has_cells or game.geometry.counts:
        players = {"baseline": {mobility.name: 1.0}}
        return Library({mobility.name: mobility}, players, core=(mobility.name,))
    captures = Captures.seen_in(game.sample_games, game.geometry)
    found = [mobility, *board_features(game.geometry, captures, game.rule(rules.pieces))]
    core = tuple(each.name for each in found if _tells_moves_apart(each, game))
    return Library(
        features={each.name: each for each in found},
        players={"baseline": baseline_for(game, captures, core)},
        core=core or (mobility.name,),
        patterns=patterns_for(lambda size: game.geometry, game.size),
        planes=game.rule(rules.pieces),
    )


def board_features(
    geometry: Geometry, captures: Captures, pieces: measures.Pieces
) -> Iterator[Feature]:
    for measure in _differences(geometry, captures, pieces):
        yield Feature(measure, minus_opponent=True, reads_cells=True)
    if captures.by_moving:
        measure = measures.free_captures_measure(geometry, captures)
        yield Feature(measure, minus_opponent=False, reads_cells=True)


def _differences(
    geometry: Geometry, captures: Captures, pieces: measures.Pieces
) -> Iterator[measures.Measure]:
    yield from measures.place_measures(geometry)
    yield measures.stability_measure(geometry, captures)
    if geometry.forward:
        yield from measures.race_measures(geometry, geometry.forward)
    if 2 < geometry.line <= measures.LONGEST_LINE:
        yield from (measures.line_measure(geometry, n, pieces) for n in range(2, geometry.line))
    else:
        yield from (measures.run_measure(geometry, length) for length in RUNS)
    if len(geometry.kinds) > 1:
        yield from (measures.kind_measure(geometry, k, pieces) for k in range(len(geometry.kinds)))


def _tells_moves_apart(feature: Feature, game: UserGame) -> bool:
    """Whether its value ever differs between two of the sample games at the same ply."""
    at_ply: dict[int, int] = {}
    for line in game.sample_games:
        for ply, position in enumerate(line[:-1]):
            value = feature.value(game, position)
            if at_ply.setdefault(ply, value) != value:
                return True
    return False
