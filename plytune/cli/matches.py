"""The command `match`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plytune import defaults
from plytune.cli import options
from plytune.cli.app import app
from plytune.cli.output import Command

if TYPE_CHECKING:
    from evolve.play.match import MatchResult

GAMES_HELP = (
    f"Games to play: {defaults.MATCH_GAMES:,}, or up to {defaults.SPRT_GAMES:,} with --sprt."
)
SAVE_HELP = "Write the games to this file, as PGN or PDN; in Othello also .txt or .wtb."
ENTRANT_HELP = (
    "A weights file, a run's name, a built-in, a course file (.py) or gtp:COMMAND. "
    "PLAYER@3 or PLAYER@0.5s gives it its own depth or time."
)
VERDICTS = {
    "stronger": "{a} is stronger.",
    "weaker": "{a} is weaker.",
    "inconclusive": "Inconclusive: these games do not settle it.",
    "H1": "The test accepts H1: {a} is nearer the upper bound.",
    "H0": "The test accepts H0: {a} is nearer the lower bound.",
}

Entrant = Annotated[str, Argument(help=ENTRANT_HELP)]


@app.command()
def match(
    game: options.Game,
    a: Entrant,
    b: Entrant,
    depth: Annotated[int | None, Option(help="Search depth; by default 4.")] = None,
    nodes: Annotated[int | None, Option(help="Search this many nodes a move.")] = None,
    time: Annotated[float | None, Option(help="Search this many seconds a move.")] = None,
    games: Annotated[int | None, Option(help=GAMES_HELP)] = None,
    sprt: Annotated[
        str | None, Option(metavar="E0,E1", help="Stop once one of two Elo bounds is accepted.")
    ] = None,
    openings: Annotated[
        Path | None, Option(help="A file with a position, or its moves, on each line.")
    ] = None,
    epsilon: Annotated[float, Option(help="The chance that a move is random.")] = 0.0,
    save: Annotated[Path | None, Option(help=SAVE_HELP)] = None,
    force: Annotated[bool, Option("--force", help="Let --save replace a file.")] = False,
    size: options.Size = None,
    seed: options.Seed = 0,
    plugin: options.Plugin = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = None,
    json: options.Json = False,
) -> None:
    """Rate A against B, over colour-swapped pairs of games."""
    command = Command(locals())
    result = command.call("match")
    if result.verdict == "inconclusive" and not sprt:
        following = ["match", game, a, b, "--sprt", "0,20"]
    else:
        following = ["tune", game]
    command.report(result, lambda: _describe(result), *following)


def _describe(result: "MatchResult") -> None:
    print(f"{result.player} v {result.opponent}: {result.games:,} games in {result.seconds:.1f} s")
    print(f"  won {result.wins}, drew {result.draws}, lost {result.losses}: {result.score:.1%}")
    print(f"  pairs scoring 0, 0.5, 1, 1.5 and 2: {result.pentanomial}")
    print(f"  {result}, likelihood of superiority {result.los:.1%}")
    if result.llr is not None:
        print(f"  log-likelihood ratio {result.llr:.2f}; the interval allows for stopping early")
    print(VERDICTS[result.verdict].format(a=result.player))
