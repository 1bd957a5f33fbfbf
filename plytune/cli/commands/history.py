"""The commands `runs` and `ui`."""

from contextlib import suppress
from typing import Any

import plytune
from plytune.cli.app import command
from plytune.cli.call import Call
from plytune.cli.output import elo_cell, print_table
from plytune.options.history import RunsOptions, UiOptions


@command(RunsOptions)
def runs(call: Call[RunsOptions]) -> None:
    result = call.run(plytune.runs)
    following = ("ui", call.options.name) if len(result.rows) else ("tune", "othello")
    call.report(result, lambda: _describe(result.rows), *following)


@command(UiOptions)
def ui(call: Call[UiOptions]) -> None:
    with suppress(KeyboardInterrupt), call.run(plytune.ui) as dashboard:
        text = f"The MLflow UI is at {dashboard.url}\nCtrl-C stops it."
        call.report({"url": dashboard.url}, lambda: print(text), "runs")
        dashboard.wait()


def _describe(rows: Any) -> None:
    if rows.empty:
        print("There are no runs yet.")
        return
    print_table(
        ["Name", "Kind", "Game", "Status", "Started", "Elo (95% interval)"],
        [
            [row.name, row.kind, row.game, row.status, row.started, elo_cell(row)]
            for row in rows.itertuples()
        ],
    )
