"""The search compiled for one game and one feature library, as seen from Python."""

import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from features.champions import champion_files, load_champion
from features.evaluator import Evaluator, measure_all
from features.plugin_code import Plugin
from features.plugins import install_games, library_with
from features.weights import Weights
from games import load_game
from games.game import Game
from games.plain import PlainGame
from games.rules import IntBuffer, Move, Position, generate_moves, is_drawn, is_over, progress
from plytune_base.errors import InputError
from search import alphabeta, deepening, perft
from search.compile.flexible_array import new_struct
from search.compile.linker import Kernel, Linker
from search.compile.primitives import load_position
from search.interpreter import Interpreter
from search.linking import linker_for, uncompilable
from search.pattern_lookup import packed_with_tables
from search.player import Limit, Player
from search.structs import (
    MAX_DEPTH,
    THREAD_DATA,
    UNLIMITED,
    PackedPlayer,
    ThreadData,
    player_layout,
)
from search.transposition import table_mask

IntArray = NDArray[np.int64]

STOP_POLL_SECONDS = 0.02
SLOWDOWN = 10  # how many times fewer games are played, by default, where Python plays them


@dataclass(frozen=True)
class SearchResult:
    move: Move | None  # None if the game is over
    score: int  # for the side to move, in the evaluator's whole points
    depth: int
    nodes: int
    exact: bool = False  # no line that matters was cut short by the depth
    move_scores: tuple[int, ...] = ()  # in the game's order, if they were asked for


class Engine:
    def __init__(self, game: Game, plugins: tuple[Plugin, ...] = ()) -> None:
        self.game = game
        self.library = library_with(game.name, plugins)
        self.columns = {name: column for column, name in enumerate(self.library.features)}
        self._player_layout = player_layout(len(self.columns))
        self._recently_packed: list[tuple[Player, PackedPlayer]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent the plugins' text, and compiles for itself."""
        return _rebuilt, (self.game.name, self.game.size, self.library.plugins)

    @property
    def slowdown(self) -> int:
        """1, unless the game or a feature runs as plain Python."""
        is_slow = isinstance(self.game, PlainGame) or uncompilable(type(self.game), self.library)
        return SLOWDOWN if is_slow else 1

    def scaled(self, budget: int) -> int:
        """A usual number of games or positions, cut to what this engine has time for."""
        return max(budget // self.slowdown, 1)

    def call(self, kernel: Kernel, *arguments: Any) -> Any:
        """Run any kernel, compiled for this game."""
        return self._linker.call(kernel, *arguments)

    def must_compile(self, kernel: Kernel, *arguments: Any) -> bool:
        """Whether `call` would have to wait for the compiler."""
        return isinstance(self._linker, Linker) and not self._linker.is_cached(kernel, *arguments)

    @property
    def _linker(self) -> Linker | Interpreter:
        return linker_for(type(self.game), self.library)

    def call_cancellable(
        self,
        kernel: Kernel,
        thread: ThreadData,
        *arguments: Any,
        stop: threading.Event | None = None,
    ) -> Any:
        """Run a long kernel on another thread, since Ctrl-C cannot reach into compiled code."""
        thread["cancelled"] = True
        self.call(kernel, thread, *arguments)  # compiles here, where it can be interrupted
        thread["cancelled"], thread["nodes"] = False, 0
        with ThreadPoolExecutor(1) as executor:
            try:
                running = executor.submit(self.call, kernel, thread, *arguments)
                while not wait([running], STOP_POLL_SECONDS).done:
                    thread["cancelled"] = stop is not None and stop.is_set()
                return running.result()
            finally:
                thread["cancelled"] = True

    @property
    def built_in_names(self) -> list[str]:
        return [*self.library.players, *champion_files(self.game)]

    def built_in(self, name: str) -> Player:
        """A champion, or one of the library's named evaluators, such as `baseline`."""
        if name not in self.library.players:
            return Player(name, load_champion(self.game, name))
        weights = self.library.players[name]
        return Player(name, Weights.from_rows(self.game, list(weights), [list(weights.values())]))

    def pack_player(self, player: Player) -> PackedPlayer:
        """A player as the record that kernels read."""
        limit = player.limit or Limit()
        evaluator = player.weights and Evaluator.of(player.weights, self.game, self.library)
        if evaluator and evaluator.tables:
            packed = packed_with_tables(self._player_layout, evaluator)
        else:
            packed = new_struct(self._player_layout)
        packed["policy"], packed["prunes"] = player.policy, player.prunes
        packed["depth"], packed["node_budget"] = limit.max_depth, limit.nodes or UNLIMITED
        packed["time_budget"] = limit.nanoseconds
        packed["table_mask"] = table_mask(limit.likely_nodes)
        if evaluator:
            packed["phase_at"] = evaluator.phase_at
            scalars = [name for name in evaluator.whole_weights[0] if name in self.columns]
            columns = [self.columns[name] for name in scalars]
            packed["width"] = max(columns, default=-1) + 1
            for phase, weights in enumerate(evaluator.whole_weights):
                packed["weights"][phase, columns] = [weights[name] for name in scalars]
        return packed

    def _packed(self, player: Player) -> PackedPlayer:
        """A game asks for the same players at every turn, and tables are slow to unfold."""
        for known, packed in self._recently_packed:
            if known == player:
                return packed
        packed = self.pack_player(player)
        self._recently_packed = [(player, packed), *self._recently_packed[:1]]
        return packed

    def pack(self, positions: Iterable[Position]) -> IntArray:
        """Positions as the rows that kernels read."""
        if isinstance(self.game, PlainGame):
            return self._interpreter.pack(list(positions))
        rows = np.array(list(positions), np.uint64).view(np.int64)
        return rows.reshape(-1, len(self.game.start()))

    def unpack(self, rows: IntArray) -> list[Position]:
        if isinstance(self.game, PlainGame):
            return list(map(self._interpreter.load, rows))
        position_type = type(self.game.start())
        return [position_type(*row) for row in rows.view(np.uint64).tolist()]

    @property
    def _interpreter(self) -> Interpreter:
        assert isinstance(self._linker, Interpreter)
        return self._linker

    def search(
        self,
        position: Position,
        player: Player,
        earlier: Sequence[Position] = (),
        stop: threading.Event | None = None,
        scores_every_move: bool = False,
    ) -> SearchResult:
        """Search a position. `earlier` is the game so far, for the draw rules.

        Another thread may set `stop`. The result is then that of the deepest search to have
        ended, or the first legal move at depth 0.
        """
        thread = new_thread_data()
        thread["scores_every_move"] = scores_every_move
        line = self.pack([*earlier, position])
        packed = self._packed(player)
        has_move = self.call_cancellable(_search_last, thread, packed, line, stop=stop)
        move = int(thread["best_move"]) if has_move else None
        score, depth, nodes = (int(thread[f]) for f in ("best_score", "depth_reached", "nodes"))
        scored = len(self.game.legal_moves(position)) if scores_every_move else 0
        move_scores = tuple(thread["move_scores"][:scored].tolist())
        exact = bool(thread["exact"] or not has_move)
        return SearchResult(move, score, depth, nodes, exact, move_scores)

    def compile_search(self) -> None:
        """Compile `search` now, off any clock and on this thread, where Ctrl-C can reach."""
        anyone = self.pack_player(Player("anyone", limit=Limit(depth=1)))
        self.call(_search_last, new_thread_data(), anyone, self.pack([self.game.start()]))

    def evaluate(self, rows: IntArray, player: Player) -> IntArray:
        """The static score of each position, for its side to move."""
        return self.evaluate_with(rows, self.pack_player(player))

    def evaluate_with(self, rows: IntArray, packed: PackedPlayer) -> IntArray:
        scores = np.empty(len(rows), np.int64)
        self.call(_evaluate_each, packed, rows, scores)
        return scores

    def measure(self, rows: IntArray) -> tuple[IntArray, IntArray]:
        """Every scalar feature's value in each position, by `columns`, and its progress."""
        values = np.empty((len(rows), len(self.columns)), np.int64)
        progresses = np.empty(len(rows), np.int64)
        self.call(_measure_each, rows, values, progresses)
        return values, progresses

    def measure_used(self, rows: IntArray, weights: Weights) -> tuple[IntArray, IntArray]:
        """As `measure`, for the features that some weights name, patterns included."""
        values, progresses = self.measure(rows)
        columns = [
            self.evaluate(rows, Player(name, weights.only(name)))
            if name in weights.tables
            else values[:, self.columns[name]]
            for name in weights.weights
        ]
        return np.stack(columns, axis=1), progresses

    def are_over(self, rows: IntArray) -> NDArray[np.bool_]:
        finished = np.empty(len(rows), np.int64)
        self.call(_check_each, rows, finished)
        return finished.astype(bool)

    def perft(self, position: Position, depth: int) -> int:
        check_perft_depth(depth)
        row, finished_game = self.pack([position])[0], int(self.game.perft_counts_finished_games)
        return int(self.call_cancellable(perft.perft, new_thread_data(), row, depth, finished_game))


def check_perft_depth(depth: int) -> None:
    if not 0 <= depth <= MAX_DEPTH:
        raise InputError(f"The depth must be from 0 to {MAX_DEPTH}, not {depth}.")


def new_thread_data() -> ThreadData:
    return np.zeros(1, THREAD_DATA)[0]


@cache
def _rebuilt(game: str, size: int, plugins: tuple[Plugin, ...]) -> Engine:
    install_games(plugins)
    return Engine(load_game(game, size), plugins)


def _search_last(thread: ThreadData, packed: PackedPlayer, line: IntArray) -> bool:
    """Search the last position of a line of play, and return whether it has a move."""
    for ply in range(len(line)):
        is_drawn(load_position(line[ply]), thread.history, ply)
    position = load_position(line[-1])
    if is_over(position):
        thread.best_score = alphabeta.final_score(position, 0)
        return False
    generate_moves(position, thread.moves[0])
    thread.game_ply, thread.best_move = len(line) - 1, thread.moves[0, 0]
    deepening.search(thread, packed, position)
    return True


def _evaluate_each(packed: PackedPlayer, rows: IntArray, scores: IntBuffer) -> None:
    for index in range(len(rows)):
        scores[index] = alphabeta.evaluate(packed, load_position(rows[index]))


def _measure_each(rows: IntArray, values: IntArray, progresses: IntBuffer) -> None:
    for index in range(len(rows)):
        position = load_position(rows[index])
        measure_all(position, values[index])
        progresses[index] = progress(position)


def _check_each(rows: IntArray, finished: IntBuffer) -> None:
    for index in range(len(rows)):
        finished[index] = is_over(load_position(rows[index]))
