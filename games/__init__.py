"""Rules and notation. A game is a small immutable position and a few pure functions."""

from games.checkers import Checkers, ClassroomCheckers
from games.game import Game
from games.konane import Konane
from games.othello import Othello
from plytune_base.errors import tidy, unknown

GAMES: dict[str, type[Game]] = {
    game.name: game for game in (Konane, Othello, Checkers, ClassroomCheckers)
}


def load_game(name: str, size: int | None = None) -> Game:
    """The game of that name, on its largest board unless a size is given."""
    if tidy(name) not in GAMES:
        raise unknown("game", name, GAMES)
    return GAMES[tidy(name)](size)
