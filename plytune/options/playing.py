"""The options of `play` and `engine`."""

from dataclasses import KW_ONLY
from typing import Annotated, TextIO

from plytune.options.shared import Exact, PlayerSpec, Seeded, WithPlayers, WithSearch

PLAYER_HELP = (
    "A weights file, a run, a built-in, a course file, engine:COMMAND or gtp:COMMAND. "
    "By default the champion, or else the baseline."
)
SIDE_HELP = "Your side: its colour, first (the default), second, both or none."


class PlayOptions(WithSearch, Seeded, WithPlayers, kw_only=False):
    """Play against a player, watch two, or step through a tournament game."""

    player: Annotated[PlayerSpec | None, PLAYER_HELP] = None
    _: KW_ONLY
    text: Annotated[bool, "Play in the terminal."] = False
    side: Annotated[str | None, SIDE_HELP] = None
    watch: Annotated[PlayerSpec | None, "Watch PLAYER move first against this one."] = None
    position: str | None = None
    depth: Annotated[int | None, "By default 4, unless --time is given."] = None
    time: Annotated[float | None, "Only the computer is timed."] = None
    replay: Annotated[str | None, "Step through a game of this tournament."] = None
    number: Annotated[int | None, "The game to replay, from 1 (the default)."] = None
    output: TextIO | None = None  # of a game in the terminal; by default stdout


class EngineOptions(Exact, Seeded, WithPlayers, kw_only=False):
    """Serve a player to another program, on standard input and output."""

    player: Annotated[PlayerSpec, "Any player. PLAYER@3 fixes its depth."]
    _: KW_ONLY
    gtp: Annotated[bool, "Speak the Go Text Protocol, for Othello."] = False
    input: TextIO | None = None  # by default stdin
    output: TextIO | None = None  # by default stdout
