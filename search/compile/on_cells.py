"""The evaluation of a game that runs as Python. All that it reads from the cells is compiled."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from features.evaluator import MAX_EVALUATION, library_kernels
from features.library import Feature, Library
from features.patterns.pattern import planes
from games import rules
from games.game import Game
from games.rules import IntBuffer, Position
from games.wide import Words
from search.compile.linker import Linker
from search.compile.primitives import load_position
from search.kernels.scores import evaluate
from search.kernels.structs import PackedPlayer


class EvaluatorOnCells:
    """It stands in for `evaluate`, and gives the same scores."""

    def __init__(self, game: Game, library: Library) -> None:
        geometry, features = game.geometry, list(library.features.values())
        self._game, self._owned = game, 2 * len(geometry.kinds)
        self._progress, self._pieces = game.rule(rules.progress), game.rule(rules.pieces)
        self._in_python = [(k, each) for k, each in enumerate(features) if not each.reads_cells]
        self._has_compiled_features = len(self._in_python) < len(features)
        self._bytes, sets = 8 * geometry.words, len(geometry.symbols) - 1
        self._swapped = geometry.by_mover(range(sets), 1)
        board_type = _board_type(geometry.words, sets)

        def swap_sides(board: Any) -> Any:
            own, enemy, side, stage, pieces, swapped = board
            return board_type(enemy, own, 1 - side, stage, swapped, pieces)

        left_out = Feature(_nothing, minus_opponent=False)
        slots = library_kernels([each if each.reads_cells else left_out for each in features])
        slots |= {rules.swap_sides: swap_sides, rules.progress: _stage_of}
        self._linker = Linker(slots | {self._pieces: _pieces_of, planes: _pieces_of}, board_type)

    def prepare(self, packed: PackedPlayer) -> None:
        """Compile now, off any clock."""
        if self._has_compiled_features or packed["groups"]:
            self._linker.prepare(_evaluate_row, packed, self._row(self._game.start(), 0))

    def __call__(self, player: Any, position: Position) -> int:
        score, stage = 0, self._progress(position)
        if self._has_compiled_features or player.groups:
            score = self._linker.call(_evaluate_row, player.record, self._row(position, stage))
        weights = player.weights[player.phase_at[stage]]
        for column, feature in self._in_python:
            if weights[column]:
                score += weights[column] * feature.value(self._game, position)
        return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))

    def _row(self, position: Position, stage: int) -> Any:
        pieces, owned, size = self._pieces(position), self._owned, self._bytes
        sets = [each.to_bytes(size, "little") for each in pieces]
        fields = [
            sum(pieces[0:owned:2]).to_bytes(size, "little"),
            sum(pieces[1:owned:2]).to_bytes(size, "little"),
            (int(position.side) | stage << 64).to_bytes(16, "little"),
            *sets,
            *map(sets.__getitem__, self._swapped),
        ]
        return np.frombuffer(b"".join(fields), np.int64)


def _board_type(words: int, sets: int) -> Any:
    squares: Any = Annotated[int, Words(words)]
    each_kind: Any = tuple[(squares,) * sets]  # type: ignore[misc]

    class Board(NamedTuple):
        own: squares
        enemy: squares
        side: int
        stage: int
        pieces: each_kind
        swapped: each_kind  # as the other side sees them

    return Board


def _evaluate_row(packed: PackedPlayer, row: IntBuffer) -> int:
    return evaluate(packed, load_position(row))


def _pieces_of(board: Any) -> Any:
    return board.pieces


def _stage_of(board: Any) -> Any:
    return board.stage


def _nothing(board: Any) -> int:
    return 0
