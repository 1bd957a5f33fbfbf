"""A game that has been played."""

from dataclasses import dataclass

from games import rules
from games.game import Game
from games.rules import Move, Position

RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1", None: "*"}


@dataclass(frozen=True)
class GameRecord:
    start: Position
    moves: tuple[Move, ...]  # passes included
    result: float | None = None  # 1, 0.5 or 0 for the first player (side 0), if it is known
    players: tuple[str, str] = ("?", "?")  # by side

    def positions(self, game: Game) -> list[Position]:
        """The start, and the position after each move."""
        positions = [self.start]
        for move in self.moves:
            positions.append(game.play(positions[-1], move))
        return positions


def result_of_margin(margin: float) -> float:
    return 1.0 if margin > 0 else 0.0 if margin < 0 else 0.5


def final_result(game: Game, position: Position) -> float | None:
    """The first player's result, if the game is over."""
    if not game.rule(rules.is_over)(position):
        return None
    return result_of_margin(game.rule(rules.final_margin)(position) * (-1 if position.side else 1))
