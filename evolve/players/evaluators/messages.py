"""Games and positions as the texts that pass to a lone evaluator's process."""

import base64
import pickle
from functools import cache

from games import load_game
from games.game import Game
from games.plain import PlainGame
from games.rules import Move, Position


def game_text(game: Game) -> str:
    """A user's game goes with the plugin that defines it."""
    from features.plugins import own_library

    plugins = () if game.is_built_in else own_library(game.name).plugins
    return base64.b64encode(pickle.dumps((game.name, game.size, plugins))).decode()


def read_game(text: str) -> Game:
    name, size, plugins = pickle.loads(base64.b64decode(text))
    if plugins:
        from features.plugins import install_games  # which a built-in game need not wait for

        install_games(plugins)
    return load_game(name, size)


def position_text(game: Game, position: Position) -> str:
    """Unlike the game's notation, it is quick and holds all that the rules look at."""
    if isinstance(game, PlainGame):
        return f"{position.ply} {position.passes} {position.side} {game.encode(position)}"
    return " ".join(map(str, position))


def read_position(game: Game, text: str) -> Position:
    if not isinstance(game, PlainGame):
        return _position_class(game)(*map(int, text.split()))
    *counts, state = text.split(" ", 3)
    position = game.decode(state)
    position.ply, position.passes, position.side = map(int, counts)
    return position


def move_named(game: Game, position: Position, name: str) -> Move:
    return next(move for move in game.legal_moves(position) if game.format_move(move) == name)


@cache
def _position_class(game: Game) -> type:
    return type(game.start())
