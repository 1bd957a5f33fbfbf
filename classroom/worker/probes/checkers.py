"""What the checkers assignment asks about `minimax`."""

import math
import numbers
from typing import Any

from classroom.courses import Rows
from classroom.protocol import Message
from classroom.worker.adapters.checkers import CheckersAdapter
from classroom.worker.probes.move import MoveProbe, replaced

COUNTERS = ("red_left", "white_left", "red_kings", "white_kings")


class CheckersProbe(MoveProbe):
    _adapter: CheckersAdapter

    def scores(self, boards: list[Rows]) -> Message:
        """By `Board.evaluate`."""
        return {"scores": [float(self._adapter.new_board(rows).evaluate()) for rows in boards]}

    def scores_at_depth_0(self, boards: list[Rows]) -> Message:
        """By the file's own evaluator, if it has one. A search that moves there gives NaN."""
        adapter, scores = self._adapter, []
        with replaced(adapter, "depth", 0):
            for rows in boards:
                answer: Any = adapter.question(rows)()
                has_moved = adapter.read_board(answer[1]) not in (None, rows)
                scores.append(math.nan if has_moved else float(answer[0]))
        return {"scores": scores}

    def uses_board_evaluate(self, root: Rows) -> Message:
        board_class = self._adapter.boards.board_class
        evaluate = board_class.evaluate
        calls: list[None] = []

        def counted(board: Any, *given: Any, **named: Any) -> Any:
            calls.append(None)
            return evaluate(board, *given, **named)

        with replaced(board_class, "evaluate", counted):
            self._adapter.question(root)()
        return {"is_found": bool(calls)}

    def _state(self, board: Any) -> object:
        places = [(piece.row, piece.col) for row in board.board for piece in row if piece]
        return super()._state(board), places, [getattr(board, name, 0) for name in COUNTERS]

    def _extras(self, answer: Any) -> Message:
        return {"value": float(answer[0]) if isinstance(answer[0], numbers.Real) else math.nan}
