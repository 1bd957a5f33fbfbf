"""A lone evaluator in its process: finding it, scoring with it, and searching over it."""

import inspect
import math
import random
import time
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from evolve.players.evaluators.calling import Scorer
from evolve.players.evaluators.compiling import Compiler
from evolve.players.evaluators.facts import Supplier
from evolve.players.evaluators.finding import find_reading
from evolve.players.evaluators.messages import read_game, read_position
from evolve.players.evaluators.reading import Reading
from evolve.players.host.protocol import Message, Setup
from evolve.players.host.scaffold import Scaffold
from evolve.players.worker.adapter import ProgramAdapter
from evolve.players.worker.examination import examined
from evolve.players.worker.scores import batch_of_scores
from games.chess import Chess
from games.game import Game
from games.rules import Position
from search.plain.alphabeta import AlphaBeta, Evaluate

KEPT_POSITIONS = 30_000  # a fit sends the same ones again for each set of constants


class EvaluatorAdapter(ProgramAdapter):
    """Once it is loaded, its `name` spells out the whole Reading."""

    def __init__(self, scaffold: Scaffold, setup: Setup) -> None:
        super().__init__(scaffold, setup)
        self.game = read_game(setup.game)
        self._is_chess, self._search_class = isinstance(self.game, Chess), AlphaBeta
        if self._is_chess:
            from search.plain.chess import ChessSearch  # which needs python-chess

            self._search_class = ChessSearch
        self.compiler = Compiler(self.game, self._source_of, lambda: self.library_imports())
        self.read_position = lru_cache(KEPT_POSITIONS)(partial(read_position, self.game))

    def find_player(self, module: ModuleType) -> None:
        found = find_reading(module, self.name or self.setup.name or "", self.game)
        self.name, self.reading = found.member, Reading.parse(found.member)
        self.notes += filter(None, [found.note])
        self.module, self.scorer = module, Scorer(module, self.reading, self.game)
        self.compiled: Evaluate | None = None
        self.score = self.scorer.on_board if self._is_chess else self.scorer

    def begin(self, side: int) -> None:
        """Nothing is remembered from game to game, so none depends on those before it."""
        super().begin(side)
        self.search = self._search_class(self.game, self._evaluate, self.reading.wants_root)

    def _evaluate(self, position: Position, side: int) -> float:
        if self.compiled:
            with suppress(Exception):  # its Python then gives the error's line
                if not math.isnan(score := self.compiled(position, side)):
                    return score
        if math.isnan(score := float(self.score(position, side))):
            raise ValueError(f"{self.reading.name} returned nan")
        return score

    def _source_of(self, file: str) -> bytes | None:
        """If it is one of the program's, which all lie in its process's working folder."""
        if file in self.setup.edits:
            return self.setup.edits[file].encode("latin-1")
        return Path(file).read_bytes() if Path(file).is_relative_to(Path.cwd()) else None


class _WatchedScorer(Scorer):
    """It keeps each board that it hands over, and how that looked then."""

    def __init__(self, module: ModuleType, reading: Reading, game: Game) -> None:
        self.given: list[tuple[Any, str]] = []
        super().__init__(module, reading, game)

    def supplier(self, place: str) -> Supplier:
        supply = super().supplier(place)

        def watched(position: Position, side: int) -> Any:
            board = supply(position, side)
            self.given.append((board, repr(board)))
            return board

        return watched if (place, "board") in self.reading.feeds else supply


class EvaluatorRequests:
    """What the host may ask. Positions are texts, and moves are given by their names."""

    def __init__(self, adapter: EvaluatorAdapter) -> None:
        self._adapter = adapter

    def find(self) -> Message:
        code = inspect.unwrap(self._adapter.scorer.function).__code__
        place = [code.co_filename, code.co_firstlineno]
        return {"name": code.co_name, "place": place, "is_callable": True}

    def compile(self, folder: str) -> Message:
        """If it is time to. The `verdict` is empty until there is one."""
        adapter = self._adapter
        adapter.compiled = adapter.compiled or adapter.compiler.compiled(
            adapter.scorer, Path(folder)
        )
        return {"verdict": adapter.compiler.verdict}

    def evaluate(self, positions: list[str], searcher: int) -> Message:
        """As leaves of a search by that side, and for that side."""
        adapter = self._adapter

        def score(text: str) -> Any:
            position = adapter.read_position(text)
            random.seed(0)  # some add noise, to break ties
            if adapter.reading.wants_root or position.side == searcher:
                return adapter.scorer(position, searcher)
            return -adapter.scorer(position, position.side)

        return batch_of_scores(score, positions)

    def examine(self, position: str, searcher: int) -> Message:
        scorer, leaf = self._watched, self._adapter.read_position(position)

        def call(seed: int) -> tuple[Any, bool]:
            random.seed(seed)
            scorer.given.clear()
            score = scorer(leaf, searcher)
            return score, any(repr(board) != before for board, before in scorer.given)

        return examined(call)

    @cached_property
    def _watched(self) -> "_WatchedScorer":
        adapter = self._adapter
        return _WatchedScorer(adapter.module, adapter.reading, adapter.game)

    def search(
        self,
        line: list[str],
        first_ply: int,
        depth: int,
        nodes: int | None = None,
        seconds: float | None = None,
        scores_every_move: bool = False,
    ) -> Message:
        """`line` goes on from the positions that it was last given, and ends with the root."""
        game, search = self._adapter.game, self._adapter.search
        for ply, text in enumerate(line, first_ply):
            search.follow(root := read_position(game, text), ply)
        started = time.process_time()
        found = search.search(root, depth, nodes, seconds, scores_every_move)
        if not self._adapter.compiled:
            self._adapter.compiler.seconds_searching += time.process_time() - started
        lines = [(value, list(map(game.format_move, moves))) for value, moves in found.lines]
        return vars(found) | {"lines": lines}
