"""The probe for a lone evaluator, whose process knows the game and runs our search itself."""

import time
from collections.abc import Sequence

from evolve.players.evaluators.messages import move_named, position_text
from evolve.players.host.protocol import Message
from experiments.programs.evaluator import Evaluator, Probe, Signs, searcher_of
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.plain.alphabeta import Found


class LoneProbe(Probe):
    def find_evaluator(self) -> Evaluator | None:
        return Evaluator.of(self.host.probe(0, "find"))

    def choose(self, position: Position) -> Move | None:
        try:
            lines = self._search(position, self.depth, scores_every_move=False).lines
        except InputError as error:
            self.failure = str(error)
            return None
        return lines[0][1][0] if lines else None

    def signs(self, evaluator: Evaluator) -> Signs:
        return 1, 1

    def search(self, evaluator: Evaluator, root: Position, depth: int, sign: int) -> Found:
        return self._search(root, depth, scores_every_move=True)

    def seconds_for(self, root: Position) -> float:
        started = time.perf_counter()
        self.choose(root)
        return time.perf_counter() - started

    def count(self, evaluator: Evaluator, root: Position) -> int | None:
        return self._search(root, self.depth, scores_every_move=False).evaluations

    def examine(self, evaluator: Evaluator, leaf: Position) -> Message:
        text, side = position_text(self.game, leaf), searcher_of(leaf, self.depth)
        return self.host.probe(0, "examine", position=text, searcher=side)

    def _evaluate(self, evaluator: Evaluator, side: int, leaves: Sequence[Position]) -> Message:
        texts = [position_text(self.game, each) for each in leaves]
        return self.host.probe(0, "evaluate", positions=texts, searcher=side)

    def _search(self, root: Position, depth: int, scores_every_move: bool) -> Found:
        game = self.game
        asked = {"depth": depth, "scores_every_move": scores_every_move}
        self.host.new_game(0)
        found = self.host.probe(0, "search", line=[position_text(game, root)], first_ply=0, **asked)
        if "fault" in found:
            raise InputError(found["reason"])
        lines = [(value, self._moves_named(root, names)) for value, names in found["lines"]]
        return Found(lines, found["depth"], found["nodes"], found["evaluations"])

    def _moves_named(self, position: Position, names: Sequence[str]) -> list[Move]:
        game, moves = self.game, list[Move]()
        for name in names:
            position = game.play(position, moves[-1]) if moves else position
            moves.append(move_named(game, position, name))
        return moves
