"""What a review finds. Positions and moves are in the game's notation."""

from collections.abc import Callable, Iterable, Mapping, Sequence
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

    def __str__(self) -> str:
        return " ".join([self.text, *(f'See "{each}".' for each in self.positions[:1])])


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


def to_move(game: Game, position: Position) -> str:
    return f"{game.side_names[position.side]} to move"


def captioned(
    game: Game,
    positions: Sequence[Position],
    score: Callable[[Sequence[Position]], Iterable[float]],
) -> dict[Position, str]:
    """Each with what it scores for the side to move."""
    return {
        each: f"{to_move(game, each)}: {value + 0:.6g} for {game.side_names[each.side]}"
        for each, value in zip(positions, score(positions), strict=True)
    }
