"""The job `ablate --program`: a program against itself with each term taken out."""

import hashlib
from functools import partial

from evolve.play.match import MatchResult, play_match
from evolve.play.openings import Pool, match_openings
from evolve.play.referee.arena import RefereedArena
from evolve.players.constants.terms import Term
from evolve.seeds import derive_seed
from experiments.programs.python_program import PythonProgram
from experiments.programs.stored import use_copy
from experiments.runs.run import Context, open_run
from experiments.studies.ablation import match_verdict
from experiments.studies.results import ExperimentResult, log_child, publish
from experiments.training.confirmation import elo_metrics
from plytune_base.errors import InputError


def ablate_program(
    context: Context, program: PythonProgram, games: int, seed: int, name: str | None
) -> ExperimentResult:
    """The other terms keep their numbers, so a row says what its term adds to the file as it is."""
    code, notes = program.code, list(program.notes)
    terms = _removable_terms(program, notes)
    arena = RefereedArena.beside(context.arena)
    settings = {
        "program": code.player.name,
        "checksum": program.at(program.start, "").fingerprint(),
        "depth": code.depth,
        "seed": seed,
    }
    with open_run(context, "ablate", name, settings, games) as run:
        use_copy(run, code)
        openings = match_openings(context.engine, Pool.EVIDENCE, derive_seed(seed, "ablate", games))
        run.tracked.set_tag("text", program.digest(program.start))
        rows = []
        for term in terms:
            without = program.without(term)
            play = partial(play_match, arena, code.player, without, openings, games, seed=seed)
            variant = hashlib.sha256(without.fingerprint().encode()).hexdigest()[:16]
            match = run.remember(
                f"without-{variant}-{games}", MatchResult, partial(play, progress=context.progress)
            )
            log_child(
                run, without.name, {"line": term.line}, {**elo_metrics(match), "games": games}
            )
            rows.append(
                {
                    "name": term.name,
                    "features": [other.name for other in terms if other is not term],
                    "line": term.line,
                    "code": term.code,
                    **elo_metrics(match),
                    "verdict": match_verdict(match, len(terms)),
                    "caveat": match.caveat,
                }
            )
            notes += [note for note in match.notes if note not in notes]
        return publish(
            run,
            rows,
            [*notes, *arena.notes],
            title=f"What each term adds in {context.engine.game}",
            axis_label=f"Elo over the file without it, at depth {code.depth}",
        )


def _removable_terms(program: PythonProgram, notes: list[str]) -> list[Term]:
    """A term that the code cannot run without gets a note, and no figure."""
    code, terms, obstacles = program.code, [], []
    for term in program.terms():
        if failure := code.failure(program.without(term)):
            obstacles.append(f"{term.name} cannot be taken out, as the file then fails: {failure}.")
        else:
            terms.append(term)
    if not terms:
        why = " ".join(obstacles) or "No constant is a weight."
        raise InputError(f"{code.player.name} has no term to take out. {why}")
    notes += obstacles
    return terms
