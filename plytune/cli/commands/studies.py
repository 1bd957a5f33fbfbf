"""The commands `compare`, `ablate`, `select`, `discover`, `depths` and `sweep`."""

import textwrap
from typing import Any

import plytune
from plytune.cli.app import command
from plytune.cli.call import Call
from plytune.cli.output import elo_cell, figure_cell, print_table
from plytune.options.studies import (
    AblateOptions,
    CompareOptions,
    DepthsOptions,
    DiscoverOptions,
    SelectOptions,
    SweepOptions,
)


@command(CompareOptions)
def compare(call: Call[CompareOptions]) -> None:
    result = call.run(plytune.compare)
    headings = ["Set", "Against baseline", "Against the leader", "Verdict"]
    rows = [
        [
            row.name,
            elo_cell(row),
            "" if row.verdict == "leads" else elo_cell(row, "gap"),
            row.verdict,
        ]
        for row in result.rows.itertuples()
    ]
    call.report(result, lambda: print_table(headings, rows), "ui", result.name)


@command(AblateOptions)
def ablate(call: Call[AblateOptions]) -> None:
    result = call.run(plytune.ablate)
    if program := call.options.program:
        rows = [[r.name, r.line, elo_cell(r), _verdict(r)] for r in result.rows.itertuples()]
        headings = ["Term", "Line", "Adds", "Verdict"]
        tuning = ("tune", call.options.game, "--program", program)
        return call.report(result, lambda: print_table(headings, rows), *tuning)
    if call.options.player:
        rows = [[row.name, elo_cell(row), _verdict(row)] for row in result.rows.itertuples()]
        headings = ["Feature", "Adds", "Verdict"]
        return call.report(result, lambda: print_table(headings, rows), "ui", result.name)
    following = ("select", call.options.game)
    return call.report(
        result, lambda: _describe_ablation(list(result.rows.itertuples())), *following
    )


@command(SelectOptions)
def select(call: Call[SelectOptions]) -> None:
    result = call.run(plytune.select)
    headings = ["Features left", "Against the full set", "Games", "Verdict"]
    rows = [
        [row.name, elo_cell(row) if row.games else "", row.games or "", row.verdict]
        for row in result.rows.itertuples()
    ]
    chosen = ",".join(result.rows["features"].iloc[-1])
    following = ("tune", call.options.game, "--features", chosen, "--start", result.name)
    call.report(result, lambda: print_table(headings, rows), *following)


@command(DiscoverOptions)
def discover(call: Call[DiscoverOptions]) -> None:
    result = call.run(plytune.discover)

    def describe() -> None:
        for row in result.rows.itertuples():
            print(f"{row.name}: {elo_cell(row)}, {_verdict(row)}")
            text = f"{row.description} Having more is {row.effect}."
            if "weights" in result.rows:
                weights = ", ".join(f"{weight:.3g}" for weight in row.weights)
                text += f" Its weight in your evaluator, by phase: {weights}."
            print(textwrap.indent(textwrap.fill(text, 92), "    "))
        if match := result.validation:
            games = f"{match.games:,} fresh games at depth {result.depth}"
            print(f"\nTogether they add {match}, over {games}.")
            print(f"Plugin: {result.path}")

    call.report(result, describe, "report", result.name, "--out", f"{result.name}-write-up")


@command(DepthsOptions)
def depths(call: Call[DepthsOptions]) -> None:
    result = call.run(plytune.depths)
    anchor = f"Against baseline@{result.rows['depth'].min()}"
    headings = ["Depth", anchor, "Nodes/move", "unpruned", "ms/move", "unpruned"]
    rows = [
        [
            row.depth,
            elo_cell(row),
            *(figure_cell(nodes, ",.0f") for nodes in (row.nodes, row.nodes_unpruned)),
            *(figure_cell(seconds, ".3f", 1000) for seconds in (row.seconds, row.seconds_unpruned)),
        ]
        for row in result.rows.itertuples()
    ]
    call.report(result, lambda: print_table(headings, rows), "ui", result.name)


@command(SweepOptions)
def sweep(call: Call[SweepOptions]) -> None:
    result = call.run(plytune.sweep)
    rows = [
        [row.name, "" if call.options.dry_run else elo_cell(row)]
        for row in result.rows.itertuples()
    ]
    following = ("sweep", call.options.file) if call.options.dry_run else ("ui", result.name)
    headings = ["Cell", "" if call.options.dry_run else "Against baseline at depth 4"]
    call.report(result, lambda: print_table(headings, rows), *following)


def _verdict(row: Any) -> str:
    from experiments.studies.findings import reading

    return reading(row._asdict())


def _describe_ablation(rows: list[Any]) -> None:
    print_table(
        ["Feature", "Adds", "Verdict", "Alone, v baseline"],
        [[row.name, elo_cell(row), _verdict(row), elo_cell(row, "alone")] for row in rows],
    )
    print("\nCost, and correlation with winning in each third of the game:")
    print_table(
        ["Feature", "ns", "Early", "Middle", "Late", "Duplicates"],
        [
            [
                row.name,
                f"{row.nanoseconds:.1f}",
                figure_cell(row.correlation_early, "+.2f"),
                figure_cell(row.correlation_middle, "+.2f"),
                figure_cell(row.correlation_late, "+.2f"),
                ", ".join(row.duplicates),
            ]
            for row in rows
        ],
    )
