"""Stepping through a game that a tournament has kept."""

from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from experiments.runs.workspace import Workspace
from games import load_game
from games.game import Game
from games.records.record import RESULTS
from games.rules import Move
from plytune.interactive.session import Ending, Session, printable
from plytune_base.errors import InputError
from plytune_base.reading import read_text
from search.engine import Engine
from search.player import Player

_RESULT_OF = {text: result for result, text in RESULTS.items() if result is not None}


class KeptGame(BaseModel):
    """An entry of `games.json`."""

    first: str
    second: str
    start: str
    moves: list[str]
    result: Literal["1-0", "1/2-1/2", "0-1"]
    reason: str
    late: list[int] = []


def game_of_run(workspace: Workspace, name: str, game: str, size: int | None) -> Game:
    """The rules and board of a run, which must be those asked for or their relative."""
    asked, record = load_game(game, size), workspace.record(name)
    played = load_game(record.game, record.settings.get("size"))
    if played.name not in (asked.name, *asked.relatives) or size not in (None, played.size):
        raise InputError(f"The run {name!r} played {played}, not {asked}.")
    return played


def open_replay(
    engine: Engine, adviser: Player, workspace: Workspace, name: str, number: int
) -> "Replay":
    path = workspace.run_folder(name) / "games.json"
    if not path.exists():
        raise InputError(f"The run {name!r} keeps no games. Name a finished tournament.")
    try:
        games = TypeAdapter(list[KeptGame]).validate_json(read_text(path))
    except ValidationError:
        raise InputError(f"{path} is damaged. Repeat the tournament to write it again.") from None
    if not 1 <= number <= len(games):
        raise InputError(f"--number must be from 1 to {len(games)} for {name!r}, not {number}.")
    title = f"{printable(name)}, game {number} of {len(games)}"
    try:
        return Replay(engine, adviser, games[number - 1], title)
    except InputError as error:
        raise InputError(f"Game {number} of {path} does not replay. {error}") from None


class Replay(Session):
    """A session in which each move is the next of the record."""

    is_recorded = True

    def __init__(self, engine: Engine, adviser: Player, kept: KeptGame, title: str) -> None:
        self._kept = kept
        self.script: list[Move] = []
        position = start = engine.game.parse_position(kept.start)
        for text in kept.moves:
            self.script.append(engine.game.parse_move(position, text))
            position = engine.game.play(position, self.script[-1])
        super().__init__(engine, [Player(kept.first), Player(kept.second)], adviser, start)
        self.title = title

    def think(self) -> None:
        """There is nothing to decide."""

    def advance(self) -> bool:
        if self.ending:
            return False
        self.late |= {len(self.moves)} & set(self._kept.late)
        self.play(self.script[len(self.moves)])
        return True

    def _find_ending(self) -> Ending | None:
        if len(self.moves) < len(self.script):
            return None
        result, on_board = _RESULT_OF[self._kept.result], super()._find_ending()
        is_plain = on_board is not None and on_board.result == result
        return on_board if is_plain else Ending(result, self._kept.reason)
