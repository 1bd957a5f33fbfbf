"""One position as a course file sees it: its evaluator under our search, and term by term."""

import math
import statistics
from dataclasses import dataclass

from evolve.players.external import PATIENCE
from evolve.players.hosted_program import HostedProgram
from experiments.programs.course_code import CourseCode
from experiments.programs.course_program import CourseProgram, NothingToTune
from experiments.programs.evaluator import (
    WON,
    Evaluator,
    Line,
    best_lines,
    probing,
    random_games,
    shallow,
)
from experiments.programs.survey import scores_of
from games.game import Game
from games.rules import Move, Position
from plytune_base.errors import InputError

COSTED = 16  # positions


@dataclass(frozen=True)
class FileAnalysis:
    """Scores are for the side to move, in the file's own units."""

    lines: dict[Move, Line]  # best first
    choice: Move | None  # of the file's own search
    evaluations: int
    evaluation: float  # of the position as it stands
    terms: list[tuple[str, float, float]]  # each one's name, weight (or NaN) and points


def analyse_file(code: CourseCode, root: Position) -> FileAnalysis:
    """The file must have an evaluator that can be called with a board alone."""
    assert code.evaluator
    evaluator = code.evaluator
    game, evaluated = code.game, set[Position]()
    with probing(game, code.player, shallow(code.depth)) as probe:
        signs, score = probe.signs(evaluator), probe.scorer(evaluator)

        def counted(leaf: Position) -> float:
            evaluated.add(leaf)
            return score(leaf)

        lines = best_lines(game, root, code.depth, counted, signs[root.side])
    with probing(game, code.player, code.depth, PATIENCE) as probe:
        choice = probe.choose(root) if lines else None
    if any(math.isnan(value) for value, _ in lines.values()):
        raise InputError(f"{evaluator.name} of {code.player.name} fails after this position.")
    ranked = sorted(lines, key=lambda move: (-lines[move][0], move != choice))
    evaluation, terms = _as_it_stands(code, evaluator, root)
    return FileAnalysis({m: lines[m] for m in ranked}, choice, len(evaluated), evaluation, terms)


def _as_it_stands(
    code: CourseCode, evaluator: Evaluator, root: Position
) -> tuple[float, list[tuple[str, float, float]]]:
    """A term's points are what the score loses without it."""
    with probing(code.game, code.player, 2) as probe:  # at depth 2, a leaf has the searcher to move
        sign = probe.signs(evaluator)[root.side]
        whole = sign * float(probe.scores(evaluator, [root])[0])
    try:
        program = CourseProgram(code, [], 1)
    except NothingToTune:
        return whole, []
    terms = []
    for term in program.terms():
        [rest] = scores_of(code.game, program.without(term), 2, evaluator, [root])
        is_weight = not any(map(code.source.is_divisor, term.removal))
        weight = float(program.start.get(term.name, math.nan)) if is_weight else math.nan
        terms.append((term.name, weight, whole - sign * rest))
    return whole, terms


def plies_to_end(value: float) -> int:
    """0, unless a line's value is that of a finished game."""
    return round(WON / abs(value)) if abs(value) > WON / 1e3 else 0


def cost_of_a_move(game: Game, file: HostedProgram) -> tuple[float | None, float]:
    """The positions that its own search evaluates, if that can be told, and its seconds."""
    code = CourseCode(game, file)
    positions = [p for line in random_games(game, 3) for p in line[2 : len(line) - 1 : 7]][:COSTED]
    with probing(game, file, code.depth, 10 * PATIENCE) as probe:
        replies = [probe.host.choose(game.rows(each), each.side) for each in positions]
        seconds = statistics.mean(reply.seconds for reply in replies)
        if not code.evaluator:
            return None, seconds
        answers = (
            probe.host.probe(each.side, "count", place=code.evaluator.place, root=game.rows(each))
            for each in positions
        )
        counts = [answer["calls"] for answer in answers if "calls" in answer]
    return statistics.mean(counts) if counts else None, seconds
