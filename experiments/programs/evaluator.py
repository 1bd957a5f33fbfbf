"""A program's evaluator, called on our positions and under our search."""

import ast
import math
import random
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from evolve.players.constants.source import Source
from evolve.players.host.hosted_player import HostedPlayer
from evolve.players.host.outcomes import Fault
from evolve.players.host.protocol import Message
from evolve.stats.elo import FloatArray
from games.game import Game
from games.rules import Move, Position
from plytune_base.errors import InputError
from plytune_base.syntax import first_line
from search.plain.alphabeta import AlphaBeta, Found

PROBE_SECONDS = 10.0  # for a move, or for a batch of boards
BOARDS_PER_BATCH = 1000

Signs = tuple[int, int]  # for each side, 1 if its search wants a score high, and -1 if low


@dataclass(frozen=True)
class Evaluator:
    """The function that scores a file's leaves."""

    name: str
    path: Path
    line: int
    is_callable: bool  # with nothing new but a board

    @classmethod
    def of(cls, found: Message) -> Self | None:
        if "place" not in found:
            return None
        return cls(found["name"], Path(found["place"][0]), found["place"][1], found["is_callable"])

    @property
    def place(self) -> list[object]:
        return [str(self.path), self.line]

    def definition_in(self, source: Source) -> ast.FunctionDef | None:
        defined = functions_in(source) if source.path == self.path else []
        return next((each for each in defined if first_line(each) == self.line), None)


def functions_in(source: Source) -> list[ast.FunctionDef]:
    return [node for node in source.nodes if isinstance(node, ast.FunctionDef)]


@cache
def random_games(game: Game, count: int) -> list[list[Position]]:
    """The same games every time. They need nothing compiled."""
    chooser = random.Random(0)
    return [game.random_game(chooser) for _ in range(count)]


def typical_positions(game: Game, side: int) -> list[Position]:
    """A few from the middle of a game, in which a side has a choice."""
    middles = (line[len(line) // 4 :] for line in random_games(game, 12))
    found = (
        next((p for p in middle if p.side == side and len(game.legal_moves(p)) > 1), None)
        for middle in middles
    )
    return list(filter(None, found))[:4]


class Probe:
    """A course file in its process, searching to `depth` whenever it is asked to search."""

    def __init__(self, game: Game, host: HostedPlayer, depth: int) -> None:
        self.game, self.host, self.depth = game, host, depth
        self.failure: str | None = None  # why it last gave no move, or an error on one of its lines

    def find_evaluator(self) -> Evaluator | None:
        boards = [self.game.rows(each) for each in typical_positions(self.game, 0)[:2]]
        found = self.host.probe(0, "find", boards=boards)
        if found.get("fault") == Fault.CRASHED.value and re.search(r":\d+\)$", found["reason"]):
            self.failure = found["reason"]
        return Evaluator.of(found)

    def choose(self, position: Position) -> Move | None:
        """The move that it plays, or None if it fails to give one."""
        game = self.game
        self.host.new_game(position.side)
        if (reply := self.host.choose(game.rows(position), position.side)).fault:
            self.failure = reply.reason
        moves = game.legal_moves(position)
        return next((m for m in moves if game.rows(game.play(position, m)) == reply.rows), None)

    def scores(
        self, evaluator: Evaluator, leaves: Sequence[Position], slopes: FloatArray | None = None
    ) -> FloatArray:
        """What it returns for each, or NaN where it fails. Any slopes are written to `slopes`."""
        scores = np.full(len(leaves), np.nan)
        for side in (0, 1):
            own = [i for i, leaf in enumerate(leaves) if searcher_of(leaf, self.depth) == side]
            while own:
                batch = [leaves[index] for index in own[:BOARDS_PER_BATCH]]
                answer = self._evaluate(evaluator, side, batch)
                if not (answered := answer.get("scores")):
                    return scores
                if slopes is not None:
                    rows, columns, values = np.reshape(answer["slopes"], (-1, 3)).T
                    slopes[np.array(own)[rows.astype(int)], columns.astype(int)] = values
                scores[own[: len(answered)]], own = answered, own[len(answered) :]
        return scores

    def signs(self, evaluator: Evaluator) -> Signs:
        """Those under which its own moves are the better ones."""
        votes = [0.0, 0.0]
        for root in (*typical_positions(self.game, 0), *typical_positions(self.game, 1)):
            chosen = self.choose(root)
            with suppress(InputError, KeyError):  # it fails here
                for sign in (1, -1):
                    lines = self.search(evaluator, root, self.depth, sign).lines
                    own = {moves[0]: value for value, moves in lines}[chosen]
                    votes[root.side] -= sign * sum(value > own for value, _ in lines)
        return (1 if votes[0] >= 0 else -1, 1 if votes[1] >= 0 else -1)

    def search(self, evaluator: Evaluator, root: Position, depth: int, sign: int) -> Found:
        """Our search's line for each move, when it maximises `sign` times the evaluator."""

        def evaluate(leaf: Position, side: int) -> float:
            [score] = self._evaluate(evaluator, side, [leaf]).get("scores", [math.nan])
            if math.isnan(score):
                raise InputError(f'it gives no score for "{self.game.format_position(leaf)}"')
            return float(sign * score)

        search = AlphaBeta(self.game, evaluate, asks_searcher=True)
        search.follow(root, 0)
        return search.search(root, depth, scores_every_move=True)

    def seconds_for(self, root: Position) -> float:
        return self.host.choose(self.game.rows(root), root.side).seconds

    def count(self, evaluator: Evaluator, root: Position) -> int | None:
        """How many positions it evaluates for one move."""
        asked = {"place": evaluator.place, "root": self.game.rows(root)}
        return self.host.probe(root.side, "count", **asked).get("calls")

    def examine(self, evaluator: Evaluator, leaf: Position) -> Message:
        """What two calls on one leaf show: see `worker.examination`."""
        side = searcher_of(leaf, self.depth)
        asked = {"place": evaluator.place, "root": _root_for(self.game, side)}
        return self.host.probe(side, "examine", rows=self.game.rows(leaf), **asked)

    def _evaluate(self, evaluator: Evaluator, side: int, leaves: Sequence[Position]) -> Message:
        asked = {"place": evaluator.place, "root": _root_for(self.game, side)}
        return self.host.probe(side, "evaluate", boards=list(map(self.game.rows, leaves)), **asked)


def movers_signs(signs: Signs, depth: int, leaves: Sequence[Position]) -> FloatArray:
    """What to multiply each leaf's score by, given `Probe.signs`, so that it is for its mover."""
    return np.array([signs[searcher_of(leaf, depth)] * (-1.0) ** depth for leaf in leaves])


def searcher_of(leaf: Position, depth: int) -> int:
    """The side whose search would end at this leaf."""
    return int(leaf.side) ^ depth % 2


def shallow(depth: int) -> int:
    """The least depth whose leaves have the same side to move."""
    return 2 - depth % 2


@cache
def _root_for(game: Game, side: int) -> list[str]:
    """A board from which a search is sure to call its evaluator."""
    return game.rows(typical_positions(game, side)[0])
