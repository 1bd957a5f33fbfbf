"""The write-up of a match."""

from functools import partial

from evolve.stats.faults import NO_VERDICT, WHY_NO_VERDICT
from evolve.stats.sprt import SPRT_BOUND
from experiments.matches.job import RATING, RESULT_FILE, book_name
from features.edition import LEVEL
from reports import plots
from reports.commands import command, openings_option
from reports.document import Commands, Figure, Paragraph, Section, Table
from reports.logged import Logged, Row
from reports.prose.wording import (
    READING_ELO,
    brief,
    capital,
    count,
    describe_endings,
    describe_refereeing,
    elo,
    game_name,
    join,
    quoted,
)
from search.player import Limit

OPTIONS = (
    "depth", "nodes", "time", "clock", "time_margin", "threads", "resign", "draw", "epsilon",
    "memory", "sprt", "seed",
)  # fmt: skip
SWITCHES = ("exact", "adjudicate")
VERDICTS = {
    "stronger": "The whole interval lies above zero, so {player} is the stronger.",
    "weaker": "The whole interval lies below zero, so {player} is the weaker.",
    "inconclusive": "These games do not settle the question.",
    "H1": "The sequential test accepted H1: {player} is nearer the upper bound.",
    "H0": "The sequential test accepted H0: {player} is nearer the lower bound.",
    NO_VERDICT: f"There is no verdict: {WHY_NO_VERDICT}.",
}


def sections(run: Logged) -> list[Section]:
    result = run.read_json(RESULT_FILE)
    player, opponent = quoted(result["player"]), quoted(result["opponent"])
    summary = Paragraph(
        f"{player} played {opponent} at {game_name(run.game)}, over "
        f"{count(result['games'], 'game')}.",
        f"It won {result['wins']:,}, drew {result['draws']:,} and lost {result['losses']:,}, "
        f"which is {result['score']:.1%} of the points, or {elo(result)}.",
        VERDICTS[result["verdict"]].format(player=player),
        READING_ELO,
    )
    return [Section("Summary", summary), _rules(run), _games(result), _course(run, result)]


def reproduction(run: Logged) -> list[Paragraph | Commands]:
    options = {name: run.params.get(name) for name in OPTIONS}
    switches = [f"--{name}" for name in SWITCHES if name in run.params]
    players = run.params["player"], run.params["opponent"]
    dealt = None if "epsilon" in run.params else openings_option(run)
    sizes = {"openings": book_name(run.params) or dealt, "games": run.budget, "name": run.name}
    return [
        Paragraph("Where a clock decides a move, a repeat may differ."),
        Commands([command(run, "match", *players, *switches, **options, **sizes)]),
    ]


def _rules(run: Logged) -> Section:
    params = run.params
    depth, nodes = (int(params[key]) if key in params else None for key in ("depth", "nodes"))
    limit = Limit(depth, nodes, float(params["time"]) if "time" in params else None)
    if book := book_name(params):
        openings = f"The openings came from the file {quoted(book)}, in its order."
    elif "epsilon" in params:
        openings = "Every game began at the starting position."
    elif run.kind_of_openings == LEVEL:
        openings = "The openings were random ones that a quick search found level, no two alike."
    else:
        openings = "The openings were random, and no two were alike."
    return Section(
        "How it was played",
        Paragraph(
            openings,
            "Each was played twice, with the colours swapped, and such a pair counts as one trial.",
            f"A move was random with probability {params['epsilon']}."
            if "epsilon" in params
            else None,
            f"A player with no limit in its name had {limit}." if limit != Limit() else None,
            *describe_refereeing(params, [params["player"], params["opponent"]]),
        ),
    )


def _games(result: Row) -> Section:
    pairs = [f"{each:,}" for each in result["pentanomial"]]
    return Section(
        "The games",
        Paragraph(
            f"The pairs in which it scored 0, 0.5, 1, 1.5 and 2 points numbered {join(pairs)}.",
            describe_endings(result["endings"]) if result["endings"] else None,
            *(capital(brief(note, 200)).removesuffix(".") + "." for note in result["notes"]),
        ),
        Table("The pairs, by the first player's points.", ["0", "0.5", "1", "1.5", "2"], [pairs]),
    )


def _course(run: Logged, result: Row) -> Section:
    path = {key: run.tracked.history(key) for key in (*RATING, "llr")}
    if result["llr"] is None:
        method = Paragraph(
            "The number of games was set in advance. It takes about four times as many to halve "
            "the width of the interval."
        )
    else:
        low, high = run.params["sprt"].split(",")
        method = Paragraph(
            f"A sequential test weighed H0, a lead of {low} Elo, against H1, a lead of {high}.",
            f"It stops when the log-likelihood ratio of the two passes {SPRT_BOUND:.2f} either "
            "way, and is then wrong at most about one time in twenty.",
            f"The ratio ended at {result['llr']:.2f}.",
            "The interval is wider than usual, since it allows for stopping early.",
        )
    caption = "The Elo and its interval as the games came in"
    caption += "." if result["llr"] is None else ", and the sequential test between its bounds."
    return Section("How it went", method, Figure("path", caption, partial(plots.match_path, path)))
