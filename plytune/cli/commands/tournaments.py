"""The commands for a class: `tournament` and `grade`."""

import math
from textwrap import indent

import plytune
from plytune.cli.app import command
from plytune.cli.call import Words
from plytune.cli.output import elo_cell, figure_cell, print_endings, print_passed_over, print_table
from plytune.options.tournaments import GradeOptions, TournamentOptions

WIDEST_CROSS_TABLE = 16  # players; a larger one is left to its CSV file


@command
def tournament(options: TournamentOptions, result: "plytune.TournamentResult") -> Words:
    from classroom.tournament.round_robin import describe_exclusion

    print_table(
        ["", "Player", "Points", "Games", "Late moves", "Forfeits", "Elo (95% interval)"],
        [
            [r.rank, r.name, f"{r.points:g}", r.games, r.timeouts, r.forfeits, elo_cell(r)]
            for r in result.standings.itertuples()
        ],
    )
    if len(result.cross_table) <= WIDEST_CROSS_TABLE:
        print()
        print_table(
            ["", "Points against", *result.cross_table.columns[1:]],
            [
                [number, name, *("-" if math.isnan(each) else f"{each:g}" for each in points)]
                for number, (name, *points) in enumerate(result.cross_table.to_numpy(), start=1)
            ],
        )
    print(f"\n{result.outcome}")
    print_endings(result.endings)
    for row in result.excluded.itertuples():
        print(describe_exclusion(row.name, row.reason))
    print_passed_over(result.passed_over)
    print(f"Tables and games: {result.paths[0].parent}")
    return "ui", result.name


@command
def grade(options: GradeOptions, result: "plytune.GradeResult") -> Words:
    def listed(checks: dict[str, str], status: str) -> str:
        return ", ".join(name for name in checks if checks[name] == status)

    if len(result.rows) == 1:
        (row,) = result.rows.itertuples()
        for name, status in row.checks.items():
            summary, _, example = row.feedback[name].partition("\n")
            print(f"{status}  {name}: {summary}")
            if example:
                print(indent(f"{example}\nAgain: {row.replay} --check {name}\n", " " * 6))
        print()
    points = f"Points of {result.out_of:g}"
    print_table(
        ["Student", points, "To review", "Failed", "Skipped", "Evaluator's Elo"],
        [
            [
                r.name,
                figure_cell(r.points, "g"),
                ", ".join(r.review),
                listed(r.checks, "fail"),
                listed(r.checks, "skip"),
                elo_cell(r),
            ]
            for r in result.rows.itertuples()
        ],
    )
    for row in result.excluded.itertuples():
        print(f"Cannot be run: {row.name}: {row.reason}")
    print_passed_over(result.passed_over)
    if result.missing:
        print(f"On the roster, with no hand-in: {'; '.join(result.missing)}")
    for row in result.unmatched.itertuples():
        print(f"Not in the roster: {row.name}: {row.reason}")
    print(f"Pages and gradebook: {result.paths[0]}")
    if result.again:
        print(f"Decide the checks that wait for review in: {result.paths[-1]}")
    rivals = ["baseline"] if len(result.rows) - len(result.excluded) < 2 else []
    following = ("tournament", options.game, *options.paths, *rivals)  # type: ignore[misc]
    return result.again[1:] or following
