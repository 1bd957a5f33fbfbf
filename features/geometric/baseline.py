"""The evaluator that a textbook would give for a game of this kind."""

from collections.abc import Collection

from features.geometric.captures import Captures, regions
from games import rules
from games.bitboard import count
from games.user import UserGame

LINE_GROWTH = 4  # each piece makes an open line worth so many times more
RACE = {"piece_count": 100, "advance": 10, "home_row": 30}
FLIPS = {"corners": 25, "mobility": 4, "stability": 1}
ROOM = {"piece_count": 40, "mobility": 4, "centre": 1}
CAPTURES = ROOM | {"stability": 4, "lines_of_2": 4}
MOSTLY = 0.8


def baseline_for(game: UserGame, captures: Captures, useful: Collection[str]) -> dict[str, float]:
    """Its weights, for those of the features that are `useful`. No games are played to set them."""
    geometry = game.geometry
    if geometry.line:
        lines = {f"lines_of_{n}": LINE_GROWTH ** (n - 1) for n in range(2, geometry.line)}
        weights = {"piece_count": LINE_GROWTH**2, **lines, "centre": 1}
    elif geometry.forward:
        weights = dict(RACE)
    elif captures.by_placing and not captures.exposed & regions(geometry)[0]:
        weights = dict(FLIPS)
    else:
        weights = dict(CAPTURES if captures.by_moving else ROOM)
    if "piece_count" in weights and _fewer_pieces_win(game):
        weights["piece_count"] *= -1
    kept = {name: float(weight) for name, weight in weights.items() if name in useful}
    return kept or {"mobility": 1.0}


def _fewer_pieces_win(game: UserGame) -> bool:
    margin, is_over = game.rule(rules.final_margin), game.rule(rules.is_over)
    ends = [line[-1] for line in game.sample_games if is_over(line[-1])]
    leads = [margin(end) * (count(end.own) - count(end.enemy)) for end in ends]
    return sum(lead < 0 for lead in leads) > MOSTLY * len(game.sample_games)
