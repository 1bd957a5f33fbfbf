"""The `depths` job: what each further ply gains, and what it costs with and without pruning."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from evolve.play.arena import Arena, Pairing
from evolve.play.league import REUSED_OPENINGS, League, league_games, play_league
from evolve.play.openings import Pool, RandomOpenings, match_openings
from evolve.play.referee.arena import RefereedArena
from evolve.play.selfplay import NODES, OPPONENT_NODES, PLIES
from evolve.players.hosted_program import HostedProgram
from evolve.seeds import derive_seed
from evolve.stats.faults import NO_VERDICT, WHY_NO_VERDICT
from experiments.programs.analysis import cost_of_a_move
from experiments.runs.run import Context, open_run
from experiments.studies.results import ExperimentResult, log_child, publish
from plytune_base.errors import InputError
from search.player import Limit, Player

COST_PAIRS = {1: 400, 2: 200, 3: 40, 4: 10, 5: 4}  # and one pair at greater depths
DEEPEST_UNPRUNED = 6
COLUMNS = (
    "elo", "elo_low", "elo_high", "nodes", "seconds", "nodes_unpruned", "seconds_unpruned",
    "gain", "gain_low", "gain_high",
)  # fmt: skip


@dataclass(frozen=True)
class Cost:
    """Of an average move, on one core."""

    nodes: float | None
    seconds: float


def study_depths(
    context: Context, player: Player, depths: Sequence[int], games: int, seed: int, name: str | None
) -> ExperimentResult:
    """Elo is against `baseline` at the least depth, and `gain` is over the row before."""
    depths = sorted(set(depths))
    is_file = isinstance(player, HostedProgram)
    if isinstance(player, HostedProgram):
        referee = RefereedArena.beside(context.arena)
        referee.check_players([player])
        context = replace(context, arena=referee)
        settings: dict[str, object] = {"program": player.name, "checksum": player.fingerprint()}
    else:
        assert player.weights
        settings = {"player": player.name, "checksum": player.weights.checksum}
    if not depths:
        raise InputError("Give at least one depth, as in --depths 2,3,4.")
    players = [replace(player, limit=Limit(depth)) for depth in depths]
    settings |= {"depths": depths, "seed": seed}
    with open_run(context, "depths", name, settings, games) as run:
        if player.weights:
            run.keep("weights.json", player.weights.to_json())
        league = run.remember(
            f"league-{games}", League, lambda: _rate(context, players, games, seed)
        )
        rows = []
        for index, (depth, each) in enumerate(zip(depths, players, strict=True)):
            measure = partial(_cost, context, depth, seed)
            pruned = run.remember(f"pruned-{depth}", Cost, partial(measure, each))
            rating = league.difference(index, len(depths))
            metrics = {**rating.columns(), **_known(pruned)}
            if gain := league.difference(index, index - 1) if index else None:
                metrics |= gain.columns("gain")
            if depth <= DEEPEST_UNPRUNED and not is_file:
                plain = partial(measure, replace(each, prunes=False))
                unpruned = run.remember(f"unpruned-{depth}", Cost, plain)
                metrics |= {f"{key}_unpruned": value for key, value in vars(unpruned).items()}
            log_child(run, f"depth {depth}", {"depth": depth}, {**metrics, "games": games})
            figures = {column: metrics.get(column) for column in COLUMNS}
            figures["nodes"] = metrics.get("nodes", math.nan)
            rows.append({"name": f"depth {depth}", "depth": depth, **figures})
            if is_file:
                rows[-1] |= {"caveat": league.caveat, "verdict": rating.verdict}
                rows[-1]["gain_verdict"] = gain.verdict if gain else None
        notes = []
        if is_file:
            if any(NO_VERDICT in (row["verdict"], row["gain_verdict"]) for row in rows):
                notes.append(f"There is {NO_VERDICT} on these depths: {WHY_NO_VERDICT}.")
            notes += [*referee.notes, "A program's nodes are the calls of its evaluator."]
        elif depths[-1] > DEEPEST_UNPRUNED:
            notes.append(f"Search without pruning is timed up to depth {DEEPEST_UNPRUNED} only.")
        if league.repeats_openings:
            notes.append(REUSED_OPENINGS)
        run.tracked.log_metrics({"rating_games": league.games}, step=games)
        return publish(
            run,
            rows,
            notes,
            title=f"Strength by depth in {context.engine.game}",
            axis_label=f"Elo against baseline at depth {depths[0]}",
        )


def _known(cost: Cost) -> dict[str, float]:
    return {key: value for key, value in vars(cost).items() if value is not None}


def _rate(context: Context, players: list[Player], games: int, seed: int) -> League:
    baseline = replace(context.engine.built_in("baseline"), limit=players[0].limit)
    groups = [[player] for player in (*players, baseline)]
    openings = match_openings(context.engine, Pool.EVIDENCE, derive_seed(seed, "depths", games))
    with context.progress.task("Rating the depths", league_games(len(groups), 1, games)) as advance:
        return play_league(context.arena, groups, openings, games, advance)


def _cost(context: Context, depth: int, seed: int, player: Player) -> Cost:
    """Self-play. Pruning changes no move, so both kinds of search meet the same positions."""
    if isinstance(player, HostedProgram):
        return Cost(*cost_of_a_move(context.engine.game, player))
    openings = RandomOpenings(context.engine, Pool.EVIDENCE, derive_seed(seed, "cost"))
    one_core, starts = (
        Arena(context.engine, 1),
        openings.between(0, context.engine.scaled(COST_PAIRS.get(depth, 1))),
    )
    [played] = one_core.play([Pairing(player, player, starts)])
    moves = int(played.outcomes[:, :, PLIES].sum())
    nodes = int(played.outcomes[:, :, [NODES, OPPONENT_NODES]].sum())
    return Cost(nodes / moves, one_core.seconds_playing / moves)
