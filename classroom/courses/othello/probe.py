"""What the Othello assignment asks about a player and its heuristic."""

import io
import numbers
import re
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from dataclasses import asdict
from typing import Any

from classroom.courses.othello.adapter import COLORS, OthelloAdapter
from classroom.courses.othello.heuristic_sign import sign_evidence
from classroom.courses.othello.stand_in import stand_in_value
from evolve.players.host.protocol import Message, Rows
from evolve.players.worker.probes.move import MoveProbe, replaced

PRINTED_CHARACTERS = 4000  # the end of what one move printed
_COUNT = r"\d{1,3}(?:,\d{3})+\b|\d{1,18}"


class OthelloProbe(MoveProbe):
    _adapter: OthelloAdapter

    def has_search(self) -> Message:
        return {"is_own": self._adapter.player_class is not self._adapter.kit.ComputerPlayer}

    def scores(self, boards: list[Rows]) -> Message:
        return {"scores": [self._score(rows) for rows in boards]}

    def sign(self) -> Message:
        evidence = sign_evidence(self._score)
        return asdict(evidence) if evidence else {}

    def looks_ahead(self, root: Rows) -> Message:
        """Whether the heuristic reads a board that follows. Counting moves does not."""
        board_class, read = self._adapter.board_class, []
        make_move = board_class.makeMove

        class Watched(board_class):  # type: ignore[misc, valid-type]
            def __getattribute__(self, name: str) -> Any:
                read.append(name)
                return super().__getattribute__(name)

        def watched_move(board: Any, *given: Any, **named: Any) -> Any:
            if type(after := make_move(board, *given, **named)) is board_class:
                after.__class__ = Watched
            return after

        with replaced(board_class, "makeMove", watched_move):
            self._score(root)
        return {"is_found": "array" in read}

    def swapped(self, root: Rows, spread: int, sign: int, earlier: Rows | None) -> Message:
        """A new player's move under the stand-in heuristic, after a move from `earlier` if any.

        The file's own `heuristic` is swapped too, so a search that calls it can still be checked.
        """
        adapter = self._adapter
        given: list[Rows] = []
        direct: list[Rows] = []
        stand_in = self._stand_in(spread, sign, given)
        with ExitStack() as stack:
            stack.enter_context(
                replaced(adapter.module, "heuristic", self._stand_in(spread, sign, direct))
            )
            player = adapter.build(
                name="graded", color=COLORS[adapter.side], heuristic=stand_in, depth=adapter.depth
            )
            if not adapter.build.takes("heuristic"):
                player.heuristic = stand_in
            if not adapter.build.takes("depth"):
                player.plies = adapter.depth
            adapter.offer_clock(player)
            stack.enter_context(replaced(adapter, "player", player))
            if earlier:
                self.move(earlier)
                del given[:], direct[:]
            with redirect_stdout(io.StringIO()) as output:
                seen = self.move(root)
        printed = output.getvalue()[-PRINTED_CHARACTERS:]
        return seen | {
            "calls": len(given),
            "direct_calls": len(direct),
            "scored": sorted({tuple(rows) for rows in given + direct}),
            "printed": printed.strip().rpartition("\n")[2][:200],
            "numbers": [int(n.replace(",", "")) for n in re.findall(_COUNT, printed)],
        }

    def _stand_in(self, spread: int, sign: int, boards: list[Rows]) -> Callable[..., int]:
        def stand_in(board: Any, *_: object, **__: object) -> int:
            rows = self._adapter.read_board(board)
            if rows is None:
                raise TypeError(f"the heuristic takes a board, not a {type(board).__name__}")
            boards.append(rows)
            return sign * stand_in_value(rows, spread)

        return stand_in

    def _score(self, rows: Rows) -> float:
        return float(self._adapter.heuristic(self._adapter.new_board(rows)))

    def _extras(self, answer: Any) -> Message:
        has_count = len(answer) > 2 and isinstance(answer[2], numbers.Integral)
        return {"count": int(answer[2])} if has_count else {}
