"""The job `ablate --program`: a course file against itself with each term taken out."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from classroom.courses import MEMORY_MB
from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, RandomOpenings
from evolve.seeds import derive_seed
from experiments.programs.constants.data_flow import DataFlow
from experiments.programs.constants.naming import declared_name
from experiments.programs.constants.selection import Constant
from experiments.programs.constants.source import Source, name_of, number_of
from experiments.programs.course_program import CourseProgram
from experiments.referee.adapters import Conditions
from experiments.referee.arena import RefereedArena
from experiments.runs.run import Context, open_run
from experiments.studies.ablation import match_verdict
from experiments.studies.results import ExperimentResult, log_child, publish
from experiments.training.confirmation import elo_metrics
from plytune_base.errors import InputError

VAST = 10**15  # as a divisor, it leaves nothing of a term
LONGEST_NAME = 50


@dataclass(frozen=True)
class Term:
    name: str
    line: int
    removal: dict[ast.expr, float]  # the numbers to write so that it is gone


def ablate_program(
    context: Context, program: CourseProgram, games: int, seed: int, name: str | None
) -> ExperimentResult:
    """The other terms keep their numbers, so a row says what its term adds to the file as it is."""
    terms, notes = terms_of(program), list(program.notes)
    if not terms:
        raise InputError(f"{program.player.name} has no term to take out: no constant is a weight.")
    whole, depth = program.at(program.start, program.player.name), program.code.depth
    conditions = Conditions(memory_mb=MEMORY_MB)
    arena = RefereedArena(context.engine, context.arena.jobs, conditions, plays_on=True)
    settings = {
        "program": whole.name,
        "checksum": whole.fingerprint(),
        "depth": depth,
        "seed": seed,
    }
    with open_run(context, "ablate", name, settings, games) as run:
        openings = RandomOpenings(context.engine, Pool.EVIDENCE, derive_seed(seed, "ablate", games))
        run.tracked.set_tag("text", program.digest(program.start))
        rows = []
        for number, term in enumerate(terms):
            without = replace(program.code.edited(term.removal), name=f"without {term.name}")
            play = partial(play_match, arena, whole, without, openings, games, seed=seed)
            step = f"without-{number}-{games}"
            match = run.remember(step, MatchResult, partial(play, progress=context.progress))
            log_child(
                run, without.name, {"line": term.line}, {**elo_metrics(match), "games": games}
            )
            row: dict[str, object] = {
                "name": term.name,
                "features": [t.name for t in terms if t is not term],
            }
            row |= {"line": term.line, "code": program.code.source.line(term.line)}
            rows.append(row | elo_metrics(match) | {"verdict": match_verdict(match, len(terms))})
            notes += [note for note in match.notes if note not in notes]
        return publish(
            run,
            rows,
            [*notes, *arena.notes],
            title=f"What each term adds in {context.engine.game}",
            axis_label=f"Elo over the file without it, at depth {depth}",
        )


def terms_of(program: CourseProgram) -> list[Term]:
    """One for each weight or square table, and one for any part of a sum that has no weight."""
    source, by_name = program.code.source, defaultdict[str, list[Constant]](list)
    for constant in program.constants:
        is_cell = (
            constant.name.count("[") > 1 or len(source.numbers(_holder(source, constant))) > 30
        )
        by_name[constant.name.partition("[")[0] if is_cell else constant.name].append(constant)
    terms = []
    for name, constants in by_name.items():
        literals = [literal for each in constants for literal in each.literals]
        removal = {each: gone for each in literals if (gone := _gone(source, each)) is not None}
        if any(gone != number_of(each) for each, gone in removal.items()):
            terms.append(Term(name, constants[0].line, removal))
    terms += _unweighted(source, program.constants, program.code.functions)
    return sorted(terms, key=lambda term: term.line)


def _holder(source: Source, constant: Constant) -> ast.AST:
    return source.parent[constant.literals[0]]


def _gone(source: Source, literal: ast.expr) -> float | None:
    """The value that removes its term. An exponent or a threshold has none."""
    uses: list[ast.AST] = [literal]
    if name := declared_name(source, literal):
        loads = (n for n in source.nodes if isinstance(getattr(n, "ctx", None), ast.Load))
        uses = [node for node in loads if name_of(node) == name] or uses
    match source.parent[uses[0]]:
        case ast.BinOp(_, ast.Div() | ast.FloorDiv(), right) if right is uses[0]:
            return VAST
        case ast.BinOp(_, ast.Pow() | ast.Mod()) | ast.Compare():
            return None
    return 0


def _unweighted(
    source: Source, constants: Sequence[Constant], evaluators: Sequence[ast.AST]
) -> Iterator[Term]:
    """Such as `mine` in `return mine - 1.5 * theirs`. Those of one sum go together."""
    flow, weights = DataFlow(source), {each for c in constants for each in c.literals}
    for statement in (node for function in evaluators for node in ast.walk(function)):
        if isinstance(statement, ast.Return | ast.Assign) and statement.value:
            parts = list(_summands(statement.value))
            bare = [part for part in parts if not flow.literals([part]) & weights]
            if 0 < len(bare) < len(parts) and all(number_of(part) is None for part in bare):
                name = ", ".join(map(ast.unparse, bare))[:LONGEST_NAME]
                yield Term(name, bare[0].lineno, dict.fromkeys(bare, 0))


def _summands(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        yield from (*_summands(node.left), *_summands(node.right))
    else:
        yield node
