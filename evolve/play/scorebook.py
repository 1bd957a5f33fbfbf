"""A match's games on disk, a line for each batch, so that a kill loses only those under way."""

import time
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ValidationError

from evolve.play.arena import Played, RefereedGames
from evolve.play.referee.batches import as_played
from evolve.play.referee.game import Pair
from evolve.play.selfplay import PLIES


class Line(BaseModel):
    """Refereed games, or else the arrays of compiled ones without their padding."""

    seconds: float
    pairs: list[Pair] = []
    outcomes: list[list[list[int]]] = []
    moves: list[list[int]] = []
    scores: list[list[int]] = []

    @classmethod
    def of(cls, played: Played, seconds: float) -> "Line":
        if isinstance(played, RefereedGames):
            return cls(seconds=seconds, pairs=played.games.tolist())
        plies = played.outcomes[:, :, PLIES].ravel()
        moves, scores = (
            [row[:n].tolist() for row, n in zip(each.reshape(len(plies), -1), plies, strict=True)]
            for each in (played.transcripts, played.scores)
        )
        return cls(seconds=seconds, outcomes=played.outcomes.tolist(), moves=moves, scores=scores)

    def played(self, plies: int) -> Played:
        if self.pairs:
            return as_played(self.pairs, plies)
        played = Played.blank(len(self.outcomes), plies)
        played.outcomes[:] = self.outcomes
        for array, rows in (played.transcripts, self.moves), (played.scores, self.scores):
            for number, row in enumerate(rows):
                array[number // 2, number % 2, : len(row)] = row
        return played


class Scorebook:
    def __init__(self, path: Path) -> None:
        """A line that a kill cut short is dropped, with any after it, and played again."""
        self._path, self._since = path, time.perf_counter()
        self.games, self.seconds, whole = 0, 0.0, 0
        with path.open("a+b") as file:
            file.seek(0)
            for text in file:
                if not (line := _read(text)):
                    break
                self.games += 2 * len(line.pairs or line.outcomes)
                self.seconds += line.seconds
                whole += len(text)
            file.truncate(whole)

    def earlier(self, plies: int) -> Iterator[Played]:
        """The batches that it holds, with room for so many moves a game."""
        with self._path.open("rb") as file:
            yield from (Line.model_validate_json(text).played(plies) for text in file)

    def add(self, played: Played) -> None:
        began, self._since = self._since, time.perf_counter()
        text = Line.of(played, self._since - began).model_dump_json(exclude_defaults=True)
        with self._path.open("ab") as file:
            file.write(f"{text}\n".encode())


def _read(text: bytes) -> Line | None:
    try:
        return Line.model_validate_json(text) if text.endswith(b"\n") else None
    except ValidationError:
        return None
