"""The search compiled for one game and one feature library, as seen from Python."""

import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from features.champions import CHAMPION, champion_files, load_champion
from features.edition import Edition
from features.evaluator import Evaluator, measure_all
from features.plugin_code import Plugin
from features.plugins import install_games, library_with, restore_built_in_games
from features.weights import Weights
from games import load_game
from games.game import Game
from games.rules import IntBuffer, Move, Position, generate_moves, is_drawn, is_over, progress
from plytune_base.errors import InputError
from search.compile.flexible_array import new_block, whole
from search.compile.interpreter import Interpreter
from search.compile.linker import Kernel, Linker
from search.compile.linking import (
    PluginCode,
    blaming_compiled_rules,
    compiled_form,
    form_of,
    linker_for,
    plugin_code,
    why_not_compiled,
)
from search.compile.packing import packed_player
from search.compile.positions import Rows
from search.compile.primitives import load_position
from search.compile.user_rules.compiled import CompiledRules
from search.kernels.deepening import search
from search.kernels.perft import perft
from search.kernels.scores import evaluate, final_score
from search.kernels.structs import (
    MAX_DEPTH,
    THREAD_DATA,
    PackedPlayer,
    ThreadData,
)
from search.player import Limit, Player
from search.solve.tablebase import Values, load_tablebase

IntArray = NDArray[np.int64]

STOP_POLL_SECONDS = 0.02
SLOWDOWN = 10  # how many times fewer games are played, by default, where Python plays them
DEAR_SLOWDOWN = 25  # and where they would be dear even if compiled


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
        self.edition = Edition()
        self._is_selective = False
        self._recently_packed: list[tuple[Player, PackedPlayer]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker is sent the plugins' text, and compiles for itself."""
        return _rebuilt, (self.game.name, self.game.size, self.library.plugins)

    @cached_property
    def selective(self) -> Self:
        """The same engine with the selective search compiled in."""
        other = object.__new__(type(self))
        vars(other).update(vars(self), _is_selective=True)
        return other

    @property
    def slowdown(self) -> int:
        """1, unless the game is dear to play or runs as plain Python."""
        if not self.runs_as_python:
            return self.game.slowdown
        return SLOWDOWN if self.game.slowdown == 1 else DEAR_SLOWDOWN

    @property
    def runs_as_python(self) -> bool:
        """Whether the game or a feature does, so that threads cannot play at once."""
        return self.is_interpreted or bool(self.plugin_code.uncompilable)

    @property
    def is_interpreted(self) -> bool:
        """Whether the rules do, and so the search too."""
        return isinstance(self._linker, Interpreter)

    @property
    def obstacle(self) -> str:
        """What keeps rules that were meant to be compiled as plain Python, if anything."""
        form = form_of(type(self.game))
        return why_not_compiled(self.library.plugins, form) if isinstance(form, Exception) else ""

    @property
    def usual_depth(self) -> int:
        """At which games are played by default."""
        return max(self.game.default_depth // (2 if self.runs_as_python else 1), 1)

    @property
    def plugin_code(self) -> PluginCode:
        return plugin_code(type(self.game), self.library)

    def scaled(self, budget: int) -> int:
        """A usual number of games or positions, cut to what this engine has time for."""
        return max(budget // self.slowdown, 1)

    def call(self, kernel: Kernel, *arguments: Any) -> Any:
        """Run any kernel, compiled for this game."""
        if self.game.is_built_in or self.is_interpreted:
            return self._linker.call(kernel, *arguments)
        self._linker.prepare(kernel, *arguments)
        with blaming_compiled_rules(self.game, self.library.plugins):
            return self._linker.call(kernel, *arguments)

    def must_compile(self, kernel: Kernel, *arguments: Any) -> bool:
        """Whether `call` would have to wait for the compiler."""
        return isinstance(self._linker, Linker) and not self._linker.is_cached(kernel, *arguments)

    @property
    def _linker(self) -> Linker | Interpreter:
        return linker_for(type(self.game), self.library, self._is_selective)

    def call_cancellable(
        self,
        kernel: Kernel,
        thread: ThreadData,
        *arguments: Any,
        stop: threading.Event | None = None,
    ) -> Any:
        """Run a long kernel on another thread, since Ctrl-C cannot reach into compiled code."""
        return self.call_together(kernel, [thread], *arguments, stop=stop)

    def call_together(
        self,
        kernel: Kernel,
        threads: Sequence[ThreadData],
        *arguments: Any,
        stop: threading.Event | None = None,
    ) -> Any:
        """Run a long kernel on each thread, until one of them has finished. Returns its result."""
        self._linker.prepare(kernel, threads[0], *arguments)  # here, where Ctrl-C can reach
        for thread in threads:
            thread["cancelled"] = stop is not None and stop.is_set()
            thread["nodes"] = 0
        with ThreadPoolExecutor(len(threads)) as executor:
            try:
                running = [executor.submit(self.call, kernel, each, *arguments) for each in threads]
                while not (done := wait(running, STOP_POLL_SECONDS, FIRST_COMPLETED).done):
                    for thread in threads:
                        thread["cancelled"] = stop is not None and stop.is_set()
                return done.pop().result()
            finally:
                for thread in threads:
                    thread["cancelled"] = True

    @property
    def built_in_names(self) -> list[str]:
        return [*self.library.players, *champion_files(self.game)]

    def built_in(self, name: str) -> Player:
        """A champion, or one of the library's named evaluators, such as `baseline`."""
        if name not in self.library.players:
            find = self.edition.champion_file
            file = find(self.game) if name == CHAMPION else champion_files(self.game)[name]
            return Player(name, load_champion(file))
        weights = self.library.players[name]
        return Player(name, Weights.from_rows(self.game, list(weights), [list(weights.values())]))

    def pack_player(self, player: Player) -> PackedPlayer:
        """A player as the record that kernels read."""
        evaluator = (
            Evaluator.of(player.weights, self.game, self.library) if player.weights else None
        )
        return self.bound(packed_player(player, evaluator, self.columns))

    def bound(self, packed: PackedPlayer) -> PackedPlayer:
        """Tell a player where its plugins' code is, which differs from process to process."""
        addresses = self.plugin_code.addresses
        packed["addresses"][: len(addresses)] = addresses
        return packed

    def packed(self, player: Player) -> PackedPlayer:
        """A game asks for the same players at every turn, and tables are slow to unfold."""
        for known, packed in self._recently_packed:
            if known == player:
                return packed
        packed = self.pack_player(player)
        self._recently_packed = [(player, packed), *self._recently_packed[:1]]
        return packed

    def pack(self, positions: Iterable[Position]) -> IntArray:
        """Positions as the rows that kernels read."""
        return self._rows.pack(list(positions))

    def unpack(self, rows: IntArray) -> list[Position]:
        return self._rows.unpack(rows)

    def without_passes(self, rows: IntArray) -> IntArray:
        """Rows of a plain game, with only what tells one position from another at the same ply."""
        return np.where(np.isin(np.arange(rows.shape[1]), self._rows.incidentals), 0, rows)

    @cached_property
    def _rows(self) -> Rows | CompiledRules | Interpreter:
        """What packs and unpacks positions."""
        if isinstance(linker := self._linker, Interpreter):
            return linker
        return compiled_form(type(self.game)).rows

    def search(
        self,
        position: Position,
        player: Player,
        earlier: Sequence[Position] = (),
        stop: threading.Event | None = None,
        scores_every_move: bool = False,
        threads: Sequence[ThreadData] = (),
        packed: PackedPlayer | None = None,
    ) -> SearchResult:
        """Search a position. `earlier` is the game so far, for the draw rules.

        Another thread may set `stop`. The result is then that of the deepest search to have
        ended, or the first legal move at depth 0. A selective search gains from being given the
        same `threads` at each move of a game. A caller that changes the budgets from move to move
        gives its own `packed` player.
        """
        threads = threads or self.threads_for(player)
        threads[0]["scores_every_move"] = scores_every_move
        line = self.pack([*earlier, position])
        engine = self.selective if player.search_options else self
        packed = self.packed(player) if packed is None else packed
        has_move = engine.call_together(_search_last, threads, packed, line, stop=stop)
        thread = threads[0] if scores_every_move else max(threads, key=_certainty)
        move = int(thread["best_move"]) if has_move else None
        score, depth = int(thread["best_score"]), int(thread["depth_reached"])
        nodes = sum(int(each["nodes"]) for each in threads)
        scored = len(self.game.legal_moves(position)) if scores_every_move else 0
        move_scores = tuple(thread["move_scores"][:scored].tolist())
        exact = bool(thread["exact"] or not has_move)
        return SearchResult(move, score, depth, nodes, exact, move_scores)

    def threads_for(self, player: Player) -> list[ThreadData]:
        if player.threads > 1 and self.runs_as_python:
            raise InputError("Several threads cannot share a game or a feature in plain Python.")
        threads = list(whole(new_thread_data(player.threads)))
        for index, thread in enumerate(threads):
            thread["index"] = index
            thread["tablebase"] = self.tablebase_address if player.uses_tablebase else 0
        return threads

    def compile_search(self, player: Player | None = None) -> None:
        """Get `search` ready now, off any clock and on this thread, where Ctrl-C can reach."""
        anyone = Player("anyone", limit=Limit(depth=1))
        engine = self.selective if player and player.search_options else self
        thread, line = self.threads_for(player or anyone)[0], self.pack([self.game.start()])
        engine.call(_search_last, thread, self.pack_player(anyone), line)

    @property
    def tablebase_address(self) -> int:
        """Built on first use. It is 0 if the game has none."""
        if not self.game.endings:
            return 0
        with _building:
            return int(_tablebase(type(self.game)).ctypes.data)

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
        self.call(_measure_each, self.pack_player(Player("anyone")), rows, values, progresses)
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
        return int(self.call_cancellable(perft, new_thread_data(), row, depth, finished_game))


def check_perft_depth(depth: int) -> None:
    if not 0 <= depth <= MAX_DEPTH:
        raise InputError(f"The depth must be from 0 to {MAX_DEPTH}, not {depth}.")


def new_thread_data(block: int = 1) -> ThreadData:
    """The first of a block of so many."""
    return new_block(THREAD_DATA, block)[0]


def _certainty(thread: ThreadData) -> tuple[int, int, int]:
    return thread["exact"], thread["move_depth"], thread["move_score"]


_building = threading.Lock()


@cache
def _tablebase(game_type: type[Game]) -> Values:
    game = game_type()
    return load_tablebase(game, Engine(game).call)


def _rebuilt(game: str, size: int, plugins: tuple[Plugin, ...]) -> Engine:
    restore_built_in_games()  # a worker may have served another job
    install_games(plugins)
    return _engine_for(game, size, plugins)


@cache
def _engine_for(game: str, size: int, plugins: tuple[Plugin, ...]) -> Engine:
    return Engine(load_game(game, size), plugins)


def _search_last(thread: ThreadData, packed: PackedPlayer, line: IntArray) -> bool:
    """Search the last position of a line of play, and return whether it has a move."""
    for ply in range(len(line)):
        is_drawn(load_position(line[ply]), thread.history, ply)
    position = load_position(line[-1])
    if is_over(position):
        thread.best_score = final_score(position, 0)
        return False
    generate_moves(position, thread.moves[0])
    thread.game_ply, thread.best_move = len(line) - 1, thread.moves[0, 0]
    thread.best_score = thread.depth_reached = thread.move_depth = thread.exact = 0
    search(thread, packed, position)
    return True


def _evaluate_each(packed: PackedPlayer, rows: IntArray, scores: IntBuffer) -> None:
    for index in range(len(rows)):
        scores[index] = evaluate(packed, load_position(rows[index]))


def _measure_each(
    packed: PackedPlayer, rows: IntArray, values: IntArray, progresses: IntBuffer
) -> None:
    for index in range(len(rows)):
        position = load_position(rows[index])
        measure_all(position, values[index], packed.addresses)
        progresses[index] = progress(position)


def _check_each(rows: IntArray, finished: IntBuffer) -> None:
    for index in range(len(rows)):
        finished[index] = is_over(load_position(rows[index]))
