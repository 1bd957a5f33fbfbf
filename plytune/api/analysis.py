"""Taking one position apart."""

import math
from contextlib import closing
from dataclasses import dataclass

import pandas as pd

from evolve.players.abilities import Ability
from evolve.players.hosted_program import HostedProgram
from evolve.players.protocols.server import ServedPlayer
from experiments.programs.analysis import analyse_file
from experiments.programs.program_code import ProgramCode
from features.evaluator import Evaluator
from features.weights import Weights
from games import load_game, rules
from games.game import Game
from games.records.record import Thought, final_result
from games.rules import Position
from plytune.api.common.arguments import board_size, read_board
from plytune.api.common.context import open_engine
from plytune.api.common.players import resolver_for
from plytune.api.common.signatures import takes
from plytune.options.positions import AnalyzeOptions
from plytune.progress import stderr
from plytune_base.errors import InputError
from search.analysis import RankedMove, forced_end, rank_by_search, rank_by_solving
from search.engine import Engine
from search.kernels.scores import KNOWN_WIN
from search.plain.alphabeta import plies_to_end
from search.player import Limit, Player
from search.solve.solver import Solver

QUICK_TO_SOLVE = 28  # moves left
MOVE_COLUMNS = ["move", "score", "outcome", "exact"]
FEATURE_COLUMNS = ["name", "value", "weight", "points", "share"]


@dataclass(frozen=True)
class Analysis:
    """Scores are for the side to move: final margins if `exact`, else in the weights' units."""

    position: str
    board: list[str]
    side: str  # to move
    move: str | None  # None if the game is over
    score: float
    outcome: str | None  # in words, if the result is forced
    exact: bool
    depth: int
    nodes: int
    line: list[str]
    moves: pd.DataFrame  # best first: `move`, `score`, `outcome`, `exact`
    evaluation: float  # of the position as it stands
    features: pd.DataFrame  # `name`, `value`, `weight`, `points`, `share`
    notes: list[str]


@takes(AnalyzeOptions)
def analyze(options: AnalyzeOptions) -> Analysis:
    """Rank the moves, find the best line, and split the player's evaluation by feature.

    The search goes to `depth` or for `time` seconds, or with `solve` to the end of the game.
    An outside engine gives its move, with a score that is NaN unless it reports one.
    """
    if options.solve and (options.depth, options.time) != (None, None):
        raise InputError("--solve searches to the end of the game. Leave out --depth and --time.")
    limit = Limit(options.depth, None, options.time, options.exact, options.threads)
    size = board_size(options.game, options.position, options.size)
    resolver = resolver_for(options, load_game(options.game, size))
    played, root = read_board(resolver.game_for(options.player), options.position, size)
    engine, notes = open_engine(played.name, size, options.plugin), resolver.notes
    judge = resolver.resolve(options.player, engine, Ability.SEARCH)
    if judge.weights is None:
        if options.solve:
            raise InputError(f"{judge.name} is analysed with --depth or --time, not --solve.")
        return _by_program(engine, judge.with_default(limit), root, notes)
    if options.solve:
        solver = Solver(engine, root)
        if options.progress and played.rule(rules.moves_left)(root) > QUICK_TO_SOLVE:
            stderr.print("The end is far off, and solving may never get there. Ctrl-C stops it.")
        ranking = rank_by_solving(solver, root)
    else:
        ranking = rank_by_search(engine, root, judge.with_default(limit))
    if any(each.is_ceiling for each in ranking.moves):
        notes.append("Some lesser moves have only a bound. Solve the position after one for more.")

    evaluator = Evaluator.of(judge.weights, played, engine.library)
    unit = 1 if ranking.exact else evaluator.unit
    moves = [
        (
            played.format_move(each.move),
            each.score * unit,
            _ceiling(each) or _outcome(played, each.score, ranking.exact),
            ranking.exact and not each.is_ceiling,
        )
        for each in ranking.moves
    ]
    line = [played.format_move(move) for move in ranking.line]
    return Analysis(
        position=played.format_position(root),
        board=played.rows(root),
        side=played.side_names[root.side],
        move=line[0] if line else None,
        score=ranking.score * unit,
        outcome=_outcome(played, ranking.score, ranking.exact) or None,
        exact=ranking.exact,
        depth=ranking.depth,
        nodes=ranking.nodes,
        line=line,
        moves=pd.DataFrame(moves, columns=MOVE_COLUMNS),
        evaluation=evaluator.score(root) * evaluator.unit,
        features=_shares(evaluator, judge.weights, root),
        notes=notes,
    )


def _by_program(engine: Engine, judge: Player, root: Position, notes: list[str]) -> Analysis:
    """A program whose evaluator cannot be put under our search gives only its own move."""
    game, limit = engine.game, judge.limit or Limit()
    if isinstance(judge, HostedProgram) and not limit.seconds:
        code = ProgramCode(game, judge)
        if code.can_score:
            return _by_evaluator(code, root, notes)
    with closing(ServedPlayer(engine, judge, seed=0)) as served:
        notes += [f"{judge.name}: {note}" for note in served.get_ready()]
        answer = served.answer([root], [], limit) if game.legal_moves(root) else None
    if answer and answer.penalty:
        raise InputError(f"{judge.name} gave no move: {answer.reason}")
    line = [game.format_move(answer.move)] if answer else []
    thought = answer.thought if answer else Thought()
    score, mate = thought.worth, thought.mate
    outcome = _in_plies("wins" if mate > 0 else "loses", abs(mate)) if mate else ""
    if math.isnan(score):
        notes.append(f"{judge.name} cannot score a position here, so it gives only its move.")
    return Analysis(
        position=game.format_position(root),
        board=game.rows(root),
        side=game.side_names[root.side],
        move=line[0] if line else None,
        score=score,
        outcome=outcome or None if line else _ending(game, root),
        exact=False,
        depth=thought.depth or (limit.max_depth if judge.limit and not limit.seconds else 0),
        nodes=answer.nodes if answer else 0,
        line=line,
        moves=pd.DataFrame([(each, score, outcome, False) for each in line], columns=MOVE_COLUMNS),
        evaluation=math.nan,
        features=pd.DataFrame(columns=FEATURE_COLUMNS),
        notes=notes,
    )


def _by_evaluator(code: ProgramCode, root: Position, notes: list[str]) -> Analysis:
    game, found = code.game, analyse_file(code, root)
    rows = []
    for move, (score, _) in found.lines.items():
        plies = plies_to_end(score)
        outcome = _in_plies("wins" if score > 0 else "loses", plies) if plies else ""
        rows.append((game.format_move(move), score, outcome, False))
    best = next(iter(found.lines.values()), (found.evaluation, []))
    if found.lines and (found.choice is None or found.lines[found.choice][0] < best[0]):
        choice = "no move" if found.choice is None else game.format_move(found.choice)
        notes.append(f"This is plytune's search over the file's evaluator. Its own gives {choice}.")
    ending = None if rows else _ending(game, root)
    total = sum(abs(points) for *_, points in found.terms) or 1
    terms = [
        (name, points / weight if weight else math.nan, weight, points, points / total)
        for name, weight, points in sorted(found.terms, key=lambda term: -abs(term[2]))
    ]
    return Analysis(
        position=game.format_position(root),
        board=game.rows(root),
        side=game.side_names[root.side],
        move=rows[0][0] if rows else None,
        score=best[0],
        outcome=ending or rows[0][2] or None,
        exact=False,
        depth=code.depth,
        nodes=found.evaluations,
        line=[game.format_move(move) for move in best[1]],
        moves=pd.DataFrame(rows, columns=MOVE_COLUMNS),
        evaluation=found.evaluation,
        features=pd.DataFrame(terms, columns=FEATURE_COLUMNS),
        notes=[*notes, *code.notes],
    )


def _ending(game: Game, position: Position) -> str:
    """For the side to move, in a game that is over."""
    result = abs(int(position.side) - (final_result(game, position) or 0))
    return ("loses", "draws", "wins")[round(2 * result)]


def _in_plies(verb: str, plies: int) -> str:
    return f"{verb} in {plies} {'ply' if plies == 1 else 'plies'}"


def _ceiling(ranked: RankedMove) -> str:
    return f"at most {ranked.score:+}" if ranked.is_ceiling else ""


def _outcome(game: Game, score: int, exact: bool) -> str:
    margin, plies = (score, 0) if exact else forced_end(score)
    if margin == 0 and abs(score) >= KNOWN_WIN:
        return f"{'wins' if score > 0 else 'loses'} by the tablebase"
    if margin == 0:
        return "draws" if exact else ""
    verb = "wins" if margin > 0 else "loses"
    has_margins = game.rule(rules.final_margin) is not rules.final_margin
    if has_margins and game.rule(rules.largest_margin)(game.start()) > 1:
        return f"{verb} by {'' if exact else 'at least '}{abs(margin)}"
    return verb if exact else _in_plies(verb, plies)


def _shares(evaluator: Evaluator, weights: Weights, position: Position) -> pd.DataFrame:
    """A share is a feature's points over all features' points, the latter without their signs."""
    terms, in_phase = evaluator.terms(position), weights.in_phase(evaluator.phase(position))
    total = sum(map(abs, terms.values())) or 1
    rows = []
    for name, term in sorted(terms.items(), key=lambda item: -abs(item[1])):
        value = evaluator.value(name, position)
        rows.append((name, value, in_phase[name], term * evaluator.unit, term / total))
    return pd.DataFrame(rows, columns=FEATURE_COLUMNS)
