"""A match's games as records, to be saved."""

from pathlib import Path

from evolve.play.arena import Played
from evolve.play.opening_book import OpeningBook
from evolve.play.openings import Openings
from evolve.play.selfplay import HALF_POINTS, PLIES
from games.records import GameRecord, notation_of
from plytune_base.writing import write_bytes
from search.engine import Engine, IntArray

MOST_SAVED_GAMES = 10**6  # they wait in memory


class Transcriber:
    """Give its `watch` to `play_match`. It encodes games as they come, so saving is instant."""

    def __init__(
        self, engine: Engine, tested: str, opponent: str, book: Openings, path: Path
    ) -> None:
        self._engine = engine
        self._colour_orders = ((tested, opponent), (opponent, tested))
        self._lines = book.lines if isinstance(book, OpeningBook) else {}
        self._notation, self._path = notation_of(engine.game), path
        self._parts: list[bytes] = []

    def watch(self, openings: IntArray, played: Played) -> None:
        for pair, start in enumerate(self._engine.unpack(openings)):
            for side, players in enumerate(self._colour_orders):
                outcome = played.outcomes[pair, side]
                moves = played.transcripts[pair, side, : outcome[PLIES]].tolist()
                score = int(outcome[HALF_POINTS]) / 2
                record = GameRecord(start, tuple(moves), abs(side - score), players)
                if start in self._lines:
                    record = self._notation.after(self._lines[start], record)
                self._parts.append(self._notation.encode_game(record, self._path.suffix.lower()))

    def save(self, games: int, notes: list[str]) -> None:
        """Write the first so many: an interruption may have kept the last from counting."""
        contents = self._notation.join(self._parts[:games], self._path.suffix.lower(), notes)
        write_bytes(self._path, contents)
