"""The commands `runs` and `ui`."""

from contextlib import suppress
from typing import Annotated, Any

from typer import Option

from plytune.cli import options
from plytune.cli.app import app
from plytune.cli.output import Command, elo_cell, print_table


@app.command()
def runs(
    name: options.RunName = None, workspace: options.Workspace = None, json: options.Json = False
) -> None:
    """List the runs, or show one."""
    command = Command(locals())
    result = command.call("runs")
    following = ["ui", *filter(None, [name])] if len(result.rows) else ["tune", "othello"]
    command.report(result, lambda: _describe(result.rows), *following)


@app.command()
def ui(
    name: options.RunName = None,
    port: Annotated[int | None, Option(help="By default 5000, or any free port.")] = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Serve the MLflow UI on this machine, until Ctrl-C."""
    command = Command(locals())
    with suppress(KeyboardInterrupt), command.call("ui") as dashboard:
        text = f"The MLflow UI is at {dashboard.url}\nCtrl-C stops it."
        command.report({"url": dashboard.url}, lambda: print(text), "runs")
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
