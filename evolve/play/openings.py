"""Seeded openings: distinct up to symmetry, passed by a judge, and in two separate pools."""

import zlib
from enum import IntEnum

import numpy as np

from evolve.play.opening_judges import Judge, has_level_openings, lenient_judge, level_judge
from evolve.play.selfplay import play_randomly
from evolve.seeds import kernel_seeds, stream
from features.edition import RANDOM
from games.frameworks.game import FrameworkGame
from games.geometry import Symmetry
from games.plain import Position
from games.plain_board import PlainBoardGame
from search.engine import Engine, IntArray, new_thread_data

CANDIDATES_PER_DRAW = 512
SLOW_CANDIDATES = 48  # where a move may take milliseconds
BARREN_DRAWS = 4  # in a row, with nothing new, before the pool counts as used up
MOST_OPENINGS = 2_000_000  # all are remembered, so this bounds the memory
SAMPLE_POSITIONS = 8000


class Pool(IntEnum):
    """Each position belongs to one pool whatever the seed, so evidence never meets training."""

    TUNING = 0
    EVIDENCE = 1


class Openings:
    """A fixed sequence of distinct positions."""

    def __init__(self, rows: IntArray) -> None:
        self._rows = rows

    def between(self, start: int, stop: int) -> IntArray:
        """Openings by number. There are fewer, or none, once they run out."""
        return self._rows[start:stop]

    def reusing(self, start: int, stop: int) -> IntArray:
        """Openings by number, starting over when they run out."""
        available = self.between(0, stop)
        return available[np.arange(start, stop) % len(available)]


class RandomOpenings(Openings):
    """The openings that a seed deals from one pool, by random moves from the start.

    By default they are as varied as can be, for games to learn from. See `match_openings`.
    """

    def __init__(self, engine: Engine, pool: Pool, seed: int, judge: Judge | None = None) -> None:
        super().__init__(engine.pack([]))
        self._engine, self._pool = engine, pool
        self._random = stream(seed, "openings", pool.name)
        self._seen: set[bytes] = set()
        self._barren_draws = 0
        self._judge = judge or lenient_judge(engine)

    def between(self, start: int, stop: int) -> IntArray:
        drawn, total = [self._rows], len(self._rows)
        while total < min(stop, MOST_OPENINGS) and self._barren_draws < BARREN_DRAWS:
            drawn.append(self._draw())
            total += len(drawn[-1])
            self._barren_draws = 0 if len(drawn[-1]) else self._barren_draws + 1
        if len(drawn) > 1:
            self._rows = np.concatenate(drawn)
        return super().between(start, stop)

    def _draw(self) -> IntArray:
        game = self._engine.game
        is_slow = isinstance(game, FrameworkGame)
        plies = np.full(SLOW_CANDIDATES if is_slow else CANDIDATES_PER_DRAW, game.opening_plies)
        rows = random_positions(self._engine, plies, self._random)
        fresh = []
        for index, key in enumerate(canonical_keys(self._engine, rows)):
            if zlib.crc32(key) % len(Pool) == self._pool and key not in self._seen:
                self._seen.add(key)
                fresh.append(index)
        return self._judge.passed(rows[fresh])


def match_openings(engine: Engine, pool: Pool, seed: int) -> Openings:
    """For games that compare players: level ones, where the board and the edition have them."""
    is_level = has_level_openings(engine.game) and engine.edition.openings != RANDOM
    return RandomOpenings(engine, pool, seed, level_judge(engine) if is_level else None)


def random_positions(engine: Engine, plies: IntArray, random: np.random.Generator) -> IntArray:
    """A position for each entry of `plies`, that many random moves from the start."""
    starts = np.repeat(engine.pack([engine.game.start()]), len(plies), axis=0)
    return played_on(engine, starts, plies, random)


def played_on(
    engine: Engine, starts: IntArray, plies: IntArray, random: np.random.Generator
) -> IntArray:
    """Each position after its number of random moves, or at the end of its game."""
    rows = starts.copy()
    engine.call(play_randomly, new_thread_data(), rows, plies, kernel_seeds(random, len(plies)))
    return rows


def sample_positions(engine: Engine) -> IntArray:
    """The same random positions every time, from all stages of the game."""
    random = stream(0, "sample")
    plies = random.integers(2, engine.game.usual_plies, engine.scaled(SAMPLE_POSITIONS))
    rows = random_positions(engine, plies, random)
    return rows[~engine.are_over(rows)]


def canonical_keys(engine: Engine, rows: IntArray) -> list[bytes]:
    """For each position, a key that it shares with its rotations and reflections alone."""
    game = engine.game
    if isinstance(game, PlainBoardGame):
        return [_smallest_image(game, each) for each in engine.unpack(rows)]
    if isinstance(game, FrameworkGame):
        return [repr((game.identity(each), each.side)).encode() for each in engine.unpack(rows)]
    rows = engine.without_passes(rows)  # how it was reached makes no difference
    bits = len(game.symmetries[0])
    boards = rows[:, : 2 * bits // 64].astype("<i8").view(np.uint8)
    squares = np.unpackbits(boards, axis=1, bitorder="little").reshape(-1, 2, bits)
    others = rows[:, 2 * bits // 64 :].astype("<i8").view(np.uint8)

    def keys_under(symmetry: Symmetry) -> list[bytes]:
        image = np.packbits(squares.take(symmetry, axis=2), bitorder="little")
        keys = np.hstack([image.reshape(boards.shape), others])
        return list(keys.view(f"V{keys.shape[1]}")[:, 0].tolist())

    return list(map(min, zip(*map(keys_under, game.symmetries), strict=True)))


def _smallest_image(game: PlainBoardGame, position: Position) -> bytes:
    codes = game.codes_of(position.state)
    images = ([codes[square] for square in each[: len(codes)]] for each in game.geometry.symmetries)
    return repr((min(images), position.side, position.state.side)).encode()
