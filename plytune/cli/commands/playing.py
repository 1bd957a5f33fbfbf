"""The commands `match`, `play` and `engine`."""

import sys

import plytune
from evolve.stats.faults import NO_VERDICT, WHY_NO_VERDICT
from plytune.cli.app import command, custom_command
from plytune.cli.call import Call, Words
from plytune.cli.output import print_endings
from plytune.options.playing import EngineOptions, MatchOptions, PlayOptions
from plytune_base.errors import InputError

VERDICTS = {
    "stronger": "{a} is stronger.",
    "weaker": "{a} is weaker.",
    "inconclusive": "Inconclusive: these games do not settle it.",
    NO_VERDICT: f"No verdict: {WHY_NO_VERDICT}.",
    "H1": "The test accepts H1: {a} is nearer the upper bound.",
    "H0": "The test accepts H0: {a} is nearer the lower bound.",
}
IDENTICAL = "They play identically: both games of every pair had the same moves."


@command
def match(options: MatchOptions, result: "plytune.MatchRun") -> Words:
    print(f"{result.player} v {result.opponent}: {result.games:,} games in {result.seconds:.1f} s")
    print(f"  won {result.wins}, drew {result.draws}, lost {result.losses}: {result.score:.1%}")
    print(f"  pairs scoring 0, 0.5, 1, 1.5 and 2: {result.pentanomial}")
    likelihood = f", likelihood of superiority {result.los:.1%}"
    print(f"  {result}{'' if result.verdict == NO_VERDICT else likelihood}")
    if result.llr is not None:
        print(f"  log-likelihood ratio {result.llr:.2f}; the interval allows for stopping early")
    print_endings(result.endings)
    print(IDENTICAL if result.identical else VERDICTS[result.verdict].format(a=result.player))
    if result.name:
        return "report", result.name, "--out", "write-up"
    if result.verdict == "inconclusive" and not (options.sprt or result.identical):
        return "match", options.game, options.a, options.b, "--sprt", "0,20"
    if result.verdict == NO_VERDICT:  # once the program is mended
        return "match", options.game, options.a, options.b
    return "tune", options.game


@custom_command
def play(call: Call[PlayOptions]) -> None:
    result = call.run(plytune.play, output=sys.stderr if call.as_json else sys.stdout)

    def show() -> Words:
        print(f"Game: {' '.join([*result.moves, result.result])}")
        return "tune", call.options.game

    call.report(result, show)


@custom_command
def engine(call: Call[EngineOptions]) -> None:
    if call.as_json:
        raise InputError("An engine answers in its protocol, not in JSON. Drop --json.")
    call.run(plytune.engine, output=sys.stdout)
