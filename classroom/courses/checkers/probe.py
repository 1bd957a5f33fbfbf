"""What the checkers assignment asks about `minimax`, seen on the program's own board."""

import math
import numbers
from collections.abc import Hashable
from typing import Any

from classroom.courses.checkers.adapter import CheckersAdapter
from evolve.players.host.protocol import Message, Rows
from evolve.players.worker.diagnosis import BadAnswer
from evolve.players.worker.probes.move import MoveProbe, replaced

COUNTERS = ("red_left", "white_left", "red_kings", "white_kings")


class CheckersProbe(MoveProbe):
    _adapter: CheckersAdapter

    def search(self, root: Rows) -> Message:
        """Whether it left its board alone and, unless its game is over, what it answered."""
        adapter = self._adapter
        successors = adapter.boards.successors(root, adapter.side)
        legal: dict[Hashable, Rows] = {tuple(rows): rows for rows in successors}
        think = adapter.question(root)
        if not legal or adapter.board.winner():
            return {"is_unchanged": True}
        before = self._state(adapter.board)
        answer: Any = think()
        seen: Message = {"is_unchanged": self._state(adapter.board) == before}
        try:
            rows = adapter.judge(answer, legal)
        except BadAnswer as error:
            has_own_rules = legal.keys() != adapter.legal_moves(root).keys()
            bad = {"fault": error.fault.value, "reason": str(error)}
            return seen | {"bad_answer": bad, "has_own_rules": has_own_rules}
        value = float(answer[0]) if isinstance(answer[0], numbers.Real) else math.nan
        return seen | {"rows": rows, "value": value}

    def minimax(self, root: Rows, is_at_depth_0: bool, must_capture: bool) -> Message:
        """Each of the `moves` with its value for White, which is NaN if a game ends on the way."""
        adapter, boards = self._adapter, self._adapter.boards

        def allowed(board: Any, side: int) -> list[Any]:
            moves = list(boards.moves(board, side))
            return [move for move in moves if must_capture and move[2]] or moves

        def value(board: Any, side: int, depth: int) -> float:
            if board.winner():
                return math.nan
            if depth == 0:
                return self._score(board, side, is_at_depth_0)
            after = (boards.after(board, *move) for move in allowed(board, side))
            values = [value(each, 1 - side, depth - 1) for each in after] or [math.nan]
            return math.nan if any(map(math.isnan, values)) else (max if side else min)(values)

        board, moves = boards.new(root), []
        for start, target, taken in allowed(board, adapter.side):
            after = boards.after(board, start, target, taken)
            worth = value(after, 1 - adapter.side, adapter.depth - 1)
            moves.append(
                {"rows": boards.rows(after), "move": f"{start} to {target}", "value": worth}
            )
        return {"moves": moves}

    def scores(self, boards: list[Rows], is_at_depth_0: bool) -> Message:
        new, side = self._adapter.new_board, self._adapter.side
        return {"scores": [self._score(new(rows), side, is_at_depth_0) for rows in boards]}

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

    def _score(self, board: Any, side: int, is_at_depth_0: bool) -> float:
        """By `Board.evaluate`, or by the search at depth 0. One that moves there gives NaN."""
        if not is_at_depth_0:
            return float(board.evaluate())
        rows = self._adapter.read_board(board)
        value, after = self._adapter.search_from(board, side, 0)()
        return float(value) if self._adapter.read_board(after) in (None, rows) else math.nan

    def _state(self, board: Any) -> object:
        places = [(piece.row, piece.col) for row in board.board for piece in row if piece]
        return super()._state(board), places, [getattr(board, name, 0) for name in COUNTERS]
