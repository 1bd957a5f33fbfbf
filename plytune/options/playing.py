"""The options of `match`, `play` and `engine`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Annotated, TextIO

from experiments.options import Flag
from plytune.options.shared import (
    MATCH_GAMES,
    Adjudicated,
    Exact,
    FromBook,
    GamesOptions,
    Named,
    OnCluster,
    PathLike,
    PlayerSpec,
    Refereed,
    Seeded,
    WithPlayers,
    WithSearch,
)

SPRT_GAMES = 100_000  # the most that a sequential test plays
GAMES_HELP = f"Games to play: {MATCH_GAMES:,}, or up to {SPRT_GAMES:,} with --sprt."
SAVE_HELP = "Write the games to this file, as PGN or PDN; in Othello also .txt or .wtb."
ANY_PLAYER = (
    "A weights file, a run, a built-in, a Python file, FILE.py:FUNCTION, or a COMMAND after "
    "engine:, uci:, gtp: or nboard:."
)
PLAYER_HELP = (
    f"{ANY_PLAYER} "
    "PLAYER@3, @5000n, @0.5s or @10+0.1 gives it its own depth, nodes, time a move or game clock, "
    "and @0.5sx2 two threads."
)
SIDE_HELP = "Your side: its colour, first (the default), second, both or none."


class MatchOptions(
    FromBook, Named, Refereed, Adjudicated, WithSearch, GamesOptions, OnCluster, kw_only=False
):
    """Rate A against B, over colour-swapped pairs of games."""

    a: Annotated[PlayerSpec, PLAYER_HELP]
    b: Annotated[PlayerSpec, PLAYER_HELP]
    _: KW_ONLY
    depth: Annotated[int | None, "By default 4, or less in a game with many moves."] = None
    nodes: int | None = None
    time: float | None = None
    games: Annotated[int | None, GAMES_HELP] = None
    sprt: Annotated[
        str | Sequence[float] | None, Flag("Stop once one of two Elo bounds is accepted.", "E0,E1")
    ] = None
    epsilon: float = 0.0
    memory: int | None = None
    save: Annotated[PathLike | None, Flag(SAVE_HELP, "FILE")] = None
    force: Annotated[bool, "Let --save replace a file."] = False


class PlayOptions(WithSearch, Seeded, WithPlayers, kw_only=False):
    """Play against a player, watch two, or step through a tournament game."""

    player: Annotated[PlayerSpec | None, f"{ANY_PLAYER} By default champion, or baseline."] = None
    _: KW_ONLY
    text: Annotated[bool, "Play in the terminal."] = False
    side: Annotated[str | None, SIDE_HELP] = None
    watch: Annotated[PlayerSpec | None, "Watch PLAYER move first against this one."] = None
    position: str | None = None
    depth: Annotated[int | None, "By default 4, or less in a plugin's slow game."] = None
    time: Annotated[float | None, "Only the computer is timed."] = None
    replay: Annotated[str | None, "Step through a game of this tournament."] = None
    number: Annotated[int | None, "The game to replay, from 1 (the default)."] = None
    output: TextIO | None = None  # of a game in the terminal; by default stdout


class EngineOptions(Exact, Seeded, WithPlayers, kw_only=False):
    """Serve a player to another program, on standard input and output."""

    player: Annotated[PlayerSpec, "Any player. PLAYER@3 fixes its depth."]
    _: KW_ONLY
    gtp: Annotated[bool, "Speak the Go Text Protocol, for Othello."] = False
    nboard: Annotated[bool, "Speak NBoard's protocol, for Othello."] = False
    input: TextIO | None = None  # by default stdin
    output: TextIO | None = None  # by default stdout
