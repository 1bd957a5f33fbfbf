"""What may change from one release to the next, and must not change during a run."""

from pathlib import Path

from features.champions import CHAMPION, champion_files
from games.game import Game

LEVEL, RANDOM = "level", "random"  # the kinds of opening that a seed can deal


class Edition:
    """This release's champions and openings. A run has an edition of its own."""

    def __init__(self, openings: str | None = None) -> None:
        self.openings = openings  # None if nobody has asked for either kind
        self.used: dict[Game, Path] = {}

    def champion_file(self, game: Game) -> Path:
        if game not in self.used:
            self.used[game] = self._find_champion(game)
        return self.used[game]

    def _find_champion(self, game: Game) -> Path:
        return champion_files(game)[CHAMPION]
