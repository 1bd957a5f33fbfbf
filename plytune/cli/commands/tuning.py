"""The commands `tune` and `fit`."""

import plytune
from plytune.cli.app import command
from plytune.cli.call import Call
from plytune.cli.output import print_table
from plytune.options.tuning import FitOptions, TuneOptions


@command(TuneOptions)
def tune(call: Call[TuneOptions]) -> None:
    result = call.run(plytune.tune)
    call.report(result, lambda: _describe(result), "ui", result.name)


@command(FitOptions)
def fit(call: Call[FitOptions]) -> None:
    result = call.run(plytune.fit)
    following = ("tune", call.options.game, "--start", result.name)
    call.report(result, lambda: _describe(result), *following)


def _describe(result: "plytune.TuneResult") -> None:
    weights = plytune.Weights.load(result.weights)
    phases = [weights.in_phase(phase) for phase in range(len(weights.starts))]
    headings = [f"From {start:.0f}%" for start in weights.starts] if phases[1:] else ["Weight"]
    print(f"{result.name}: {result.games:,} games\n")
    print_table(
        ["Feature", *headings],
        [[name, *(f"{phase[name]:7.2f}" for phase in phases)] for name in weights.weights],
    )
    print()
    print_table(
        ["Against", "Depth", "Games", "Score", "Elo (95% interval)", "Verdict"],
        [
            [each.against, each.depth, match.games, f"{match.score:.1%}", match, match.verdict]
            for each in result.confirmations
            for match in [each.match]
        ],
    )
    print(f"\nWeights: {result.weights}")
