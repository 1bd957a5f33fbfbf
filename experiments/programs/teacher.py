"""A player whose judgement of positions a program is fitted to, or reviewed by."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np

from evolve.fit.samples import RECORDED_PLIES, Games
from evolve.play.arena import Arena, Pairing
from evolve.play.referee.game import Adapter
from evolve.play.selfplay import search_each
from evolve.players.external import Conditions, ExternalPlayer
from evolve.players.host.scaffold import MEMORY_MB
from evolve.players.hosted_program import HostedProgram
from evolve.stats.elo import FloatArray
from experiments.programs.program_code import ProgramCode
from features.champions import CHAMPION
from games.game import Game
from games.records.record import GameRecord, final_result
from games.rules import Move, Position
from plytune_base.errors import InputError
from search.engine import IntArray, new_thread_data
from search.kernels.scores import KNOWN_WIN
from search.plain.alphabeta import MAX_EVALUATION
from search.player import Limit, Player

DEPTH = 2  # of the search that scores a position, unless the teacher has a limit of its own
EXPLORATION = 0.15  # the chance that a move in a teacher's own games is left to chance
MOST_PLIES = 160  # of such a game


class Teacher(ABC):
    """Its scores are in its own units: infinite for a known win or loss, and NaN if it fails."""

    parents_a_game = MOST_PLIES  # that a lesson takes. Where games are dear, it takes them all

    def __init__(self, arena: Arena, name: str) -> None:
        self.arena, self.game, self.name = arena, arena.engine.game, name

    @abstractmethod
    def _judge(self, positions: Sequence[Position]) -> FloatArray:
        """For the side to move, in games that are not over."""

    def scores(self, positions: Sequence[Position]) -> FloatArray:
        """For the side to move."""
        scores = np.array([_final_score(self.game, each) for each in positions])
        if len(unfinished := np.flatnonzero(np.isnan(scores))):
            scores[unfinished] = self._judge([positions[index] for index in unfinished.tolist()])
        return scores

    def move_scores(self, positions: Sequence[Position]) -> list[FloatArray]:
        """Of each position's legal moves, in the game's order, for the side that makes them."""
        game = self.game
        children = [[game.play(each, m) for m in game.legal_moves(each)] for each in positions]
        scores = iter(self.scores([child for family in children for child in family]))
        return [
            np.array([next(scores) * (1 if child.side == parent.side else -1) for child in family])
            for parent, family in zip(positions, children, strict=True)
        ]

    def play(self, openings: IntArray, random: np.random.Generator) -> list[GameRecord]:
        """Games against itself, with some lesser moves. They advance together, a batch a ply."""
        game, starts = self.game, self.arena.engine.unpack(openings)
        now, lines = dict(enumerate(starts)), [list[Move]() for _ in starts]
        for _ in range(MOST_PLIES):
            legal = {n: moves for n, at in now.items() if (moves := game.legal_moves(at))}
            for n, scores in zip(legal, self.move_scores([now[n] for n in legal]), strict=True):
                best_first = np.lexsort([random.random(len(scores)), -scores])
                choices = len(scores) // 2 + 1 if random.random() < EXPLORATION else 1
                lines[n].append(legal[n][best_first[random.integers(choices)]])
                now[n] = game.play(now[n], lines[n][-1])
        return [
            GameRecord(start, tuple(line), final_result(game, end))
            for start, line, end in zip(starts, lines, now.values(), strict=True)
        ]


class WeightsTeacher(Teacher):
    parents_a_game = 10

    def __init__(self, arena: Arena, player: Player) -> None:
        super().__init__(arena, player.name)
        usual = Limit(min(DEPTH, max(self.game.default_depth // 2, 1)), exact=True)
        self._player, self._quick = player.with_default(usual), replace(player, limit=usual)

    def _judge(self, positions: Sequence[Position]) -> FloatArray:
        engine, scores = self.arena.engine, np.zeros(len(positions), np.int64)
        packed, rows = engine.packed(self._player), engine.pack(positions)
        engine.call_cancellable(search_each, new_thread_data(), packed, rows, scores)
        return np.where(abs(scores) < KNOWN_WIN, scores, np.copysign(np.inf, scores))

    def play(self, openings: IntArray, random: np.random.Generator) -> list[GameRecord]:
        conditions = (int(random.integers(2**32)), EXPLORATION, RECORDED_PLIES)
        [played] = self.arena.play([Pairing(self._quick, self._quick, openings, *conditions)])
        games = Games.of(openings, played)
        starts = self.arena.engine.unpack(games.starts)
        return [
            GameRecord(start, tuple(moves[:length].tolist()), result)
            for start, moves, length, result in zip(
                starts, games.moves, games.lengths, games.first_scores, strict=True
            )
        ]


class ProgramTeacher(Teacher):
    """A program's evaluator under our search. At depth 0 it is the evaluator alone."""

    def __init__(self, arena: Arena, code: ProgramCode, depth: int) -> None:
        super().__init__(arena, code.player.name)
        self._code, self._depth = code, depth

    def _judge(self, positions: Sequence[Position]) -> FloatArray:
        if not self._depth:
            return self._code.scores(positions)
        searches = (self._code.lines(each, depth=self._depth) for each in positions)
        best = np.array([max((v for v, _ in each.values()), default=np.nan) for each in searches])
        return np.where(abs(best) > MAX_EVALUATION, np.copysign(np.inf, best), best)


class EngineTeacher(Teacher):
    """An outside engine, by the score that it reports with a move, or for all moves at once."""

    def __init__(self, arena: Arena, name: str, adapter: Adapter) -> None:
        super().__init__(arena, name)
        self._adapter, self._known = adapter, dict[Position, float]()
        start = self.game.start()
        if np.isnan(self.move_scores([start])[0]).all():
            raise InputError(f"{name} cannot teach: it reports no scores. Name another --teacher.")

    def move_scores(self, positions: Sequence[Position]) -> list[FloatArray]:
        for parent in positions:
            for move, score in self._adapter.move_scores(parent).items():
                child = self.game.play(parent, move)
                self._known[child] = score if child.side == parent.side else -score
        return super().move_scores(positions)

    def _judge(self, positions: Sequence[Position]) -> FloatArray:
        for position in positions:
            if position not in self._known:
                self._adapter.begin(position, position.side, 0)
                self._known[position] = self._adapter.choose([position], []).thought.worth
        return np.array([self._known[each] for each in positions])


@contextmanager
def open_teacher(
    arena: Arena, player: Player | None, code: ProgramCode | None = None
) -> Iterator[Teacher]:
    """By default the champion. Where there is none, the program's own deeper search.

    Another program teaches by its evaluator alone, unless it is given a depth.
    """
    engine = arena.engine
    if player is None and code and code.can_score and not has_champion(arena):
        yield ProgramTeacher(arena, code, code.depth)
    elif isinstance(player, HostedProgram):
        alike = player.with_default(Limit(code.depth if code else DEPTH))  # so its leaves are too
        with closing(ProgramCode(engine.game, alike)) as own:
            if not own.can_score:
                raise InputError(f"{player.name} cannot teach: plytune sees no evaluator in it.")
            yield ProgramTeacher(arena, own, own.depth if player.limit else 0)
    elif isinstance(player, ExternalPlayer):
        limited = player.with_default(Limit(DEPTH))
        with closing(limited.connect(engine.game, Conditions(memory_mb=MEMORY_MB))) as adapter:
            yield EngineTeacher(arena, player.name, adapter)
    else:
        usual = CHAMPION if has_champion(arena) else "baseline"
        yield WeightsTeacher(arena, player or engine.built_in(usual))


def has_champion(arena: Arena) -> bool:
    return CHAMPION in arena.engine.built_in_names


def _final_score(game: Game, position: Position) -> float:
    """NaN if the game goes on."""
    if (result := final_result(game, position)) is None:
        return math.nan
    return 0.0 if result == 0.5 else math.inf if result != position.side else -math.inf
