"""The commands `report` and `pipeline`."""

from pathlib import Path

import plytune
from plytune.cli.app import command
from plytune.cli.call import Words
from plytune.options.reporting import PipelineOptions, ReportOptions


@command
def report(options: ReportOptions, result: "plytune.FilesResult") -> Words:
    print(*(f"Wrote {path}" for path in result.paths if path.suffix != ".png"), sep="\n")
    return "ui", options.name


@command
def pipeline(options: PipelineOptions, result: "plytune.PipelineResult") -> Words:
    out, match = Path(options.out), result.validation
    print(f"{result.name} uses {', '.join(result.features)}.")
    print(f"Against baseline at depth 4: {match.score:.1%} of {match.games:,} games, {match}.")
    print(f"Hand in what is in {out / 'hand-in'}, and read {out / 'report.html'} first.")
    print(f"{out / 'README.md'} says how to run the player.")
    given = options.plugin if isinstance(options.plugin, list) else []
    plugins = [*given, out / result.plugin.name] if result.plugin else []
    flags = ["--depth", 4, *(word for each in plugins for word in ("--plugin", each))]
    return "play", options.game, result.name, *flags
