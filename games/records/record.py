"""A game that has been played."""

import math
from dataclasses import dataclass, field

from games import rules
from games.game import Game
from games.rules import Move, Position

RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1", None: "*"}


@dataclass(frozen=True)
class Thought:
    """What is known of how a move was chosen."""

    score: float | None = None  # for the mover, in its own points; in chess, centipawns
    mate: int | None = None  # instead, the plies to a forced win, or minus those to a loss
    depth: int | None = None
    seconds: float | None = field(default=None, compare=False)

    @property
    def worth(self) -> float:
        """The score, which is infinite for a forced result and NaN if there is none."""
        if self.mate is not None:
            return math.inf if self.mate > 0 else -math.inf
        return math.nan if self.score is None else self.score

    def comment(self, unit: int = 1) -> str:
        """As fastchess writes it, such as `+0.35/12 0.123s`, with the score in `unit`s."""
        score = "" if self.score is None else f"{self.score / unit:+.2f}"
        if self.mate is not None:
            score = f"{'+' if self.mate > 0 else '-'}M{abs(self.mate)}"
        depth = f"/{self.depth}" if self.depth else ""
        return f"{score}{depth} {'' if self.seconds is None else f'{self.seconds:.3f}s'}".strip()


@dataclass(frozen=True)
class GameRecord:
    start: Position
    moves: tuple[Move, ...]  # passes included
    result: float | None = None  # 1, 0.5 or 0 for the first player (side 0), if it is known
    players: tuple[str, str] = ("?", "?")  # by side
    thoughts: tuple[Thought, ...] = ()  # of the last so many moves, as a book's have none
    tags: tuple[tuple[str, str], ...] = ()  # further ones, such as Termination

    @property
    def all_thoughts(self) -> tuple[Thought, ...]:
        """One for each move."""
        return (Thought(),) * (len(self.moves) - len(self.thoughts)) + self.thoughts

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
