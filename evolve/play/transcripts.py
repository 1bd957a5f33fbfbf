"""A match's games as records, to be saved."""

from evolve.play.arena import Played
from evolve.play.selfplay import HALF_POINTS, PLIES
from games.records import GameRecord
from search.engine import Engine, IntArray


class Transcriber:
    """Give its `watch` to `play_match`."""

    def __init__(self, engine: Engine, tested: str, opponent: str) -> None:
        self._engine = engine
        self._colour_orders = ((tested, opponent), (opponent, tested))
        self.records: list[GameRecord] = []

    def watch(self, openings: IntArray, played: Played) -> None:
        for pair, start in enumerate(self._engine.unpack(openings)):
            for side, players in enumerate(self._colour_orders):
                outcome = played.outcomes[pair, side]
                moves = played.transcripts[pair, side, : outcome[PLIES]].tolist()
                score = int(outcome[HALF_POINTS]) / 2
                self.records.append(GameRecord(start, tuple(moves), abs(side - score), players))
