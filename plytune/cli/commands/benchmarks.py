"""The command `bench`."""

import plytune
from plytune.cli.app import command
from plytune.cli.call import Words
from plytune.cli.output import elo_cell, figure_cell, print_table
from plytune.options.benchmarks import BenchOptions


@command
def bench(options: BenchOptions, result: "plytune.BenchResult") -> Words:
    if options.tuner:
        _describe_races(result)
    else:
        _describe_speed(result)
    return "tune", options.game or "othello"


def _describe_speed(result: "plytune.BenchResult") -> None:
    print("Self-play at depth 4 with the core features, on one core:")
    print_table(
        ["Game", "Games/s", "M nodes/s", "All cores", "OpenSpiel games/s", "Times OpenSpiel"],
        [
            [
                row.game,
                f"{row.games_per_second:.0f}",
                f"{row.nodes_per_second / 1e6:.1f}",
                f"{row.speedup:.2f}x on {row.jobs}",
                figure_cell(row.peer_games_per_second, ".1f"),
                figure_cell(row.times_peer, ".0f"),
            ]
            for row in result.rows.itertuples()
        ],
    )
    if result.rows["times_peer"].isna().all():
        print("OpenSpiel plays othello and checkers, if plytune's 'peers' extra is installed.")
    print("\nOne search from an opening, and the solver on endgames:")
    print_table(
        ["Game", "Depth", "ms to that depth", "Solver, M nodes/s"],
        [
            [
                row.game,
                row.deep_depth,
                f"{row.seconds_to_depth * 1000:.1f}",
                figure_cell(row.solver_nodes_per_second, ".1f", 1e-6),
            ]
            for row in result.rows.itertuples()
        ],
    )
    print(f"Signature: {result.signature}")


def _describe_races(result: "plytune.BenchResult") -> None:
    print_table(
        ["Game", "Seed", "Default v obvious", "Best trial claimed v baseline", "and was worth"],
        [
            [
                row.game,
                row.seed,
                elo_cell(row),
                f"{row.best_trial_claimed:+.0f}",
                f"{row.best_trial_actual:+.0f}",
            ]
            for row in result.rows.itertuples()
        ],
    )
