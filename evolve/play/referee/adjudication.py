"""Ending a game early by the players' own scores, under fastchess's rules and names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from games.game import Game
from games.records.record import Thought
from games.rules import Position
from plytune_base.errors import InputError

RESIGNED, AGREED = "adjudicated a win", "adjudicated a draw"


class Rule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    movecount: Annotated[int, Field(ge=1)] = 1
    score: Annotated[float, Field(ge=0)] = 0

    @classmethod
    def read(cls, text: str | None) -> Self | None:
        """From `movecount=3 score=600`, with spaces or commas."""
        if text is None:
            return None
        words = re.sub(r"\s*=\s*", "=", str(text).lower()).replace(",", " ").split()
        option, names = f"--{cls.__name__.lower()}", ", ".join(cls.model_fields)
        if not words:
            raise InputError(f"{option} needs NAME=VALUE for some of {names}.")
        try:
            return cls.model_validate(dict(word.partition("=")[::2] for word in words))
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(
                f"{option} takes NAME=VALUE for some of {names}. "
                f"{fault['loc'][0]}: {fault['msg'].lower()}."
            ) from None

    def __str__(self) -> str:
        return ",".join(f"{name}={value}".lower().removesuffix(".0") for name, value in self)


class Resign(Rule):
    twosided: bool = False

    def holds(self, scores: Sequence[float], movers: Sequence[int]) -> bool:
        """Whether the player that has just moved gives up."""
        if self.twosided:
            last = scores[-2 * self.movecount :]
            is_decided = len(last) == 2 * self.movecount and all(abs(s) >= self.score for s in last)
        else:
            own = [each for each, mover in zip(scores, movers, strict=True) if mover == movers[-1]]
            is_decided = sum(s <= -self.score for s in own[-self.movecount :]) == self.movecount
        return is_decided and scores[-1] < 0


class Draw(Rule):
    movenumber: Annotated[int, Field(ge=0)] = 0

    def holds(self, scores: Sequence[float], moves_made: int, quiet_plies: int) -> bool:
        """The run of level scores begins again with a move that cannot be undone."""
        needed = 2 * self.movecount
        level = sum(abs(score) <= self.score for score in scores[-needed:])
        return moves_made >= self.movenumber and min(level, quiet_plies + 1) == needed


@dataclass(frozen=True)
class Adjudication:
    resign: Resign | None = None
    draw: Draw | None = None

    def __bool__(self) -> bool:
        return bool(self.resign or self.draw)

    def verdict(
        self, game: Game, positions: Sequence[Position], thoughts: Sequence[Thought]
    ) -> str | None:
        """RESIGNED if the last mover loses, or AGREED. `thoughts` has one for each ply."""
        if not (self and thoughts):
            return None
        scores = [each.worth for each in thoughts]
        if self.resign and self.resign.holds(scores, [each.side for each in positions[:-1]]):
            return RESIGNED
        moves_made, quiet_plies = game.counters(positions[-1], len(thoughts))
        return AGREED if self.draw and self.draw.holds(scores, moves_made, quiet_plies) else None
