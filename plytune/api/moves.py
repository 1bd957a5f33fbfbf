"""The legal moves, which need only the rules and so wait for no compiler."""

from dataclasses import dataclass

from plytune.api.common.arguments import read_board
from plytune.api.common.signatures import takes
from plytune.options.positions import MovesOptions


@dataclass(frozen=True)
class MovesResult:
    moves: list[str]


@takes(MovesOptions)
def moves(options: MovesOptions) -> MovesResult:
    """The legal moves, in the course's order."""
    played, root = read_board(options.game, options.position, options.size)
    return MovesResult([played.format_move(move) for move in played.legal_moves(root)])
