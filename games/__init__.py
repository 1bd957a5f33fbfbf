"""Rules and notation. A game is a small immutable position and a few pure functions."""

from games.checkers import Checkers, ClassroomCheckers
from games.chess import Chess
from games.connect_four import ConnectFour
from games.game import Game
from games.gomoku import Gomoku
from games.kalah import Kalah
from games.konane import Konane
from games.othello import Othello
from plytune_base.errors import tidy, unknown

GAMES: dict[str, type[Game]] = {
    game.name: game
    for game in (Konane, Othello, Checkers, ClassroomCheckers, ConnectFour, Gomoku, Kalah, Chess)
}
USER_GAMES: dict[str, type[Game]] = {}  # those that plugins have defined in this process
FILE_GAMES: dict[str, str] = {}  # the names of those that were given as FILE.py
SPIEL = "spiel:"  # begins the name of one of OpenSpiel's games


def load_game(name: str, size: int | None = None) -> Game:
    """The game of that name, on its usual board unless a size is given."""
    if tidy(name).startswith(SPIEL):
        from games.spiel import spiel_game  # which builds on this module

        return spiel_game(tidy(name).removeprefix(SPIEL))(size)
    known, name = GAMES | USER_GAMES, FILE_GAMES.get(name, name)
    if tidy(name) not in known:
        raise unknown("game", name, known, advice="A game of your own needs its --plugin.")
    return known[tidy(name)](size)
