"""Training a searching sweep's winner: its tables learn at length, and play polishes it."""

from collections.abc import Callable
from functools import partial

from evolve.play.openings import Pool
from evolve.progress import Advance
from evolve.seeds import derive_seed
from evolve.tune.journal import Journal
from evolve.tune.polish import Polisher
from experiments.studies.sweep_state import Finalist, Search
from features.weights import Weights

TABLE_SHARE = 0.85  # of the time that the tables share with the polish
POLISH_RACE_SHARE = 0.1
POLISH_FILE = "polish.log"


def train(search: Search, best: Finalist) -> Weights:
    plan, weights = search.plan, best.weights
    if weights.tables and plan.table_games > plan.budget:
        weights = search.run.remember("tables", Weights, partial(_learn_tables, search, best))
        search.schedule.note()
    return _polish(search, weights) if plan.polish_games else weights


def _learn_tables(search: Search, best: Finalist) -> Weights:
    plan = search.plan
    share = TABLE_SHARE if plan.polish_games else 1
    done = search.schedule.training(plan.table_games, bool(plan.file.table_games), share)
    if done(0) >= 1:
        return best.weights
    with search.context.progress.task("Learning the winner's tables", 100) as advance:
        return search.fitter.learn_at_length(best.recipe, _shown(done, advance))


def _polish(search: Search, start: Weights) -> Weights:
    """It must win a race to stand, since noise can carry good weights downhill."""
    plan, share = search.plan, 1 - POLISH_RACE_SHARE
    done = search.schedule.training(plan.polish_games, bool(plan.file.polish_games), share)
    seed, journal = derive_seed(search.seed, "polish"), Journal(search.run.folder / POLISH_FILE)
    polisher = Polisher(search.arena, start, plan.limit, seed, journal)
    with search.context.progress.task("Polishing the winner", 100) as advance:
        shown = _shown(done, advance)
        while shown(played := polisher.generations * polisher.games_per_generation) < 1:
            polisher.play_generation()
            search.schedule.note()
    if not played:
        return start
    players = [*map(search.player, (polisher.weights(), start))]
    new, old = search.league(
        "Racing it", players, Pool.TUNING, int(POLISH_RACE_SHARE * played)
    ).elos
    return polisher.weights() if new > old else start


def _shown(done: Callable[[int], float], advance: Advance) -> Callable[[int], float]:
    """The same function, which also moves a bar of 100 steps."""
    percent = 0

    def shown(games: int) -> float:
        nonlocal percent
        share = done(games)
        advance((reached := int(100 * min(share, 1))) - percent)
        percent = reached
        return share

    return shown
