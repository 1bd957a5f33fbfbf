"""Terms in a user's own file. It is watched as it runs, and each term is tried before it stays."""

import json
import time
from collections import Counter as Tally
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from evolve.discovery.counting import Counter
from evolve.discovery.plain import module_for
from evolve.discovery.writing.boards import MEN
from evolve.discovery.writing.dialect import Dialect, Translation, filled
from evolve.discovery.writing.insertion import Addend, EvaluatorText, NotWritable
from evolve.discovery.writing.recognition import Recognition
from evolve.discovery.writing.sight import Sight, Sighting
from evolve.discovery.writing.terms import Term, call_of
from evolve.players.copies import scratch_folder
from evolve.players.evaluators.reading import DIFFERENCE
from evolve.players.hosted_program import HostedProgram
from evolve.players.worker import snapshot
from evolve.stats.elo import FloatArray
from experiments.programs.evaluator import random_games
from experiments.programs.program_code import ProgramCode
from features.library import Library
from features.shapes.planes import planes_of
from games import rules
from games.geometry import Geometry
from games.kalah import Kalah
from games.rules import Position

GAMES, POSITIONS, WATCHED, OPENING_PLIES = 20, 120, 16, 4
DEPTHS = (1, 2)  # so that the side that searches is not taken for the side to move
BOTH_SIDES = f"score={DIFFERENCE}"
LEAST_SHARE, MOST_SPREAD = 0.05, 5  # of a return that gets terms, beside the usual one


class TermWriter:
    """Raises NotWritable for a file in which no term can be written."""

    def __init__(self, code: ProgramCode, library: Library) -> None:
        self.code, self._game, self._library = code, code.game, library
        self._text = _evaluator_text(code)
        self._calls = 2 if BOTH_SIDES in (code.player.member or "") else 1  # for one score
        played = [p for line in random_games(code.game, GAMES) for p in line[OPENING_PLIES:-1]]
        self._positions = Random(0).sample(played, min(POSITIONS, len(played)))
        self._scores = {depth: code.scores(self._positions, depth=depth) for depth in DEPTHS}
        began = time.perf_counter()
        code.scores(played[: len(self._positions)])
        self.seconds_a_score = (time.perf_counter() - began) / len(self._positions)
        lines = {depth: self._return_lines(depth) for depth in DEPTHS}
        self._returns = _ordinary_returns(lines[2], self._scores[2])
        self._gets_terms = {depth: np.isin(lines[depth], self._returns) for depth in DEPTHS}
        self._seen = Recognition(code.game, Sight(self._text, self._watch()))
        self._own = self._seen.own or Translation(self._seen.dialect({})).new_name("own_piece")
        self._dialects = list(self._with_own_helpers())
        self._checked: dict[Term, bool] = {}

    def can_write(self, term: Term) -> bool:
        """Whether its code, in the file, counts what plytune counts."""
        if term not in self._checked:
            self._checked[term] = self._first_right({term: 1}) is not None
        return self._checked[term]

    def name_of(self, term: Term) -> str:
        """That of its function."""
        return Translation(self._dialects[0]).new_name(term.function_name)

    def player_with(self, weights: Mapping[Term, float]) -> HostedProgram:
        """The program, with these terms added to its evaluator's score."""
        if not (text := self._first_right(weights)):
            raise NotWritable("the terms, once written, did not count what they should")
        return self._edited(text)

    def _first_right(self, weights: Mapping[Term, float]) -> bytes | None:
        wanted = np.dot([*weights.values()], [*map(self._values, weights)])
        for dialect in self._dialects:
            text = self._written(weights, dialect)
            if all(self._adds(text, depth, wanted * self._gets_terms[depth]) for depth in DEPTHS):
                return text
        return None

    def _adds(self, text: bytes, depth: int, wanted: FloatArray) -> bool:
        scores = self.code.scores(self._positions, self._edited(text), depth)
        return np.allclose(scores, self._scores[depth] + wanted, 1e-9, 1e-6, equal_nan=True)

    def _values(self, term: Term) -> FloatArray:
        game, positions = self._game, self._positions
        if term.shape:
            return Counter(game, planes_of(game), positions).counts(term.shape).astype(float)
        return np.array(
            [self._library.features[term.name].value(game, p) for p in positions], float
        )

    def _written(self, weights: Mapping[Term, float], dialect: Dialect) -> bytes:
        translation, seen = Translation(dialect), self._seen
        opening = [] if seen.own else [f"{self._own} = {seen.own_code}"]
        sides = self._own, seen.enemy or translation.opponent_of(self._own)
        addends = [
            Addend(
                weight / self._calls,
                *(call_of(self._game, term, translation, seen.board, s) for s in sides),
            )
            for term, weight in weights.items()
        ]
        return self._text.adding(self._returns, opening, addends, translation)

    def _with_own_helpers(self) -> Iterator[Dialect]:
        """First with the program's move generator, in each form that its moves may have."""
        seen, game = self._seen, self._game
        own, forms = seen.own or f"({seen.own_code})", getattr(module_for(game), "MOVE_FORMS", ())
        opponents = {word: filled(word, seen.board, own) for word in seen.opponents()}
        generators = {
            word: f"len({filled(word, seen.board, own)})"
            for word in seen.move_generators()
            if forms
        }
        trials = [*opponents.values(), *generators.values()]
        sightings = self._watch(trials) if trials else []

        def first(words: dict[str, str], right: Sequence[str]) -> str:
            results = ((w, [s.seen["trials"].get(c) for s in sightings]) for w, c in words.items())
            return next((word for word, got in results if got == [*right]), "")

        def moves(sighting: Sighting) -> str:
            position, swap_sides = sighting.position, game.rule(rules.swap_sides)
            moves = game.legal_moves(
                position if position.side == sighting.side else swap_sides(position)
            )
            return str(sum(bool(game.path(each)) for each in moves))  # a pass has no path

        helpers = {"get_opponent": first(opponents, seen.enemy_pieces)}
        if generator := first(generators, [*map(moves, sightings)] if generators else []):
            dialect = seen.dialect(helpers | {"get_moves": generator})
            yield from (replace(dialect, move_form=form) for form in forms)
        yield seen.dialect(helpers)

    def _return_lines(self, depth: int) -> list[int]:
        """The line from which the evaluator returns on each position, or 0."""

        def text(file: str) -> bytes:
            return self._text.returning({line: _note(file, line) for line in self._text.returns})

        return [
            each.seen["line"] if each else 0 for each in self._see(text, self._positions, depth)
        ]

    def _watch(self, trials: Sequence[str] = ()) -> list[Sighting]:
        anchor, found = self._text.anchor(self._returns), list[Sighting]()

        def text(file: str) -> bytes:
            return self._text.returning_before(anchor, _note(file, 0, not trials, [*trials]))

        for depth in DEPTHS:
            usual = (
                p for p, gets in zip(self._positions, self._gets_terms[depth], strict=True) if gets
            )
            found += filter(None, self._see(text, [*filter(self._has_men, usual)][:WATCHED], depth))
        if len(found) < WATCHED:
            raise NotWritable(f"{self._text.function.name} could not be watched as it ran")
        return found

    def _has_men(self, position: Position) -> bool:
        codes = {code for row in self._game.cells(position) for code in row}
        return self._game.geometry.counts or codes >= {*MEN}

    def _see(
        self, text: Callable[[str], bytes], positions: Sequence[Position], depth: int
    ) -> Iterator[Sighting | None]:
        """In place of a score, it returns where its record is. The sign tells whose score it is."""
        file = scratch_folder() / "records"
        file.touch()
        player = self._edited(text(str(file)))
        if self._calls == 2:
            player = replace(player, member=str(player.member).replace(BOTH_SIDES, "score=mover"))
        places = self.code.scores(positions, player, depth)
        records, start = {}, 1
        for line in file.read_bytes().splitlines(keepends=True):
            records[start], start = line, start + len(line)
        for position, place in zip(positions, places.tolist(), strict=True):
            record = records.get(abs(place))
            side = int(position.side) ^ (place < 0)
            yield Sighting(position, side, json.loads(record)) if record else None

    def _edited(self, text: bytes) -> HostedProgram:
        return self.code.edited({self._text.source.path: text})


def _evaluator_text(code: ProgramCode) -> EvaluatorText:
    game, evaluator = code.game, code.evaluator
    if not (isinstance(game, Kalah) or (game.has_cells and _is_simple(game.geometry))):
        raise NotWritable(f"plytune has no plain terms for {game}")
    if not (evaluator and code.can_score):
        raise NotWritable("it has no evaluator that can be called with a board alone")
    for source in code.sources:
        if function := evaluator.definition_in(source):
            return EvaluatorText(source, function)
    raise NotWritable(f"{evaluator.name} is not defined by a `def` in one of its own files")


def _is_simple(geometry: Geometry) -> bool:
    """Whether its board holds men, and perhaps kings."""
    return not geometry.counts and len(geometry.kinds) <= 2


def _ordinary_returns(lines: Sequence[int], scores: FloatArray) -> list[int]:
    """The usual return, and those like it. The others give a win's score, or have another scale."""
    tally = Tally(line for line in lines if line)
    if not tally:
        raise NotWritable("its evaluator could not be watched as it ran")
    usable = np.isfinite(scores)
    sizes = {line: abs(scores[usable & np.equal(lines, line)]) for line in tally}
    varying = [line for line, _ in tally.most_common() if len({*sizes[line]}) > 1]
    usual, *others = varying or [max(tally)]
    return [usual] + [
        line
        for line in others
        if tally[line] >= LEAST_SHARE * len(lines)
        and 1 / MOST_SPREAD < sizes[line].mean() / sizes[usual].mean() < MOST_SPREAD
    ]


def _note(*arguments: object) -> str:
    return f'__import__("runpy").run_path({snapshot.__file__!a})["note"]{arguments!a}'
