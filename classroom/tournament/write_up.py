"""The write-up of a tournament."""

from functools import partial
from statistics import mean
from typing import Any

from evolve.play.referee.adjudication import AGREED, RESIGNED
from evolve.play.referee.game import ON_TIME
from evolve.stats.faults import WHY_NO_VERDICT, caveat, with_caveat
from experiments.matches.job import book_name
from reports import plots
from reports.commands import tournament_command
from reports.document import Aside, Commands, Figure, Paragraph, Section, Table
from reports.logged import Logged, Row
from reports.prose.wording import (
    READING_ELO,
    agree,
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

MOST_NAMED = 5
FIRST_PLAYER_POINTS = {"1-0": 1.0, "0-1": 0.0}


def sections(run: Logged) -> list[Section]:
    result, games = run.read_json("result.json"), run.read_json("games.json")
    standings, winners = result["standings"], result["winners"]
    if "outcome" not in result:  # an event of an earlier release did not weigh its faults
        faults = caveat(*(sum(row[key] for row in standings) for key in ("forfeits", "timeouts")))
        standings = [row | {"caveat": faults} for row in standings]
        winners = [] if faults else winners
    leaders = [row for row in standings if row["rank"] == 1]
    top, named = leaders[0], [with_caveat(quoted(row["name"]), row["caveat"]) for row in leaders]
    outcome = (
        agree(winners, "The winner is", "First place is shared by")
        if winners
        else f"There is no verdict on first place: {WHY_NO_VERDICT}. The most points went to"
    )
    rated = [row for row in standings if row["elo"] is not None]
    event = f"{capital(count(len(standings), 'player'))} met in a round robin"
    if runner := result["settings"].get("gauntlet"):
        event = f"{quoted(runner)} met {count(len(standings) - 1, 'opponent')} in a gauntlet"
    summary = Paragraph(
        f"{event} of {game_name(run.game)}, {count(len(games), 'game')} in all.",
        f"{outcome} {join(named, MOST_NAMED)}, with {_points(top['points'])} from "
        f"{count(top['games'], 'game')}{agree(leaders, '', ' each')}.",
    )
    return [
        Section("Summary", summary),
        _rules(result["settings"], games),
        _standings(run, standings, games, result["cross_table"]),
        _conduct(standings, result["excluded"], result["notes"], result.get("endings", {})),
        _certainty(rated, bool(winners)),
    ]


def reproduction(run: Logged) -> list[Paragraph | Commands]:
    return [
        Paragraph(
            "Put each player's file in place of its name. Where the clock decides a move, a "
            "repeat may differ."
        ),
        Commands([tournament_command(run)]),
    ]


def _points(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def _rules(settings: dict[str, Any], games: list[Row]) -> Section:
    rounds, seconds = max(game["round"] for game in games), f"{settings['time']:g} s"
    limit = (
        f"Players searched to depth {settings['depth']}, unless entered with a limit of their "
        f"own, and had {seconds} for a move."
        if settings["depth"]
        else f"No depth was set: each player had {seconds} for a move, to use as it saw fit."
    )
    who, merit = "every two players meet", "points"
    if "gauntlet" in settings:
        who, merit = "the first player meets each of the others", "shares of their games' points"
    openings = "There was one round, and every game began at the starting position."
    if book := book_name(settings):
        openings = (
            f"The event had {count(rounds, 'round')}, and each began at the next opening in the "
            f"file {quoted(book)}."
        )
    elif rounds > 1:
        openings = (
            f"There were {count(rounds, 'round')}: the first began at the starting position and "
            "each other at a random opening, the same for all, so that no game repeats another."
        )
    return Section(
        "How it was played",
        Paragraph(
            f"In a round, {who} twice, once with each colour, so that nobody gains from moving "
            f"first. A win earns one point and a draw half, and players with equal {merit} share "
            "a place.",
            openings,
            None if "clock" in settings else limit,
            *describe_refereeing(settings, settings["players"]),
            "Every heuristic ran in the same search, so only the heuristics were compared."
            if settings["heuristics_only"]
            else None,
        ),
        Paragraph(
            "A referee kept the board and checked every move. A late move was replaced by a "
            "random one and counted as a timeout, while a crash or an illegal move forfeited the "
            f"game. Each player file ran in a process of its own, with {settings['memory']:,} MB "
            "of memory allowed.",
            "Every move of every game is kept with the run, in games.json, so that a disputed "
            "result can be replayed.",
        ),
    )


def _standings(run: Logged, standings: list[Row], games: list[Row], crossed: list[Row]) -> Section:
    def record(row: Row) -> str:
        draws = f", {row['draws']} drawn" if row["draws"] else ""
        return with_caveat(
            f"{quoted(row['name'])} with {_points(row['points'])} ({row['wins']} won{draws}, "
            f"{row['losses']} lost)",
            row["caveat"],
        )

    def cells(row: Row) -> list[str]:
        rating = "none" if row["elo"] is None else elo(row).cell
        return [*(f"{row[c]:g}" if c != "name" else row[c] for c in columns), rating]

    first, second = standings[:2]
    rated = [row for row in standings if row["elo"] is not None]
    is_faulty = any(row["caveat"] for row in rated)
    first_mover = [FIRST_PLAYER_POINTS.get(game["result"], 0.5) for game in games]
    drawn, lengths = first_mover.count(0.5), [len(game["moves"]) for game in games]
    places = [str(place + 1) for place in range(len(standings))]
    columns = ("rank", "name", "points", "wins", "draws", "losses", "timeouts", "forfeits")
    return Section(
        "Standings",
        Paragraph(
            f"The table reads, from the top: {join(map(record, standings), MOST_NAMED)}.",
            Aside(
                f"In their own games, {quoted(first['name'])} scored {crossed[0]['2']:g} and "
                f"{quoted(second['name'])} {crossed[1]['1']:g}."
            )
            if standings[2:] and crossed[0]["2"] is not None
            else None,
            f"{run.game.side_names[0]}, who moves first, took {mean(first_mover):.0%} of the "
            f"points, and {count(drawn, 'game')} {'was' if drawn == 1 else 'were'} drawn.",
            f"A game lasted {mean(lengths):.0f} plies on average, a ply being one move by one "
            f"side; the shortest took {min(lengths)} and the longest {max(lengths)}.",
            "These figures count the games with forfeits and late moves too."
            if any(row["caveat"] for row in standings)
            else None,
        ),
        Table(
            "The standings. Ratings are centred on the field, with 95% intervals.",
            [*map(capital, columns), "Elo"],
            list(map(cells, standings)),
        ),
        Table(
            "Each row's points against the player of each numbered row.",
            ["", "Name", *places],
            [
                [place, row["name"], *("" if row[p] is None else f"{row[p]:g}" for p in places)]
                for place, row in zip(places, crossed, strict=True)
            ],
        ),
        Figure(
            "ratings",
            "Ratings fitted to all the games that count."
            + " Some rest on forfeits or late moves, as the standings show." * is_faulty,
            partial(plots.elo_bars, rated, "Ratings", "Elo against the field's average"),
        ),
    )


def _conduct(
    standings: list[Row], excluded: list[Row], notes: list[str], endings: dict[str, int]
) -> Section:
    def offenders(column: str) -> str:
        guilty = sorted((row for row in standings if row[column]), key=lambda row: -row[column])
        return join((f"{quoted(row['name'])} ({row[column]})" for row in guilty), MOST_NAMED)

    late, forfeits = offenders("timeouts"), offenders("forfeits")
    return Section(
        "Timeouts, forfeits and exclusions",
        Paragraph(
            f"Moves came late from {late}, whose points therefore reflect speed as well as skill."
            if late
            else None
            if ON_TIME in endings
            else "Every move arrived in time.",
            f"Games were forfeited by {forfeits}." if forfeits else "No game was forfeited.",
            describe_endings(endings)
            if endings.keys() & {ON_TIME, RESIGNED, AGREED}
            else None
            if late or forfeits
            else "So the results were all decided on the board.",
            f"Excluded before play: {join((quoted(row['name']) for row in excluded), MOST_NAMED)}."
            if excluded
            else "Every entrant passed the trial before play, and nobody was excluded.",
            *(Aside(brief(note, 200).removesuffix(".") + ".") for note in notes),
        ),
        Table("The exclusions.", ["Name", "Reason"], [[r["name"], r["reason"]] for r in excluded])
        if excluded
        else None,
    )


def _certainty(rated: list[Row], has_winner: bool) -> Section:
    first, second = rated[:2]
    if not has_winner:
        verdict = f"There is no verdict on which is stronger: {WHY_NO_VERDICT}."
    elif elo(first).overlaps(elo(second)):
        verdict = (
            "The intervals overlap, so as a test of which is stronger the event is inconclusive: "
            "the points decide the prize, but another event might reverse them."
        )
    elif first["caveat"] or second["caveat"]:
        verdict = "The intervals do not overlap, but they do not allow for those faults."
    else:
        verdict = "The intervals do not overlap, so the lead is unlikely to be luck."
    return Section(
        "How far the result can be trusted",
        Paragraph(
            "Ratings were fitted to all the games that count, with the field's average as zero.",
            READING_ELO,
            "The two games on one opening count as a single trial, since they are not independent.",
            f"At the top, {quoted(first['name'])} is rated {elo(first)} and "
            f"{quoted(second['name'])} {elo(second)}.",
            verdict,
            Aside("It takes about four times as many games to halve the width of an interval."),
        ),
        Paragraph(
            "The ratings hold for this field and these limits only. A tournament treats each "
            "player as a whole, and so cannot say whether its evaluator or its search made the "
            "difference, nor which of its features matter. A longer match between the top two, "
            "from many different openings, would measure their gap more closely."
        ),
    )
