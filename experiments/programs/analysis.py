"""One position as a program sees it: its evaluator under our search, and term by term."""

import math
import statistics
from dataclasses import dataclass

from evolve.players.external import PATIENCE
from evolve.players.hosted_program import HostedProgram
from experiments.programs.evaluator import random_games
from experiments.programs.program_code import ProgramCode
from experiments.programs.python_program import NothingToTune, PythonProgram
from games.game import Game
from games.rules import Move, Position
from search.plain.alphabeta import Line

COSTED = 16  # positions


@dataclass(frozen=True)
class FileAnalysis:
    """Scores are for the side to move, in the file's own units."""

    lines: dict[Move, Line]  # best first
    choice: Move | None  # of the file's own search
    evaluations: int
    evaluation: float  # of the position as it stands
    terms: list[tuple[str, float, float]]  # each one's name, weight (or NaN) and points


def analyse_file(code: ProgramCode, root: Position) -> FileAnalysis:
    """The file must have an evaluator that can be called with a board alone."""
    found = code.search(root)
    lines = {line[1][0]: line for line in found.lines}
    choice = next(iter(lines), None)
    if lines and code.has_own_search:
        [choice] = code.moves([root])
    ranked = sorted(lines, key=lambda move: (-lines[move][0], move != choice))
    evaluation, terms = _as_it_stands(code, root)
    return FileAnalysis({m: lines[m] for m in ranked}, choice, found.evaluations, evaluation, terms)


def _as_it_stands(
    code: ProgramCode, root: Position
) -> tuple[float, list[tuple[str, float, float]]]:
    """A term's points are what the score loses without it."""
    whole = float(code.scores([root], depth=2)[0])  # at depth 2, a leaf has the searcher to move
    try:
        program = PythonProgram(code, [])
    except NothingToTune:
        return whole, []
    terms = []
    for term in program.terms():
        [rest] = code.scores([root], program.without(term), depth=2)
        is_weight = not any(each.is_divisor(part) for each in code.sources for part in term.removal)
        weight = float(program.start.get(term.name, math.nan)) if is_weight else math.nan
        terms.append((term.name, weight, whole - rest))
    return whole, terms


def cost_of_a_move(game: Game, file: HostedProgram) -> tuple[float | None, float]:
    """The positions that its search evaluates, if that can be told, and its seconds."""
    code = ProgramCode(game, file)
    positions = [p for line in random_games(game, 3) for p in line[2 : len(line) - 1 : 7]][:COSTED]
    with code.probing(file, code.depth, 10 * PATIENCE) as probe:
        seconds = statistics.mean(map(probe.seconds_for, positions))
        if not code.evaluator:
            return None, seconds
        counts = [probe.count(code.evaluator, each) for each in positions]
    known = [count for count in counts if count is not None]
    return statistics.mean(known) if known else None, seconds
