"""A tournament's games as tables: standings with ratings, and a cross table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from evolve.play.referee.game import Outcome, Pair
from evolve.stats.bradley_terry import joint_ratings
from evolve.stats.elo import Z_95
from evolve.stats.faults import NO_VERDICT, caveat, standing_verdict
from games.game import Game
from games.records.record import RESULTS
from games.rules import Position

COUNTS = ["games", "wins", "draws", "losses", "timeouts", "forfeits"]


@dataclass(frozen=True)
class Meeting:
    """Two players, by their place in the field, and the opening that they play with each colour."""

    players: tuple[int, int]
    round: int  # from 1
    start: Position

    @property
    def colour_orders(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """Who has each side, in each of the two games."""
        return self.players, (self.players[1], self.players[0])


Results = Sequence[tuple[Meeting, Pair]]


def without_walkovers(players: int, results: Results) -> tuple[Results, set[int]]:
    """The results that give points, and the players left out of them for never making a game of it.

    Such a player forfeited every game, but for those in which another forfeited first.
    """
    finishers: set[int] = set()
    culprits: set[int] = set()
    for by_side, outcome in _games(results):
        if outcome.forfeited_by is None:
            finishers.update(by_side)
        else:
            culprits.add(by_side[outcome.forfeited_by])
    absent = culprits - finishers if players - len(culprits - finishers) >= 2 else set()
    return [each for each in results if absent.isdisjoint(each[0].players)], absent


def forfeit_causes(results: Results) -> dict[int, str]:
    """For each player that forfeited, a sentence without its subject."""
    reasons: dict[int, Counter[str]] = {}
    for by_side, outcome in _games(results):
        if outcome.forfeited_by is not None:
            reasons.setdefault(by_side[outcome.forfeited_by], Counter())[outcome.reason] += 1
    return {
        player: f"forfeited {each.total()} of its games, most often so: {each.most_common()[0][0]}."
        for player, each in reasons.items()
    }


def _games(results: Results) -> Iterator[tuple[tuple[int, int], Outcome]]:
    for meeting, pair in results:
        yield from zip(meeting.colour_orders, pair, strict=True)


def standings_table(
    names: Sequence[str], results: Results, counted: Results, by_share: bool = False
) -> pd.DataFrame:
    """Best first, indexed by place in the field. Equal points share a rank.

    Where players have unlike numbers of games, as in a gauntlet, rank them `by_share` of points.
    """
    rows = [dict.fromkeys(COUNTS, 0) for _ in names]
    forfeits, late_moves = [0] * len(names), [0] * len(names)  # by either side, in a player's games
    meetings = {meeting.players for meeting, _ in counted}
    for meeting, pair in results:
        for by_side, outcome in zip(meeting.colour_orders, pair, strict=True):
            for side, player in enumerate(by_side):
                if meeting.players not in meetings and outcome.forfeited_by != side:
                    continue
                row = rows[player]
                row["games"] += 1
                row[("losses", "draws", "wins")[outcome.half_points_of(side)]] += 1
                row["timeouts"] += len(outcome.late[side])
                row["forfeits"] += outcome.forfeited_by == side
                forfeits[player] += outcome.forfeited_by is not None
                late_moves[player] += sum(map(len, outcome.late))
    counts = pd.DataFrame(rows)
    points = counts["wins"] + counts["draws"] / 2
    merit = points / counts["games"].clip(lower=1) if by_share else points
    rank = merit.rank(method="min", ascending=False).astype(int)
    leading = pd.DataFrame({"rank": rank, "name": names, "points": points})
    table = pd.concat([leading, counts, _ratings(counted)], axis=1)
    table["caveat"] = list(map(caveat, forfeits, late_moves))
    return table.loc[sorted(table.index, key=lambda row: (rank[row], pd.isna(table["elo"][row])))]


def winners_stand(counted: Results) -> bool:
    """Whether first place would be the same, had any one player won the games of its faults."""
    games = Counter(player for by_side, _ in _games(counted) for player in by_side)

    def leaders(forgiven: int | None) -> str:
        half_points: Counter[int] = Counter()
        for by_side, outcome in _games(counted):
            shares = [outcome.half_points_of(side) for side in (0, 1)]
            if forgiven in by_side and outcome.is_at_fault(by_side.index(forgiven)):
                shares = [2 * (player == forgiven) for player in by_side]
            half_points.update(dict(zip(by_side, shares, strict=True)))
        means = {player: half_points[player] / games[player] for player in games}
        return str(sorted(player for player in means if means[player] == max(means.values())))

    at_fault = {
        player
        for by_side, outcome in _games(counted)
        for side, player in enumerate(by_side)
        if outcome.is_at_fault(side)
    }
    return standing_verdict(leaders(None), map(leaders, at_fault)) != NO_VERDICT


def cross_table(standings: pd.DataFrame, results: Results, is_gauntlet: bool) -> pd.DataFrame:
    """Each row's points against the players of rows 1, 2 and so on."""
    points = np.zeros((len(standings), len(standings)))
    for by_side, outcome in _games(results):
        points[by_side] += outcome.half_points_of(0) / 2
        points[by_side[::-1]] += outcome.half_points_of(1) / 2
    np.fill_diagonal(points, np.nan)
    if is_gauntlet:
        points[1:, 1:] = np.nan
    order = list(standings.index)
    numbers = [str(number + 1) for number in range(len(order))]
    table = pd.DataFrame(points[np.ix_(order, order)], columns=numbers)
    table.insert(0, "name", list(standings["name"]))
    return table


def game_list(game: Game, names: Sequence[str], results: Results) -> list[dict[str, Any]]:
    """Every game as plain data, as `games.json` holds it."""
    games = []
    for meeting, pair in results:
        for by_side, outcome in zip(meeting.colour_orders, pair, strict=True):
            culprit = None if outcome.forfeited_by is None else names[by_side[outcome.forfeited_by]]
            games.append(
                {
                    "round": meeting.round,
                    "first": names[by_side[0]],
                    "second": names[by_side[1]],
                    "start": game.format_position(meeting.start),
                    "moves": [game.format_move(move) for move in outcome.moves],
                    "result": RESULTS[outcome.half_points / 2],
                    "reason": f"{culprit} forfeits: {outcome.reason}"
                    if culprit
                    else outcome.reason,
                    "late": sorted(outcome.late[0] + outcome.late[1]),
                }
            )
    return games


def _ratings(results: Results) -> pd.DataFrame:
    """Indexed by place in the field. A player with no game that counts has no rating."""
    rated = sorted({player for meeting, _ in results for player in meeting.players})
    pentanomials: dict[tuple[int, int], list[int]] = {}
    for meeting, pair in results:
        half_points = sum(outcome.half_points_of(side) for side, outcome in enumerate(pair))
        first, second = map(rated.index, meeting.players)
        pentanomials.setdefault((first, second), [0] * 5)[half_points] += 1
    elos, covariance = joint_ratings(pentanomials, len(rated))
    reach = Z_95 * np.sqrt(np.diag(covariance))
    return pd.DataFrame({"elo": elos, "elo_low": elos - reach, "elo_high": elos + reach}, rated)
