"""What a depth study found: in a paragraph, or discussed at length."""

from functools import partial
from itertools import pairwise

from reports import plots
from reports.document import Aside, Block, Detail, Figure, Paragraph, Section, Table
from reports.evidence import Evidence
from reports.logged import Logged, Row
from reports.prose.evaluator import baseline
from reports.prose.wording import (
    READING_ELO,
    agree,
    capital,
    cite,
    duration,
    elo,
    game_name,
    join,
    quoted,
)

MOST_STEPS = 4  # spelt out in one sentence


def in_brief(run: Logged) -> Section:
    last = run.rows[-1]
    return Section(
        "Strength and cost by depth",
        Paragraph(
            f"A depth study ({cite(run)}) "
            + (f"found that {_gains(run.rows)}." if run.rows[1:] else "measured one depth."),
            Aside(
                f"At depth {last['depth']} a move takes {last['nodes']:,.0f} nodes and "
                f"{duration(last['seconds'])}."
            ),
            *map(Detail, _pruning(run.rows)[:1]),
        ),
        *_exhibits(run.rows),
    )


def discussion(evidence: Evidence, run: Logged) -> list[Section]:
    rows = run.rows
    first, last = rows[0], rows[-1]
    depths = f"{agree(rows, 'depth', 'depths')} {join((row['depth'] for row in rows), 8)}"
    rating = elo(last)
    summary = Paragraph(
        f"This study measures how strongly the player {quoted(run.params['player'])} plays "
        f"{game_name(evidence.game)} at {depths}, and what a move costs.",
        f"At depth {last['depth']} it stands at {rating} against the baseline evaluator at depth "
        f"{first['depth']}{rating.caveat}.",
        READING_ELO,
    )
    method = Paragraph(
        "Depth is counted in plies, a ply being one move by one side. The evaluator stayed the "
        "same throughout, so any difference between depths is due to the search alone.",
        f"Each depth played as an entrant of its own, in a round robin with the baseline, "
        f"which {baseline(evidence.game)}.",
        f"The {run.metrics['rating_games']:,.0f} games began at random openings, each played with "
        "both colours, and the ratings were fitted together.",
    )
    costing = Paragraph(
        "Cost was measured in self-play on one core, with alpha-beta pruning and with plain "
        "minimax. A node is a position that the search visits. The times are for compiled code: "
        "plain Python is far slower, so it is the node counts that carry over.",
        "Pruning skips the rest of a position's moves as soon as one of them shows that the "
        "opponent would never allow that position. It therefore changes the cost of a search, but "
        "never the move that the search chooses.",
    )
    findings = Paragraph(
        capital(f"{_gains(rows)}.")
        if rows[1:]
        else "With a single depth there is nothing to compare, so the study cannot say what "
        "another ply would gain, or how fast the cost would grow.",
        *_trend(rows),
    )
    return [
        Section("Summary", summary),
        Section("Method", method, costing),
        Section("What depth gains", findings, *_exhibits(rows)),
        Section("What depth costs", Paragraph(*_growth(rows)), Paragraph(*_pruning(rows))),
        Section("Which depth to use", Paragraph(*_advice(rows))),
    ]


def _gains(rows: list[Row]) -> str:
    steps = []
    for before, row in pairwise(rows):
        gain, step = elo(row, "gain"), f"from depth {before['depth']} to {row['depth']}"
        outcome = {1: "gains", 0: "is inconclusive, at", -1: "does harm, at"}[gain.sign]
        steps.append(f"going {step} {outcome} {gain}")
    if len(steps) > MOST_STEPS:
        steps[MOST_STEPS - 1 : -1] = []
    return join(steps)


def _trend(rows: list[Row]) -> list[str]:
    gains, sentences = [elo(row, "gain") for row in rows[1:]], []
    strides = {row["depth"] - before["depth"] for before, row in pairwise(rows)}
    if gains[1:] and len(strides) == 1 and any(gain.sign for gain in gains):
        if gains[0].overlaps(gains[-1]):
            sentences.append(
                "The intervals of the first and last steps overlap, so these games do not show "
                "whether the returns diminish."
            )
        elif gains[-1].value < gains[0].value:
            sentences.append("The returns diminish: the last step gains less than the first.")
        else:
            sentences.append("The last step gains more than the first: no sign yet of a ceiling.")
    if any(gain.sign == 0 for gain in gains):
        sentences.append(
            "Where an interval spans zero, the games were too few to tell the depths apart, "
            "which is not to say that they are equal."
        )
    return sentences


def _growth(rows: list[Row]) -> list[str]:
    first, last = rows[0], rows[-1]

    def cost(row: Row) -> str:
        return f"{row['nodes']:,.0f} nodes and {duration(row['seconds'])} at depth {row['depth']}"

    if first is last:
        return [f"An average move takes {cost(first)}."]
    return [
        f"An average move takes {cost(first)}, and {cost(last)}.",
        f"Each further ply thus multiplies the nodes by about {_factor(rows, 'nodes'):.1f}.",
    ]


def _pruning(rows: list[Row]) -> list[str]:
    if not (timed := [row for row in rows if row["nodes_unpruned"]]):
        return []
    last = timed[-1]
    saved = 1 - last["nodes"] / last["nodes_unpruned"]
    if saved < 0.01:
        return [f"At depth {last['depth']} there is next to nothing for alpha-beta to prune."]
    sentences = [
        f"Without pruning, depth {last['depth']} takes {last['nodes_unpruned']:,.0f} nodes, so "
        f"alpha-beta saves {saved:.0%} of the work while choosing the same moves."
    ]
    if timed[1:]:
        sentences.append(
            f"Plain minimax grows by a factor of {_factor(timed, 'nodes_unpruned'):.1f} a ply, "
            f"against {_factor(timed, 'nodes'):.1f} with pruning over the same depths."
        )
    return sentences


def _advice(rows: list[Row]) -> list[str]:
    gaining = [row for row in rows[1:] if elo(row, "gain").sign > 0]
    if not gaining:
        choice = "No single step in depth was shown to gain anything."
    elif gaining[-1] is rows[-1]:
        choice = (
            f"Strength was still rising at depth {rows[-1]['depth']}, so a deeper search is worth "
            "its time if the clock allows."
        )
    else:
        choice = (
            f"Depth {gaining[-1]['depth']} is the last that was shown to gain on the one before."
        )
    return [
        choice if rows[1:] else "Choosing a depth needs a study of at least two.",
        Aside(
            "The costs are averages, and a crowded position takes longer, so under a time limit "
            "it is safer to deepen one ply at a time than to fix the depth."
        ),
    ]


def _factor(rows: list[Row], column: str) -> float:
    plies = rows[-1]["depth"] - rows[0]["depth"]
    return float((rows[-1][column] / rows[0][column]) ** (1 / plies))


def _exhibits(rows: list[Row]) -> list[Block]:
    return [
        Figure(
            "depths",
            f"Strength against the baseline at depth {rows[0]['depth']}, with 95% intervals, and "
            "the nodes that an average move takes.",
            partial(plots.by_depth, rows),
        ),
        Table(
            "Elo, and the cost of an average move in compiled code. A gain is over the row before.",
            ["Depth", "Elo", "Gain", "Nodes", "Unpruned", "ms"],
            [
                [
                    str(row["depth"]),
                    elo(row).cell,
                    "" if row["gain"] is None else elo(row, "gain").cell,
                    f"{row['nodes']:,.0f}",
                    f"{row['nodes_unpruned']:,.0f}" if row["nodes_unpruned"] else "",
                    f"{1000 * row['seconds']:,.3f}",
                ]
                for row in rows
            ],
        ),
    ]
