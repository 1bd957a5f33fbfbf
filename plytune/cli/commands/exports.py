"""The commands `export`, `kit`, `report` and `pipeline`."""

import textwrap
from pathlib import Path

import plytune
from classroom.courses import find_course
from plytune.cli.app import command
from plytune.cli.call import Words
from plytune.cli.commands.tuning import print_stages
from plytune.cli.output import TABLE_WIDTH
from plytune.options.exports import ExportOptions, KitOptions, PipelineOptions, ReportOptions


@command
def export(options: ExportOptions, result: "plytune.ExportResult") -> Words:
    from games import load_game
    from reports.export.module.form import why_no_rows

    print(f"Wrote {result.path}")
    cannot_play = options.evaluator_only or why_no_rows(load_game(options.game))
    return _try_out(options.game, options.player if cannot_play else result.path)


@command
def kit(options: KitOptions, result: "plytune.FilesResult") -> Words:
    print(f"Wrote {len(result.paths)} files. {result.paths[0]} says how to run them.")
    if not options.player:
        return "tune", _course_game(options.game)
    student_file = find_course(options.game.strip().lower()).student_file
    return _try_out(options.game, Path(options.folder, student_file))


@command
def report(options: ReportOptions, result: "plytune.FilesResult") -> Words:
    print(*(f"Wrote {path}" for path in result.paths if path.suffix != ".png"), sep="\n")
    return "ui", options.name


@command
def pipeline(
    options: PipelineOptions, result: "plytune.PipelineResult | plytune.ImprovementResult"
) -> Words:
    if isinstance(result, plytune.ImprovementResult):
        _describe_improvement(result)
        if not result.diff.stat().st_size:
            return "review", options.game, options.program
        return "match", options.game, result.name, options.program, "--depth", 3, "--games", 100
    out, match = Path(options.out or ""), result.validation
    print(f"{result.name} uses {', '.join(result.features)}.")
    print_stages(result.stages)
    print(f"\nAgainst {match.opponent}: {match.score:.1%} of {match.games:,} games, {match}.")
    if result.player and result.player.parent == out.absolute():
        print(f"The player is {out / result.player.name}. Read {out / 'report.html'} first.")
    else:
        print(f"Hand in what is in {out / 'hand-in'}, and read {out / 'report.html'} first.")
        print(f"{out / 'README.md'} says how to run the player.")
    given = options.plugin if isinstance(options.plugin, list) else []
    plugins = [*given, out / result.plugin.name] if result.plugin else []
    flags = [word for each in plugins for word in ("--plugin", each)]
    flags += ["--depth", match.opponent.rpartition("@")[2]]
    return "play", options.game, result.name, *flags


def _describe_improvement(result: "plytune.ImprovementResult") -> None:
    match, diff = result.validation, result.diff.read_bytes().decode(errors="replace")
    for bug in (each for each in result.review.bugs if each.kind != "search"):  # that is a warning
        print(textwrap.fill(f"The review found a bug. {bug.text}", TABLE_WIDTH), end="\n\n")
    if diff:
        print(*diff.splitlines(), sep="\n")
        print(f"\nAgainst the program as it came: {match} over {match.games:,} fresh games.")
        print(f"Improved: {result.player}\nDiff: {result.diff}")
    else:
        print(f"Games supported no change, so {result.player} is as it came.")
    print(f"Write-up: {result.diff.with_name('report.html')}")


def _try_out(game: str, player: object) -> Words:
    return "match", _course_game(game), player, "baseline", "--games", 20


def _course_game(game: str) -> str:
    from classroom.entries import course_of, has_course
    from games import load_game

    name = load_game(game).name
    return course_of(name).game if has_course(name) else name
