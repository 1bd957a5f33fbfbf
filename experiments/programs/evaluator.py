"""A course file's evaluator, called on our positions and under our search."""

import math
import random
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from evolve.players.copies import as_handed_in
from evolve.players.host.outcomes import Fault, LoadError
from evolve.players.hosted_program import HostedProgram
from evolve.stats.elo import FloatArray
from games.game import Game
from games.records.record import final_result
from games.rules import Move, Position
from plytune_base.errors import InputError

PROBE_SECONDS = 10.0  # for a move, or for a batch of boards
BOARDS_PER_BATCH = 50
WON = 1e300  # beyond any evaluator's own win score, but for infinity


@dataclass(frozen=True)
class Evaluator:
    """The function that scores a file's leaves."""

    name: str
    path: Path
    line: int
    is_callable: bool  # with nothing new but a board

    @property
    def place(self) -> list[object]:
        return [str(self.path), self.line]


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
    """A file in a process of its own, searching to `depth` whenever it is asked to search."""

    def __init__(self, game: Game, file: HostedProgram, depth: int, seconds: float) -> None:
        self.game, self.depth = game, depth
        self.failure: str | None = None  # an error on one of its lines, in `find_evaluator`
        self.host = file.host(game, depth=depth, seconds=seconds)

    def find_evaluator(self) -> Evaluator | None:
        boards = [self.game.rows(each) for each in typical_positions(self.game, 0)[:2]]
        found = self.host.probe(0, "find", boards=boards)
        if found.get("fault") == Fault.CRASHED.value and re.search(r":\d+\)$", found["reason"]):
            self.failure = found["reason"]
        if "place" not in found:
            return None
        return Evaluator(
            found["name"], Path(found["place"][0]), found["place"][1], found["is_callable"]
        )

    def choose(self, position: Position) -> Move | None:
        """Its own search's move, or None if it fails to give one."""
        self.host.new_game(position.side)
        after = self.host.choose(self.game.rows(position), position.side).rows
        moves = self.game.legal_moves(position)
        return next(
            (m for m in moves if self.game.rows(self.game.play(position, m)) == after), None
        )

    def scores(self, evaluator: Evaluator, leaves: Sequence[Position]) -> FloatArray:
        """What the evaluator returns for each, or NaN where it fails."""
        scores = np.full(len(leaves), np.nan)
        for side in (0, 1):
            own = [
                index for index, leaf in enumerate(leaves) if _searcher(leaf, self.depth) == side
            ]
            for first in range(0, len(own), BOARDS_PER_BATCH):
                batch = own[first : first + BOARDS_PER_BATCH]
                answer = self.host.probe(
                    side,
                    "evaluate",
                    place=evaluator.place,
                    root=root_for(self.game, side),
                    boards=[self.game.rows(leaves[index]) for index in batch],
                )
                if "scores" not in answer:
                    return scores
                scores[batch] = answer["scores"]
        return scores

    def signs(self, evaluator: Evaluator) -> tuple[int, int]:
        """For each side, 1 if its search wants the evaluator's score high, and -1 if low."""
        votes = [0.0, 0.0]
        for root in (*typical_positions(self.game, 0), *typical_positions(self.game, 1)):
            chosen, score = self.choose(root), self.scorer(evaluator)
            for sign in (1, -1):
                lines = best_lines(self.game, root, self.depth, score, sign)
                better = (
                    value > lines[chosen][0] for value, _ in lines.values() if chosen in lines
                )
                votes[root.side] -= sign * sum(better)
        return (1 if votes[0] >= 0 else -1, 1 if votes[1] >= 0 else -1)

    def scorer(self, evaluator: Evaluator) -> Callable[[Position], float]:
        """The evaluator as a function that remembers its answers."""
        return cache(lambda leaf: float(self.scores(evaluator, [leaf])[0]))


@contextmanager
def probing(
    game: Game, file: HostedProgram, depth: int, seconds: float = PROBE_SECONDS
) -> Iterator[Probe]:
    probe = Probe(game, file, depth, seconds)
    try:
        probe.host.open()
    except LoadError as error:
        raise InputError(f"{file.name} cannot play. {as_handed_in(str(error))}") from None
    try:
        yield probe
    finally:
        probe.host.close()


def failure_of(game: Game, file: HostedProgram, depth: int) -> str | None:
    """What goes wrong, and on which line, when a file is asked for a few ordinary moves."""
    try:
        with probing(game, file, shallow(depth)) as probe:
            for side in (0, 1):
                for position in typical_positions(game, side)[:2]:
                    if (reply := probe.host.choose(game.rows(position), side)).fault:
                        return reply.reason
    except InputError as error:
        return str(error)
    return None


def movers_signs(signs: tuple[int, int], depth: int, leaves: Sequence[Position]) -> FloatArray:
    """What to multiply each leaf's score by, given `Probe.signs`, so that it is for its mover."""
    return np.array([signs[_searcher(leaf, depth)] * (-1.0) ** depth for leaf in leaves])


def _searcher(leaf: Position, depth: int) -> int:
    """The side whose search would end at this leaf."""
    return int(leaf.side) ^ depth % 2


def shallow(depth: int) -> int:
    """The least depth whose leaves have the same side to move."""
    return 2 - depth % 2


Line = tuple[float, list[Move]]  # its value for the side that searches, and its moves


def best_lines(
    game: Game, root: Position, depth: int, score: Callable[[Position], float], sign: int
) -> dict[Move, Line]:
    """For each move, the line that alpha-beta expects when it maximises `sign` times `score`."""

    def search(position: Position, ply: int, alpha: float, beta: float) -> Line:
        if not (moves := game.legal_moves(position)):
            lead = 2 * (final_result(game, position) or 0) - 1
            return (-lead if root.side else lead) * WON / ply, []
        if ply == depth:
            return float(np.clip(sign * score(position), -WON / 1e3, WON / 1e3)), []
        is_own, best = position.side == root.side, None
        for move in moves:
            value, rest = search(game.play(position, move), ply + 1, alpha, beta)
            if best is None or (value > best[0] if is_own else value < best[0]):
                best = value, [move, *rest]
            alpha, beta = (max(alpha, value), beta) if is_own else (alpha, min(beta, value))
            if alpha >= beta:
                break
        assert best is not None
        return best

    lines = {m: search(game.play(root, m), 1, -math.inf, math.inf) for m in game.legal_moves(root)}
    return {move: (value, [move, *rest]) for move, (value, rest) in lines.items()}


@cache
def root_for(game: Game, side: int) -> list[str]:
    """A board from which a search is sure to call its evaluator."""
    return game.rows(typical_positions(game, side)[0])
