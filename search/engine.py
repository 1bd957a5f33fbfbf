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
from features.evaluator import Evaluator, library_kernels, measure_all
from features.library import Library, Plugin
from features.patterns.pattern import planes
from features.plugins import library_with
from features.weights import Weights
from games import rules
from games.game import Game
from games.rules import IntBuffer, Move, Position, generate_moves, is_drawn, is_over, progress
from plytune_base.errors import InputError
from search import alphabeta, deepening, perft
from search.compile.flexible_array import new_record
from search.compile.linker import Kernel, Linker
from search.compile.primitives import load_position
from search.pattern_lookup import mover_with_tables
from search.player import Limit, Player
from search.structs import MAX_DEPTH, SCRATCH, UNLIMITED, Mover, Scratch, mover_layout
from search.transposition import table_mask

IntArray = NDArray[np.int64]

STOP_POLL_SECONDS = 0.02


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
        self._mover_layout = mover_layout(len(self.columns))
        self._recent_movers: list[tuple[Player, Mover]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's worker is sent the plugins' text, and compiles for itself."""
        return Engine, (self.game, self.library.plugins)

    def call(self, kernel: Kernel, *arguments: Any) -> Any:
        """Run any kernel, compiled for this game."""
        return _linker(type(self.game), self.library).call(kernel, *arguments)

    def call_cancellable(
        self, kernel: Kernel, scratch: Scratch, *arguments: Any, stop: threading.Event | None = None
    ) -> Any:
        """Run a long kernel on another thread, since Ctrl-C cannot reach into compiled code."""
        scratch["cancelled"] = True
        self.call(kernel, scratch, *arguments)  # compiles here, where it can be interrupted
        scratch["cancelled"], scratch["nodes"] = False, 0
        with ThreadPoolExecutor(1) as thread:
            try:
                running = thread.submit(self.call, kernel, scratch, *arguments)
                while not wait([running], STOP_POLL_SECONDS).done:
                    scratch["cancelled"] = stop is not None and stop.is_set()
                return running.result()
            finally:
                scratch["cancelled"] = True

    @property
    def built_in_names(self) -> list[str]:
        return [*self.library.players, *champion_files(self.game)]

    def built_in(self, name: str) -> Player:
        """A champion, or one of the library's named evaluators, such as `baseline`."""
        if name not in self.library.players:
            return Player(name, load_champion(self.game, name))
        weights = self.library.players[name]
        return Player(name, Weights.from_rows(self.game, list(weights), [list(weights.values())]))

    def mover(self, player: Player) -> Mover:
        """A player as the record that kernels read."""
        limit = player.limit or Limit()
        evaluator = player.weights and Evaluator.of(player.weights, self.game, self.library)
        if evaluator and evaluator.tables:
            mover = mover_with_tables(self._mover_layout, evaluator)
        else:
            mover = new_record(self._mover_layout)
        mover["policy"], mover["prunes"] = player.policy, player.prunes
        mover["depth"], mover["node_budget"] = limit.max_depth, limit.nodes or UNLIMITED
        mover["time_budget"] = limit.nanoseconds
        mover["table_mask"] = table_mask(limit.likely_nodes)
        if evaluator:
            mover["phase_at"] = evaluator.phase_at
            scalars = [name for name in evaluator.whole_weights[0] if name in self.columns]
            columns = [self.columns[name] for name in scalars]
            mover["width"] = max(columns, default=-1) + 1
            for phase, weights in enumerate(evaluator.whole_weights):
                mover["weights"][phase, columns] = [weights[name] for name in scalars]
        return mover

    def _recent_mover(self, player: Player) -> Mover:
        """A game asks for the same movers at every turn, and tables are slow to unfold."""
        for known, mover in self._recent_movers:
            if known == player:
                return mover
        mover = self.mover(player)
        self._recent_movers = [(player, mover), *self._recent_movers[:1]]
        return mover

    def pack(self, positions: Iterable[Position]) -> IntArray:
        """Positions as the rows that kernels read."""
        rows = np.array(list(positions), np.uint64).view(np.int64)
        return rows.reshape(-1, len(self.game.start()))

    def unpack(self, rows: IntArray) -> list[Position]:
        position_type = type(self.game.start())
        return [position_type(*row) for row in rows.view(np.uint64).tolist()]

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
        scratch = new_scratch()
        scratch["scores_every_move"] = scores_every_move
        line = self.pack([*earlier, position])
        mover = self._recent_mover(player)
        has_move = self.call_cancellable(_search_last, scratch, mover, line, stop=stop)
        move = int(scratch["best_move"]) if has_move else None
        score, depth, nodes = (int(scratch[f]) for f in ("best_score", "depth_reached", "nodes"))
        scored = len(self.game.legal_moves(position)) if scores_every_move else 0
        move_scores = tuple(scratch["move_scores"][:scored].tolist())
        exact = bool(scratch["exact"] or not has_move)
        return SearchResult(move, score, depth, nodes, exact, move_scores)

    def compile_search(self) -> None:
        """Compile `search` now, off any clock and on this thread, where Ctrl-C can reach."""
        anyone = self.mover(Player("anyone", limit=Limit(depth=1)))
        self.call(_search_last, new_scratch(), anyone, self.pack([self.game.start()]))

    def evaluate(self, rows: IntArray, player: Player) -> IntArray:
        """The static score of each position, for its side to move."""
        return self.evaluate_with(rows, self.mover(player))

    def evaluate_with(self, rows: IntArray, mover: Mover) -> IntArray:
        scores = np.empty(len(rows), np.int64)
        self.call(_evaluate_each, mover, rows, scores)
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
        return int(self.call_cancellable(perft.perft, new_scratch(), row, depth, finished_game))


def check_perft_depth(depth: int) -> None:
    if not 0 <= depth <= MAX_DEPTH:
        raise InputError(f"The depth must be from 0 to {MAX_DEPTH}, not {depth}.")


def new_scratch() -> Scratch:
    return np.zeros(1, SCRATCH)[0]


@cache
def _linker(game_type: type[Game], library: Library) -> Linker:
    game = game_type()  # every size of a game has the same kernels
    slots: dict[Kernel, Kernel] = {slot: game.rule(slot) for slot in rules.SLOTS}
    return Linker(slots | library_kernels(library) | {planes: library.planes}, type(game.start()))


def _search_last(scratch: Scratch, mover: Mover, line: IntArray) -> bool:
    """Search the last position of a line of play, and return whether it has a move."""
    for ply in range(len(line)):
        is_drawn(load_position(line[ply]), scratch.history, ply)
    position = load_position(line[-1])
    if is_over(position):
        scratch.best_score = alphabeta.final_score(position, 0)
        return False
    generate_moves(position, scratch.moves[0])
    scratch.game_ply, scratch.best_move = len(line) - 1, scratch.moves[0, 0]
    deepening.search(scratch, mover, position)
    return True


def _evaluate_each(mover: Mover, rows: IntArray, scores: IntBuffer) -> None:
    for index in range(len(rows)):
        scores[index] = alphabeta.evaluate(mover, load_position(rows[index]))


def _measure_each(rows: IntArray, values: IntArray, progresses: IntBuffer) -> None:
    for index in range(len(rows)):
        position = load_position(rows[index])
        measure_all(position, values[index])
        progresses[index] = progress(position)


def _check_each(rows: IntArray, finished: IntBuffer) -> None:
    for index in range(len(rows)):
        finished[index] = is_over(load_position(rows[index]))
