"""The commands `tune` and `fit`."""

from collections.abc import Sequence

import plytune
from plytune.cli.app import command
from plytune.cli.call import Words
from plytune.cli.output import print_table
from plytune.options.tuning import SEARCH_NODES, FitOptions, TuneOptions

MATCH_HEADINGS = ("Games", "Score", "Elo (95% interval)", "Verdict")


@command
def tune(options: TuneOptions, result: "plytune.TuneResult | plytune.ProgramResult") -> Words:
    if isinstance(result, plytune.ProgramResult):
        _describe_program(result)
        if result.validation:
            return "report", result.name, "--out", "write-up"
        params = (word for param in options.param or () for word in ("--param", param))
        return "tune", options.game, "--program", options.program, *params
    if options.search:
        _describe_search(result)
        nodes = () if options.time else ("--nodes", options.nodes or SEARCH_NODES)
        return "match", options.game, result.name, options.start, *nodes
    _describe(result)
    return "ui", result.name


@command
def fit(options: FitOptions, result: "plytune.TuneResult") -> Words:
    _describe(result)
    return "tune", options.game, "--start", result.name


def _describe(result: "plytune.TuneResult") -> None:
    weights = plytune.Weights.load(result.weights)
    phases = [weights.in_phase(phase) for phase in range(len(weights.starts))]
    headings = [f"From {start:.0f}%" for start in weights.starts] if phases[1:] else ["Weight"]
    print(f"{result.name}: {result.games:,} games\n")
    if result.parameters:
        in_file = weights.by_label()
        print_table(
            ["Feature", "Start", "Tuned, in the start's scale", "In the file"],
            [
                [row.name, f"{row.start:g}", f"{row.value:g}", f"{in_file[row.name]:7.2f}"]
                for row in result.parameters
            ],
        )
    else:
        print_table(
            ["Feature", *headings],
            [[name, *(f"{phase[name]:7.2f}" for phase in phases)] for name in weights.weights],
        )
    if result.start:
        print(f"\nThe start was {result.start}, the best of {len(result.starts)}.")
    print_stages(result.stages)
    shown = [each for each in result.confirmations if not each.is_against_itself]
    print()
    print_table(
        ["Against", "Depth", *MATCH_HEADINGS],
        [[each.against, each.depth, *_match_cells(each.match)] for each in shown],
    )
    print(f"\nWeights: {result.weights}")


def print_stages(stages: "Sequence[plytune.Stage]") -> None:
    if stages:
        print()
        print_table(
            ["Stage", "Added, on fresh games", "To"],
            [[each.name, each.gain or "nothing, so not used", each.against] for each in stages],
        )


def _describe_search(result: "plytune.TuneResult") -> None:
    print(f"{result.name}: {result.games:,} games at {result.limit}\n")
    print_table(
        ["Option", "Start", "Tuned"],
        [[row.name, f"{row.start:g}", f"{row.value:g}"] for row in result.parameters],
    )
    print()
    print_table(
        ["Against", *MATCH_HEADINGS],
        [[each.against, *_match_cells(each.match)] for each in result.confirmations],
    )
    print(f"\nWeights: {result.weights}")


def _match_cells(match: "plytune.MatchResult") -> list[object]:
    return [match.games, f"{match.score:.1%}", match, match.verdict]


def _describe_program(result: "plytune.ProgramResult") -> None:
    table, match = result.parameters, result.validation
    shown = {"name": "Name", "line": "Line", "start": "Start", "range": "Range"}
    if match:
        shown["candidate"] = "Tuned" if result.is_better else "Tried"
        print(f"{result.name}: {result.games:,} games\n")
    else:
        shown |= {"places": "Places", "code": "Code"}
    columns = [key for key in shown if key in table and (table[key] != "").any()]
    print_table([shown[key] for key in columns], table[columns].to_numpy().tolist())
    if match:
        print(f"\nAgainst the program as it came: {match} over {match.games:,} fresh games.")
        print(f"{'Tuned' if result.is_better else 'Unchanged'}: {result.path}")
