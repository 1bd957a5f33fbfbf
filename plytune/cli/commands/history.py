"""The commands `runs` and `ui`."""

from contextlib import suppress
from types import SimpleNamespace

import plytune
from plytune.cli.app import custom_command
from plytune.cli.call import Call, Words
from plytune.cli.output import elo_cell, print_table
from plytune.options.history import RunsOptions, UiOptions


@custom_command
def runs(call: Call[RunsOptions]) -> None:
    """Not through the API function, whose data frame would double the wait."""
    from experiments.runs.history import list_runs
    from experiments.runs.workspace import Workspace

    name = call.options.name
    rows = list_runs(Workspace(call.options.workspace), name)

    def show() -> Words:
        if not rows:
            print("There are no runs yet.")
            return "tune", "othello"
        runs = (SimpleNamespace(**row) for row in rows)
        print_table(
            ["Name", "Kind", "Game", "Status", "Started", "Elo (95% interval)"],
            [[r.name, r.kind, r.game, r.status, r.started, elo_cell(r)] for r in runs],
        )
        return "ui", name

    call.report({"rows": rows}, show)


@custom_command
def ui(call: Call[UiOptions]) -> None:
    def show() -> Words:
        print(f"The MLflow UI is at {dashboard.url}")
        if dashboard.charts_url != dashboard.url:
            print(f"Charts to explore are at {dashboard.charts_url}")
        print("Ctrl-C stops it.")
        return ["runs"]

    with suppress(KeyboardInterrupt), call.run(plytune.ui) as dashboard:
        call.report({"url": dashboard.url, "charts_url": dashboard.charts_url}, show)
        dashboard.wait()
