"""An event's games as records, to be saved."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evolve.play.arena import Played, RefereedGames
from evolve.play.opening_book import OpeningBook
from evolve.play.openings import Openings
from evolve.play.referee.adjudication import AGREED, RESIGNED
from evolve.play.referee.game import ON_TIME, Outcome
from evolve.play.selfplay import HALF_POINTS, MARKED_PLIES, PLIES, UNSEARCHED
from evolve.players.external import thought_of, unit_of
from games.records import GameRecord, notation_of
from games.records.record import Thought
from games.rules import Position
from plytune_base.writing import write_bytes
from search.engine import Engine, IntArray
from search.player import Limit, Player

MOST_SAVED_GAMES = 10**6  # they wait in memory
# As the PGN standard words them.
TERMINATIONS = {ON_TIME: "time forfeit", RESIGNED: "adjudication", AGREED: "adjudication"}


class Transcriber:
    """It encodes games as they come, so saving is instant."""

    def __init__(self, engine: Engine, book: Openings | None, path: Path) -> None:
        self._engine = engine
        self._lines = book.lines if isinstance(book, OpeningBook) else {}
        self._notation, self._path = notation_of(engine.game), path
        self._parts: list[bytes] = []
        self._units: dict[str, float] = {}

    def add(self, start: Position, outcome: Outcome, by_side: Sequence[Player]) -> None:
        names = (by_side[0].name, by_side[1].name)
        tags = {"Round": str(len(self._parts) // 2 + 1), **self._clocks(by_side)}
        if outcome.forfeited_by is not None:
            is_illegal = "illegal" in outcome.ending
            tags["Termination"] = "rules infraction" if is_illegal else "abandoned"
        elif outcome.reason in TERMINATIONS:
            tags["Termination"] = TERMINATIONS[outcome.reason]
        record = GameRecord(start, tuple(outcome.moves), outcome.half_points / 2, names)
        record = replace(record, thoughts=tuple(outcome.thoughts), tags=tuple(tags.items()))
        if start in self._lines:
            record = self._notation.after(self._lines[start], record)
        self._parts.append(self._notation.encode_game(record, self._path.suffix.lower()))

    def add_batch(self, players: Sequence[Player], openings: IntArray, played: Played) -> None:
        """`players` are the tested one and its opponent."""
        for pair, start in enumerate(self._engine.unpack(openings)):
            for side, by_side in enumerate((players, players[::-1])):
                if isinstance(played, RefereedGames):
                    self.add(start, played.games[pair, side], by_side)
                else:
                    self.add(start, self._outcome(start, played, pair, side, by_side), by_side)

    def save(self, games: int, notes: list[str]) -> None:
        """Write the first so many: an interruption may have kept the last from counting."""
        contents = self._notation.join(self._parts[:games], self._path.suffix.lower(), notes)
        write_bytes(self._path, contents)

    def _clocks(self, by_side: Sequence[Player]) -> dict[str, str]:
        first, second = (str(each.clock or "-") for each in by_side)
        if first == second:
            return {"TimeControl": first} if by_side[0].clock else {}
        sides = (f"{name}TimeControl" for name in self._engine.game.side_names)
        return dict(zip(sides, (first, second), strict=True))

    def _outcome(
        self, start: Position, played: Played, pair: int, side: int, by_side: Sequence[Player]
    ) -> Outcome:
        """Of a compiled game, which has no times, and marks only its first random moves."""
        row = played.outcomes[pair, side].tolist()
        moves, scores = (
            each[pair, side, : row[PLIES]].tolist() for each in (played.transcripts, played.scores)
        )
        outcome, position = Outcome(moves, abs(2 * side - row[HALF_POINTS])), start
        for ply, (move, score) in enumerate(zip(moves, scores, strict=True)):
            is_searched = ply < MARKED_PLIES and not row[UNSEARCHED + ply // 64] >> ply % 64 & 1
            mover = by_side[position.side]
            outcome.thoughts.append(self._thought(mover, score) if is_searched else Thought())
            position = self._engine.game.play(position, move)
        return outcome

    def _thought(self, player: Player, score: int) -> Thought:
        if player.name not in self._units:
            self._units[player.name] = unit_of(self._engine, player)
        limit = player.limit or Limit()
        depth = None if limit.nodes or limit.seconds else limit.max_depth
        return thought_of(score, self._units[player.name], depth)
