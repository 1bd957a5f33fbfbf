"""What a review finds. Positions and moves are in the game's notation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from games.game import Game
from games.rules import Position


@dataclass(frozen=True)
class Bug:
    kind: str
    text: str  # what is wrong, and what to do about it
    positions: list[str]  # the smallest that show it
    captions: list[str]  # one for each

    @classmethod
    def shown_by(cls, kind: str, text: str, game: Game, shown: Mapping[Position, str]) -> Self:
        """`shown` has each position's caption."""
        return cls(kind, text, [*map(game.format_position, shown)], [*shown.values()])


@dataclass(frozen=True)
class Mistake:
    position: str
    played: str
    better: str
    loss: float  # by the teacher, where 1 is all the way from a won game to a lost one
    term: str | None  # that misled it
    line: int | None  # of that term
    text: str


@dataclass(frozen=True)
class Review:
    player: str
    teacher: str
    judged: int  # of the player's moves
    bugs: list[Bug]
    mistakes: list[Mistake]  # the worst first
    notes: list[str]
