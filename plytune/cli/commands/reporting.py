"""The commands `report` and `pipeline`."""

from pathlib import Path

import plytune
from plytune.cli.app import command
from plytune.cli.call import Call
from plytune.options.reporting import PipelineOptions, ReportOptions


@command(ReportOptions)
def report(call: Call[ReportOptions]) -> None:
    result = call.run(plytune.report)
    lines = [f"Wrote {path}" for path in result.paths if path.suffix != ".png"]
    call.report(result, lambda: print(*lines, sep="\n"), "ui", call.options.name)


@command(PipelineOptions)
def pipeline(call: Call[PipelineOptions]) -> None:
    result = call.run(plytune.pipeline)
    out = Path(call.options.out)

    def describe() -> None:
        match = result.validation
        print(f"{result.name} uses {', '.join(result.features)}.")
        print(f"Against baseline at depth 4: {match.score:.1%} of {match.games:,} games, {match}.")
        print(f"Hand in what is in {out / 'hand-in'}, and read {out / 'report.html'} first.")
        print(f"{out / 'README.md'} says how to run the player.")

    given = call.options.plugin if isinstance(call.options.plugin, list) else []
    plugins = [*given, out / result.plugin.name] if result.plugin else []
    flags = ["--depth", 4, *(word for each in plugins for word in ("--plugin", each))]
    call.report(result, describe, "play", call.options.game, result.name, *flags)
