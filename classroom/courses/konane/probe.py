"""What the Konane assignment asks about a player."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from classroom.courses.konane.adapter import KonaneAdapter
from evolve.players.host.protocol import Message, Rows
from evolve.players.worker.probes.move import MoveProbe


class KonaneProbe(MoveProbe):
    _adapter: KonaneAdapter

    def ancestors(self) -> Message:
        return {"names": [each.__name__ for each in self._adapter.player_class.__mro__[1:]]}

    def override_evaluator(self) -> Message:
        """Wrap `staticEval` for this game. A player with a quicker twin of it then uses it."""
        with suppress(AttributeError):
            original: Callable[..., Any] = self._adapter.player.staticEval
            self._adapter.player.staticEval = lambda *given, **named: original(*given, **named)
        return {}

    def move(self, root: Rows) -> Message:
        # The X and O scaffolds end the game themselves, so no player of theirs is asked this.
        if self._adapter.method != "getMove" and not self._adapter.legal_moves(root):
            return {"rows": root, "is_unchanged": True}
        return super().move(root)

    def _is_no_move(self, answer: object) -> bool:
        return isinstance(answer, list) and not answer
