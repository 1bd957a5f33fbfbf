"""An evaluator in the making: pattern tables, and the scalar weights beside them."""

import io
import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from evolve.fit.samples import Games
from evolve.fit.td_lambda import FACTS, Model, Trail, learn_from_games, retrace
from evolve.play.openings import sample_positions
from evolve.weight_space import as_written
from features.patterns.pattern import MAX_ENTRY
from features.weights import MAX_PHASES, Weights, check_table_room
from games.rules import MAX_MOVES, MAX_PROGRESS
from games.user import Stones
from plytune_base.writing import read_sealed, write_sealed
from search.compile.flexible_array import WORDS
from search.compile.linker import Linker
from search.engine import Engine
from search.kernels.pattern_lookup import LANES, unfolded
from search.player import Player

POINTS = 256  # in a written table, for each unit of log-odds
FIRST_RATE, LAST_RATE = 1.0, 0.01  # shared among a position's lookups
FEWEST_LOOKUPS = 32  # to share the rate among
SCALAR_RATE = 0.1  # beside a table entry's: a scalar weight is nudged by every position
ADAPTIVE_RATE = 0.3  # shared among the square root of the lookups
ADAPTIVE_SCALAR_RATE = 2.0
HASTY_TABLES, HASTY_SCALARS = 0.5, 4.0  # times those two
GAMES_AT_A_TIME = 50  # whose positions are written out together


@cache
def _linker_without_rules(player_layout: np.dtype[np.void]) -> Linker:
    """Learning reads no position, so all games with one layout of player share its code."""
    return Linker({}, Stones)


class Learner:
    """It starts from nothing, unless it is given a start."""

    def __init__(self, engine: Engine, features: Sequence[str], phases: int) -> None:
        self._engine, self._features, self._phases = engine, features, phases
        self._adaptive_rate = ADAPTIVE_RATE
        self._patterns = engine.library.patterns_among(features)
        ends = np.cumsum([1, *(each.length for each in self._patterns)])
        check_table_room(int(ends[-1]), phases)
        self._spans = dict(zip(self._patterns, map(slice, ends, ends[1:]), strict=True))
        self._entries = np.zeros((ends[-1], phases + 1), np.float32)
        self._weights = np.zeros((len(engine.columns), MAX_PHASES + 1))
        self._reader = engine.pack_player(Player("reader", self.weights()))
        self._lookups = max(int(self._reader["lookups"]), FEWEST_LOOKUPS)
        self._model = self._new_model()

    def _new_model(self) -> Model:
        engine, adapts = self._engine, self._engine.library.adapts_steps
        scalars = [engine.columns[name] for name in self._features if name in engine.columns]
        values = engine.measure(sample_positions(engine))[0][:, scalars]
        squares, rates = np.maximum((values**2.0).mean(axis=0), 1), np.zeros(len(engine.columns))
        rates[scalars] = ADAPTIVE_SCALAR_RATE / squares**0.5 if adapts else SCALAR_RATE / squares
        stored = np.arange(len(self._entries), dtype=np.int32)[None]
        numbers = [unfolded(each, stored[:, span])[0] for each, span in self._spans.items()]
        return Model(
            self._entries,
            self._weights,
            tempo=np.zeros(MAX_PROGRESS + 1),
            # Tables that cannot tell whose turn it is need that allowed for; others learn it.
            tempo_rate=float(engine.library.ignores_turn),
            rates=rates,
            entry_history=np.zeros_like(self._entries if adapts else self._entries[:0]),
            weight_history=np.zeros_like(self._weights if adapts else self._weights[:0]),
            numbers=np.concatenate(numbers),
            found=np.zeros(WORDS * LANES * self._reader["groups"], np.int64),
            counts=np.zeros(len(self._entries), np.int16),
        )

    def start_from(self, start: Weights) -> None:
        """Take over those of its tables and weights that are for the learner's features."""
        middles = (100 * (phase + 0.5) / self._phases for phase in range(self._phases))
        for phase, source in enumerate(start.phases_at(middles)):
            for name, weight in start.in_phase(source).items():
                if name in self._features and name in self._engine.columns:
                    self._weights[self._engine.columns[name], phase] = weight / POINTS
            for pattern, span in self._spans.items():
                if tables := start.tables.get(pattern.name):
                    weight = start.in_phase(source)[pattern.name]
                    self._entries[span, phase] = np.array(tables[source]) * weight / POINTS

    def make_haste(self) -> None:
        """For too few games to fill the tables: begin as `baseline`, and trust the scalars more."""
        engine = self._engine
        baseline = engine.library.players["baseline"]
        columns, weights = [engine.columns[name] for name in baseline], list(baseline.values())
        spread = (engine.measure(sample_positions(engine))[0][:, columns] @ weights).std() or 1
        is_in_use = self._model.rates[columns] > 0
        self._weights[columns, -1] = is_in_use * weights / spread  # a usual lead is 1 in log-odds
        self._adaptive_rate *= HASTY_TABLES
        self._model.rates[:] *= HASTY_SCALARS

    def learn(self, games: Games, done: float, stride: float = 1.0, depth: int = 0) -> None:
        """The steps shrink as `done`, the share of the training that is behind, goes to 1."""
        engine, reader = self._engine, self._reader
        adapts = engine.library.adapts_steps
        shares = math.sqrt(self._lookups) / self._adaptive_rate if adapts else self._lookups
        rate = stride * (FIRST_RATE + done * (LAST_RATE - FIRST_RATE)) / shares
        words = len(self._patterns[0].digits) * engine.game.geometry.words
        shape = (GAMES_AT_A_TIME, games.moves.shape[1])
        widths = (len(FACTS), len(engine.columns), words)
        trail = Trail(*(np.zeros((*shape, width), np.int64) for width in widths))
        legal_moves, count = np.empty(MAX_MOVES, np.int64), len(games.starts)
        for first in range(0, count, GAMES_AT_A_TIME):
            some = games.chosen(np.arange(first, min(first + GAMES_AT_A_TIME, count)))
            played = (some.starts, some.moves, some.unsearched, some.lengths)
            engine.call(retrace, reader, *played, trail, legal_moves)
            results = (some.lengths, some.first_scores, some.searched, depth)
            linker = _linker_without_rules(reader.dtype)
            linker.call(learn_from_games, reader, self._model, rate, trail, *results)

    def weights(self) -> Weights:
        engine, scalars = self._engine, self._weights.T
        by_phase = POINTS * (scalars[: self._phases] + scalars[-1])
        rows = [
            [
                as_written(row[engine.columns[name]]) if name in engine.columns else 1.0
                for name in self._features
            ]
            for row in by_phase
        ]
        points = POINTS * (self._entries[:, :-1] + self._entries[:, -1:]).T
        entries = points.round().clip(-MAX_ENTRY, MAX_ENTRY).astype(int)
        tables = {each.name: entries[:, span].tolist() for each, span in self._spans.items()}
        return Weights.from_rows(engine.game, self._features, rows).with_tables(tables)

    @property
    def _learnt(self) -> dict[str, np.ndarray]:
        """All that the rest of the training depends on, as a checkpoint holds it."""
        model = self._model
        learnt = {"entries": model.entries, "weights": model.weights.T, "tempo": model.tempo}
        if self._engine.library.adapts_steps:
            learnt |= {"entry_history": model.entry_history, "weight_history": model.weight_history}
        return learnt

    def save(self, path: Path, random: np.random.Generator) -> None:
        archive, state = io.BytesIO(), json.dumps(random.bit_generator.state)
        np.savez(archive, allow_pickle=False, random=state, **self._learnt)
        write_sealed(path, archive.getvalue())

    def load(self, path: Path, random: np.random.Generator) -> bool:
        """Go on from what `save` kept, unless that is missing or damaged."""
        if not (archive := read_sealed(path)):
            return False
        saved = np.load(io.BytesIO(archive))
        for name, array in self._learnt.items():
            array[:] = saved[name]
        random.bit_generator.state = json.loads(saved["random"].item())
        return True
