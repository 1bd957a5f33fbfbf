"""A person against a player, two players watched, a recorded game, or a player served."""

import sys
from contextlib import closing, redirect_stdout
from dataclasses import dataclass, replace
from typing import TextIO

import plytune
from evolve.players.protocols.gtp_server import GtpServer
from evolve.players.protocols.nboard_server import NboardServer
from evolve.players.protocols.server import LineServer, ServedPlayer
from evolve.players.resolver import PlayerSpec
from experiments.runs.workspace import Workspace
from games import load_game
from games.game import Game
from games.othello import Othello
from games.records.record import RESULTS
from plytune.api.common.arguments import board_size, read_position
from plytune.api.common.context import open_engine
from plytune.api.common.players import resolver_for
from plytune.api.common.signatures import takes
from plytune.interactive.display import why_no_window
from plytune.interactive.replay import game_of_run, open_replay
from plytune.interactive.session import SIDES, Session
from plytune.interactive.terminal import Terminal
from plytune.options.playing import EngineOptions, PlayOptions
from plytune_base.errors import InputError, unknown
from search.player import Limit, Player


@dataclass(frozen=True)
class PlayResult:
    """The game as it stood at the end, with the keys of a tournament's `games.json`."""

    first: str
    second: str
    start: str
    moves: list[str]
    result: str  # 1-0, 1/2-1/2 or 0-1, or * if it was left unfinished
    reason: str
    notes: list[str]


@takes(PlayOptions)
def play(options: PlayOptions) -> PlayResult:
    """Play `side` against `player`, in a window or, with `text`, on standard input and `output`.

    With `watch`, `player` moves first against that player. With `replay`, step through game
    `number` of that tournament, while `player` scores the positions.
    """
    _check_options(options)
    folder = Workspace(options.workspace)
    limit = Limit(options.depth, None, options.time, options.exact, options.threads)
    if options.replay is None:
        played = load_game(options.game, board_size(options.game, options.position, options.size))
    else:
        played = game_of_run(folder, options.replay, options.game, options.size)
    resolver = resolver_for(options, played)
    game = played.name if options.replay else resolver.game_for(options.player, options.watch)
    engine, notes = open_engine(game, played.size, options.plugin), resolver.notes
    if not (limit.depth or limit.seconds or engine.game.is_built_in):  # those answer at once
        limit = replace(limit, depth=engine.usual_depth)

    def resolve(spec: PlayerSpec | None) -> Player:
        usual = "champion" if "champion" in engine.built_in_names else "baseline"
        return resolver.resolve(usual if spec is None else spec, engine).with_default(limit)

    first = resolve(options.player)
    players = [first, first if options.watch is None else resolve(options.watch)]
    adviser = next((each for each in players if each.weights), None) or resolve(None)
    if options.replay is None:
        people = _read_side(engine.game, options.side) if options.watch is None else ()
        start = read_position(engine.game, options.position)
        session = Session(engine, players, adviser, start, people, options.seed)
    else:
        session = open_replay(
            engine, adviser, folder, options.replay, 1 if options.number is None else options.number
        )
    with closing(session):
        notes += session.check_players()
        _show(session, options.text, options.output or sys.stdout)
    return _result(session, notes)


@takes(EngineOptions)
def engine(options: EngineOptions) -> None:
    """Answer the commands in `input` on `output`, as `player`, until `quit` or their end."""
    lines, output = options.input or sys.stdin, options.output or sys.stdout
    with redirect_stdout(sys.stderr):  # what a plugin prints must not pass for a reply
        resolver = resolver_for(options)
        opened = open_engine(resolver.game_for(options.player), options.size, options.plugin)
        if options.gtp and options.nboard:
            raise InputError("An engine speaks one protocol. Drop --gtp or --nboard.")
        if (options.gtp or options.nboard) and not isinstance(opened.game, Othello):
            title = "GTP" if options.gtp else "NBoard"
            raise InputError(f"{title} serves othello, not {opened.game}. Drop --{title.lower()}.")
        player = resolver.resolve(options.player, opened)
        with closing(ServedPlayer(opened, player, options.seed, options.exact)) as served:
            for note in [*resolver.notes, *served.get_ready()]:
                print(f"Note: {note}", file=sys.stderr)
            for reply in _server(served, options).replies(lines):
                print(reply, file=output, flush=True)


def _server(served: ServedPlayer, options: EngineOptions) -> GtpServer | NboardServer | LineServer:
    if options.gtp:
        return GtpServer(served, plytune.__version__)
    return NboardServer(served) if options.nboard else LineServer(served)


def _check_options(options: PlayOptions) -> None:
    side, watch, replay = options.side, options.watch, options.replay
    if replay is None and options.number is not None:
        raise InputError("--number chooses a game of a tournament. Name that with --replay.")
    if replay is not None and (side, watch, options.position) != (None, None, None):
        raise InputError("--replay shows a game as it went. Drop --side, --watch and --position.")
    if watch is not None and side is not None:
        raise InputError("With --watch, two players have both sides. Drop --side.")


def _read_side(game: Game, side: str | None) -> tuple[int, ...]:
    choices: dict[str, tuple[int, ...]] = {game.side_names[each].lower(): (each,) for each in SIDES}
    choices |= {"first": (0,), "second": (1,), "both": SIDES, "none": ()}
    name = "first" if side is None else side.strip().lower()
    if name not in choices:
        raise unknown("side", name, choices)
    return choices[name]


def _show(session: Session, text: bool, output: TextIO) -> None:
    if not text:
        obstacle = why_no_window() if session.game.has_cells else "the game has no cells() to draw"
        if obstacle is None:
            from plytune.interactive.window import Window

            Window(session).run()
            return
        print(f"Playing in the terminal, because {obstacle}.", file=sys.stderr)
    Terminal(session, output).run()


def _result(session: Session, notes: list[str]) -> PlayResult:
    game, ending = session.game, session.ending
    return PlayResult(
        first=session.name(0),
        second=session.name(1),
        start=game.format_position(session.positions[0]),
        moves=[game.format_move(move) for move in session.moves],
        result=RESULTS[ending.result if ending else None],
        reason=ending.reason if ending else "unfinished",
        notes=list(dict.fromkeys(notes)),
    )
