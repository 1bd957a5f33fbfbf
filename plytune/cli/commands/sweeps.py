"""The command `sweep`."""

import textwrap

import plytune
from plytune.cli.app import command
from plytune.cli.call import Words
from plytune.cli.output import TABLE_WIDTH, elo_cell, print_table
from plytune.options.sweeps import SweepOptions


@command
def sweep(options: SweepOptions, result: "plytune.SweepResult") -> Words:
    if options.dry_run:
        heading = "Cell" if "features" in result.rows else "Setting"
        print_table([heading], [[name] for name in result.rows["name"]])
        return "sweep", options.file, *(["--minutes", options.minutes] if options.minutes else [])
    if result.weights:
        _show_finalists(result)
    else:
        cells = [[row.name, elo_cell(row)] for row in result.rows.itertuples()]
        print_table(["Cell", "Against baseline at depth 4"], cells)
    _show_effects(result)
    return "ui", result.name


def _show_finalists(result: "plytune.SweepResult") -> None:
    rows = [
        [r.name, r.trial, len(r.features), r.phases, elo_cell(r), elo_cell(r, "gap") * bool(n)]
        for n, r in enumerate(result.rows.itertuples())
    ]
    print_table(["", "Trial", "Features", "Phases", "Against baseline", "Against the winner"], rows)
    settings = dict(result.settings)
    features = ", ".join(settings.pop("features"))
    others = (f"{k} {v:.2g}" if isinstance(v, float) else f"{k} {v}" for k, v in settings.items())
    print(textwrap.fill(f"The winner's features: {features}", TABLE_WIDTH))
    print(f"Its settings: {', '.join(others)}")
    print(f"Weights: {result.weights}")


def _show_effects(result: "plytune.SweepResult") -> None:
    from experiments.studies.sweep_effects import Answer

    if result.effects.empty:
        return
    rows = [[row.name, elo_cell(row), row.verdict] for row in result.effects.itertuples()]
    rows += [[row.name, elo_cell(row), "they interact"] for row in result.interactions.itertuples()]
    print()
    print_table(["Setting", "Effect", "Verdict"], rows)
    for sentence in Answer.of(result).sentences():
        print(textwrap.fill(sentence, TABLE_WIDTH))
