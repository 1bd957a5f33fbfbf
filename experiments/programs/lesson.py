"""Positions for a program to learn from, with a teacher's scores or with their games' results."""

import hashlib
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evolve.play.arena import Arena
from evolve.play.openings import random_positions
from evolve.players.external import ExternalPlayer
from evolve.seeds import stream
from evolve.stats.elo import FloatArray
from experiments.programs.evaluator import shallow
from experiments.programs.program_code import ProgramCode
from experiments.programs.teacher import (
    EngineTeacher,
    ProgramTeacher,
    Teacher,
    has_champion,
    open_teacher,
)
from games import rules
from games.game import Game
from games.records import GameRecord, read_games
from games.rules import Position
from plytune_base.errors import InputError
from plytune_base.reading import read_bytes
from search.engine import IntArray
from search.player import Player

MOVES_EACH = 10  # the most of a position's moves that are compared
RESULTS_A_GAME = 20  # positions. More would tell little, as they all share one result
RESULTS_FOR_A_SCORE = 2  # so many more positions are wanted if they have only results
DECIDED = 4  # times the usual lead. A larger one counts as no more
FIRST_OPENINGS, GROWTH = 2, 8  # of the batches of games, which grow while there is time
RECORDED_A_MINUTE, MOST_RECORDED = 60_000, 600_000  # positions that are read from a file
OWN_GAMES = "the results of its own quick games"


@dataclass(frozen=True)
class RecordedGames:
    """The games of a file that have a result."""

    name: str
    games: list[GameRecord]
    notes: list[str]
    checksum: str

    @classmethod
    def read(cls, game: Game, path: Path, most_positions: int) -> Self:
        games, notes = read_games(game, path, most_positions)
        decided = [each for each in games if each.result is not None]
        if len({each.result for each in decided}) < 2:
            lack = "only games with one and the same result" if decided else "no game's result"
            raise InputError(f"{path} holds {lack}, so there is nothing to learn from it.")
        if unknown := len(games) - len(decided):
            notes.append(f"{path}: left out {unknown:,} of {len(games):,} games, for no result.")
        return cls(path.name, decided, notes, hashlib.sha256(read_bytes(path)).hexdigest())


Source = Player | RecordedGames | None  # of a lesson


def settings_of(source: Source) -> dict[str, object]:
    """What a run keeps of its source, so that it never goes on with another."""
    if source is None:
        return {"taught_by": "default"}
    if isinstance(source, RecordedGames):
        return {"taught_by": source.checksum, "records": source.name}
    if isinstance(source, ExternalPlayer):
        return {"taught_by": source.fingerprint(), "teacher": source.name}
    return {"taught_by": source.weights and source.weights.checksum, "teacher": source.name}


@dataclass(frozen=True)
class Lesson:
    """Positions that follow from one parent are a group, and stand side by side."""

    positions: list[Position]
    scores: FloatArray  # for the side to move, from -1 to 1
    signs: FloatArray  # that turn a score to the view of the side that chose in the parent
    groups: IntArray
    games: IntArray  # the number of each position's game, in rising order
    source: str  # in words
    is_of_results: bool = False  # and so each position is a group by itself

    def only(self, is_kept: NDArray[np.bool_]) -> Self:
        arrays = {
            key: getattr(self, key)[is_kept] for key in ("scores", "signs", "groups", "games")
        }
        positions = [self.positions[index] for index in np.flatnonzero(is_kept)]
        return replace(self, positions=positions, **arrays)

    def gaps(self, values: FloatArray, level: float = 0.0) -> FloatArray:
        """Scores, or columns of them, as gaps from their group's mean, which is what a search uses.

        A share `level` of the mean is left in. Groups that are as good as decided count for less.
        """
        if self.is_of_results:
            return values
        lead = abs(self._means(self.signs * self.scores))
        shares, turned = 1 / (1 + lead / (np.median(lead) or 1)), self.signs * values.T
        gaps: FloatArray = (shares * (turned - (1 - level) * self._means(turned))).T
        return gaps

    def _means(self, values: FloatArray) -> FloatArray:
        _, firsts, sizes = np.unique(self.groups, return_index=True, return_counts=True)
        return np.repeat(np.add.reduceat(values, firsts, axis=-1) / sizes, sizes, axis=-1)


class _Example(NamedTuple):
    position: Position
    score: float
    sign: float
    parent: int  # within its game


def lesson_for(
    arena: Arena, code: ProgramCode, source: Source, seed: int, size: int, seconds: float = math.inf
) -> Lesson:
    """About `size` positions, or as many as `seconds` allow.

    The default is the champion's scores. A program's own deeper search shares its mistakes, so
    where there is no champion, it learns from the results of its own quick games.
    """
    game, random = arena.engine.game, stream(seed, "lesson")

    def with_results(records: Sequence[GameRecord]) -> list[list[_Example]]:
        return [_with_result(game, each, random) for each in records]

    if isinstance(source, RecordedGames):
        shuffled = [source.games[index] for index in random.permutation(len(source.games))]
        return _joined(with_results(shuffled), f"the results of the games in {source.name}", True)
    if source is None and not has_champion(arena):
        itself, size = ProgramTeacher(arena, code, 0), size * RESULTS_FOR_A_SCORE
        games = _played(itself, with_results, random, size, seconds)
        return _joined(list(games), OWN_GAMES, True)
    with open_teacher(arena, source, code) as teacher:
        # An engine scores the moves of its own games in passing, but not the replies to them.
        plies = 1 if isinstance(teacher, EngineTeacher) else shallow(code.depth)
        games = _played(teacher, partial(_scored, teacher, plies, random), random, size, seconds)
        return _joined(list(games), f"the scores of {teacher.name}", False)


def is_quiet(position: Position) -> bool:
    """A game's rules may say that some positions are too wild for an evaluator to judge."""
    return True


def _played(
    teacher: Teacher,
    label: Callable[[list[GameRecord]], list[list[_Example]]],
    random: np.random.Generator,
    size: int,
    seconds: float,
) -> Iterator[list[_Example]]:
    """The examples of each game."""
    engine, ends, count, found = teacher.arena.engine, time.monotonic() + seconds, FIRST_OPENINGS, 0
    while found < size and (began := time.monotonic()) < ends:
        openings = random_positions(engine, np.full(count, engine.game.opening_plies), random)
        games = label(teacher.play(openings, random))
        yield from games
        if not (new := sum(map(len, games))):
            return
        if not found:  # the first games may have had to wait for the compiler
            ends = max(ends, time.monotonic() + seconds / 2)
        found += new
        in_time = (ends - time.monotonic()) / (time.monotonic() - began + 1e-3)
        count = max(int(count * min(GROWTH, (size - found) / new, in_time)), 1)


def _scored(
    teacher: Teacher, plies: int, random: np.random.Generator, records: Sequence[GameRecord]
) -> list[list[_Example]]:
    game, games = teacher.game, []
    for record in records:
        examples, parents = [], record.positions(game)[:-1]
        for number in random.permutation(len(parents))[: teacher.parents_a_game]:
            parent = parents[number]
            for leaf in _leaves(game, _after_each_move(game, parent, plies, random), MOVES_EACH):
                examples.append(_Example(leaf, 0, 1 if leaf.side == parent.side else -1, number))
        games.append(examples)
    scores = iter(teacher.scores([each.position for examples in games for each in examples]))
    scored = [[each._replace(score=next(scores)) for each in examples] for examples in games]
    return [[each for each in examples if math.isfinite(each.score)] for examples in scored]


def _after_each_move(
    game: Game, parent: Position, plies: int, random: np.random.Generator
) -> Iterator[Position]:
    """In a random order and, at two plies, after a random reply."""
    moves = game.legal_moves(parent)
    for index in random.permutation(len(moves)):
        child = game.play(parent, moves[index])
        replies = game.legal_moves(child) if plies > 1 else []
        yield game.play(child, replies[random.integers(len(replies))]) if replies else child


def _with_result(game: Game, record: GameRecord, random: np.random.Generator) -> list[_Example]:
    """A game that was cut short counts as a draw."""
    positions, lead = record.positions(game), 0 if record.result is None else 2 * record.result - 1
    shuffled = (positions[index] for index in random.permutation(len(positions)))
    return [
        _Example(leaf, -lead if leaf.side else lead, 1, number)
        for number, leaf in enumerate(_leaves(game, shuffled, RESULTS_A_GAME))
    ]


def _leaves(game: Game, positions: Iterator[Position], most: int) -> list[Position]:
    """The first that a search could give to an evaluator, and trust its answer."""
    is_calm, is_unsettled, is_over = map(game.rule, (is_quiet, rules.is_unsettled, rules.is_over))
    fit = (
        each for each in positions if is_calm(each) and not (is_unsettled(each) or is_over(each))
    )
    return list(islice(fit, most))


def _joined(games: Sequence[Sequence[_Example]], source: str, is_of_results: bool) -> Lesson:
    rows = [(n, e.parent, e.score, e.sign) for n, examples in enumerate(games) for e in examples]
    numbers, parents, scores, signs = np.array(rows, float).reshape(-1, 4).T
    groups = np.cumsum((np.diff(numbers, prepend=-1) != 0) | (np.diff(parents, prepend=-1) != 0))
    if scores.any() and not is_of_results:
        scores = (scores / (DECIDED * np.median(abs(scores[scores != 0])))).clip(-1, 1)
    positions = [each.position for examples in games for each in examples]
    return Lesson(positions, scores, signs, groups, numbers.astype(int), source, is_of_results)
