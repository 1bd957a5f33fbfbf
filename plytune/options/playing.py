"""The options of `play` and `engine`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, TextIO

from plytune.options import Flag
from plytune.options.shared import Exact, PlayerSpec, Seeded, WithPlayers, WithSearch

PLAYER_HELP = (
    "A weights file, a run, a built-in, a course file, engine:COMMAND or gtp:COMMAND. "
    "By default the champion, or else the baseline."
)
SIDE_HELP = "Your side: its colour, first (the default), second, both or none."


@dataclass(frozen=True)
class PlayOptions(WithSearch, Seeded, WithPlayers):
    """Play against a player, watch two, or step through a tournament game."""

    player: Annotated[PlayerSpec | None, Flag(PLAYER_HELP)] = None
    _: KW_ONLY
    text: Annotated[bool, Flag("Play in the terminal.")] = False
    side: Annotated[str | None, Flag(SIDE_HELP)] = None
    watch: Annotated[PlayerSpec | None, Flag("Watch PLAYER move first against this one.")] = None
    position: Annotated[str | None, Flag("Start from this position.")] = None
    depth: Annotated[int | None, Flag("Search depth; 4 unless --time is given.")] = None
    time: Annotated[float | None, Flag("The computer's seconds a move.")] = None
    replay: Annotated[str | None, Flag("Step through a game of this tournament.")] = None
    number: Annotated[int | None, Flag("The game to replay, from 1 (the default).")] = None
    output: TextIO | None = None  # of a game in the terminal; by default stdout


@dataclass(frozen=True)
class EngineOptions(Exact, Seeded, WithPlayers):
    """Serve a player to another program, on standard input and output."""

    player: Annotated[PlayerSpec, Flag("Any player. PLAYER@3 fixes its depth.")]
    _: KW_ONLY
    gtp: Annotated[bool, Flag("Speak the Go Text Protocol, for Othello.")] = False
    input: TextIO | None = None  # by default stdin
    output: TextIO | None = None  # by default stdout
