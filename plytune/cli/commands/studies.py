"""The commands `compare`, `ablate`, `select`, `discover` and `depths`."""

import textwrap
from typing import Any

import plytune
from plytune.cli.app import command
from plytune.cli.call import Words
from plytune.cli.output import elo_cell, figure_cell, print_table
from plytune.options.studies import (
    AblateOptions,
    CompareOptions,
    DepthsOptions,
    DiscoverOptions,
    SelectOptions,
)


@command
def compare(options: CompareOptions, result: "plytune.ExperimentResult") -> Words:
    rows = [
        [r.name, elo_cell(r), "" if r.verdict == "leads" else elo_cell(r, "gap"), r.verdict]
        for r in result.rows.itertuples()
    ]
    print_table(["Set", "Against baseline", "Against the leader", "Verdict"], rows)
    _describe_speed(result, "Set", "Plies lost to baseline")
    return "ui", result.name


@command
def ablate(options: AblateOptions, result: "plytune.ExperimentResult") -> Words:
    rows = list(result.rows.itertuples())
    if options.program:
        cells = [[row.name, row.line, elo_cell(row), _verdict(row)] for row in rows]
        print_table(["Term", "Line", "Adds", "Verdict"], cells)
        return "tune", options.game, "--program", options.program
    if options.player:
        cells = [[row.name, elo_cell(row), _verdict(row), row.games] for row in rows]
        print_table(["Feature", "Adds", "Verdict", "Games"], cells)
        _describe_speed(result, "Feature", "Plies it costs")
        return "ui", result.name
    _describe_ablation(rows)
    return "select", options.game


@command
def select(options: SelectOptions, result: "plytune.ExperimentResult") -> Words:
    rows = [
        [row.name, elo_cell(row) if row.games else "", row.games or "", row.verdict]
        for row in result.rows.itertuples()
    ]
    print_table(["Features left", "Against the full set", "Games", "Verdict"], rows)
    _describe_speed(result, "Features left", "Plies lost to the full set")
    chosen = ",".join(result.rows["features"].iloc[-1])
    return "tune", options.game, "--features", chosen, "--start", result.name


@command
def discover(options: DiscoverOptions, result: "plytune.DiscoveryResult") -> Words:
    for row in result.rows.itertuples():
        print(f"{row.name}: {elo_cell(row)}, {_verdict(row)}")
        text = f"{row.description} Having more is {row.effect}."
        if "weight" in result.rows:
            text += f" Alone, its weight in your evaluator is {row.weight:g}."
        print(textwrap.indent(textwrap.fill(text, 92), "    "))
    if match := result.validation:
        games = f"{match.games:,} fresh games at depth {result.depth}"
        print(f"\nTogether they add {match}, over {games}.")
        print(f"Plugin: {result.path}")
        if result.program:
            print(f"Your file, with them written in: {result.program}")
    return "report", result.name, "--out", f"{result.name}-write-up"


@command
def depths(options: DepthsOptions, result: "plytune.ExperimentResult") -> Words:
    anchor = f"Against baseline@{result.rows['depth'].min()}"
    rows = [
        [
            row.depth,
            elo_cell(row),
            *(figure_cell(nodes, ",.0f") for nodes in (row.nodes, row.nodes_unpruned)),
            *(figure_cell(seconds, ".3f", 1000) for seconds in (row.seconds, row.seconds_unpruned)),
        ]
        for row in result.rows.itertuples()
    ]
    print_table(["Depth", anchor, "Nodes/move", "unpruned", "ms/move", "unpruned"], rows)
    return "ui", result.name


def _verdict(row: Any) -> str:
    from experiments.studies.findings import reading

    return reading(row._asdict())


def _describe_ablation(rows: list[Any]) -> None:
    print_table(
        ["Feature", "Adds", "Verdict", "Games"],
        [[row.name, elo_cell(row), _verdict(row), row.games] for row in rows],
    )
    print("\nStrength alone, cost, and correlation with winning in each third of the game:")
    print_table(
        ["Feature", "Alone, v baseline", "ns", "Plies", "Early", "Middle", "Late", "Duplicates"],
        [
            [
                row.name,
                elo_cell(row, "alone"),
                f"{row.nanoseconds:.1f}",
                figure_cell(row.plies, "z.2f"),
                figure_cell(row.correlation_early, "+.2f"),
                figure_cell(row.correlation_middle, "+.2f"),
                figure_cell(row.correlation_late, "+.2f"),
                ", ".join(row.duplicates),
            ]
            for row in rows
            if len(row.left_out) == 1
        ],
    )


def _describe_speed(result: "plytune.ExperimentResult", *headings: str) -> None:
    if "node_nanoseconds" in result.rows:
        print()
        print_table(headings, [[row.name, f"{row.plies:z.2f}"] for row in result.rows.itertuples()])
