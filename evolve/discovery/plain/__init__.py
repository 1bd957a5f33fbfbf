"""Terms as a student might write them, to be put into the words of a user's own file.

These functions are copied and never called, so they are valid in Python 2.7 too. Each game's module
has PLANES, the code for the squares of each plane of `features.shapes.planes` that can be written.
Its `count_NAME` measures one side for the game's feature NAME, where no shape does. If it has
`get_moves`, a file's own move generator may take that one's place, in one of the MOVE_FORMS.
"""

from types import ModuleType

from evolve.discovery.plain import checkers, connect_four, grid, in_a_row, kalah, konane, othello
from games.checkers import Checkers
from games.connect_four import ConnectFour
from games.game import Game
from games.kalah import Kalah
from games.konane import Konane
from games.othello import Othello

_MODULES = {
    Konane: konane,
    Othello: othello,
    Checkers: checkers,
    ConnectFour: connect_four,
    Kalah: kalah,
}


def module_for(game: Game) -> ModuleType:
    usual = in_a_row if game.geometry.line else grid
    return next((module for kind, module in _MODULES.items() if isinstance(game, kind)), usual)
