"""The write-up of a sweep. That of a search is in `sweep_search`."""

import json
import re
from collections.abc import Callable
from functools import partial

from evolve.tune.config import FIT_GAMES
from evolve.tune.tuner import games_played, generations_in
from experiments.runs.tracking import OPENINGS_TAG
from experiments.studies.feature_sets import FEWEST_GENERATIONS
from features.edition import LEVEL, RANDOM
from features.weights import parse_weights
from games import load_game
from games.game import Game
from reports import plots
from reports.commands import plugin_files, spell
from reports.document import Aside, Commands, Figure, Paragraph, Section, Table
from reports.logged import Logged, Row
from reports.prose import sweep_search
from reports.prose.evaluator import baseline
from reports.prose.method import a_generation, the_answer
from reports.prose.sweep_effects import headline, what_mattered
from reports.prose.wording import (
    READING_ELO,
    agree,
    capital,
    count,
    elo,
    game_name,
    join,
    number,
    quoted,
    weight,
)

AXES = {
    "features": "feature set",
    "depth": "tuning depth",
    "phases": "number of phases",
    "sampler": "sampler",
    "seed": "seed",
}
MOST_PLOTTED = 40
SWEEP_FILE = "grid.toml"


def sections(run: Logged) -> list[Section]:
    found = sweep_search.sections(run) if "trials" in run.params else _on_grid(run)
    return [*filter(None, found)]


def _on_grid(run: Logged) -> list[Section | None]:
    rated = [row for row in run.rows if not row["error"]]
    boards: dict[str, list[Row]] = {}
    for row in sorted(rated, key=lambda row: -row["elo"]):
        boards.setdefault(game_name(load_game(row["game"], row["size"])), []).append(row)
    varied = [axis for axis in AXES if any(_varies(axis, rows) for rows in boards.values())]
    plotted = [row for rows in boards.values() for row in rows[: MOST_PLOTTED // len(boards)]]
    return [
        _summary(run, rated, list(boards), varied),
        what_mattered(
            run,
            "The effects come from the cells' ratings. Where the cells were too few to show how "
            "far tunes scatter, some were tuned again with other seeds.",
        ),
        _method(run),
        Section(
            "Results",
            *(_board(run, name, rows) for name, rows in boards.items()),
            _failures(run.rows),
            Figure(
                "cells",
                "The best cells of each game. Different games have different baselines.",
                partial(plots.elo_bars, plotted, "The cells", "Elo against baseline"),
            )
            if rated
            else None,
            Table(
                f"Every cell, against its game's baseline at depth {_rated_at(run)}.",
                ["Cell", "Elo", "Tune"],
                [
                    [row["name"], "", f"failed: {row['error']}"]
                    if row["error"]
                    else [row["name"], elo(row).cell, "settled" if row["settled"] else "unsettled"]
                    for row in run.rows
                ],
            ),
        ),
        _limits(run, rated, varied),
    ]


def reproduction(run: Logged) -> list[Paragraph | Commands]:
    minutes = ["--minutes", run.params["minutes"]] if "minutes" in run.params else []
    dealt = [] if run.tags.get(OPENINGS_TAG) == LEVEL else ["--openings", RANDOM]
    return [
        Paragraph(f"Save this as {SWEEP_FILE}:"),
        Commands(run.table.get("file") or _grid_file(run)),
        Paragraph("Then, in an empty workspace:"),
        Commands(
            [spell(["sweep", SWEEP_FILE, *minutes, *dealt, "--name", run.name], plugin_files(run))]
        ),
    ]


def _grid_file(run: Logged) -> list[str]:
    # Params join lists with commas, so several feature sets can be told apart only in the rows.
    sets = [found[1] for row in run.rows if (found := re.search("features ([^;]+)", row["name"]))]
    grid = {
        **{axis: run.names(axis) for axis in ("games", "samplers")},
        **{axis: [*map(int, run.names(axis))] for axis in ("sizes", "depths", "phases", "seeds")},
        "features": [*dict.fromkeys(sets)] or [re.sub(r"[][' ]", "", run.params["features"])],
        "budget": run.budget,
        "confirm_games": run.number("confirm_games"),
    }
    if all(row["size"] == load_game(row["game"]).size for row in run.rows):
        del grid["sizes"]
    return [f"{key} = {json.dumps(value)}" for key, value in grid.items()]


def _summary(run: Logged, rated: list[Row], boards: list[str], varied: list[str]) -> Section:
    signs = [elo(row).sign for row in rated]
    outcomes = {
        1: "beat the baseline",
        -1: "lost to the baseline",
        0: "gave an inconclusive result",
    }
    tally = [f"{number(signs.count(s))} {text}" for s, text in outcomes.items() if s in signs]
    failed = len(run.rows) - len(rated)
    if len(tally) == 1 and not failed:
        tally = [f"{agree(rated, 'it', 'every one')} {outcomes[signs[0]]}"]
    varying = f", varying the {join(AXES[axis] for axis in varied)}" if varied else ""
    return Section(
        "Summary",
        Paragraph(
            f"This sweep set out to tune {count(len(run.rows), 'evaluator')}"
            f"{' for ' * bool(boards)}{join(boards)}{varying}.",
            capital(f"{join(tally)}.") if tally else None,
            f"{capital(number(failed))} failed." if failed else None,
            headline(run),
            READING_ELO,
            "An interval that spans zero is called inconclusive.",
        ),
    )


def _rated_at(run: Logged) -> str:
    return str(run.table.get("rated_at", Game.default_depth))


def _method(run: Logged) -> Section:
    slowdowns = run.table.get("slowdowns", [1])  # a slow game has smaller generations
    features = dict.fromkeys(name for row in run.rows for name in row["features"])

    def each(games: Callable[[int], int]) -> str:
        return join(dict.fromkeys(f"{games(slowdown):,}" for slowdown in slowdowns), last="or")

    def tried(axis: str) -> str:
        return join(run.names(axis), 5, "or")

    return Section(
        "Method",
        Paragraph(
            "Each combination of settings is a cell, and each cell is one tune of a linear "
            "evaluator: a weighted sum of features of the position, used at the leaves of an "
            "alpha-beta search. Finished games bypass the sum, so that a win outranks any score.",
            f"A cell started from a logistic regression on {each(lambda by: FIT_GAMES // by)} "
            "self-play games, and Optuna then tuned it over "
            f"{each(partial(games_played, run.budget))} more.",
            *dict.fromkeys(Aside(a_generation(sampler)) for sampler in run.names("samplers")),
            None if slowdowns[1:] else the_answer(generations_in(run.budget, slowdowns[0])),
        ),
        Paragraph(
            f"Every result then played up to {run.number('confirm_games'):,} games against its "
            f"game's baseline at depth {_rated_at(run)}, whatever depth it was tuned at, on "
            "openings that played no part in tuning. The cells had equal budgets in games, "
            "not in time: deeper searches and more features take longer.",
            *(
                Aside(f"{capital(name)} has its own baseline, which {baseline(load_game(name))}.")
                for name in run.names("games")
            ),
        ),
        Paragraph(
            f"The cells drew on {count(len(features), 'feature')}: {join(features, 12)}.",
            f"They were tuned at depth {tried('depths')}, with the {tried('samplers')} sampler "
            f"and the seed {tried('seeds')}. The number of phases, which are parts of the game "
            f"with weights of their own, was {tried('phases')}.",
            Aside(
                "Weights are searched in units of each feature's spread, so that a feature with "
                "large values does not swamp the rest, and only their ratios matter."
            ),
            "A tune counts as settled if it ran for at least "
            f"{count(FEWEST_GENERATIONS, 'generation')}, ended with no weight at the edge of the "
            "range searched, and was not shown to be gaining still: its final weights must not "
            "clearly beat those that it had at half-way.",
        ),
    )


def _board(run: Logged, name: str, rows: list[Row]) -> Paragraph:
    best, *others = rows
    rating = f"{elo(best)}{elo(best).caveat}" + ", which is below the baseline" * (
        elo(best).sign < 0
    )
    weights = parse_weights(run.read_json(best["file"]))
    terms = join((f"{label} {weight(value)}" for label, value in weights.by_label().items()), 6)
    its_weights = Aside(f"Its weights, which the run keeps in {best['file']}, are {terms}.")
    if not others:
        return Paragraph(f"In {name} the only cell stood at {rating}.", its_weights)
    level = [row for row in others if elo(row).overlaps(elo(best))]
    if level == others:
        whose = agree(others, "The two intervals overlap", "Every interval overlaps the leader's")
        separation = f"{whose}, so the order means little."
    elif level:
        separation = f"The leader is clear of all but {count(len(level), 'cell')}."
    else:
        separation = "No other cell's interval reaches the leader's."
    return Paragraph(
        f"In {name} the highest rating went to {quoted(best['name'])}, at {rating}.",
        its_weights,
        Aside(f"The lowest rating was {elo(others[-1])}, for {quoted(others[-1]['name'])}."),
        separation,
    )


def _varies(axis: str, rows: list[Row]) -> bool:
    return any(row[axis] != rows[0][axis] for row in rows)


def _failures(rows: list[Row]) -> Paragraph | None:
    if not (failed := [row for row in rows if row["error"]]):
        return None
    return Paragraph(
        f"There is no result for {join((quoted(row['name']) for row in failed), 3)}. "
        f"{agree(failed, 'It', 'The first')} failed with {quoted(failed[0]['error'])}; repeating "
        "the sweep tries failed cells again."
    )


def _limits(run: Logged, rated: list[Row], varied: list[str]) -> Section:
    unsettled = [row for row in rated if not row["settled"]]
    return Section(
        "What the sweep does not show",
        Paragraph(
            "A cell's interval covers the luck of its games, but not the luck of tuning: "
            "the same cell with another seed ends at other weights.",
            "Here the seeds vary, and the spread between them shows how large that luck is."
            if "seed" in varied
            else "So a small gap between two cells is no reason to prefer either.",
            "The best of several noisy ratings also tends to flatter its cell."
            if rated[1:]
            else None,
            "Ratings in different games cannot be compared." if run.names("games")[1:] else None,
            f"In {count(len(unsettled), 'cell')} the tune had not settled, and may be underrated."
            if unsettled
            else None,
        ),
        Paragraph(
            "It would take an ablation, which retunes without each feature in turn, to measure "
            "what single features are worth, what they cost and how well they predict winning."
        ),
    )
